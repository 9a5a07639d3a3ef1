import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from common.knowledge import Lookup
from common.tei import parse_tei
from solutions.rf_baseline.features import NAMES, features
from solutions.rf_baseline.forest import Forest


def test_the_saved_forest_predicts_as_scikit_learn_does(tmp_path):
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 9, (300, 5)).astype(np.float32) / 3
    labels = rows[:, 0] * rows[:, 1] + rng.normal(size=300) > 2
    classifier = RandomForestClassifier(12, random_state=0).fit(rows, labels)
    Forest.of(classifier).save(tmp_path / "forest")
    unseen = rng.integers(0, 18, (200, 5)).astype(np.float32) / 6  # some lie on a threshold
    predicted = Forest.load(tmp_path / "forest").predict(unseen)
    np.testing.assert_allclose(predicted, classifier.predict_proba(unseen)[:, 1], atol=1e-12)


def person(given, surname):
    return f"<author><persName><forename>{given}</forename><surname>{surname}</surname></persName></author>"


def entry(number, title, author):
    return f'<biblStruct xml:id="b{number}"><analytic><title>{title}</title>{author}</analytic></biblStruct>'


def callout(number):
    return f'<ref type="bibr" target="#b{number}">(Someone, 200{number})</ref>'


def test_features_of_a_paper_worked_by_hand():
    tei = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><sourceDesc>
        <biblStruct><analytic>{person("Ida", "Brook")}</analytic></biblStruct>
        </sourceDesc></fileDesc></teiHeader><text><body>
        <div><head>Introduction</head>
        <p>Inspired by {callout(0)}, we count. Others {callout(1)} guess.</p></div>
        <div><head>Method</head><p>We follow {callout(0)} here.</p></div>
        <div><head>Conclusion</head><p>We beat {callout(1)} too. So does {callout(0)} now.</p></div>
        </body><back><listBibl>{entry(0, "Tides", person("I", "Brook"))}
        {entry(1, "Moss", person("O", "Brook"))}{entry(2, "Uncited", "")}</listBibl></back></text></TEI>"""
    rows = features(parse_tei(tei.encode(), "p"), Lookup({"tides|brook": 40}))
    cued, other, uncited = ({name: x for name, x in zip(NAMES, row, strict=True) if x} for row in rows)

    shared = {"one_in_bibliography": 1 / 3, "introduction": 1, "elsewhere": 1}
    own = {"citations": 40, "shared_author": 1, "cue": 1, "method": 1, "mention_share": 3 / 5}
    assert cued == pytest.approx(shared | own)
    assert other == pytest.approx(shared | {"citations": 1, "mention_share": 2 / 5})
    assert uncited == pytest.approx({"citations": 1, "one_in_bibliography": 1 / 3})
