"""Works and the citations between them, built from the papers' own bibliographies."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from common.knowledge.keys import Described, Entry, folded, person_key, usable_title
from common.knowledge.lookup import Lookup
from common.knowledge.resolver import resolve
from common.knowledge_config import Relation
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

    def add_citations(self, pairs: Iterable[tuple[int, int]]) -> None:
        rows = np.concatenate([self.citations, np.fromiter(pairs, (np.int32, 2))])
        self.citations = np.unique(rows[rows[:, 0] != rows[:, 1]], axis=0)
        counts = np.bincount(self.citations[:, 1], minlength=len(self.works)).tolist()
        for work, count in zip(self.works, counts, strict=True):
            work.citation_count = max(work.citation_count, count)

    def adjacency(self, relations: Collection[Relation]) -> csr_array:
        """The undirected graph, as ones. Works come first; then any authors and venues that join several."""
        members = defaultdict(set)
        for number, work in enumerate(self.works):
            names = {"authors": map(person_key, work.authors), "venues": [folded(work.venue)]}
            for relation in filter(relations.__contains__, names):
                for name in filter(None, names[relation]):
                    members[relation, name].add(number)
        shared = [numbers for numbers in members.values() if len(numbers) > 1]
        links = ((node, number) for node, own in enumerate(shared, len(self.works)) for number in own)
        edges = np.fromiter(links, (np.int32, 2))
        if "citations" in relations:
            edges = np.concatenate([self.citations, edges])
        size = len(self.works) + len(shared)
        directed = csr_array((np.ones(len(edges), np.float32), edges.T), shape=(size, size))
        return directed.maximum(directed.T)


def _consensus(entries: list[Entry]) -> Work:
    if len(entries) == 1:
        return Work(*entries[0])
    titled = [entry for entry in entries if usable_title(entry.title)] or entries
    return Work(*map(_commonest, zip(*titled, strict=True)))


def _commonest(values: Sequence[Any]) -> Any:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default=values[0])
