"""Future impact: how often each paper will be cited in a coming span of time.

A Poisson regression joins a paper's citation history with the graph network's forecast, which is the share
of attention that the paper gets when the latest papers stand in for those to come.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from scipy.stats import spearmanr
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import ndcg_score

from common.graph.metrics import top

from .network import NetworkScorer
from .signals import Signals

_SPANS = (92, 366)  # days; the whole valid period is one more
_STAND_INS = 512
_LEADERS = 100


@dataclass(eq=False)
class Trend:
    spans: np.ndarray
    weights: np.ndarray  # a row for each span, with the intercept last

    @classmethod
    def fit(cls, signals: Signals, network: NetworkScorer, day: int, until: int) -> "Trend":
        """Learn from what happened between `day`, where the network's training ended, and `until`."""
        inputs = _inputs(signals, network, day)
        centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
        spans, weights = [], []
        for days in [*(span for span in _SPANS if span < until - day), until - day]:
            counts = signals.graph.citation_counts(day, day + days)[: len(inputs)]
            # A small graph needs a firmer penalty, or a paper unlike its few gets a wild forecast.
            model = PoissonRegressor(alpha=max(1e-3, (100 / len(inputs)) ** 2), solver="newton-cholesky")
            if counts.any():
                model.fit((inputs - centre) / spread, counts)
                spans.append(days)
                weights.append([*model.coef_ / spread, model.intercept_ - model.coef_ @ (centre / spread)])
        return cls(np.array(spans), np.array(weights))

    def expected(self, signals: Signals, network: NetworkScorer, day: int, days: int) -> np.ndarray:
        """The citations that each paper before `day` may expect in the `days` from then."""
        inputs = _inputs(signals, network, day)
        if not len(self.spans):  # no paper of the training period was cited afterwards
            return np.zeros(len(inputs))
        nearest = np.abs(np.log(self.spans / days)).argmin()
        return (
            np.exp(inputs @ self.weights[nearest, :-1] + self.weights[nearest, -1])
            * days
            / self.spans[nearest]
        )

    def measure(self, signals: Signals, network: NetworkScorer, day: int) -> dict[str, dict[str, float]]:
        """The forecast for the year from `day`, and last year's counts, against what happened."""
        graph, horizon = signals.graph, signals.graph.horizon(day)
        actual = graph.citation_counts(day, day + 366)[:horizon]
        forecasts = {
            "last year's counts": graph.citation_counts(day - 365, day)[:horizon],
            "trending": self.expected(signals, network, day, 366),
        }
        leaders = top(actual, _LEADERS)
        return {
            name: {
                "ndcg@100": float(ndcg_score([actual], [forecast], k=_LEADERS)),
                "top 100 found": float(np.isin(leaders, top(forecast, _LEADERS)).mean()),
                "spearman": float(spearmanr(actual, forecast)[0])
                if np.ptp(actual) and np.ptp(forecast)
                else 0.0,
            }
            for name, forecast in forecasts.items()
        }


def _inputs(signals: Signals, network: NetworkScorer, day: int) -> np.ndarray:
    now = signals.standing(day)
    horizon, stand_ins = now.horizon, np.arange(max(0, now.horizon - _STAND_INS), now.horizon)
    attention = np.zeros(horizon)
    for papers in np.array_split(stand_ins, len(stand_ins) // 32 + 1):
        scores = network(signals.corpus.text[papers], horizon)
        scores[np.arange(len(papers)), papers] = -1e4  # a paper is always a good match for itself
        attention += softmax(scores, axis=1).sum(axis=0)
    history = [*now.citations.values(), now.author_citations, now.lengths, now.age / 30]
    columns = [np.log1p(values[:horizon]) for values in history]
    columns += [np.log(attention / attention.mean() + 0.01), np.log(now.citations["year"][:horizon] + 0.1)]
    # A new paper has had no time to be cited, so every sign means something else for it.
    is_new = now.recency["year"][:horizon]
    return np.stack([*columns, is_new, *(is_new * column for column in columns)], axis=1, dtype=np.float64)
