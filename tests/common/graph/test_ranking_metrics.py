import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from common.graph.metrics import full_ranking, ranks_of, sampled_ranking, top


@given(st.lists(st.integers(0, 9), min_size=1, max_size=200), st.integers(0, 30))
def test_top_and_ranks_agree_with_sorting(values, count):
    scores = np.array(values, float)
    order = sorted(range(len(values)), key=lambda i: (values[i], i), reverse=True)
    assert top(scores, count).tolist() == order[:count]
    assert ranks_of(scores, np.array(order[::3])).tolist() == list(range(1, len(order) + 1, 3))


@given(st.integers(0, 999), st.integers(1, 60))
def test_map_and_auc_agree_with_scikit_learn(seed, references):
    scores = np.random.default_rng(seed).random(80)
    figures = full_ranking(ranks_of(scores, np.arange(references)), 80)
    assert figures["map"] == pytest.approx(average_precision_score(np.arange(80) < references, scores))
    assert figures["auc"] == pytest.approx(roc_auc_score(np.arange(80) < references, scores))


def test_a_ranking_worked_by_hand():
    figures = full_ranking(np.array([2, 10, 11, 70]), 100)
    assert [figures[key] for key in ("mrr", "recall@10", "recall@20", "precision@50")] == [
        0.5,
        0.5,
        0.75,
        0.06,
    ]


def test_sampled_figures_are_what_drawing_negatives_averages_to():
    random, ranks = np.random.default_rng(0), np.array([1, 3, 9, 20, 21, 40, 55, 56, 70, 80, 90, 99])
    others = np.setdiff1d(np.arange(1, 101), ranks)
    hits = [np.isin(np.sort([*ranks, *random.choice(others, 10)])[:10], ranks).sum() for _ in range(3000)]
    reciprocal = np.where(random.choice(others, (3000, len(ranks))) < ranks, 0.5, 1)
    figures = sampled_ranking(ranks, 100)
    assert figures["precision@10"] == pytest.approx(np.mean(hits) / 10, abs=0.01)
    assert figures["recall@10"] == pytest.approx(np.mean(hits) / 12, abs=0.01)
    assert figures["mrr"] == pytest.approx(reciprocal.mean(), abs=0.005)
