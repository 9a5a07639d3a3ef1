import numpy as np
import pytest
import torch

from common.dataset import Dataset
from common.neural.encoder import TextEncoder
from common.runs import Workspace
from common.training import context_for
from solutions.cross_encoder.config import Config
from solutions.cross_encoder.inputs import Shortlist, pair_text
from solutions.cross_encoder.model import Model, _out_of_fold


@pytest.fixture(scope="module")
def dataset(sample):
    return Dataset(sample)


def test_only_the_shortlist_is_corrected_and_from_a_start_at_zero(dataset, tiny_encoder):
    config = Config(candidates=3, first_stage="feature_ranker:trees=0")
    first, papers = config.first.fit(dataset.examples(), None), dataset.papers("valid")[:1]
    model, (before,) = Model(config, first, TextEncoder(tiny_encoder, 128, "mean")), first.score(papers)
    np.testing.assert_allclose(model.score(papers)[0], before, atol=1e-5)
    torch.nn.init.ones_(model.head.weight[:, :8])
    moved = np.flatnonzero(abs(model.score(papers)[0] - before) > 1e-5)
    assert len(moved) > 1 and set(moved) <= set(Shortlist.of(papers[0], before, config).chosen)


def test_a_papers_first_stage_score_does_not_depend_on_its_own_labels(dataset, tmp_path):
    config = Config(first_stage="feature_ranker:trees=0")
    context, examples = context_for(dataset, Workspace(tmp_path, tmp_path)), dataset.examples()
    before = _out_of_fold(config, examples, context)
    examples[0].labels = ~examples[0].labels
    after = _out_of_fold(config, examples, context)
    unchanged = [
        example for example in examples if np.array_equal(before[example.paper], after[example.paper])
    ]
    assert examples[0] in unchanged and len(unchanged) == 6  # its fold


def test_the_text_has_both_titles_and_marked_sentences_under_their_sections(dataset):
    example = dataset.examples()[0]
    source = example.paper.references[example.labels.argmax()]
    title, cited_title, *contexts = pair_text(example.paper, source).split(" | ")
    assert (title, cited_title) == (example.paper.title, source.title)
    assert all("@" in context and "[" not in context for context in contexts)
    assert contexts[-1].startswith("related: ")
