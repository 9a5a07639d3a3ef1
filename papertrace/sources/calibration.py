"""Turning a ranker's scores into the probability that a reference is a source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Calibration:
    """log-odds = of_log_share * log(share) + of_share * share + bias, with share a softmax over the paper.

    Neither weight is negative, so the order within a paper stays the ranker's.
    """

    of_log_share: float
    of_share: float
    bias: float

    @classmethod
    def fit(cls, scores: Sequence[np.ndarray], labels: Sequence[np.ndarray]) -> Self:
        """By maximum likelihood. The scores must come from models that did not train on these papers."""
        from scipy.optimize import minimize
        from scipy.special import expit

        inputs, truth = np.vstack(list(map(_inputs, scores))), np.concatenate(labels)

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            log_odds = inputs @ weights
            return np.logaddexp(0, log_odds).sum() - truth @ log_odds, (expit(log_odds) - truth) @ inputs

        bounds = [(0.01, None), (0, None), (None, None)]
        return cls(*minimize(loss_and_gradient, np.array([1.0, 0, 0]), jac=True, bounds=bounds).x.tolist())

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        return _inputs(scores) @ [self.of_log_share, self.of_share, self.bias]


def _inputs(scores: np.ndarray) -> np.ndarray:
    log_share = scores - np.logaddexp.reduce(scores)
    return np.column_stack([log_share, np.exp(log_share), np.ones_like(scores)])
