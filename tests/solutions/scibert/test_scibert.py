from dataclasses import replace

import numpy as np
import pytest
import torch

from common.dataset import Dataset
from common.labels import Example
from common.paper import Paper
from solutions.scibert.model import Model, balancing_weight


@pytest.fixture(scope="module")
def example(sample):
    return Dataset(sample).examples()[0]


def test_the_classes_are_balanced_as_they_are_drawn():
    long, short = np.arange(30) < 1, np.arange(6) < 2
    assert balancing_weight([Example(Paper("", ""), labels) for labels in (long, short)], 10) == (10 + 4) / 3


def test_it_reads_the_contexts_and_nothing_else(example, tiny_encoder):
    model, paper = Model(tiny_encoder, 64), example.paper
    renamed = Paper("other", "Other", references=[replace(r, title="x") for r in paper.references])
    scores, without_titles = (model.score([each])[0] for each in (paper, renamed))
    np.testing.assert_array_equal(scores, without_titles)
    assert len(set(scores)) > 1


def test_the_loss_weighs_sources(example, tiny_encoder):
    model = Model(tiny_encoder, 64).eval()
    model.source_weight = 7.0
    with torch.no_grad():
        loss, chance = (
            model([(example, np.arange(len(example.labels)))]),
            model.logits([example.paper]).sigmoid(),
        )
    expected = -np.where(example.labels, 7 * chance.log(), (1 - chance).log()).mean()
    assert loss.item() == pytest.approx(expected, rel=1e-5)
