import numpy as np
import pytest

from common.paper import Author
from common.tei import read_tei
from papertrace.sources import reasons
from papertrace.sources.reasons import Facts, effects, explain
from papertrace.sources.tracer import EXAMPLE
from solutions.feature_ranker.features import features_of


@pytest.fixture
def paper():
    return read_tei(EXAMPLE)


@pytest.mark.parametrize(
    ("fact", "true_of", "words", "false_of"),
    [
        (Facts.often, 0, "cited 3 times in 3 sections, more than any other work", 1),
        (Facts.often, 4, "cited twice in 2 sections", 1),
        (Facts.alone, 0, "cited on its own in 2 sentences", 2),
        (Facts.named, 0, "its title opens with “Lantern”, which the paper says 4 times", 5),
        (Facts.cued, 0, "cited with the words “inspired” and “build”", 8),
        (Facts.first_person, 4, "cited with “we” or “our” in 2 sentences", 1),
        (Facts.in_key_sections, 4, "cited under “Wind-Aware Attention” and “Introduction”", 5),
        (Facts.opens_paragraph, 1, "cited in the first sentence of a paragraph", 8),
        (Facts.like_title, 0, "its title shares “sparse” and “attention” with the paper's title", 6),
        (Facts.like_title, 4, "its title shares “tether” and “models” with the paper's abstract", 6),
        (Facts.like_context, 3, "cited alongside “kite”, from the paper's title", 6),
        (Facts.recent, 8, "among the newest third of the references", 7),
    ],
)
def test_facts_about_the_example(paper, fact, true_of, words, false_of):
    assert fact(Facts(paper), paper.references[true_of]) == words
    assert fact(Facts(paper), paper.references[false_of]) is None


def test_a_shared_author_needs_the_same_initial(paper):
    paper.authors = (Author("A", "Alder"), Author("Zed", "Cedar"))
    assert Facts(paper).shared_author(paper.references[8]) == "Ada Alder is named as an author of both"
    assert Facts(paper).shared_author(paper.references[1]) is None


def test_a_tie_is_not_more_than_any_other_and_a_name_counts_only_whole(write_paper):
    text = "We use KiT [1]. KiT [1] and KiT beat KiTe [2] and SKiT [2]."
    paper = read_tei(write_paper("p.xml", "Mine", text, ["Wind", "String"]))
    assert Facts(paper).often(paper.references[0]) == "cited twice"
    assert Facts(paper).named(paper.references[0]) == "cited right after “KiT”, which the paper says 3 times"


def test_reasons_are_the_true_facts_that_raised_the_score_most(paper):
    names = ("mentions.count", "alone.count", "authors.shared", "title.length", "unheard.of")
    (own,) = effects(names, np.array([[0.3, 0.6, 0.9, -0.5, 2.0, 1.0]]))
    assert explain(Facts(paper), paper.references[0], own) == [
        "cited on its own in 2 sentences",
        "cited 3 times in 3 sections, more than any other work",
    ]


def test_every_fact_speaks_for_features_that_exist(paper):
    names = features_of(paper).names
    starts = [start for own in reasons._EVIDENCE.values() for start in own]
    assert [start for start in starts if not any(name.startswith(start) for name in names)] == []
