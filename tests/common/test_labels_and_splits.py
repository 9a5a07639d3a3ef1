import numpy as np
import pytest

from common.errors import UserError
from common.labels import Example, mark_sources, monogr_last, pool_look_alikes, sample_references
from common.paper import Paper, Reference
from common.splits import inner_split, k_fold, time_split


def examples(*titles_and_years):
    return [Example(Paper(str(i), t, year=y), np.ones(1, bool)) for i, (t, y) in enumerate(titles_and_years)]


def ids(part):
    return {example.paper.id for example in part}


def test_only_complete_labels_mark_books():
    titles = [("ABCDEFGHxx", "ABCDEFGHxx"), ("abcdefgxxx", "abcdefgxxx"), ("abcdefghij", None)]
    paper = Paper("p", "", references=[Reference("b", *pair) for pair in titles])
    assert mark_sources(paper, ["abcdefghij"]).tolist() == [True, False, False]  # ratios of 80 and 70
    assert mark_sources(paper, ["abcdefghij"], "complete").tolist() == [True, False, True]
    assert (-monogr_last(paper, np.array([1.0, 2.0, 9.0]))).argsort().tolist() == [1, 0, 2]


def test_entries_that_would_be_marked_together_add_up_their_odds():
    titles = ["deep kettle networks", "Deeper kettle networks", "something else", None, None]
    paper = Paper("p", "", references=[Reference("b", "", title) for title in titles])
    pooled = pool_look_alikes(paper, np.log([0.1, 0.3, 0.35, 0.15, 0.1]))
    assert np.exp(pooled) == pytest.approx([0.4, 0.4, 0.35, 0.15, 0.1], abs=0.001) and pooled[1] > pooled[0]


def test_negative_sampling_is_seeded_and_keeps_every_source():
    labels = np.arange(50) % 25 == 3
    first, again, other = (
        sample_references(labels, 10, np.random.default_rng(s)).tolist() for s in (0, 0, 1)
    )
    assert first == again != other
    assert len(set(first)) == 22 and {3, 28} <= set(first)
    assert len(sample_references(labels, 99, np.random.default_rng(0))) == 50


@pytest.mark.parametrize("seed", range(5))
def test_folds_score_each_paper_once_and_keep_copies_together(seed):
    papers = examples(("Twin paper", 1), ("TWIN paper.", 2), *((f"Paper {i}", 3) for i in range(10)))
    folds = k_fold(papers, 5, seed)
    assert sorted(e.paper.id for _, held_out in folds for e in held_out) == sorted(ids(papers))
    for train, held_out in [*folds, inner_split(papers, seed)]:
        assert ids(train) == ids(papers) - ids(held_out)
        assert ("0" in ids(train)) == ("1" in ids(train))


def test_time_split_trains_on_no_copy_of_a_scored_paper():
    papers = examples(("Old", 2019), ("Undated", None), ("New", 2020), ("Twin", 2019), ("Twin", 2021))
    assert list(map(ids, time_split(papers, 2020))) == [{"0", "1"}, {"2", "4"}]
    with pytest.raises(UserError, match="no paper"):
        time_split(papers, 2030)
