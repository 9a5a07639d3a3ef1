"""A linear model that picks each paper's sources from among its own references."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from common.labels import Example, LabelKind, markable


@dataclass
class Lists:
    """The references of paper after paper, less those that the labels could never mark.

    Such an entry is no evidence against its features, so a ranker should not learn from it.
    """

    rows: np.ndarray  # which of all the references are kept
    labels: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, examples: Sequence[Example], kind: LabelKind) -> Self:
        kept = [markable(example.paper, kind) | example.labels for example in examples]
        rows = np.concatenate(kept)
        labels = np.concatenate([example.labels for example in examples])[rows]
        return cls(rows, labels, np.array([own.sum() for own in kept if own.any()]))


def fit_listwise(
    matrices: list[Any], lists: Lists, penalty: float, offsets: np.ndarray | float = 0
) -> list[np.ndarray]:
    """Weights for each of `matrices`, dense or sparse, whose products add to `offsets` to give the scores.

    They minimise the cross-entropy of a softmax over each list, plus `penalty` / 2 * |weights|^2.
    A paper with k sources counts sqrt(k) times, between MAP's once a paper and a classifier's once a source.
    """
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    starts, paper = lists.sizes.cumsum() - lists.sizes, np.arange(len(lists.sizes)).repeat(lists.sizes)
    importance = np.sqrt(np.bincount(paper, lists.labels))
    targets = lists.labels / importance.clip(1)[paper]
    edges = np.cumsum([matrix.shape[1] for matrix in matrices])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        parts = np.split(weights.astype(np.float32), edges[:-1])
        scores = offsets + np.sum([m @ part for m, part in zip(matrices, parts, strict=True)], 0, float)
        scores -= np.maximum.reduceat(scores, starts)[paper]
        odds = np.exp(scores)
        totals = np.add.reduceat(odds, starts)
        errors = (odds * (importance / totals)[paper] - targets).astype(np.float32)
        loss = importance @ np.log(totals) - targets @ scores + penalty / 2 * weights @ weights
        return loss, np.concatenate([errors @ matrix for matrix in matrices]) + penalty * weights

    with threadpool_limits(1, "blas"):  # or the sums, and so the weights, would vary with the number of cores
        best = minimize(
            loss_and_gradient, np.zeros(edges[-1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}
        )
    return np.split(best.x.astype(np.float32), edges[:-1])


def log_shares(scores: np.ndarray) -> np.ndarray:
    """A list's scores, shifted so that their exponentials add up to one."""
    return scores - np.logaddexp.reduce(scores)
