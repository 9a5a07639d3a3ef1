"""How every paper stands on one day, whatever the query."""

from typing import NamedTuple, Self

import numpy as np

from common.graph.graph import CitationGraph

from .corpus import Corpus

_MEMORIES = {"season": 90.0, "year": 365.0, "years": 1500.0, "ever": 1e9}  # days for a weight to fall by e


class Standing(NamedTuple):
    """Papers that are yet to come have no recency, so their citations count for nothing."""

    horizon: int
    year_ago: int  # the horizon as it was then
    age: np.ndarray
    lengths: np.ndarray  # of the reference lists
    recency: dict[str, np.ndarray]
    citations: dict[str, np.ndarray]  # each weighted by its recency
    author_citations: np.ndarray  # recent citations of its authors' papers, averaged over those authors
    rarity: np.ndarray

    @classmethod
    def on(cls, graph: CitationGraph, corpus: Corpus, day: int) -> Self:
        authors, horizon = corpus.authors, graph.horizon(day)
        # Counted from the latest paper, so that a graph which is out of date does not look all old.
        age = np.maximum(graph.first_day[graph.latest(horizon)] - graph.first_day, 0).astype(np.float32)
        lengths = np.diff(graph.references.indptr).astype(np.float32)
        exists = np.arange(len(graph)) < horizon
        recency = {name: np.exp(np.maximum(-age / days, -30)) * exists for name, days in _MEMORIES.items()}
        citations = {name: graph.cited_by @ weights for name, weights in recency.items()}
        by_authors = authors @ (citations["year"] @ authors) / np.maximum(np.diff(authors.indptr), 1)
        year_ago, rarity = graph.horizon(graph.year_before(horizon)), (citations["ever"] + 3) ** -0.5
        return cls(horizon, year_ago, age, lengths, recency, citations, by_authors, rarity)
