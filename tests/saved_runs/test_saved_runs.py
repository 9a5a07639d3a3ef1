"""Runs that a release saved must open in every later one, and give the scores that they gave then.

Each archive holds a tiny run of every solution, trained on examples/, and the papers that it scored.
Never remake one: add another when the format's version rises.
"""

import tarfile
from pathlib import Path

import numpy as np
import pytest

from common.dataset import Dataset
from common.files import read_json
from common.neural import loop
from common.training import load_model, predict
from papertrace.recommendation import load_recommender

SOLUTIONS = "cross_encoder ensemble feature_ranker ncf_id ncf_scibert prone rf_baseline scibert tgn_trec"


@pytest.fixture(scope="module", params=["format-1.tar.xz"])
def saved(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    with tarfile.open(Path(__file__).with_name(request.param)) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    monkeypatch.setattr(loop, "has_fast_bf16", lambda device: False)


@pytest.mark.parametrize("name", SOLUTIONS.split())
def test_a_source_tracing_run_scores_as_it_did(saved, name):
    now = predict(*load_model(saved / "runs" / name), Dataset(saved / "PST"), "valid")
    for paper_id, scores in read_json(saved / "runs" / name / "valid.json").items():
        np.testing.assert_allclose(now[paper_id], scores, atol=1e-3)


def test_a_recommender_answers_as_it_did(saved):
    now = load_recommender(saved / "runs/recommender").recommend("Link prediction with attention", top=5)
    then = read_json(saved / "recommended.json")["recommendations"]
    assert {paper.id: paper.score for paper in now} == pytest.approx(
        {p["id"]: p["score"] for p in then}, abs=1e-3
    )
