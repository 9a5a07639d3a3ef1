import numpy as np
import pytest
from scipy.linalg import expm
from scipy.sparse import csr_array

from common.paper import Paper, Reference
from common.solution import Context
from solutions.prone.config import Config
from solutions.prone.embedding import embed
from solutions.prone.model import Model


def communities(size, count, seed=0):
    rng = np.random.default_rng(seed)
    member = np.arange(size) % count
    upper = np.triu(rng.random((size, size)) < np.where(member == member[:, None], 0.6, 0.02), 1)
    return (upper | upper.T).astype(np.float32)


def dense_prone(adjacency, dimensions, mu, theta):
    """With exact SVDs, and the exact exponential that the series stands for."""

    def reduced(matrix):
        left, values, _ = np.linalg.svd(matrix, full_matrices=False)
        vectors = left[:, :dimensions] * np.sqrt(values[:dimensions])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    adjacency, identity = adjacency.astype(float), np.eye(len(adjacency))
    steps = adjacency / adjacency.sum(axis=1, keepdims=True)
    negative = steps.sum(axis=0) ** 0.75
    ratios = np.zeros_like(steps)
    for i, j in np.argwhere(adjacency):
        ratios[i, j] = np.log(steps[i, j]) - np.log(negative[j] / negative.sum())
    looped = adjacency + identity
    shifted = identity - looped / looped.sum(axis=1, keepdims=True) - mu * identity
    band = expm(-theta * (shifted @ shifted / 2 - identity))
    return reduced(looped @ (identity - band) @ reduced(ratios))


@pytest.mark.parametrize(
    ("size", "dimensions", "terms", "mu", "theta"),
    [(16, 8, 5, 0.2, 0.5), (16, 8, 10, 0.7, 2.0), (200, 4, 5, 0.2, 0.5)],  # the last is randomised
)
def test_it_matches_a_dense_implementation(size, dimensions, terms, mu, theta):
    adjacency = communities(size, 4 if size > 20 else 2)
    ours = embed(csr_array(adjacency), dimensions, terms, mu, theta)
    obvious = dense_prone(adjacency, dimensions, mu, theta)
    np.testing.assert_allclose(ours @ ours.T, obvious @ obvious.T, atol=1e-3)


@pytest.mark.parametrize("size", [12, 300])
def test_an_isolated_node_changes_nothing(size):
    adjacency = communities(size, 2)
    joined = np.arange(size + 2) % (size // 2 + 1) != 0  # leaves gaps in the numbering
    wider = np.zeros((size + 2, size + 2), np.float32)
    wider[np.ix_(joined, joined)] = adjacency
    plain, vectors = embed(csr_array(adjacency), 2), embed(csr_array(wider), 2)
    assert not vectors[~joined].any()
    np.testing.assert_allclose(vectors[joined] @ vectors[joined].T, plain @ plain.T, atol=1e-3)


@pytest.mark.parametrize("size", [0, 1, 3, 500])
def test_a_star_has_lower_rank_than_the_dimensions(size):
    star = np.zeros((size, size), np.float32)
    star[:1, 1:] = star[1:, :1] = 1
    vectors = embed(csr_array(star), 128)
    assert len(vectors) == size and vectors.shape[1] <= 2
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), size > 1, atol=1e-5)


def citing(name, titles):
    return Paper(name, name, references=[Reference(f"b{i}", title) for i, title in enumerate(titles)])


TIDES, MOSSES = ["tide a", "tide b", "tide c"], ["moss a", "moss b", "moss c"]
CORPUS = [citing(f"on {titles[0]} {i}", titles) for titles in (TIDES, MOSSES) for i in "xyz"]


def fitted(corpus, **settings):
    return Model.fit(Config(**settings), [], Context(lambda: iter(corpus), None, None))


def test_an_unseen_paper_is_placed_among_its_references():
    unseen = citing("new paper", [*TIDES, MOSSES[0], "unknown"])
    (scores,) = fitted(CORPUS, dimensions=4).score([unseen])
    assert scores[:3].min() > scores[3] > 0 == scores[4]


def test_a_work_that_one_paper_cites_scores_0_unless_it_is_kept():
    paper = citing("one more", [*TIDES, "obscure"])
    assert fitted([*CORPUS, paper]).score([paper])[0][3] == 0
    assert fitted([*CORPUS, paper], min_degree=1).score([paper])[0][3] > 0


def test_papers_with_nothing_in_common_can_be_scored():
    paper = citing("alone", ["obscure"])
    assert fitted([paper]).score([paper])[0].tolist() == [0]
