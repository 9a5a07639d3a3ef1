import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from common.dataset import Dataset
from common.errors import UserError
from common.files import read_json, write_json
from common.solution import BUILT_IN
from common.training import load_model
from papertrace.cli import main
from papertrace.competition import make_submission, score, validate
from solutions.feature_ranker.config import Config

TRAIN = "paper_source_trace_train_ans.json"


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(words)
    *_, line = capsys.readouterr().err.splitlines()
    assert stop.value.code != 0 and line.startswith("error: ")
    return line


def test_a_submission_is_trained_once_and_then_reused(data, capsys):
    assert make_submission(trees=5) == [
        Path(f"submissions/feature_ranker-{s}.json") for s in ("valid", "test")
    ]
    assert score("submissions/feature_ranker-test.json") == {"split": "test"}
    capsys.readouterr()
    make_submission(out="again.json")
    assert "reusing runs/feature_ranker" in capsys.readouterr().err
    assert read_json(Path("again.json")) == read_json(Path("submissions/feature_ranker-valid.json"))


def test_the_same_seed_gives_the_same_submission(data):
    first, second = (make_submission(name=name, split="valid")[0] for name in "ab")
    assert first.read_bytes() == second.read_bytes()


def test_a_run_with_other_settings_or_data_is_neither_reused_nor_replaced(data, capsys):
    make_submission(trees=0)
    before = Path("runs/feature_ranker/run.json").read_bytes()
    assert "trees is 0, not 5" in refusal(capsys, "make_submission", "--trees", "5")
    write_json(data / TRAIN, read_json(data / TRAIN)[1:])
    assert "other data" in refusal(capsys, "make_submission", "--trees", "0")
    assert Path("runs/feature_ranker/run.json").read_bytes() == before
    make_submission(trees=0, overwrite=True)
    assert Path("runs/feature_ranker/run.json").read_bytes() != before


def test_changed_test_papers_are_scored_again(data):
    before = read_json(make_submission(trees=0, split="test")[0])
    shutil.copy(data / "paper-xml/train00.xml", data / "paper-xml/test00.xml")
    after = read_json(make_submission(trees=0, split="test")[0])
    assert after["test00"] != before["test00"] and after["test01"] == before["test01"]


def test_a_submission_for_other_papers_is_not_replaced(data, capsys):
    write_json(Path("submissions/feature_ranker-valid.json"), {"another": [0.5]})
    assert "other papers" in refusal(capsys, "make_submission", "--trees=0")
    assert read_json(Path("submissions/feature_ranker-valid.json")) == {"another": [0.5]}


def test_three_labelled_papers_are_enough_to_validate(data):
    write_json(data / TRAIN, read_json(data / TRAIN)[:3])
    assert validate()["papers"] == 3


def test_the_sample_stays_out_of_submissions(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert all(path.is_file() for path in make_submission(data=str(sample.parent), trees=0))
    assert not Path("submissions").exists()


def test_validation_needs_only_the_train_file_and_is_kept_apart(data):
    for path in data.glob("*.json"):
        if path.name != TRAIN:
            path.unlink()
    validate(folds=3, trees=0, out="report.json")
    report = read_json(Path("report.json"))
    assert report["papers"] == 30 and report["map_interval"][0] < report["map"] <= report["map_interval"][1]
    assert report["map"] > 0.7 and report["mrr"] > 0.7
    assert validate(holdout_from=2020, trees=0)["papers"] == 10
    assert [path.name for path in Path("runs").iterdir()] == ["validations"]


def test_score_is_scikit_learns_with_either_kind_of_answers(data):
    rng, answers = np.random.default_rng(0), {}
    lengths = Dataset(data).list_lengths("train")
    for row in read_json(data / TRAIN):
        sources = [source["referenced_serial_number"] for source in row["refs_trace"]]
        answers[row["_id"]] = [int(i in sources) for i in range(lengths[row["_id"]])]
    guesses = {key: rng.random(len(own)).round(1).tolist() for key, own in answers.items()}
    write_json(Path("answers.json"), answers)
    write_json(Path("guesses.json"), guesses)
    expected = np.mean([average_precision_score(answers[key], guesses[key]) for key in answers])
    assert score("guesses.json", answers="answers.json")["map"] == pytest.approx(expected)
    assert score("guesses.json", answers=str(data / TRAIN))["map"] == pytest.approx(expected)


def test_a_copied_folder_is_a_solution(data):
    shutil.copytree(BUILT_IN / "feature_ranker", "mine")
    config = Path("mine/config.py")
    config.write_text(config.read_text().replace("trees: int = 250", "trees: int = 0"))
    main(["train", "--solution", "mine"])
    assert read_json(Path("runs/mine/run.json"))["config"]["trees"] == 0
    assert make_submission(solution="mine", split="valid") == [Path("submissions/mine-valid.json")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["make_submission", "--data", "nowhere"], "no data folder nowhere"),
        (["make_submission", "--solution", "feature_rnaker"], "did you mean feature_ranker"),
        (["make_submission", "--split", "train"], "--split"),
        (["make_submission", "--out", "data"], "is a folder"),
        (["validate", "--tres", "1"], "did you mean --trees"),
        (["validate", "--folds", "1"], "--folds must be 2"),
        (["validate", "--out", f"data/PST/{TRAIN}"], "part of the data"),
        (["validate", "--folds", "3", "--holdout-from", "2020"], "neither"),
        (["train", "--solution", "ncf_scibert", "--epohcs", "1"], "--epohcs"),
        (["train", "--solution", "ncf_scibert", "--encoder", "./nowhere"], "cannot load the encoder"),
        (["valdiate"], "did you mean validate"),
    ],
)
def test_a_bad_command_gets_one_line(data, capsys, words, cause):
    assert cause in refusal(capsys, *words)
    assert not list(Path().rglob("run.json"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("paper-xml/test01.xml", None, "test01.xml"),
        ("paper-xml/test01.xml", "<TEI", "test01.xml is not well-formed"),
        (TRAIN, '[{"_id": ', "not valid JSON"),
        (TRAIN, '[{"_id": "train00"}]', "refs_trace"),
    ],
)
def test_bad_data_gets_one_line(data, capsys, name, content, cause):
    (data / name).unlink()
    if content:
        (data / name).write_text(content)
    assert cause in refusal(capsys, "make_submission")
    assert not Path("submissions").exists()


def test_the_default_solution_needs_no_torch(data):
    program = (
        "from papertrace.cli import main, sys; main(['make_submission']); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert Path("submissions/feature_ranker-test.json").is_file()


def test_a_run_that_another_command_finishes_first_is_kept(data, monkeypatch):
    def be_overtaken(config):
        if config.seed == 1:
            make_submission(trees=0, seed=2)

    monkeypatch.setattr(Config, "check", be_overtaken)
    with pytest.raises(UserError, match="just written"):
        make_submission(trees=0, seed=1)
    assert read_json(Path("runs/feature_ranker/run.json"))["config"]["seed"] == 2


def test_trees_that_are_cut_short_are_reported(data):
    make_submission(trees=9)
    trees = Path("runs/feature_ranker/trees.txt")
    trees.write_text(trees.read_text()[: trees.stat().st_size // 2])
    with pytest.raises(UserError, match="is damaged"):
        load_model(trees.parent)
