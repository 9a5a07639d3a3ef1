from pathlib import Path

import numpy as np
import pytest

from common.dataset import Dataset
from common.errors import UserError
from common.files import read_json
from common.solution import Solution
from common.training import load_model
from papertrace.competition import make_submission

# It knows the answers to the papers that it trained on, and gives noise for any other.
MEMORISER = """
import numpy as np
from common.files import read_json, write_json

class Model:
    def __init__(self, known): self.known = known
    @classmethod
    def fit(cls, config, examples, context):
        return cls({e.paper.id: (e.labels * 9.0).tolist() for e in examples})
    def score(self, papers):
        rng = np.random.default_rng(0)
        return [np.array(self.known.get(p.id, rng.normal(0, 9, len(p.references)))) for p in papers]
    def save(self, folder): write_json(folder / "known.json", self.known)
    @classmethod
    def load(cls, config, folder): return cls(read_json(folder / "known.json"))
"""
MEMBERS = "feature_ranker:trees=0,./memoriser"


@pytest.fixture
def run(data):
    Path("memoriser").mkdir()
    Path("memoriser/config.py").write_text("from common.solution import SolutionConfig as Config")
    Path("memoriser/model.py").write_text(MEMORISER)
    make_submission(solution="ensemble", members=MEMBERS)
    return Path("runs/ensemble")


def test_weights_come_from_papers_that_members_did_not_train_on(run):
    ranker, memoriser = read_json(run / "weights.json")
    assert ranker > 0.5 and abs(memoriser) < 0.15
    assert len(read_json(run / "member-2-seed-1/known.json")) == 30  # and then it learns from them all


def test_a_run_cannot_name_outside_code_by_itself(run):
    with pytest.raises(UserError, match=r"would execute the code in \./memoriser"):
        load_model(run)
    assert len(load_model(run, members=MEMBERS)[0].teams) == 2


def test_seeds_are_averaged_and_a_trained_member_is_reused(data, capsys):
    for seed in (0, 1):
        make_submission(trees=9, seed=seed, name=f"seed{seed}")
    make_submission(solution="ensemble", members="feature_ranker:trees=9", seeds=2)
    assert capsys.readouterr().err.count("reusing runs/seed") == 2
    papers = Dataset(data).papers("test")[:1]
    first, second, both = (
        load_model(Path("runs", n))[0].score(papers)[0] for n in ("seed0", "seed1", "ensemble")
    )
    assert not np.allclose(first, second)
    np.testing.assert_allclose(np.diff(both), np.diff(first + second) / 2, atol=1e-6)


def test_a_members_own_flags_are_refused_only_if_they_name_outside_code():
    ensemble = Solution.find("ensemble")
    assert ensemble.reconfigure({"members": ["cross_encoder:epochs=1"]}, {}).members
    for member in ("cross_encoder:first-stage=./theirs", "ensemble:members=prone,./theirs"):
        with pytest.raises(UserError, match=r"would execute the code in \./theirs"):
            ensemble.reconfigure({"members": [member]}, {})
