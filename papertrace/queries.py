"""What users ask a recommender, and the files that they ask it in."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from common.errors import UserError
from common.graph import formats
from common.graph.graph import Work
from common.graph.reading import at_line, is_table, is_tei
from common.graph.records import Record, numbered_records, numbered_rows
from common.tei import read_tei


@dataclass(frozen=True)
class Query:
    paper: Work
    cites: Sequence[str] = ()
    # A TEI file's bibliography has no ids. Those of its titles that the graph has count as `cites`.
    cited_titles: Sequence[str] | None = None

    @classmethod
    def of(
        cls,
        title: str,
        abstract: str = "",
        authors: str | Sequence[str] = (),
        date: object = None,
        cites: str | Sequence[str] = (),
    ) -> "Query":
        return _query(
            {"title": title, "abstract": abstract, "authors": authors, "date": date, "cites": cites}, "1"
        )

    @property
    def id(self) -> str:
        return self.paper.id

    @property
    def title(self) -> str:
        return self.paper.title


def read_queries(path: Path) -> list[Query]:
    """The queries in JSON, JSON lines or CSV, or the one that a TEI file makes."""
    if is_tei(path):
        return [_tei_query(path)]
    if is_table(path):
        records = numbered_rows(path, lambda names: "title" in names, "a title column")
    else:
        records = (
            (line, item) for line, record in numbered_records(path) for item in formats.unwrapped(record)
        )
    queries: list[Query] = []
    for line, record in records:
        try:
            queries.append(_query(record, str(len(queries) + 1)))
        except UserError as error:
            raise at_line(path, line, error) from error
    if not queries:
        raise UserError(f"{path} holds no queries")
    return queries


def _query(record: Record, default_id: str) -> Query:
    paper = formats.work(record)
    if not paper.title:
        raise UserError("the title is empty, and a query needs one")
    return Query(paper._replace(id=paper.id or default_id), formats.identifiers(record.get("cites")))


def _tei_query(path: Path) -> Query:
    paper = read_tei(path)
    if not paper.title:
        raise UserError(f"{path} has no title, and a query needs one")
    work = Work(paper.id, paper.title, paper.abstract, [str(author) for author in paper.authors])
    return Query(work, cited_titles=[reference.title for reference in paper.references])
