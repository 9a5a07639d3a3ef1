import numpy as np
import pytest
from scipy.stats import permutation_test

from common.significance import holm, paired_p_value


@pytest.mark.parametrize("shift", [0.0, 0.3, -0.8])
def test_the_p_value_is_near_the_exact_one(shift):
    differences = np.round(np.random.default_rng(1).normal(shift, 1, 12), 1)
    exact = permutation_test([differences], np.mean, permutation_type="samples", n_resamples=np.inf)
    assert paired_p_value(differences) == pytest.approx(exact.pvalue, abs=0.015)


def test_equal_methods_do_not_differ():
    assert paired_p_value(np.zeros(30)) == 1


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []
