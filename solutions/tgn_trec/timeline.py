"""The graph as a stream of periods, and each paper's latest neighbours at the end of any of them."""

from typing import NamedTuple

import numpy as np

from common.graph.graph import CitationGraph

_PERIODS = 200
_SMALLEST_PERIOD = 32


def period_size(training_papers: int) -> int:
    return max(_SMALLEST_PERIOD, training_papers // _PERIODS)


class Neighbours(NamedTuple):
    """Each field has a row for each paper and a column for each neighbour, latest first."""

    papers: np.ndarray
    present: np.ndarray  # False where a paper has fewer neighbours
    days_ago: np.ndarray
    is_citer: np.ndarray


class Timeline:
    """A period closes at the end of the first date on which it holds `size` papers.

    Memory moves once a period, in training and in use alike. Where a period ends depends only on the papers
    up to that point, so a graph that grows keeps its closed periods.
    """

    def __init__(self, graph: CitationGraph, size: int) -> None:
        self.graph, self.size = graph, size
        ends = [0]
        while ends[-1] + size <= len(graph):
            ends.append(graph.horizon(graph.last_day[ends[-1] + size - 1] + 1))
        self.ends = np.array(ends)  # how many papers there are once 0, 1, 2... periods have closed
        self._todays: dict[int, int] = {}

        # A paper's references are all numbered below it and its citers above, so its row of the undirected
        # graph is already in order of time, and one sorted key finds the neighbours before any moment.
        links = (graph.references + graph.cited_by).tocsr()
        links.sort_indices()
        self._starts, self._linked = links.indptr, np.append(links.indices, 0)
        rows = np.repeat(np.arange(len(graph)), np.diff(links.indptr))
        self._keys = rows * (len(graph) + 1) + np.maximum(rows, links.indices)

    def closed(self, horizon: int) -> int:
        """How many periods lie wholly among the first `horizon` papers."""
        return int(np.searchsorted(self.ends, horizon, side="right")) - 1

    def today(self, closed: int) -> int:
        """The day from which ages are counted, once `closed` periods are over."""
        if closed not in self._todays:
            self._todays[closed] = int(self.graph.first_day[self.graph.latest(max(self.ends[closed], 1))])
        return self._todays[closed]

    def neighbours(self, papers: np.ndarray, closed: int, count: int) -> Neighbours:
        stops = np.searchsorted(self._keys, papers * (len(self.graph) + 1) + self.ends[closed])
        slots = stops[:, None] - np.arange(1, count + 1)
        present = slots >= self._starts[papers, None]
        others = np.where(present, self._linked[np.maximum(slots, 0)], papers[:, None])
        days_ago = self.today(closed) - self.graph.first_day[np.maximum(others, papers[:, None])]
        return Neighbours(others, present, days_ago, others > papers[:, None])
