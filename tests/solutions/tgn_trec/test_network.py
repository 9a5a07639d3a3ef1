import math
from collections import defaultdict

import numpy as np
import pytest
import torch

from common.graph.graph import GraphBuilder, Work
from solutions.tgn_trec.config import VARIANTS, NetworkConfig
from solutions.tgn_trec.layers import NeighbourAttention, encode_time
from solutions.tgn_trec.memory import last_weights
from solutions.tgn_trec.network import Network, NetworkScorer, Replay
from solutions.tgn_trec.timeline import Timeline
from solutions.tgn_trec.training import Batch, RankingLoss


def replay_of(graph, text, keep_mail=False, **settings):
    torch.manual_seed(0)
    network = Network(NetworkConfig(width=8, dropout=0, **settings), text.shape[1])
    return Replay(network, Timeline(graph, 20), text, keep_mail).eval()


@pytest.mark.parametrize("variant", [name for name in VARIANTS if name.startswith(("zero", "text"))])
@torch.no_grad()
def test_memory_matches_one_message_at_a_time(make_graph, text, variant):
    graph = make_graph()
    replay = replay_of(graph, text, **VARIANTS[variant])
    updater, ends = replay.network.updater, replay.timeline.ends
    states = list(4 * torch.from_numpy(text[:, :8]) * variant.startswith("text"))
    updated = graph.last_day.tolist()
    for period in range(3):
        inboxes = defaultdict(list)
        for citing in range(ends[period], ends[period + 1]):
            for cited in graph.references_of(citing).tolist():
                inboxes[citing].append((cited, graph.last_day[citing], 0))
                inboxes[cited].append((citing, graph.last_day[citing], 1))
        assert any(len({flag for *_, flag in inbox}) == 2 for inbox in inboxes.values())  # cites and is cited
        before = list(states)
        for paper, inbox in inboxes.items():
            messages = []
            for sender, day, from_citer in inbox:
                elapsed = encode_time(torch.tensor(day - updated[paper]))
                event = torch.tensor([from_citer, math.log(len(inbox))])
                messages.append(updater.message(torch.cat([before[paper], before[sender], elapsed, event])))
            message = messages[-1] if variant.endswith("last") else torch.stack(messages).mean(dim=0)
            states[paper], updated[paper] = updater.gru(message, before[paper]), inbox[-1][1]
    replay.seek(3)
    torch.testing.assert_close(replay.memory.states, torch.stack(states))
    assert replay.memory.updated.tolist() == updated


def test_the_last_message_goes_to_its_own_receiver_alone():
    messages, receivers = torch.tensor([1.0, 2, 3, 4]), torch.tensor([0, 0, 2, 2])
    weighted = messages * last_weights(torch.tensor([2, 2]))
    assert torch.zeros(3).index_add(0, receivers, weighted).tolist() == [2, 0, 4]


def test_attention_is_pygs_transformer_convolution():
    torch.manual_seed(0)
    layer = NeighbourAttention(6, 4, heads=2, edge_dim=3)
    own, others, edges = torch.randn(5, 6), torch.randn(5, 4, 6), torch.randn(5, 4, 3)
    present = torch.arange(4) < torch.arange(5)[:, None]
    index = torch.stack([torch.arange(present.sum()), present.nonzero()[:, 0]])
    results = layer.attend(own, others, edges, present), layer((others[present], own), index, edges[present])
    torch.testing.assert_close(*results)
    weights = [layer.lin_key.weight, layer.lin_edge.weight, layer.lin_value.weight]
    torch.testing.assert_close(*(torch.autograd.grad(result.square().sum(), weights) for result in results))


def test_neighbours_are_the_latest_of_many_that_came_at_once():
    builder = GraphBuilder()
    for i in range(42):
        builder.add_paper(Work(f"{i:02}", "", date=str(1950 + i)))
    for i in range(40):
        builder.add_citation("40", f"{i:02}")
    builder.add_citation("41", "40")
    timeline = Timeline(builder.build(), 1)
    assert not timeline.neighbours(np.array([40]), 40, 10).present.any()
    assert timeline.neighbours(np.array([40]), 41, 10).papers.tolist() == [list(range(39, 29, -1))]
    found = timeline.neighbours(np.array([40]), 42, 2)
    assert (found.papers.tolist(), found.is_citer.tolist()) == ([[41, 39]], [[True, False]])
    assert found.days_ago.tolist() == [[0, 365]]


@pytest.mark.parametrize("network", ["tgn", "gat", "sage", "gin"])
def test_only_a_neighbour_changes_an_embedding(make_graph, text, network):
    replay, paper = replay_of(make_graph(), text, network=network), np.array([30])
    replay.seek(3)
    neighbours = replay.timeline.neighbours(paper, 3, 10).papers[0]
    before = replay.candidates(paper)
    replay.memory.states[np.setdiff1d(np.arange(150), [30, *neighbours])] += 1
    assert torch.equal(replay.candidates(paper), before)
    replay.memory.states[neighbours[0]] += 1
    assert not torch.allclose(replay.candidates(paper), before)


@pytest.mark.parametrize("variant", ["text-learned-last", "zero-identity-mean", "gat", "sage", "gin"])
def test_every_weight_gets_a_gradient(make_graph, text, variant):
    loss = RankingLoss(replay_of(make_graph(), text, keep_mail=True, **VARIANTS[variant])).train()
    loss(Batch(3, np.arange(66, 80), (0,))).backward()
    idle = [name for name, p in loss.named_parameters() if "bias" not in name and not p.grad.abs().sum()]
    assert not idle


def test_the_loss_is_a_softmax_over_the_earlier_papers_that_are_not_cited(make_graph, text):
    graph = make_graph()
    replay = replay_of(graph, text, keep_mail=True)
    total = weight = 0
    for query in range(66, 80):
        scores = NetworkScorer(replay)(text[query], graph.horizon(graph.first_day[query]))
        cited = graph.references_of(query)
        others = np.exp(np.delete(scores, cited)).sum()
        total += np.log1p(others / np.exp(scores[cited])).sum() / len(cited) ** 0.5
        weight += len(cited) ** 0.5
    loss = RankingLoss(replay).train()(Batch(3, np.arange(66, 80), (0,)))
    assert loss.item() == pytest.approx(total / weight, rel=1e-4)


def test_the_printed_decoder_ranks_alike_for_every_query(make_graph, text):
    def spread(decoder):
        scores = NetworkScorer(replay_of(make_graph(), text, decoder=decoder))(text[-2:], 100)
        return np.ptp(scores[0] - scores[1])

    assert spread("printed") < 1e-5
    assert spread("interacting") > 1


def test_scoring_does_not_depend_on_what_was_asked_before(make_graph, text):
    score = NetworkScorer(replay_of(make_graph(), text))
    first = score(text[149], 90)
    for horizon in (90, 147, 30):
        score(text[148], horizon)
        assert np.array_equal(score(text[149], 90), first)


def test_all_state_moves_with_the_model(make_graph, text):
    replay = replay_of(make_graph(), text, keep_mail=True).to("meta")
    loose = [v for module in replay.modules() for v in vars(module).values() if isinstance(v, torch.Tensor)]
    assert not loose
    assert all(tensor.is_meta for tensor in (replay.text, replay.memory.states, replay.memory.mailbox))
