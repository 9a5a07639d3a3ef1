"""Finding a query's shortlist: papers like it, what they cite, and what is cited together with those."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from common.graph.graph import CitationGraph
from common.graph.metrics import top

from .corpus import Corpus
from .panel import VOTERS, Panel
from .standing import Standing

SHORTLIST = 500
SEEDS = 30


@dataclass(frozen=True)
class Question:
    """A query in the corpus's terms."""

    vectors: Corpus  # one row
    day: int
    cites: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))


class Likeness(NamedTuple):
    """How much each paper's text is like the query's. Papers that are yet to come have zeros."""

    words: np.ndarray  # this and `meaning` are cosines, as shares of their typical best
    meaning: np.ndarray
    best_words: float
    best_meaning: float
    overall: np.ndarray
    closeness: np.ndarray  # `overall`, sharpened
    affinity: np.ndarray  # `closeness`, with recent papers favoured
    similar: np.ndarray  # the best by `overall`

    @classmethod
    def of(cls, query: Corpus, corpus: Corpus, now: Standing) -> Self:
        horizon = now.horizon
        words, meaning = corpus.matches("words", query.words), np.zeros(len(corpus.text), np.float32)
        words[horizon:], meaning[:horizon] = 0, corpus.cosines(query.text[0], horizon)
        best_words, best_meaning = typical_best(words[:horizon]), typical_best(meaning[:horizon])
        words /= best_words
        meaning /= best_meaning
        overall = (words + np.maximum(meaning, 0)) / 2
        closeness = np.square(np.square(overall))
        affinity, similar = closeness * now.recency["years"], top(overall[:horizon], VOTERS)
        return cls(words, meaning, best_words, best_meaning, overall, closeness, affinity, similar)


class Search:
    """The shortlist, and all that was learned on the way to it."""

    def __init__(
        self,
        graph: CitationGraph,
        corpus: Corpus,
        now: Standing,
        question: Question,
        network: np.ndarray | None,
    ) -> None:
        """`network` is the graph network's score of each earlier paper, or None to do without it."""
        self.graph, self.corpus, self.now, self.question = graph, corpus, now, question
        self.like = like = Likeness.of(question.vectors, corpus, now)
        cites, lately = question.cites, now.recency["years"]

        # First guesses: papers like the query, what they cite, and what the network favours.
        self.panels = panels = {"similar": Panel(graph, like.similar, like.closeness[like.similar] ** 2)}
        guesses = [like.similar, panels["similar"].winners(lately)]
        if network is not None:
            favoured = top(network, VOTERS)
            weights = like.closeness[favoured] / np.arange(5, len(favoured) + 5)
            panels["favoured"] = Panel(graph, favoured, weights)
            guesses += [favoured, favoured]
        self.seeds, self.trust = _fused(guesses, SEEDS)

        # Second guesses: what is cited with those, with the draft's references, or by its authors.
        panels["cocited"] = self._citers(self.seeds, self.trust, like.affinity)
        panels["draft"] = self._citers(cites, np.ones(len(cites)), np.sqrt(like.affinity))
        self.shared_authors = corpus.matches("authors", question.vectors.authors)
        panels["authors"] = self._leaders(self.shared_authors * like.affinity)
        for name in ("cocited", "draft", "authors"):
            guesses += [panels[name].winners(lately), panels[name].voters[:100]]
        guesses.append(top((like.closeness * now.recency["year"])[: now.horizon], VOTERS))
        self.papers = np.union1d(_fused(guesses, SHORTLIST)[0], cites)

    def _citers(self, seeds: np.ndarray, trust: np.ndarray, affinity: np.ndarray) -> Panel:
        """The papers whose references are most like `seeds`. Sharing a rarely cited paper counts more."""
        if not len(seeds):
            return Panel(self.graph, seeds, trust)
        overlap = (trust * np.sqrt(self.now.rarity[seeds])).astype(np.float32) @ self.graph.cited_by[seeds]
        return self._leaders(np.square(overlap) / (self.now.lengths + 10) * affinity)

    def _leaders(self, weights: np.ndarray) -> Panel:
        """The papers with the most weight. Most have none."""
        weighted = np.flatnonzero(weights > 0)
        voters = weighted[top(weights[weighted], VOTERS)]
        return Panel(self.graph, voters, weights[voters])


def typical_best(scores: np.ndarray) -> float:
    """The mean of the ten highest, or enough to divide by."""
    return max(scores[top(scores, 10)].mean(), 1e-3)


def _fused(rankings: list[np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
    """Reciprocal rank fusion: the best papers, and their scores."""
    papers, places = np.unique(np.concatenate(rankings), return_inverse=True)
    scores = np.bincount(places, np.concatenate([1 / np.arange(10, len(r) + 10) for r in rankings]))
    best = top(scores, count)
    return papers[best], scores[best]
