import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import UserError
from common.paper import Paper, Reference
from common.submission import check_lengths, read_submission, submission_list, untied


@given(st.lists(st.floats(allow_nan=False) | st.sampled_from([0.0, 50.0, -50.0]), max_size=40))
def test_written_scores_keep_their_order_and_have_no_ties(scores):
    written = np.array(orjson.loads(orjson.dumps(untied(np.array(scores)).tolist())), np.float32)
    assert len(set(written)) == len(scores) and ((written >= 0) & (written <= 1)).all()
    assert (-written).argsort().tolist() == sorted(range(len(scores)), key=lambda i: -scores[i])


def test_the_list_has_a_place_for_each_number_up_to_the_last_article():
    paper = Paper(
        "p", "", references=[Reference("b0", "", ""), Reference("b2", "A", "A"), Reference("b3", "Book")]
    )
    assert submission_list(paper, np.array([0.0, 9.0, 99.0])) == pytest.approx([0.5, 0, 1], abs=1e-3)
    assert len(submission_list(paper, np.zeros(3), length=6)) == 6


@pytest.mark.parametrize(
    "text",
    ["[]", "{}", '{"a": 1}', '{"a": [2]}', '{"a": [NaN]}', '{"a": ["0.5"]}', '{"a": [true]}', '{"a": [0'],
)
def test_a_malformed_file_is_refused(tmp_path, text):
    (tmp_path / "file.json").write_text(text)
    with pytest.raises(UserError, match=r"file\.json"):
        read_submission(tmp_path / "file.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    (tmp_path / "file.json").write_text('{"a": [0.5]}\r\n', encoding)
    assert read_submission(tmp_path / "file.json") == {"a": [0.5]}


@pytest.mark.parametrize(
    ("lengths", "cause"),
    [({"a": 1, "b": 1}, "lacks 1"), ({}, "not in the split"), ({"a": 2}, "1 scores, not 2")],
)
def test_other_papers_or_lengths_are_refused(lengths, cause):
    with pytest.raises(UserError, match=cause):
        check_lengths({"a": [0.5]}, lengths, "file")
