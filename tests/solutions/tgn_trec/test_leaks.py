import numpy as np
import pytest
import torch

from solutions.tgn_trec.config import NetworkConfig
from solutions.tgn_trec.corpus import Vectorizer
from solutions.tgn_trec.evaluation import baselines, network_alone
from solutions.tgn_trec.network import Network, NetworkScorer, Replay
from solutions.tgn_trec.pipeline import Pipeline
from solutions.tgn_trec.ranker import Ranker
from solutions.tgn_trec.signals import Signals
from solutions.tgn_trec.timeline import Timeline


def all_scores(graph, text, query, network):
    """Every scorer's answer, from weights that are the same for any graph."""
    torch.manual_seed(0)
    corpus = Vectorizer.fit(graph.papers[:40], text[:40])(graph.papers, text)
    replay = Replay(Network(NetworkConfig(width=8, network=network), 12), Timeline(graph, 20), corpus.text)
    scorers = {"network": network_alone(NetworkScorer(replay)), **baselines(graph, corpus)}
    scores = {name: score(query, graph.horizon(graph.first_day[query])) for name, score in scorers.items()}
    for name, scorer in {"whole": NetworkScorer(replay), "without": None}.items():
        pipeline = Pipeline(Signals(graph, corpus), scorer)
        pipeline.ranker = Ranker(len(pipeline.evidence(pipeline.question(query)).signals))
        scores[name] = pipeline.rank(pipeline.question(query)).scores()
        scores[f"{name}, draft"] = pipeline.rank(pipeline.question(query, True, [3, 7])).scores()
    return scores


# Periods end at 21, 42, 63, 84... so these queries are on a period's last day, first day, and in its middle.
@pytest.mark.parametrize(("query", "network"), [(83, "tgn"), (85, "tgn"), (95, "tgn"), (83, "gat")])
def test_citations_on_or_after_the_querys_date_change_nothing(make_graph, text, query, network):
    graph, same_day = make_graph(), query - query % 3
    changed = make_graph(changed_from=same_day)
    assert graph.references_of(query).tolist() != changed.references_of(query).tolist()
    before, after = all_scores(graph, text, query, network), all_scores(changed, text, query, network)
    for name in before:
        np.testing.assert_array_equal(before[name], after[name], err_msg=name)


def test_earlier_citations_do_change_the_scores(make_graph, text):
    before, after = (all_scores(make_graph(start), text, 85, "tgn") for start in (150, 81))
    assert [name for name in before if np.array_equal(before[name], after[name])] == ["TF-IDF"]


def test_later_papers_texts_change_nothing(make_graph, text):
    whole, cut = (all_scores(make_graph(size=size), text[:size], 85, "tgn") for size in (150, 86))
    for name in whole:
        np.testing.assert_allclose(whole[name], cut[name], atol=1e-4, err_msg=name)
