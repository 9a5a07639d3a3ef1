import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from solutions.tgn_trec.panel import Panel


@given(st.lists(st.integers(0, 149), unique=True, max_size=20))
def test_votes_are_a_product_with_the_citation_matrix(graph, voters):
    random, papers, voters = np.random.default_rng(0), np.arange(150), np.array(voters, np.int64)
    weights, recency = random.random(len(voters)), random.random(150)
    shares = weights * recency[voters] / (weights @ recency[voters] or 1)
    panel = Panel(graph, voters, weights)
    np.testing.assert_allclose(panel.votes(papers, recency), shares @ graph.references.toarray()[voters])
    np.testing.assert_allclose(panel.chance(papers, recency), shares @ (voters[:, None] > papers))
