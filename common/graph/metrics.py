"""Measures of one query's ranking. Each needs only the ranks of the true references, counted from 1."""

from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

CUTOFFS = (10, 20, 50)


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` highest scores, best first. A tie goes to the later paper."""
    if 0 < count < len(scores):
        # Any sample's count-th best is a floor for the answer, and spares partitioning all the scores.
        sample = scores[:: max(1, int((len(scores) / count) ** 0.5))]
        among = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
        kept = scores[among]
        among = among[kept >= np.partition(kept, -count)[-count]]
    else:
        among = np.arange(len(scores))
    return among[np.argsort(scores[among], kind="stable")[::-1][:count]]


def ranks_of(scores: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """Where `top` would place each of the relevant papers, in rising order."""
    ahead = [
        np.count_nonzero(scores[:i] > scores[i]) + np.count_nonzero(scores[i:] >= scores[i]) for i in relevant
    ]
    return np.sort(np.array(ahead, np.int64))


def full_ranking(ranks: np.ndarray, candidates: int) -> dict[str, float]:
    """Against every candidate. MRR is of the first reference; AUC is the share of (reference, other paper)
    pairs that are in the right order."""
    found = np.arange(1, len(ranks) + 1)
    figures = {
        "mrr": 1 / ranks[0],
        "map": np.mean(found / ranks),
        "auc": 1 - _outranked(ranks, candidates).mean(),
    }
    return figures | _at_cutoffs([float((ranks <= k).sum()) for k in CUTOFFS], len(ranks))


def sampled_ranking(ranks: np.ndarray, candidates: int) -> dict[str, float]:
    """The TGN-TRec paper's protocol: MRR of each reference against one random other paper, and precision and
    recall at K among the references plus K random others, drawn with replacement.

    These are the exact expectations over the draws, so they carry no sampling noise.
    """
    outranked = _outranked(ranks, candidates)
    # The i-th reference makes the top K when at most K - i of the K draws outrank it.
    hits = [bdtr(k - np.arange(1, min(k, len(ranks)) + 1), k, outranked[:k]).sum() for k in CUTOFFS]
    return {"mrr": 1 - outranked.mean() / 2} | _at_cutoffs(hits, len(ranks))


def mean_figures(rankings: Sequence[tuple[np.ndarray, int]]) -> dict[str, float]:
    """The mean over queries, each given as (ranks, number of candidates), under both protocols."""
    rows = [
        full_ranking(*ranking) | {f"sampled_{key}": value for key, value in sampled_ranking(*ranking).items()}
        for ranking in rankings
    ]
    return {key: float(np.mean([row[key] for row in rows])) for key in rows[0]}


def _outranked(ranks: np.ndarray, candidates: int) -> np.ndarray:
    """For each reference, the share of the other papers that are ranked above it."""
    return (ranks - np.arange(1, len(ranks) + 1)) / max(candidates - len(ranks), 1)


def _at_cutoffs(hits: Sequence[float], relevant: int) -> dict[str, float]:
    pairs = list(zip(CUTOFFS, hits, strict=True))
    return {f"recall@{k}": n / relevant for k, n in pairs} | {f"precision@{k}": n / k for k, n in pairs}
