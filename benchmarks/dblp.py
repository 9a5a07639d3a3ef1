"""The time and memory that a generated, zipped DBLP dump takes, beside only parsing its lines."""

import random
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import orjson
from memory import peak_mib

from common.cli import run
from common.console import table
from common.knowledge import KnowledgeGraph
from common.knowledge.dblp import add_dblp
from common.paper import Paper, Reference

REFERENCES = 20
ABSTRACT = "We count lichens along a harbour wall, and find a few. " * 18


def title(number: int) -> str:
    return f"An invented study of harbour lichens, number {number}"


def write_dump(path: Path, records: int) -> None:
    rng = random.Random(0)
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("dblp.json", "w", force_zip64=True) as file,
    ):
        for number in range(records):
            first = rng.randrange(records)
            record = {
                "id": f"{number:024x}",
                "title": title(number),
                "abstract": ABSTRACT,
                "keywords": [f"topic {(number + i) % 5000}" for i in range(6)],
                "year": 1990 + number % 35,
                "n_citation": number % 500,
                "venue": "Harbour Studies",
                "doi": f"10.5555/{number}",
                "references": [f"{(first + i) % records:024x}" for i in range(REFERENCES)],
                "authors": [{"name": f"Given Family{i}"} for i in range(4)],
            }
            file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def collection(records: int, works: int) -> Iterator[Paper]:
    """Papers whose works are spread evenly through the dump."""
    numbers = range(0, records, max(records // works, 1))
    for start in range(0, len(numbers), REFERENCES + 1):
        own, *cited = numbers[start : start + REFERENCES + 1]
        yield Paper(str(own), title(own), references=[Reference("", title(number)) for number in cited])


def benchmark(*, records: int = 1_000_000, works: int = 50_000) -> None:
    """Stream a dump into a graph.

    Args:
        records: The dump's size.
        works: How many of its records are of works in the graph.
    """
    graph = KnowledgeGraph.from_papers(collection(records, works))
    with tempfile.TemporaryDirectory() as folder:
        write_dump(path := Path(folder) / "dblp.zip", records)
        start = time.process_time()
        with zipfile.ZipFile(path) as archive, archive.open("dblp.json") as file:
            size = sum(len(line) for line in file if orjson.loads(line))
        floor, before = time.process_time() - start, peak_mib()
        start = time.process_time()
        found = add_dblp(graph, path)
        seconds = time.process_time() - start
    print(f"{records} records, {size / 2**30:.1f} GiB; {found} of {len(graph.works)} works found")
    rows = [["unzip and parse", floor, 1.0, before], ["add_dblp", seconds, seconds / floor, peak_mib()]]
    print(table(["step", "CPU seconds", "times parsing", "peak MiB so far"], rows))


if __name__ == "__main__":
    run(benchmark)
