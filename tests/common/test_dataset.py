import pytest

from common.dataset import LISTS, RULE_LABELS, Dataset
from common.errors import UserError
from common.files import read_json, write_json


def test_files_are_found_by_name_at_any_depth(data, sample):
    (data / "deep/er").mkdir(parents=True)
    (data / LISTS["test"]).rename(data / "deep" / LISTS["test"])
    (data / "paper-xml/test00.xml").rename(data / "deep/er/test00.grobid.tei.xml")
    (data / "paper-xml/test01 (1).xml").write_text("a stray copy")
    assert Dataset(data).fingerprint("test") == Dataset(sample).fingerprint("test")
    assert len(list(Dataset(data).corpus())) == 38


def test_linked_folders_are_followed_but_not_round_a_loop(data, tmp_path):
    (data / "paper-xml").symlink_to((data / "paper-xml").rename(tmp_path / "elsewhere"))
    (data / "loop").symlink_to(data)
    assert len(Dataset(data).xml) == 38


def test_the_example_file_decides_list_lengths(data):
    example = read_json(data / "submission_example_valid.json")
    write_json(data / "submission_example_valid.json", example | {"valid00": [0] * 99})
    assert Dataset(data).list_lengths("valid")["valid00"] == 99
    (data / "submission_example_valid.json").unlink()
    assert Dataset(data).list_lengths("valid") == {key: len(own) for key, own in example.items()}


def test_rule_labels_leave_out_listed_papers_and_their_copies(data):
    text = (data / "paper-xml/train00.xml").read_text()
    (data / "paper-xml/copy.xml").write_text(text)
    (data / "paper-xml/other.xml").write_text(text.replace('type="main">', 'type="main">Another '))
    write_json(data / RULE_LABELS, {key: {"2": "A title"} for key in ("train01", "copy", "other", "no-xml")})
    (example,) = Dataset(data).rule_examples()
    assert example.paper.id == "other" and example.labels.nonzero()[0].tolist() == [2]


def test_a_paper_whose_source_is_not_in_its_bibliography_is_named(data, capsys):
    rows = read_json(data / LISTS["train"])
    rows[3]["refs_trace"] = [{"title": "Cited by nobody"}]
    write_json(data / LISTS["train"], rows)
    assert len(Dataset(data).examples()) == 29 and "train03" in capsys.readouterr().err


def test_a_paper_listed_twice_must_agree_with_itself(data):
    rows = read_json(data / LISTS["train"])
    write_json(data / LISTS["train"], [*rows, rows[0]])
    assert len(Dataset(data).records("train")) == 30
    write_json(data / LISTS["train"], [*rows, rows[0] | {"year": 1999}])
    with pytest.raises(UserError, match="train00 twice"):
        Dataset(data).records("train")
