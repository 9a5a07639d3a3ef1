"""Growth along one axis at a time, on generated inputs, and with no start-up time to hide it."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from datetime import date
from functools import partial
from io import StringIO
from pathlib import Path
from string import ascii_lowercase

import papertrace
from papertrace.cli import main
from speed.inputs import ROOT, Inputs
from speed.making import write_graph
from speed.measuring import Floor, Row, rows_apart, typical_call

AXIS = "axis: "

_random = random.Random(0)
_WORDS = ["".join(_random.choices(ascii_lowercase, k=_random.randint(3, 9))) for _ in range(5000)]


def axes(inputs: Inputs) -> Iterator[Row]:
    yield from rows_apart(_paper_axes)
    yield from rows_apart(_graph_axes, inputs.brief_training)


def _paper_axes() -> Iterator[Row]:
    trace = partial(_command, "trace", "--json", "--html", "report.html", "--jobs", 1)
    for axis, count, make in (
        ("references", 500, lambda path, n: _write_paper(path, n, 50)),
        ("mentions", 2000, lambda path, n: _write_paper(path, 50, n)),
        ("references and mentions", 2000, lambda path, n: _write_paper(path, n, n)),
        ("mentions in one paragraph", 2000, lambda path, n: _write_paper(path, 50, n, after=". ")),
        ("mentions in one sentence", 2000, lambda path, n: _write_paper(path, 50, n, after=", ")),
    ):
        yield from _along(axis, count, make, {"`trace`": trace})
    yield from _along(
        "papers",
        50,
        _write_papers,
        {
            "`trace_all()`": lambda path: deque(papertrace.trace_all(path), 0),
            "`lineage()`": papertrace.lineage,
        },
    )


def _graph_axes(settings: tuple[object, ...]) -> Iterator[Row]:
    from common.graph.reading import read_graph

    def train(graph: Path) -> None:
        _command(
            "train", "--solution", "tgn_trec", "--graph", graph, "--max-queries", 50, "--overwrite", *settings
        )

    train(ROOT / "examples/graph")  # to have done the imports
    yield from _along("citations", 5000, _write_citations, {"reading": read_graph, "`train`": train})


def _along(
    axis: str, count: int, make: Callable[[Path, int], None], jobs: dict[str, Callable[[Path], object]]
) -> Iterator[Row]:
    """Each job's cost at ten times `count`, with its cost at `count` for a floor."""
    few, many = Path(f"{axis}, few"), Path(f"{axis}, many")
    make(few, count)
    make(many, 10 * count)
    for name, job in jobs.items():
        floor = Floor(f"{count:,}", typical_call(partial(job, few)))
        yield Row(f"{AXIS}{axis}: {name}", typical_call(partial(job, many)), floor)


def _command(*words: object) -> None:
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as errors:
            main(list(map(str, words)))
    except SystemExit:
        raise RuntimeError(f"{words} failed:\n{errors.getvalue()}") from None


def _phrase(seed: object, words: int) -> str:
    return " ".join(random.Random(str(seed)).choices(_WORDS, k=words)).capitalize()


def _described(work: int) -> str:
    person = f"<persName><forename>A</forename><surname>{_phrase(-work, 1)}</surname></persName>"
    return f"<analytic><title>{_phrase(work, 8)}</title><author>{person}</author></analytic>"


def _write_paper(path: Path, references: int, mentions: int, after: str = ".</p><p>", work: int = 0) -> None:
    """Paper number `work` cites those just before it. `after` parts its citing clauses."""
    clauses = (
        f'We use {_phrase((work, i), 10)} <ref type="bibr" target="#b{entry}">[{entry + 1}]</ref>'
        for i, entry in enumerate(_random.choices(range(references), k=mentions))
    )
    entries = (
        f'<biblStruct xml:id="b{i}">{_described(work - 1 - i)}</biblStruct>' for i in range(references)
    )
    path.write_text(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><sourceDesc>'
        f"<biblStruct>{_described(work)}</biblStruct></sourceDesc></fileDesc></teiHeader>"
        f"<text><body><div><head>Introduction</head><p>{after.join(clauses)}</p></div></body>"
        f"<back><listBibl>{''.join(entries)}</listBibl></back></text></TEI>"
    )


def _write_papers(folder: Path, count: int) -> None:
    folder.mkdir()
    for work in range(count):
        _write_paper(folder / f"{work}.xml", 30, 50, work=work)


def _write_citations(folder: Path, count: int, papers: int = 2000) -> None:
    works = (
        {"id": i, "title": _phrase(i, 8), "date": str(date.fromordinal(736_000 + i))} for i in range(papers)
    )
    pairs = (sorted(_random.sample(range(papers), 2), reverse=True) for _ in range(count))
    write_graph(folder, works, map(tuple, pairs))
