from dataclasses import astuple
from types import SimpleNamespace

import numpy as np
import pytest

from common.dataset import Dataset
from common.labels import Example
from common.paper import Paper, Reference
from common.solution import SolutionConfig
from papertrace.sources.calibration import Calibration
from papertrace.sources.training import measure, train_calibrated


def test_calibration_recovers_the_rule_that_drew_the_labels():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(4000, 10)) * 2
    share = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    labels = rng.random(share.shape) < 1 / (1 + np.exp(-(0.8 * np.log(share) + 1.5 * share - 0.3)))
    assert astuple(Calibration.fit(scores, labels)) == pytest.approx((0.8, 1.5, -0.3), abs=0.2)


def test_calibration_never_reverses_the_order():
    scores = np.array([2.0, 1.0, 0.0])
    calibration = Calibration.fit([scores] * 5, [np.array([False, False, True])] * 5)
    assert (np.diff(calibration.log_odds(scores)) < 0).all()


def test_figures_of_three_papers_worked_by_hand():
    chances = np.array([0.6, 0.3, 0.15, 0.01])
    paper = Paper("p", "", references=[Reference(f"b{i}", "", "title") for i in range(4)])
    figures = measure({Example(paper, np.arange(4) == i): np.log(chances / (1 - chances)) for i in (0, 2, 3)})
    assert (figures["first"], figures["first_three"]) == pytest.approx((1 / 3, 2 / 3))
    assert figures["map"] == pytest.approx((1 + 1 / 3 + 1 / 4) / 3)
    expected = {"references": 3, "said": 0.6, "were": 1 / 3}
    assert figures["reliability"]["50% to 70%"] == pytest.approx(expected, abs=1e-4)


def test_no_model_scores_a_paper_that_it_trained_on(sample, tmp_path):
    overlaps = []

    def fit(config, examples, context):
        def score(papers):
            overlaps.append({example.paper for example in examples} & set(papers))
            return [np.arange(len(paper.references), dtype=float) for paper in papers]

        return SimpleNamespace(score=score, save=lambda folder: None)

    spy = SimpleNamespace(address="spy", model_type=SimpleNamespace(fit=fit))
    train_calibrated(spy, SolutionConfig(labels="complete"), Dataset(sample), tmp_path / "run", False)
    assert len(overlaps) == 30 and not any(overlaps)
