"""Adding AMiner's DBLP citation dump to a graph.

The dump goes by once, and only the records of the graph's own works are kept. So memory depends on the
collection, and not on the dump.
"""

import re
from itertools import islice
from pathlib import Path
from typing import Any

from common.console import progress
from common.errors import UserError
from common.graph import formats
from common.graph.records import Record, numbered_records
from common.knowledge.graph import KnowledgeGraph, Work
from common.knowledge.keys import Entry, folded, id_keys, title_of
from common.paper import Author

_SEPARATOR = "\0"


def check_dump(path: Path) -> None:
    """Refuse a file of some other kind now, and not after the corpus and many gigabytes have been read."""
    first = [record for _, record in islice(numbered_records(path), 100)]
    if not any(record.get("title") and _id(record) for record in first):
        raise UserError(f'{path} is not a DBLP dump: it must hold JSON records with an "id" and a "title"')


def add_dblp(graph: KnowledgeGraph, path: Path) -> int:
    """Add citation counts, keywords, abstracts, and citations among the works. Return how many were found."""
    titles = set(map(title_of, graph.numbers.by_key))
    number_of: dict[str, int] = {}
    cited_ids: list[tuple[int, str]] = []
    for line, record in progress(numbered_records(path), "reading DBLP"):
        try:
            entry = Entry(formats.single(record.get("title")), doi=formats.single(record.get("doi")))
            # Nearly every record is of some other work, and goes no further than this.
            if folded(entry.title) not in titles and graph.numbers.by_key.keys().isdisjoint(id_keys(entry)):
                continue
            if (number := graph.find(entry._replace(authors=_authors(record)))) is not None:
                _annotate(graph.works[number], record)
                number_of[_id(record)] = number
                # One string takes a third of the memory of a list of them.
                cited_ids.append((number, _SEPARATOR.join(formats.references(record))))
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from error
    number_of.pop("", None)
    graph.add_citations(
        (citing, number_of[cited])
        for citing, ids in cited_ids
        for cited in ids.split(_SEPARATOR)
        if cited in number_of
    )
    return len({number for number, _ in cited_ids})


def _id(record: Record) -> str:
    return formats.identifier(record.get("id", record.get("_id")))


def _authors(record: Record) -> tuple[Author, ...]:
    # DBLP tells namesakes apart by a number, as in "Wei Wang 0001".
    names = (name.rstrip("0123456789 ") for name in formats.author_names(record.get("authors")))
    return tuple(Author(*name.rpartition(" ")[::2]) for name in names)


def _annotate(work: Work, record: Record) -> None:
    """A preprint and its published form may both be listed. The one cited more decides the keywords."""
    count = _count(record.get("n_citation"))
    # V12 has only fields of study. Both are listed as authors are: names, or objects with a name.
    keywords = tuple(dict.fromkeys(formats.author_names(record.get("keywords") or record.get("fos"))))
    if keywords and (count >= work.citation_count or not work.keywords):
        work.keywords = keywords
    work.citation_count = max(work.citation_count, count)
    if not work.abstract:
        work.abstract = formats.work(
            {key: record.get(key) for key in ("abstract", "indexed_abstract")}
        ).abstract


def _count(value: Any) -> int:
    text = formats.identifier(value) or "0"
    if not re.fullmatch(r"-?\d{1,9}", text):
        raise UserError(f"n_citation must be a whole number, not {text!r:.40}")
    return int(text)
