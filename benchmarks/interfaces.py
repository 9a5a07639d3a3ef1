"""Time every command, API call and portal route beside its floor. docs/speed.md explains the tables."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import axes, calls, commands, report
from speed.inputs import SIZES, Inputs, Size
from speed.measuring import Row

from common.cli import run
from common.console import note
from common.errors import UserError, unknown

SMALL, TO_REAL = SIZES[:1], SIZES[:2]

# Each case, and the sizes that it runs at by default.
CASES: dict[str, tuple[Callable[[Inputs], Iterable[Row]], tuple[Size, ...]]] = {
    "start": (commands.start, SMALL),
    "paper": (commands.paper, SIZES),
    "batch": (commands.batch, SIZES),
    "reports": (commands.reports, TO_REAL),
    "lineage": (commands.lineage, TO_REAL),
    "download": (commands.download, SIZES),
    "submit": (commands.submit, SIZES),
    "validate": (commands.validate, TO_REAL),
    "train_tracer": (commands.train_tracer, TO_REAL),
    "classic": (commands.classic, TO_REAL),
    "neural": (commands.neural, SMALL),
    "recommender": (commands.recommender, SIZES),
    "ablate": (commands.ablate, TO_REAL),
    "paper_api": (calls.paper_api, SIZES),
    "folder_api": (calls.folder_api, TO_REAL),
    "axes": (axes.axes, SMALL),
}


def benchmark(
    *,
    data: str = "data/PST",
    graph: str = "data/vis",
    cases: tuple[str, ...] = tuple(CASES),
    sizes: tuple[Size, ...] = (),
    cpu: bool = False,
) -> None:
    """Print Markdown tables of time, peak memory and growth.

    Args:
        data: The real papers: a folder in the competition's layout.
        graph: The real graph: a folder with papers.jsonl and citations.csv, gzipped or not.
        cases: What to time, with commas between.
        sizes: Any of small, real and 10x, for every case. By default, slow cases leave out the larger.
        cpu: Give CPU seconds, summed over cores, in place of the clock's. Use it on a busy machine.
    """
    for case in set(cases) - CASES.keys():
        raise unknown("case", case, CASES)
    real = Path(data).resolve(), Path(graph).resolve()
    if sizes != SMALL and not all(map(Path.is_dir, real)):
        raise UserError(f"{data} and {graph} must be folders; pass --data and --graph, or --sizes small")
    rows: dict[Size, list[Row]] = {}
    try:
        for size, row in _measured(cases, sizes, *real):
            rows.setdefault(size, []).append(row)
            note(report.line(size, row, cpu))
    finally:  # a run that is stopped still shows what it has
        print(report.tables(rows, cpu))


def _measured(
    cases: tuple[str, ...], sizes: tuple[Size, ...], data: Path, graph: Path
) -> Iterator[tuple[Size, Row]]:
    os.environ["PAPERTRACE_CACHE"] = "cache"  # in each case's own folder, so no embedding is at hand
    with TemporaryDirectory() as scratch:
        for size in SIZES:
            inputs = Inputs(size, data, graph, Path(scratch, size))
            for job, usual in map(CASES.__getitem__, cases):
                if size in (sizes or usual):
                    with TemporaryDirectory(dir=scratch) as folder, chdir(folder):
                        yield from ((size, row) for row in job(inputs))


if __name__ == "__main__":
    run(benchmark)
