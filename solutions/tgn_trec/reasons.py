"""Why a paper is recommended, as facts that a reader can check."""

from collections.abc import Iterator

import numpy as np

from common.graph.metrics import ranks_of

from .corpus import word_names
from .search import Question
from .signals import Evidence, Signals

_SIMILAR = 50
_MOST_REASONS = 4


class Explainer:
    def __init__(self, signals: Signals, question: Question, text: str, evidence: Evidence) -> None:
        self.graph, self.corpus = signals.graph, signals.corpus
        self.question, self.evidence = question, evidence
        now = signals.standing(question.day)
        self.horizon, self.year_ago = now.horizon, now.year_ago
        self.similar = evidence.similar[:_SIMILAR]
        self.words = word_names(text)
        self.cites_draft = np.zeros(len(self.graph), bool)
        self.cites_draft[self.graph.cited_by[question.cites].indices] = True
        self.by_authors = self.corpus.matches("authors", question.vectors.authors)

    def __call__(self, paper: int) -> list[str]:
        reasons = list(self._facts(paper))[:_MOST_REASONS]
        rank = ranks_of(self.evidence.backdrop, np.array([paper]))[0]
        if not reasons or (len(reasons) < _MOST_REASONS and rank <= _SIMILAR):
            reasons.append(f"the graph network ranks it {rank:,} of {self.horizon:,}")
        return reasons

    def _facts(self, paper: int) -> Iterator[str]:
        cited_by, cites = self.graph.cited_by, self.question.cites
        citers = cited_by.indices[cited_by.indptr[paper] : cited_by.indptr[paper + 1]]
        citers = citers[citers < self.horizon]
        if (count := self.cites_draft[citers].sum()) > 1:
            yield f"cited together with your references in {count:,} papers"
        if count := _overlap(cites, citers):
            yield f"cited by {count} of your references"
        if count := _overlap(cites, self.graph.references_of(paper)):
            yield f"cites {count} of your references"
        if self.by_authors[paper]:
            yield "shares an author's name with your paper"
        if (count := _overlap(self.similar, citers)) > 1:
            yield f"cited by {count} of the {len(self.similar)} papers most like yours"
        if paper in self.similar:
            shared = self._shared_words(paper)
            place = f"number {self.similar.tolist().index(paper) + 1} among the papers most like yours"
            yield f"{place} ({', '.join(shared)})" if shared else place
        if (count := np.count_nonzero(citers >= self.year_ago)) > 4:
            yield f"cited {count:,} times in the past year"

    def _shared_words(self, paper: int) -> list[str]:
        words, asked = self.corpus.words, self.question.vectors.words
        row = slice(words.indptr[paper], words.indptr[paper + 1])
        terms, here, there = np.intersect1d(asked.indices, words.indices[row], return_indices=True)
        return [
            self.words[term] for term in terms[np.argsort(-asked.data[here] * words.data[row][there])[:3]]
        ]


def _overlap(few: np.ndarray, ordered: np.ndarray) -> int:
    return int((np.searchsorted(ordered, few, side="right") - np.searchsorted(ordered, few)).sum())
