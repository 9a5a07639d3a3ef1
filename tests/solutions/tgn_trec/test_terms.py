import numpy as np

from common.graph.graph import GraphBuilder, Work
from solutions.tgn_trec.corpus import Vectorizer
from solutions.tgn_trec.search import Question
from solutions.tgn_trec.signals import Signals


def test_a_phrase_points_to_the_paper_that_its_users_cite():
    """The two camps use the same words, so only their order tells which paper the query should cite."""
    builder = GraphBuilder()
    for origin, phrase in (("a", "state machine"), ("b", "machine state")):
        builder.add_paper(Work(origin, "Origins", date="2000"))
        for i in range(6):
            builder.add_paper(Work(f"{origin}{i}", f"On the {phrase}", date="2001"))
            builder.add_citation(f"{origin}{i}", origin)
    graph, embeddings = builder.build(), np.random.default_rng(0).normal(size=(14, 4)).astype(np.float32)
    vectorizer = Vectorizer.fit(graph.papers, embeddings)
    signals = Signals(graph, vectorizer(graph.papers, embeddings))

    def columns(title):
        query = vectorizer([Work("", title)], embeddings[:1])
        return signals(Question(query, int(graph.last_day[-1]) + 1), None).signals

    found, a, b = columns("A State Machine"), graph.index["a"], graph.index["b"]
    np.testing.assert_allclose(found["phrase_habit"][[a, b]], [(6 / 8) ** 0.5, 0], rtol=1e-4)
    assert found["phrase_lift"][a] > found["phrase_lift"][b] == 0
    assert found["word_habit"][a] == found["word_habit"][b] > 0
    assert {graph.papers[i].id for i in np.flatnonzero(found["phrases"])} == {f"a{i}" for i in range(6)}
    assert all(np.isfinite(column).all() for column in columns("The").values())
