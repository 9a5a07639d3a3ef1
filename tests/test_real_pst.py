"""The competition's own data, against the organisers' files and the published counts."""

import tarfile

import numpy as np
import pytest

from common.dataset import Dataset
from common.labels import Example
from common.splits import k_fold, time_split
from common.submission import list_length
from common.validation import mean_figures
from solutions.feature_ranker.config import Config
from solutions.feature_ranker.model import Model


@pytest.fixture(scope="module")
def dataset(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with tarfile.open(real_data / "pst-core.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Dataset(folder)


def cross_validate(examples):
    config = Config(trees=50)
    figures = [
        mean_figures(held_out, Model.fit(config, train, None).score([e.paper for e in held_out]), config)[
            "map"
        ]
        for train, held_out in k_fold(examples, 3, seed=0)
    ]
    return np.mean(figures)


@pytest.mark.parametrize("split", ["valid", "test"])
def test_list_lengths_are_the_example_files(dataset, split):
    assert {paper.id: list_length(paper) for paper in dataset.papers(split)} == dataset.list_lengths(split)


def test_labels_and_the_time_split(dataset):
    examples = dataset.examples()
    assert (len(examples), sum(example.labels.sum() for example in examples)) == (788, 1062)
    assert len(time_split(examples, 2020)[1]) == 260


def test_the_default_solution_learns_real_labels_and_not_random_ones(dataset):
    examples, rng = dataset.examples(), np.random.default_rng(0)
    assert cross_validate(examples) > 0.52

    def shuffled(example):
        markable = np.flatnonzero([bool(reference.analytic_title) for reference in example.paper.references])
        labels = example.labels.copy()
        labels[markable] = rng.permutation(labels[markable])
        return Example(example.paper, labels)

    random = list(map(shuffled, examples))
    chance = mean_figures(random, [rng.random(len(example.labels)) for example in random], Config())["map"]
    assert cross_validate(random) == pytest.approx(chance, abs=0.03)
