"""The commands, as whole processes. Each case starts in an empty working folder."""

import json
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from papertrace.cli import COMMANDS
from papertrace.download import ARCHIVES
from speed import calls, floors
from speed.inputs import ROOT, Inputs
from speed.measuring import Row, apart, process, rows_apart, typical_process

FEW_QUERIES = ("--max-queries", 200)


def start(_: Inputs) -> Iterator[Row]:
    floor = floors.python()
    scripts = [[path] for path in (*ROOT.glob("scripts/*.py"), *ROOT.glob("solutions/*/train.py"))]
    subcommands = [["-m", "papertrace", name] for name in COMMANDS]
    for flag, status in ("--help", 0), ("--no-such-flag", 1):
        for kind, every in ("scripts", scripts), ("subcommands", subcommands):
            slowest = max(process(*words, flag, status=status) for words in every)
            yield Row(f"`{flag}`, slowest of {len(every)} {kind}", slowest, floor)


def paper(inputs: Inputs) -> Iterator[Row]:
    trace, floor = partial(typical_process, _script("trace"), inputs.paper), floors.numpy_lxml(inputs.paper)
    yield Row("`trace PAPER`", trace(), floor)
    yield Row("`trace PAPER --html`", trace("--html", "report.html"), floor)


def batch(inputs: Inputs) -> Iterator[Row]:
    floor = floors.numpy_lxml(inputs.data)
    yield Row("`trace FOLDER --json`", typical_process(_script("trace"), inputs.data, "--json"), floor)


def reports(inputs: Inputs) -> Iterator[Row]:
    for flags in [], ["--csv"], ["--bibtex"], ["--html", "report.html"]:
        cost = typical_process(_script("trace"), inputs.data, *flags)
        yield Row(f"`{' '.join(['trace FOLDER', *flags[:1]])}`", cost, floors.numpy_lxml(inputs.data))


def lineage(inputs: Inputs) -> Iterator[Row]:
    follow, floor = partial(typical_process, _script("lineage"), inputs.data), floors.numpy_lxml(inputs.data)
    yield Row("`lineage`", follow(), floor)
    yield Row("`lineage --picture --graphml`", follow("--picture", "a.png", "--graphml", "a.graphml"), floor)


def download(inputs: Inputs) -> Iterator[Row]:
    apart(_zip, inputs.data)
    with ThreadingHTTPServer(("127.0.0.1", 0), _QuietFiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        floor = floors.fetch(*(f"{url}/{name}" for name in ARCHIVES))
        yield Row("`download_data`", process(_script("download_data"), "--url", url), floor)
        server.shutdown()


def submit(inputs: Inputs) -> Iterator[Row]:
    where, floor = ("--data", inputs.data), floors.lxml(inputs.data)
    yield Row("`make_submission`", process(_script("make_submission"), *where), floor)
    yield Row("`make_submission`, run saved", typical_process(_script("make_submission"), *where), floor)
    submission, answers = Path("runs/feature_ranker/test.json"), Path("answers.json")
    apart(_write_answers, answers, submission)
    cost = typical_process(_script("score"), submission, "--answers", answers)
    yield Row("`score --answers`", cost, floors.numpy_json(submission, answers))


def validate(inputs: Inputs) -> Iterator[Row]:
    check, floor = (
        partial(process, _script("validate"), "--data", inputs.data),
        floors.train_files(inputs.data),
    )
    yield Row("`validate`", check(), floor)
    yield Row("`validate --trees 0`", check("--trees", 0), floor)
    floor = floors.matplotlib_json(*Path("runs").rglob("papers.json"))
    yield Row("`compare`, those two", typical_process(_script("compare")), floor)


def train_tracer(inputs: Inputs) -> Iterator[Row]:
    cost = process(_script("train_tracer"), "--data", inputs.data)
    yield Row("`train_tracer`", cost, floors.train_files(inputs.data))


def classic(inputs: Inputs) -> Iterator[Row]:
    for name in "feature_ranker", "rf_baseline", "prone":
        yield Row(
            f"`{name}/train.py`", process(_train(name), "--data", inputs.data), floors.lxml(inputs.data)
        )


def neural(inputs: Inputs) -> Iterator[Row]:
    floor = floors.torch_lxml(inputs.data)
    flags = {
        "ncf_id": ("--epochs", 1),
        **dict.fromkeys(("scibert", "ncf_scibert", "tgn_trec"), inputs.brief_training),
        "cross_encoder": (*inputs.brief_training, "--first-stage", "feature_ranker"),
        "ensemble": ("--encoder", inputs.encoder, "--members", "feature_ranker,ncf_scibert:epochs=1"),
    }
    for name, own in flags.items():
        yield Row(f"`{name}/train.py`", process(_train(name), "--data", inputs.data, *own), floor)


def recommender(inputs: Inputs) -> Iterator[Row]:
    graph, news = inputs.graph / "whole", inputs.graph / "news"
    floor, settings = floors.torch_graph(graph), (*inputs.brief_training, *FEW_QUERIES)
    yield Row("`tgn_trec/train.py --graph`", process(_train("tgn_trec"), "--graph", graph, *settings), floor)
    yield Row("`recommend --title`", process(_script("recommend"), "--title", calls.TITLE), floor)
    yield Row("`trending`", process(_script("trending")), floor)
    yield from rows_apart(calls.recommender, Path("runs/tgn_trec"), inputs.graph)
    yield Row("`update`", process(_script("update"), "--graph", news), floor)


def ablate(inputs: Inputs) -> Iterator[Row]:
    graph, settings = inputs.graph / "whole", (*inputs.brief_training, *FEW_QUERIES)
    cost = process(_script("ablate"), "--graph", graph, "--variants", "gat", *settings)
    yield Row("`ablate --variants gat`", cost, floors.torch_graph(graph))


def _script(name: str) -> Path:
    return ROOT / "scripts" / f"{name}.py"


def _train(solution: str) -> Path:
    return ROOT / "solutions" / solution / "train.py"


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None: ...


def _zip(data: Path) -> None:
    """The XML in one of the organisers' two archives, and the lists in the other."""
    for name, pattern in zip(ARCHIVES, ("*.xml", "*.json"), strict=True):
        with ZipFile(name, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for file in data.rglob(pattern):
                archive.write(file, file.name)


def _write_answers(path: Path, submission: Path) -> None:
    """Answers of the right shape, in which each paper's first entry is its source."""
    lists = json.loads(submission.read_bytes())
    path.write_text(json.dumps({key: [int(not i) for i in range(len(own))] for key, own in lists.items()}))
