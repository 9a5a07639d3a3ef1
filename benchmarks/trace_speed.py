"""Time `papertrace trace` as a whole process, beside one that only imports numpy and parses the files.

python benchmarks/trace_speed.py data/PST/paper-xml
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from common.cli import run
from common.console import table

BASELINE = """
import sys, pathlib, numpy, lxml.etree
path = pathlib.Path(sys.argv[1])
for file in path.rglob("*.xml") if path.is_dir() else [path]:
    lxml.etree.fromstring(file.read_bytes())
"""


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    subprocess.run([sys.executable, *map(str, arguments)], stdout=quiet, stderr=quiet, check=True)
    return time.perf_counter() - start


def trace_speed(folder: str, *, repeats: int = 3) -> None:
    """Print median times for the folder's paper of median size, and for the whole folder.

    Args:
        folder: TEI files.
        repeats: How often to time the folder. The one paper is timed three times as often.
    """
    files = sorted(Path(folder).rglob("*.xml"), key=lambda file: file.stat().st_size)
    rows = []
    for path, papers, times in (files[len(files) // 2], 1, 3 * repeats), (folder, len(files), repeats):
        pairs = [
            (seconds("-m", "papertrace", "trace", path, "--json"), seconds("-c", BASELINE, path))
            for _ in range(times)
        ]
        ours, baseline = map(statistics.median, zip(*pairs, strict=True))
        rows.append((papers, ours, f"{1000 * ours / papers:.1f}", baseline, f"{ours / baseline:.1f}x"))
    print(table(["papers", "trace, s", "ms a paper", "baseline, s", "ratio"], rows))


if __name__ == "__main__":
    run(trace_speed)
