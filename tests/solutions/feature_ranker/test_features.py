import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from common.dataset import Dataset
from common.listwise import Lists, fit_listwise
from common.tei import parse_tei
from solutions.feature_ranker.features import features_of
from solutions.feature_ranker.words import LETTERS, Lexicon, Words, code, codes


def features(body, titles=("Kettle sampling", "Ferry indexes", "Quilt: patient cloud naming")):
    body = re.sub(r"\[(\d)\]", lambda m: f'<ref type="bibr" target="#b{int(m[1]) - 1}">{m[0]}</ref>', body)
    entries = "".join(f"<biblStruct><analytic><title>{t}</title></analytic></biblStruct>" for t in titles)
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body><listBibl>{entries}</listBibl></text></TEI>'
    found = features_of(parse_tei(tei.encode(), "p"))
    return dict(zip(found.names, found.values.T.tolist(), strict=True))


def test_features_of_a_hand_worked_paper():
    found = features(
        "<div><head>Introduction</head><p>Many tried [1], [2] and failed [3].</p></div>"
        "<div><head>Method</head><p>We are inspired by KetNet [1]. KetNet is small. So is Quilt, for "
        "cloud naming. Two KetNets and Quilt agree.</p></div>"
    )
    assert found["mentions.count"] == [2, 1, 1]
    assert found["mentions.shared_by_group"] == [1.5, 0.5, 1]
    assert found["mentions.shared_by_sentence"] == pytest.approx([4 / 3, 1 / 3, 1 / 3])
    assert found["section.method"] == found["cue.inspired.lead_in"] == [1, 0, 0]
    assert found["spread.sections"] == [2, 1, 1]
    assert found["title.words_not_in_text"] == [2, 2, 1]
    assert found["title.best_phrase_in_text"] == pytest.approx([0, 0, np.log(2)])
    # Three uses of a name with one vote, and two of a name that its title gives two votes.
    assert found["name.in_method"] == pytest.approx([4 ** (1 / 1.25) - 1, 0, 3 ** (2 / 2.25) - 1])


def test_nearness_to_the_statement_of_aim():
    found = features(f"<p>Far [1]. {'Filler. ' * 124}In this paper we use [2].</p>")
    assert found["section.just_after_aim"] == [0, 1, 0]
    assert found["section.just_before_aim"] == pytest.approx([np.exp(-1001 / 500), 0, 0])


@given(st.text("aBs [12]:.é-", max_size=60), st.lists(st.text("aBs :é", max_size=8), min_size=1, max_size=3))
def test_features_are_finite_whatever_the_text(text, titles):
    values = np.array(list(features(f"<p>{text}</p>", titles).values()))
    assert values.shape[1] == len(titles) and np.isfinite(values).all() and (values >= 0).all()


@given(st.text("abXY 1-.", max_size=50))
def test_words_are_a_regular_expressions(text):
    words, expected = Words(text.encode(), LETTERS), list(re.finditer("[A-Za-z]{2,}", text))
    assert words.starts.tolist() == [match.start() for match in expected]
    assert words.codes.tolist() == [code(match[0]) for match in expected]


def test_a_lexicon_matches_whole_words_unless_starred():
    assert Lexicon(["inspir* we", "use"]).bits(codes("inspiration we web use user")).tolist() == [
        1,
        1,
        0,
        2,
        0,
    ]


def test_mention_counts_are_the_readers(sample):
    for paper in Dataset(sample).papers("valid"):
        found = features_of(paper)
        counts = found.values[:, found.names.index("mentions.count")]
        assert counts.tolist() == [len(reference.mentions) for reference in paper.references]


def test_on_lists_of_two_the_ranker_is_logistic_regression_on_differences():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(200, 2, 3)).astype(np.float32)
    differences = rows[:, 0] - rows[:, 1]
    first_wins = differences @ [1, -2, 0] + rng.logistic(size=200) > 0
    lists = Lists(np.ones(400, bool), np.column_stack([first_wins, ~first_wins]).ravel(), np.full(200, 2))
    expected = LogisticRegression(C=1 / 5, fit_intercept=False).fit(differences, first_wins).coef_[0]
    assert fit_listwise([rows.reshape(400, 3)], lists, penalty=5)[0] == pytest.approx(expected, abs=0.01)
