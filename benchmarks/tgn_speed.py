"""Training speed of TGN-TRec beside PyG's TGN example, in citations a second.

Both train on the same stretch of the same graph, at width 100 with 10 neighbours, identity messages, the last
aggregator and one random negative for each citation. Both update memory after every batch.
"""

import time

import numpy as np
import torch
from torch import nn
from torch_geometric.nn import TGNMemory, TransformerConv
from torch_geometric.nn.models.tgn import IdentityMessage, LastAggregator, LastNeighborLoader

from common.cli import run
from common.console import table
from common.graph.graph import CitationGraph
from common.graph.reading import read_graph
from solutions.tgn_trec.config import NetworkConfig
from solutions.tgn_trec.corpus import TEXT_WIDTH
from solutions.tgn_trec.network import Network, Replay
from solutions.tgn_trec.timeline import Timeline
from solutions.tgn_trec.training import Batch, RankingLoss

WIDTH, NEIGHBOURS = 100, 10


class Example:
    """The training step of PyG's `examples/tgn.py`, from the same classes."""

    def __init__(self, graph: CitationGraph, timeline: Timeline) -> None:
        self.graph, self.ends = graph, timeline.ends
        self.memory = TGNMemory(
            len(graph), 1, WIDTH, WIDTH, IdentityMessage(1, WIDTH, WIDTH), LastAggregator()
        )
        self.conv = TransformerConv(WIDTH, WIDTH // 2, heads=2, dropout=0.1, edge_dim=WIDTH + 1)
        self.source, self.target, self.out = (
            nn.Linear(WIDTH, WIDTH),
            nn.Linear(WIDTH, WIDTH),
            nn.Linear(WIDTH, 1),
        )
        modules = nn.ModuleList([self.memory, self.conv, self.source, self.target, self.out])
        self.optimizer = torch.optim.Adam(modules.parameters(), 1e-4)
        self.loader = LastNeighborLoader(len(graph), NEIGHBOURS)
        self.times = torch.from_numpy(graph.last_day[graph.citations()[0]] - graph.last_day[0])
        self.place = torch.empty(len(graph), dtype=torch.long)

    @torch.no_grad()
    def absorb(self, period: int) -> None:
        source, target, times = self._events(period)
        self.memory.update_state(source, target, times, torch.zeros(len(source), 1))
        self.loader.insert(source, target)

    def step(self, period: int) -> None:
        source, target, times = self._events(period)
        negative = torch.randint(int(self.ends[period]), (len(source),))
        nodes, edges, events = self.loader(torch.cat([source, target, negative]).unique())
        self.place[nodes] = torch.arange(len(nodes))
        states, updated = self.memory(nodes)
        elapsed = self.memory.time_enc((updated[edges[0]] - self.times[events]).float())
        z = self.conv(states, edges, torch.cat([elapsed, torch.zeros(len(events), 1)], dim=1))
        asked = self.source(z[self.place[source]])
        good, bad = (self.out((asked + self.target(z[self.place[end]])).relu()) for end in (target, negative))
        loss = nn.functional.softplus(-good).mean() + nn.functional.softplus(bad).mean()
        self.memory.update_state(source, target, times, torch.zeros(len(source), 1))
        self.loader.insert(source, target)
        loss.backward()
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.memory.detach()

    def _events(self, period: int) -> tuple[torch.Tensor, ...]:
        citing, cited = self.graph.citations(self.ends[period], self.ends[period + 1])
        return tuple(
            map(torch.from_numpy, (citing, cited, self.graph.last_day[citing] - self.graph.last_day[0]))
        )


class Ours:
    def __init__(self, graph: CitationGraph, timeline: Timeline, negatives: int) -> None:
        self.ends, self.lengths = timeline.ends, np.diff(graph.references.indptr)
        config = NetworkConfig(
            width=WIDTH, neighbours=NEIGHBOURS, negatives=negatives, message="identity", aggregator="last"
        )
        text = nn.functional.normalize(torch.randn(len(graph), TEXT_WIDTH)).numpy()
        self.loss = RankingLoss(Replay(Network(config, TEXT_WIDTH), timeline, text, keep_mail=True))
        self.optimizer = torch.optim.AdamW(self.loss.parameters(), 1e-4, fused=True)

    def absorb(self, period: int) -> None:
        self.loss.replay.seek(period)

    def step(self, period: int) -> None:
        papers = np.arange(self.ends[period], self.ends[period + 1])
        self.loss(Batch(period, papers[self.lengths[papers] > 0], (period,))).backward()
        self.optimizer.step()
        self.optimizer.zero_grad()


def main(*, graph: str, batch_sizes: tuple[int, ...] = (200, 2000), citations: int = 30_000) -> None:
    """Time both on the citations that follow the first half of a graph's.

    Args:
        graph: A graph that is dated by day.
        batch_sizes: Citations in a batch. A batch holds whole days, so its mean size is printed.
        citations: How many to time.
    """
    data, rows = read_graph(graph), []
    offsets = data.references.indptr
    half, stop = np.searchsorted(offsets, [offsets[-1] // 2, offsets[-1] // 2 + citations])
    for size in batch_sizes:

        def mean_batch(timeline: Timeline) -> float:
            return np.diff(offsets[timeline.ends[timeline.closed(half) : timeline.closed(stop) + 1]]).mean()

        guess = size * (stop - half) // citations
        options = [Timeline(data, papers) for papers in range(max(1, guess - 10), guess + 1)]
        timeline = min(options, key=lambda option, size=size: abs(mean_batch(option) - size))
        first, last, batch = timeline.closed(half), timeline.closed(stop), round(mean_batch(timeline))
        models, seconds = [Example(data, timeline), Ours(data, timeline, batch)], np.zeros(2)
        for model in models:
            for period in filter(
                lambda p, e=timeline.ends: offsets[e[p + 1]] > offsets[e[p]], range(first - 1)
            ):
                model.absorb(period)
            model.step(first - 1)
        for period in range(first, last):  # in turns, so that a busy moment slows both alike
            for i, model in enumerate(models):
                start = time.perf_counter()
                model.step(period)
                seconds[i] += time.perf_counter() - start
        theirs, ours = batch * (last - first) / seconds
        rows.append([batch, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1f}"])
    print(table(["batch", "PyG's example", "TGN-TRec", "ratio"], rows))


if __name__ == "__main__":
    run(main)
