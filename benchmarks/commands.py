"""The competitor's commands as whole processes, beside one that only parses the same files with lxml."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common.cli import run
from common.console import table
from common.dataset import Dataset

ROOT = Path(__file__).resolve().parent.parent
PARSE_ONLY = "import sys; from lxml import etree\nfor path in open(sys.argv[1]): etree.parse(path.strip())"


def measure(words: list[object], folder: str, fails: bool = False) -> tuple[float, int]:
    """A Python process's seconds and peak MiB."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *map(str, words)], cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if bool(status) != fails:
        raise RuntimeError(f"{words} ended with status {status}")
    return time.perf_counter() - start, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def benchmark(*, data: str = "data/PST") -> None:
    """Time each command from raw XML, and the slowest answer to --help or a mistyped flag.

    Args:
        data: A folder in the competition's layout.
    """
    dataset, scripts = Dataset(Path(data).resolve()), ROOT / "scripts"
    where = ["--data", dataset.folder]
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder) / "files.txt"
        listing.write_text("\n".join(str(path) for split in dataset.splits for path in dataset.paths(split)))
        floor = min(measure(["-c", PARSE_ONLY, listing], folder) for _ in range(3))
        commands: dict[str, list[object]] = {
            "make_submission, nothing saved": [scripts / "make_submission.py", *where],
            "make_submission, run saved": [scripts / "make_submission.py", *where],
            "validate, 5-fold": [scripts / "validate.py", *where],
            "score": [scripts / "score.py", "submissions/feature_ranker-test.json", *where],
        }
        timed = {"lxml alone": floor} | {name: measure(words, folder) for name, words in commands.items()}
        every = [*scripts.glob("*.py"), *ROOT.glob("solutions/*/train.py")]
        for flag in ("--help", "--no-such-flag"):
            cost, script = max((measure([s, flag], folder, fails=flag != "--help"), s) for s in every)
            timed[f"{flag}, slowest ({script.relative_to(ROOT)})"] = cost
    rows = [[name, seconds, f"{seconds / floor[0]:.1f}x", peak] for name, (seconds, peak) in timed.items()]
    print(table(["command", "seconds", "of lxml's", "peak MiB"], rows))


if __name__ == "__main__":
    run(benchmark)
