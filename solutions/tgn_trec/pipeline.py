"""From a question to a ranking: the graph network, the other signals, and the ranker that joins them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from common.console import progress
from common.graph.metrics import top

from .network import NetworkScorer
from .ranker import Ranker, Shortlist
from .search import Question
from .signals import Evidence, Signals

_DRAFT_SIZES = (0, 1, 1, 2, 3, 5, 10, 20)


class Ranking(NamedTuple):
    evidence: Evidence
    log_odds: np.ndarray  # of being cited, for each paper on the shortlist
    cites: np.ndarray

    def scores(self) -> np.ndarray:
        """For every earlier paper: the shortlist, then the rest, then those that the draft already cites."""
        backdrop = self.evidence.backdrop
        scores = backdrop + (self.log_odds.min(initial=0) - 1 - backdrop.max())
        scores[self.evidence.papers] = self.log_odds
        scores[self.cites] = -np.inf
        return scores

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        scores = self.scores()
        papers = top(scores, min(count, len(scores) - len(self.cites)))
        return papers, scores[papers]


class Pipeline:
    """Signals, then the ranker. With no `network`, it shows what the rest can do without one."""

    ranker: Ranker

    def __init__(self, signals: Signals, network: NetworkScorer | None) -> None:
        self.signals, self.network = signals, network

    def rank(self, question: Question) -> Ranking:
        evidence = self.evidence(question)
        return Ranking(evidence, self.ranker.score(Shortlist.of(evidence)), question.cites)

    def fit(self, queries: np.ndarray, seed: int) -> "Pipeline":
        """The network must not have been trained on `queries`, or the ranker would trust it too much.

        Each query is asked twice: bare, and as a draft with its authors or some of its references.
        """
        random, shortlists, cited = np.random.default_rng(seed), [], []
        for query in progress(queries, "gathering evidence"):
            references = self.signals.graph.references_of(query)
            size = min(random.choice(_DRAFT_SIZES), len(references) - 1)
            draft = self.question(
                query, not size or random.random() < 0.5, random.permutation(references)[:size]
            )
            for question in (self.question(query), draft):
                evidence = self.evidence(question)
                shortlists.append(Shortlist.of(evidence))
                cited.append(np.isin(evidence.papers, references))
        self.ranker = Ranker.fit(list(evidence.signals), shortlists, cited, seed)
        return self

    def question(
        self, paper: int, with_authors: bool = False, cites: Sequence[int] | np.ndarray = ()
    ) -> Question:
        """One of the graph's own papers, as it would have been asked about before it appeared."""
        vectors = self.signals.corpus[[paper]]
        if not with_authors:
            vectors.authors = csr_array(vectors.authors.shape, dtype=np.float32)
        return Question(
            vectors, int(self.signals.graph.first_day[paper]), np.unique(np.array(cites, np.int64))
        )

    def evidence(self, question: Question) -> Evidence:
        horizon = self.signals.graph.horizon(question.day)
        return self.signals(
            question, self.network(question.vectors.text[0], horizon) if self.network else None
        )
