import re

import numpy as np
import pytest

from common.errors import UserError
from common.tei import read_tei
from common.tei.reader import MAX_BYTES
from papertrace.sources.batch import find_papers
from papertrace.sources.tracer import EXAMPLE


def test_the_shipped_weights_match_the_features(tracer):
    """If this fails, retrain the shipped model with the command in docs/tracing.md."""
    scores = tracer.model.score([read_tei(EXAMPLE)])[0]
    np.testing.assert_allclose(scores, tracer.manifest.details["example_scores"], atol=1e-3)


def test_the_shipped_model_is_the_readers_recipe(tracer):
    assert (tracer.config.labels, tracer.config.trees) == ("complete", 0)
    assert tracer.manifest.metrics["papers"] == 788 and tracer.manifest.metrics["map"] >= 0.5


def test_a_book_scores_as_an_article_does(tracer, write_paper):
    path = write_paper("p.xml", "Mine", "We build on [1]. Others differ [2].", ["Wind", "String"])
    article = tracer.trace(path).references[0]
    path.write_text(path.read_text().replace("analytic>", "monogr>", 2))
    assert tracer.trace(path).references[0] == article


def test_an_endless_sentence_is_quoted_round_its_callout(tracer, write_paper):
    path = write_paper("p.xml", "Mine", f"{'left ' * 500}[1]{' right' * 500}", ["Wind"])
    (quoted,) = tracer.trace(path).references[0].mentions
    assert re.fullmatch(r"….{400}\[1\].{400}…", quoted.sentence)
    assert quoted.sentence[quoted.start : quoted.end] == "[1]"


def test_an_entity_does_not_read_a_file(tracer, tmp_path):
    (tmp_path / "private.txt").write_text("words of a private file")
    tei = EXAMPLE.read_text("utf-8").replace("Tailwind:", "&private;")
    entity = f'<!DOCTYPE TEI [<!ENTITY private SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(UserError, match="not well-formed") as refused:
        tracer.parse(tei.replace("<TEI", entity + "<TEI").encode(), "p.xml")
    assert "words of" not in str(refused.value)


def test_a_pdf_over_the_limit_is_refused(tracer):
    with pytest.raises(UserError, match="over the limit of 32 MiB"):
        tracer.parse(b"%PDF-" + bytes(MAX_BYTES), "big.pdf")


def test_a_folder_gives_each_paper_once(tmp_path):
    for name in "a.pdf", "a.grobid.tei.xml", "b.PDF", "deep/a.pdf", "._a.xml", ".git/c.xml", "notes.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_papers(tmp_path) == [tmp_path / name for name in ("a.grobid.tei.xml", "b.PDF", "deep/a.pdf")]


def test_both_forms_of_a_real_paper_give_the_same_top_three(tracer, real_data):
    forms = [
        tracer.trace(real_data / "tei" / f"arxiv-{form}.tei.xml") for form in ("paragraphs", "sentences")
    ]
    plain, split = ([source.id for source in form.references[:3]] for form in forms)
    assert plain == split


def test_real_files_keep_every_entry_and_linked_callout(tracer, real_data):
    paths = sorted((real_data / "tei").glob("*.xml"))
    assert paths
    for path in paths:
        xml, sources = path.read_text("utf-8"), tracer.trace(path).references
        assert {source.id for source in sources} == set(re.findall(r'<biblStruct[^>]*xml:id="(b\d+)"', xml))
        assert {source.id for source in sources if source.mentions} >= set(
            re.findall(r'target="#(b\d+)"', xml)
        )
