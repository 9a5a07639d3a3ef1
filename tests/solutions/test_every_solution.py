"""What holds for each folder under solutions/."""

import zipfile

import numpy as np
import pytest

from common.dataset import Dataset
from common.files import read_json
from common.flags import field_types
from common.paper import Paper, Reference
from common.solution import Solution, built_in_names
from common.training import load_model, predict
from papertrace.cli import main


@pytest.fixture(scope="module", params=[*built_in_names(), "default"])
def run(request, sample, tiny_encoder, tmp_path_factory):
    runs, flags = tmp_path_factory.mktemp("runs"), []
    if request.param != "default":
        quick = {"encoder": tiny_encoder, "epochs": 1, "max_length": 48}
        quick["first_stage"] = f"feature_ranker:trees=9:encoder={tiny_encoder}"
        quick["members"] = "feature_ranker,cross_encoder:epochs=1:first_stage=feature_ranker"
        takes = field_types(Solution.find(request.param).config_type)
        flags = [f"--solution={request.param}", *(f"--{key}={quick[key]}" for key in quick.keys() & takes)]
    main(["train", f"--data={sample}", f"--runs={runs}", "--name=run", *flags])
    return runs / "run"


@pytest.mark.parametrize("split", ["valid", "test"])
def test_files_match_the_examples_and_have_no_ties(run, sample, split):
    written, example = (
        read_json(run / f"{split}.json"),
        read_json(sample / f"submission_example_{split}.json"),
    )
    assert {key: len(set(own)) for key, own in written.items()} == {
        key: len(own) for key, own in example.items()
    }
    assert all(0 <= score <= 1 for own in written.values() for score in own)


def test_the_saved_model_gives_the_same_scores(run, sample):
    assert predict(*load_model(run), Dataset(sample), "valid") == read_json(run / "valid.json")


def test_a_paper_with_next_to_nothing_gets_finite_scores(run):
    bare = [
        Paper("empty", ""),
        Paper("bare", "", references=[Reference("b0", ""), Reference("b1", "A book")]),
    ]
    scores = load_model(run)[0].score(bare)
    assert [len(own) for own in scores] == [0, 2] and np.isfinite(scores[1]).all()


def test_a_finished_run_holds_no_pickle(run):
    for file in filter(lambda path: path.is_file(), run.rglob("*")):
        assert file.suffix not in (".pt", ".bin", ".pkl", ".joblib")
        if zipfile.is_zipfile(file):
            assert not any(name.endswith(".pkl") for name in zipfile.ZipFile(file).namelist())
