"""A citation graph in which every paper has a date, and every citation points back in time.

Papers are numbered in the order in which they are sure to exist, so whatever can be seen on a given day is
a prefix: the first `graph.horizon(day)` papers, and the citations that they make.
"""

import hashlib
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from common.graph.dates import span


class Work(NamedTuple):
    """A paper as a graph knows it. `date` is ISO text: a day, a month or a year."""

    id: str
    title: str
    abstract: str = ""
    authors: Sequence[str] = ()
    date: str | None = None

    @property
    def text(self) -> str:
        return f"{self.title}. {self.abstract}".strip()

    def completed_by(self, other: "Work") -> "Work":
        """This record, with its blanks filled from another of the same paper, and its date made finer."""
        finer = other.date is not None and other.date.startswith(self.date or "")
        return Work(
            self.id,
            self.title or other.title,
            self.abstract or other.abstract,
            self.authors or other.authors,
            other.date if finer else self.date,
        )


@dataclass(eq=False)
class CitationGraph:
    papers: list[Work]
    references: csr_array  # row: citing paper; column: cited paper
    # Citations wait for ids that no dated paper has yet. Those are numbered on from the papers.
    absent_ids: list[str]
    waiting: np.ndarray  # (citing, cited) pairs
    left_out: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        spans = np.array([span(paper.date) for paper in self.papers], np.int64).reshape(-1, 2)
        self.first_day, self.last_day = spans.T.copy()

    def __len__(self) -> int:
        return len(self.papers)

    @cached_property
    def index(self) -> dict[str, int]:
        return {paper.id: number for number, paper in enumerate(self.papers)}

    @cached_property
    def cited_by(self) -> csr_array:
        return self.references.T.tocsr()

    def horizon(self, day: int) -> int:
        """How many papers are certainly earlier than `day`."""
        return int(np.searchsorted(self.last_day, day))

    def latest(self, horizon: int) -> int:
        """The paper that marks the present, among the first `horizon`. The newest few are passed over,
        because exports hold some papers that are dated years ahead."""
        place = horizon - 1 - max(horizon // 1000, min(3, horizon // 50))
        day = np.partition(self.first_day[:horizon], place)[place]
        return int(np.argmax(self.first_day[:horizon] == day))

    def year_before(self, horizon: int) -> int:
        """The first day of the year that ends with that present."""
        return int(self.last_day[self.latest(horizon)]) - 364

    def references_of(self, paper: int) -> np.ndarray:
        return self.references.indices[self.references.indptr[paper] : self.references.indptr[paper + 1]]

    def citations(self, start: int = 0, stop: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The citing and cited ends of every citation made by papers `start` to `stop`, in order."""
        offsets = self.references.indptr[start : (len(self) if stop is None else stop) + 1]
        citing = np.repeat(np.arange(start, start + len(offsets) - 1), np.diff(offsets))
        return citing, self.references.indices[offsets[0] : offsets[-1]].astype(np.int64)

    def citation_counts(self, from_day: int, until_day: int) -> np.ndarray:
        """How often each paper was cited from one day up to, but not on, another."""
        return np.bincount(
            self.citations(self.horizon(from_day), self.horizon(until_day))[1], minlength=len(self)
        )

    def summary(self) -> str:
        text = f"{len(self):,} papers and {self.references.nnz:,} citations"
        if self.papers:
            text += f", {self.papers[0].date} to {self.papers[-1].date}"
        dropped = ", ".join(f"{count:,} {kind}" for kind, count in self.left_out.items() if count)
        return f"{text}; left out {dropped}" if dropped else text

    def fingerprint(self) -> str:
        digest = hashlib.sha256(np.stack(self.citations()).tobytes())
        for paper in self.papers:
            digest.update(orjson.dumps(tuple(paper)))
        return digest.hexdigest()[:16]

    def save(self, folder: Path) -> None:
        """Abstracts are not saved: they are most of the size, and models keep what they need of them."""
        papers = [(p.id, p.title, "", p.authors, p.date) for p in self.papers]
        (folder / "graph.json").write_bytes(orjson.dumps({"papers": papers, "absent_ids": self.absent_ids}))
        arrays = {
            "offsets": self.references.indptr,
            "cited": self.references.indices,
            "waiting": self.waiting,
        }
        save_file(arrays, folder / "graph.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "CitationGraph":
        saved, arrays = (
            orjson.loads((folder / "graph.json").read_bytes()),
            load_file(folder / "graph.safetensors"),
        )
        papers = list(map(Work._make, saved["papers"]))
        ones = np.ones(len(arrays["cited"]), np.float32)
        references = csr_array((ones, arrays["cited"], arrays["offsets"]), shape=(len(papers), len(papers)))
        references.check_format()
        return cls(papers, references, saved["absent_ids"], arrays["waiting"])


class GraphBuilder:
    """Collects papers and citations in any order. The graph that it builds does not depend on that order,
    except that the first record of an id wins where two disagree."""

    def __init__(self, start: CitationGraph | None = None) -> None:
        self._papers: dict[str, Work] = {}
        self._undated: dict[str, Work] = {}
        self._settled = start.index if start else {}  # a model has already read these papers
        self._numbers: dict[str, int] = {}
        self._ends = array("i")  # citing, cited, citing, cited...
        self._duplicate_papers = 0
        if start is not None:
            self._papers = {paper.id: paper for paper in start.papers}
            self._numbers = {id: number for number, id in enumerate([*self._papers, *start.absent_ids])}
            pairs = np.concatenate([np.stack(start.citations(), axis=1), start.waiting])
            self._ends.frombytes(pairs.astype(np.intc).tobytes())

    def __contains__(self, id: str) -> bool:
        return id in self._papers

    def add_paper(self, paper: Work) -> None:
        if earlier := self._papers.get(paper.id) or self._undated.pop(paper.id, None):
            self._duplicate_papers += 1
            paper = earlier if paper.id in self._settled else earlier.completed_by(paper)
        (self._undated if paper.date is None else self._papers)[paper.id] = paper

    def add_abstract(self, id: str, abstract: str) -> None:
        if id in self._papers and not self._papers[id].abstract:
            self._papers[id] = self._papers[id]._replace(abstract=abstract)

    def add_citation(self, citing: str, cited: str) -> None:
        numbers = self._numbers
        self._ends.append(numbers.setdefault(citing, len(numbers)))
        self._ends.append(numbers.setdefault(cited, len(numbers)))

    def build(self) -> CitationGraph:
        papers = sorted(self._papers.values(), key=lambda paper: (span(paper.date)[::-1], paper.id))
        absent_ids = sorted(self._numbers.keys() - self._papers.keys())
        size, total = len(papers), len(papers) + len(absent_ids)
        final = {id: number for number, id in enumerate([*(paper.id for paper in papers), *absent_ids])}
        renumber = np.array([final[id] for id in self._numbers], np.int64)
        citing, cited = renumber[np.frombuffer(self._ends, np.intc)].reshape(-1, 2).T
        codes = np.sort(citing * total + cited)
        citing, cited = np.divmod(codes[np.diff(codes, prepend=-1) > 0], max(total, 1))

        waits = (citing >= size) | (cited >= size)
        waiting = np.stack([citing[waits], cited[waits]], axis=1).astype(np.int32)
        undated = self._undated.keys()
        touch_undated = int(np.isin(waiting, [final[id] for id in undated if id in final]).any(axis=1).sum())
        graph = CitationGraph(papers, csr_array((size, size)), absent_ids, waiting)
        citing, cited = citing[~waits], cited[~waits]
        backward = graph.last_day[cited] < graph.first_day[citing]
        forward = int((graph.first_day[cited] > graph.last_day[citing]).sum())
        ends = citing[backward].astype(np.int32), cited[backward].astype(np.int32)
        graph.references = csr_array((np.ones(len(ends[0]), np.float32), ends), shape=(size, size))
        graph.left_out = Counter(
            {
                "duplicate papers": self._duplicate_papers,
                "undated papers": len(undated),
                "duplicate citations": len(codes) - len(waits),
                "dangling citations": len(waiting) - touch_undated,
                "undated citations": touch_undated,
                "forward-pointing citations": forward,
                "same-date citations": int((~backward).sum()) - forward,
            }
        )
        return graph
