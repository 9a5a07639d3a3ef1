"""Reading a graph from a file, or from every table and export in a folder."""

from collections.abc import Iterator
from pathlib import Path

from common.console import progress
from common.errors import UserError
from common.graph import formats, tei
from common.graph.graph import CitationGraph, GraphBuilder
from common.graph.records import Record, numbered_records, numbered_rows
from common.knowledge import KnowledgeGraph
from common.runs import MANIFEST
from common.tei import read_tei

_TABLES = {".csv", ".tsv"}
_JSON = {".json", ".jsonl", ".ndjson", ".gz", ".zip"}
_COLUMNS = "the columns citing and cited, or id, title and date (or year)"


def read_graph(path: str | Path) -> CitationGraph:
    builder = GraphBuilder()
    read_into(builder, Path(path))
    graph = builder.build()
    if not graph.papers:
        cause = (
            "none has a date or year"
            if graph.left_out["undated papers"]
            else "it lists only citations, or nothing"
        )
        raise UserError(f"{path} holds no dated papers: {cause}")
    return graph


def read_into(builder: GraphBuilder, path: Path) -> None:
    files = _files(path)
    if all(map(is_tei, files)):
        tei.add_works(builder, KnowledgeGraph.from_papers(map(read_tei, progress(files, "reading TEI"))))
        return
    for file in sorted((file for file in files if not is_tei(file)), key=_needs_papers_first):
        for line, record in progress(_records(file), f"reading {file.name}"):
            try:
                formats.add_record(builder, record)
            except UserError as error:
                raise at_line(file, line, error) from error


def at_line(file: Path, line: int, error: UserError) -> UserError:
    return UserError(f"{file}, line {line}: {error}")


def is_table(file: Path) -> bool:
    return bool(_TABLES.intersection(suffix.lower() for suffix in file.suffixes[-2:]))


def is_tei(file: Path) -> bool:
    return file.suffix.lower() in (".xml", ".tei")


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if not path.is_dir():
        return [path]
    runs = {manifest.parent for manifest in path.rglob(MANIFEST)}
    files = [
        file
        for file in sorted(path.rglob("*"))
        if (file.suffix.lower() in _TABLES | _JSON or is_tei(file))
        and file.is_file()
        and runs.isdisjoint(file.parents)
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise UserError(f"{path} holds no graph: expected papers.jsonl and citations.csv, an export, or TEI")
    return files


def _records(file: Path) -> Iterator[tuple[int, Record]]:
    if is_table(file):
        return numbered_rows(file, formats.is_header, _COLUMNS)
    return ((line, item) for line, record in numbered_records(file) for item in formats.unwrapped(record))


def _needs_papers_first(file: Path) -> bool:
    return formats.is_dump_supplement(next(_records(file), (0, {}))[1])
