"""Counting what a group of papers cites, at a cost that does not grow with the graph."""

import numpy as np

from common.graph.graph import CitationGraph
from common.graph.metrics import top

VOTERS = 300


class Panel:
    """Some papers, each voting for its references with a weight."""

    def __init__(self, graph: CitationGraph, voters: np.ndarray, weights: np.ndarray) -> None:
        self.voters, self.weights = voters, weights
        starts, stops = graph.references.indptr[voters], graph.references.indptr[voters + 1]
        lengths = stops - starts
        self._cast_by = np.repeat(np.arange(len(voters)), lengths)
        places = np.arange(len(self._cast_by)) + (stops - lengths.cumsum())[self._cast_by]
        self.choices, self._cast_for = np.unique(graph.references.indices[places], return_inverse=True)

    def tally(self, recency: np.ndarray) -> np.ndarray:
        """For each of `choices`, the share of the panel that cites it."""
        return np.bincount(self._cast_for, self._shares(recency)[self._cast_by])

    def winners(self, recency: np.ndarray) -> np.ndarray:
        return self.choices[top(self.tally(recency), VOTERS)]

    def votes(self, papers: np.ndarray, recency: np.ndarray) -> np.ndarray:
        return looked_up(papers, self.choices, self.tally(recency))

    def chance(self, papers: np.ndarray, recency: np.ndarray) -> np.ndarray:
        """The share of the panel that came late enough to cite each of `papers`."""
        order = np.argsort(self.voters)
        later = np.append(np.cumsum(self._shares(recency)[order][::-1])[::-1], 0)
        return later[np.searchsorted(self.voters[order], papers, side="right")]

    def _shares(self, recency: np.ndarray) -> np.ndarray:
        weights = self.weights * recency[self.voters]
        return weights / (weights.sum() + 1e-20)


def looked_up(wanted: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The value of each wanted key, or zero. `keys` are sorted."""
    places = np.searchsorted(keys, wanted)
    return np.append(values, 0)[places] * (np.append(keys, -1)[places] == wanted)
