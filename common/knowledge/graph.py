"""Works and the citations between them, built from the papers' own bibliographies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from common.knowledge.keys import Described, Entry, usable_title
from common.knowledge.lookup import Lookup
from common.knowledge.resolver import resolve
from common.paper import Author, Paper


@dataclass(slots=True)
class Work:
    """Each field is what most of the work's entries say, unless the collection holds the paper itself."""

    title: str
    authors: tuple[Author, ...]
    doi: str
    arxiv_id: str
    year: int | None
    venue: str
    paper_id: str | None = None  # of its first file in the collection
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    citation_count: int = 0  # works that cite it: in the collection or, if that is more, by a catalogue


@dataclass(eq=False)
class KnowledgeGraph:
    works: list[Work]
    citations: np.ndarray  # distinct rows of (citing, cited) numbers in `works`; no work cites itself
    numbers: Lookup[int]

    def find(self, entry: Described) -> int | None:
        """The number of the work that a paper or reference describes. It need not be of the collection."""
        return self.numbers.get(entry)

    @classmethod
    def from_papers(cls, papers: Iterable[Paper]) -> Self:
        """Papers are taken one at a time, and their text is not kept."""
        entries, files, people = list[Entry](), [], dict[Author, Author]()

        def add(item: Described, venue: str = "") -> None:
            authors = tuple(people.setdefault(author, author) for author in item.authors)
            entries.append(Entry(item.title, authors, item.doi, item.arxiv_id, item.year, venue))

        for paper in papers:
            files.append((len(entries), len(paper.references), paper.id, paper.abstract, paper.keywords))
            add(paper)
            for reference in paper.references:
                add(reference, reference.venue)

        numbers = resolve(entries)
        found = [numbers.get(entry) for entry in entries]
        described: list[list[Entry]] = [[] for _ in set(numbers.by_key.values())]
        for entry, number in zip(entries, found, strict=True):
            if number is not None:
                described[number].append(entry)
        works = [_consensus(own) for own in described]

        citations = []
        for start, count, paper_id, abstract, keywords in files:
            own, citing = entries[start], found[start]
            if citing is None:  # nothing can cite a paper with no title, but its own citations count
                citing = len(works)
                works.append(Work(*own))
            if (work := works[citing]).paper_id is None:
                work.paper_id, work.abstract, work.keywords = paper_id, abstract, keywords
                work.title, work.year = own.title or work.title, own.year or work.year
            citations += [
                (citing, cited) for cited in found[start + 1 : start + 1 + count] if cited is not None
            ]
        graph = cls(works, np.empty((0, 2), np.int32), numbers)
        graph.add_citations(citations)
        return graph

    def add_citations(self, pairs: Sequence[tuple[int, int]] | np.ndarray) -> None:
        rows = np.concatenate([self.citations, np.array(pairs, np.int32).reshape(-1, 2)])
        self.citations = np.unique(rows[rows[:, 0] != rows[:, 1]], axis=0)
        counts = np.bincount(self.citations[:, 1], minlength=len(self.works)).tolist()
        for work, count in zip(self.works, counts, strict=True):
            work.citation_count = max(work.citation_count, count)


def _consensus(entries: list[Entry]) -> Work:
    if len(entries) == 1:
        return Work(*entries[0])
    titled = [entry for entry in entries if usable_title(entry.title)] or entries
    return Work(*map(_commonest, zip(*titled, strict=True)))


def _commonest(values: Sequence[Any]) -> Any:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default=values[0])
