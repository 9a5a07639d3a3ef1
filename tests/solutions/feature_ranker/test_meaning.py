import shutil

import numpy as np

import papertrace
from common.paper import Paper, Paragraph, Reference, Section
from papertrace.cli import main
from solutions.feature_ranker.meaning import meaning_features

TOPICS = ("graph", "kettle", "ferry")


def count_topics(texts):
    return np.array([[text.count(topic) for topic in TOPICS] for text in texts])


count_topics.cached = count_topics


def paper(**sections):
    titles = ["graph graph", "graph kettle", "graph ferry"]
    return Paper(
        "p",
        "graph graph",
        "kettle",
        paragraphs=[Paragraph(text, Section("", kind)) for kind, text in sections.items()],
        references=[Reference(f"b{i}", title) for i, title in enumerate(titles)],
    )


def test_the_topic_that_every_title_shares_counts_for_little():
    """The abstract less the titles' mean is (2, 2, -1) / 3, and its products with them (4, 4, 1) / 3."""
    [found] = meaning_features([paper()], count_topics)
    np.testing.assert_allclose(np.log1p(found["meaning.like_abstract"]), [5, 5, 0])


def test_each_passage_is_read_and_the_abstract_stands_in_for_a_missing_one():
    told = paper(introduction="On kettle kettle. In this paper ferry meets ferry.", conclusion="A kettle.")
    bare, found = meaning_features([paper(), told], count_topics)
    assert found["meaning.like_aim"].argmax() == 2 and found["meaning.like_conclusion"].argmax() == 1
    for values in bare.values():
        np.testing.assert_array_equal(values, found["meaning.like_abstract"])


def test_a_tracer_with_an_encoder_outlives_the_encoders_folder(sample, tiny_encoder, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    main(["train_tracer", f"--data={sample}", f"--runs={tmp_path}", f"--encoder={encoder}"])
    shutil.rmtree(encoder)
    results = list(papertrace.trace_all(sample, papertrace.Tracer(tmp_path / "tracer"), jobs=2))
    assert len(results) == len(list(sample.rglob("*.xml")))
    assert all(result.references[0].reasons for result in results[:3])
