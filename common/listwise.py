"""A linear model that picks each paper's sources from among its own references."""

from typing import Any

import numpy as np


def fit_listwise(
    matrices: list[Any], labels: np.ndarray, sizes: np.ndarray, penalty: float
) -> list[np.ndarray]:
    """Weights for each of `matrices`, dense or sparse, whose rows are the references of paper after paper.

    They minimise the cross-entropy of a softmax over each paper's list, plus `penalty` / 2 * |weights|^2.
    A paper with k sources counts sqrt(k) times, between MAP's once a paper and a classifier's once a source.
    """
    from scipy.optimize import minimize

    starts, paper = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes)
    importance = np.sqrt(np.bincount(paper, labels))
    targets = labels / importance.clip(1)[paper]
    edges = np.cumsum([matrix.shape[1] for matrix in matrices])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        parts = np.split(weights.astype(np.float32), edges[:-1])
        scores = np.sum([matrix @ part for matrix, part in zip(matrices, parts, strict=True)], 0, float)
        scores -= np.maximum.reduceat(scores, starts)[paper]
        odds = np.exp(scores)
        totals = np.add.reduceat(odds, starts)
        errors = (odds * (importance / totals)[paper] - targets).astype(np.float32)
        loss = importance @ np.log(totals) - targets @ scores + penalty / 2 * weights @ weights
        return loss, np.concatenate([errors @ matrix for matrix in matrices]) + penalty * weights

    best = minimize(
        loss_and_gradient, np.zeros(edges[-1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}
    )
    return np.split(best.x.astype(np.float32), edges[:-1])
