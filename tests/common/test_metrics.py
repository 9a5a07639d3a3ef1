import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from common.metrics import average_precision, interval, reciprocal_rank


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=20), st.integers(0, 5))
def test_average_precision_is_scikit_learns_ties_and_all(rows, of_a_source):
    labels, scores = map(np.array, zip((True, of_a_source), *rows, strict=True))
    assert average_precision(labels, scores) == pytest.approx(average_precision_score(labels, scores))


def test_reciprocal_rank_by_hand():
    assert reciprocal_rank(np.array([0, 1, 0, 1]), np.array([9, 1, 7, 5])) == 1 / 3
    assert reciprocal_rank(np.array([1, 0]), np.array([1, 1])) == 1 / 2
    assert reciprocal_rank(np.array([0, 0]), np.array([1, 2])) == 0


def test_interval_agrees_with_the_normal_approximation():
    values = np.random.default_rng(1).random(400)
    margin = 1.96 * values.std() / 20
    assert interval(values) == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.003)


def test_an_interval_does_not_depend_on_the_order_of_papers():
    values = np.random.default_rng(1).random(30)
    assert interval(values) == interval(values[::-1])
