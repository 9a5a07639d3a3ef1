from datetime import date, timedelta

import numpy as np
import pytest

from common.graph.graph import GraphBuilder, Work


@pytest.fixture(scope="session")
def make_graph():
    """150 papers, three to a day. Those from `changed_from` on cite differently."""

    def make(changed_from=150, size=150):
        builder = GraphBuilder()
        for i in range(size):
            random = np.random.default_rng(i)
            words = " ".join(f"word{w}" for w in random.integers(30, size=6))
            day = date(2020, 1, 1) + timedelta(days=i // 3 * 9)
            builder.add_paper(Work(f"{i:03}", words[:13], words, [f"A. {'XYZ'[i % 3]}"], day.isoformat()))
            random = np.random.default_rng([i, i >= changed_from])
            for cited in random.integers(max(i, 1), size=random.integers(1, 16)):
                builder.add_citation(f"{i:03}", f"{cited:03}")
        return builder.build()

    return make


@pytest.fixture(scope="session")
def text():
    vectors = np.random.default_rng(0).normal(size=(150, 12)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture(scope="session")
def graph(make_graph):
    return make_graph()
