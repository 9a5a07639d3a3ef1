"""TGN-TRec and its static baselines: embed papers as they stand at some moment, and score pairs of them.

A query is embedded as a paper that has just appeared, with no neighbours and its first memory.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import GATConv, GINConv, SAGEConv

from .config import HEADS, NetworkConfig
from .layers import DECODERS, TIME_WIDTH, Decoder, NeighbourAttention, encode_time
from .memory import Memory, MemoryUpdater
from .timeline import Timeline

_TEXT_SCALE = 4.0  # scores then start as 16 times the cosine, a good temperature for a softmax
_CHUNK = 1024  # papers embedded at once, so that memory use stays flat


class View(NamedTuple):
    """What a network may know of some papers."""

    text: Tensor
    state: Tensor
    days: Tensor  # since the paper appeared, and since its memory was last updated
    neighbour_states: Tensor
    neighbour_days: Tensor
    is_citer: Tensor
    present: Tensor


class TemporalLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = NeighbourAttention(width, width // HEADS, heads=HEADS, edge_dim=TIME_WIDTH + 1)
        self.clock = nn.Linear(2 * TIME_WIDTH, width)

    def forward(self, view: View) -> Tensor:
        edges = torch.cat([encode_time(view.neighbour_days), view.is_citer[..., None]], dim=-1)
        attended = self.attention.attend(view.state, view.neighbour_states, edges, view.present)
        return attended + self.clock(encode_time(view.days).flatten(1))


class StaticLayer(nn.Module):
    """One of PyG's convolutions over the same neighbours, with no memory and no sense of time."""

    def __init__(self, kind: str, width: int) -> None:
        super().__init__()
        self.convolution = {
            "gat": lambda: GATConv(
                (width, width), width // HEADS, HEADS, add_self_loops=False, residual=True
            ),
            "sage": lambda: SAGEConv(width, width),
            "gin": lambda: GINConv(
                nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
            ),
        }[kind]()

    def forward(self, view: View) -> Tensor:
        targets = view.present.nonzero()[:, 0]
        edges = torch.stack([torch.arange(len(targets), device=targets.device), targets])
        return self.convolution((view.neighbour_states[view.present], view.state), edges)


class Network(nn.Module):
    """The weights. They do not depend on the size of the graph."""

    def __init__(self, config: NetworkConfig, text_width: int) -> None:
        super().__init__()
        self.config = config
        temporal = config.network == "tgn"
        self.updater = MemoryUpdater(config) if temporal else None
        self.layer = TemporalLayer(config.width) if temporal else StaticLayer(config.network, config.width)
        self.decoder: Decoder = DECODERS[config.decoder](config.width)
        # Starting small, the rest of the network begins as a correction to the texts' cosine.
        with torch.no_grad():
            for weights in (*self.layer.parameters(), *self.decoder.parameters()):
                weights.mul_(0.3)
        # Memory drifts as citations arrive, so the text is added afresh, as TGN does with node features.
        self.text = None
        if config.memory_init == "text":
            self.text = nn.Linear(text_width, config.width, bias=False)
            nn.init.eye_(self.text.weight)

    def first_state(self, text: Tensor) -> Tensor:
        """Text vectors are in order of variance, so cutting one short keeps the most of it."""
        if self.text is None:
            return text.new_zeros(len(text), self.config.width)
        return _TEXT_SCALE * nn.functional.pad(text, (0, self.config.width - text.shape[1]))

    def candidates(self, view: View) -> Tensor:
        return self.decoder.candidate(self._embed(view))

    def queries(self, text: Tensor) -> Tensor:
        text = nn.functional.dropout(text, self.config.dropout, self.training)
        return self.decoder.query(self._embed(self.newcomers(text)))

    def newcomers(self, text: Tensor) -> View:
        state, nobody = self.first_state(text), text.new_zeros(len(text), 1)
        return View(text, state, nobody.expand(-1, 2), state[:, None], nobody, nobody, nobody.bool())

    def _embed(self, view: View) -> Tensor:
        embeddings = self.layer(view)
        return embeddings if self.text is None else embeddings + _TEXT_SCALE * self.text(view.text)


class Replay(nn.Module):
    """A network at one moment of a graph's timeline. Only `seek` and `rewind` change its state."""

    text: Tensor

    def __init__(
        self, network: Network, timeline: Timeline, text: np.ndarray, keep_mail: bool = False
    ) -> None:
        super().__init__()
        self.network, self.timeline = network, timeline
        self.register_buffer("text", torch.from_numpy(text), persistent=False)
        self.memory = Memory(len(text), network.config.width, keep_mail)
        self.rewind()

    @property
    def closed(self) -> int:
        return int(self.memory.closed)

    def rewind(self) -> None:
        self.memory.reset(self.network.first_state(self.text), self.tensor(self.timeline.graph.first_day))

    def seek(self, closed: int) -> None:
        """Move to the moment when `closed` periods are over. Going back means starting again."""
        if closed < self.closed:
            self.rewind()
        if self.network.updater is None:
            self.memory.closed.fill_(closed)
            return
        graph, ends = self.timeline.graph, self.timeline.ends
        for period in range(self.closed, closed):
            citing, cited = graph.citations(ends[period], ends[period + 1])
            days = self.tensor(graph.first_day[citing])
            self.memory.absorb(self.tensor(citing), self.tensor(cited), days, self.network.updater)

    def candidates(self, papers: np.ndarray) -> Tensor:
        network, memory, rows = self.network, self.memory, self.tensor(papers)
        found = self.timeline.neighbours(papers, self.closed, network.config.neighbours)
        moments = torch.stack(
            [self.tensor(self.timeline.graph.first_day[papers]), memory.updated[rows]], dim=1
        )
        view = View(
            text=nn.functional.dropout(
                self.text.index_select(0, rows), network.config.dropout, network.training
            ),
            state=memory.read(rows, network.updater) if network.updater else memory.states[rows],
            days=self.timeline.today(self.closed) - moments,
            neighbour_states=nn.functional.embedding(self.tensor(found.papers), memory.states),
            neighbour_days=self.tensor(found.days_ago),
            is_citer=self.tensor(found.is_citer),
            present=self.tensor(found.present),
        )
        return network.candidates(view)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.text.device)


class NetworkScorer:
    """Scores a whole corpus for a query. Candidates are embedded once a period, so a query is one product."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay.eval()
        self._period, self._candidates = -1, torch.empty(0)

    @torch.no_grad()
    def __call__(self, text: np.ndarray, horizon: int) -> np.ndarray:
        """The scores of the first `horizon` papers, for one text vector or for each row of several."""
        queries = self.replay.network.queries(self.replay.tensor(np.atleast_2d(text)))
        scores = queries @ self._embedded(horizon)[:, :horizon]
        return scores.cpu().numpy().reshape(*text.shape[:-1], horizon)

    def _embedded(self, horizon: int) -> Tensor:
        """A column for each paper, as torch multiplies a single query by that twice as fast."""
        timeline = self.replay.timeline
        if (closed := timeline.closed(horizon)) != self._period:
            self.replay.seek(closed)
            papers = np.arange([*timeline.ends, len(timeline.graph)][closed + 1])
            chunks = [self.replay.candidates(papers[i : i + _CHUNK]) for i in range(0, len(papers), _CHUNK)]
            self._period, self._candidates = closed, torch.cat([chunk.T for chunk in chunks], dim=1)
        return self._candidates
