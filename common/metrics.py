"""Measures of one ranking, and the uncertainty of their means over papers."""

import numpy as np


def average_precision(labels: np.ndarray, scores: np.ndarray) -> float:
    """The mean, over sources, of the precision among all that score at least as high.

    This is scikit-learn's `average_precision_score`, which the leaderboard uses: a tie is one threshold.
    """
    hits, ranks = _at_each_source(labels, scores)
    return float(np.mean(hits / ranks)) if len(ranks) else 0.0


def reciprocal_rank(labels: np.ndarray, scores: np.ndarray) -> float:
    """One over the rank of the first source. A source comes last among those that it ties with."""
    _, ranks = _at_each_source(labels, scores)
    return float(1 / ranks.min()) if len(ranks) else 0.0


def interval(values: np.ndarray) -> tuple[float, float]:
    """A 95% bootstrap interval for the mean of one value a paper."""
    values, rng = np.sort(values), np.random.default_rng(0)  # the order of papers must not matter
    low, high = np.percentile([rng.choice(values, len(values)).mean() for _ in range(2000)], [2.5, 97.5])
    return float(low), float(high)


def _at_each_source(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many sources, and how many entries, score at least as high as each source."""
    costs = -np.asarray(scores, dtype=float)
    of_sources = np.sort(costs[np.asarray(labels, dtype=bool)])
    return of_sources.searchsorted(of_sources, "right"), np.sort(costs).searchsorted(of_sources, "right")
