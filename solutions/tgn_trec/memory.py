"""The TGN's memory: a state for each paper, which a GRU updates when the paper cites or is cited."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from .config import NetworkConfig
from .layers import TIME_WIDTH, encode_time

# What a message holds beside the two states: the time since the receiver's last update, whether the sender
# is the citing paper, and the log of the number of messages, which both aggregators would otherwise hide.
EVENT_WIDTH = TIME_WIDTH + 2

# An aggregator weighs messages. They arrive grouped by receiver and in order of time, `counts` to a group.
Aggregator = Callable[[Tensor], Tensor]


def mean_weights(counts: Tensor) -> Tensor:
    return (1 / counts).repeat_interleave(counts)


def last_weights(counts: Tensor) -> Tensor:
    return torch.zeros(int(counts.sum()), device=counts.device).index_fill_(0, counts.cumsum(0) - 1, 1.0)


AGGREGATORS: dict[str, Aggregator] = {"mean": mean_weights, "last": last_weights}


class MemoryUpdater(nn.Module):
    """The weights of the memory. A learned message is linear, so it may be applied after aggregation."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        raw = 2 * config.width + EVENT_WIDTH
        learned = config.message == "learned"
        self.aggregator = AGGREGATORS[config.aggregator]
        self.message = nn.Linear(raw, config.width) if learned else nn.Identity()
        self.gru = nn.GRUCell(config.width if learned else raw, config.width)

    def forward(self, mail: Tensor) -> Tensor:
        """A row of `mail` is the receiver's state, the sender's state and the event."""
        return self.gru(self.message(mail), mail[:, : self.gru.hidden_size])


class Memory(nn.Module):
    """Every paper's state after `closed` periods. It is all buffers, so it moves and is saved as one.

    For training, it also keeps the mail that made each state. Running the GRU on that again gives the state
    with a gradient, though it was updated before the loss.
    """

    states: Tensor
    updated: Tensor
    closed: Tensor
    mailbox: Tensor
    has_mail: Tensor

    def __init__(self, papers: int, width: int, keep_mail: bool = False) -> None:
        super().__init__()
        self.keep_mail = keep_mail
        self.register_buffer("states", torch.zeros(papers, width))
        self.register_buffer("updated", torch.zeros(papers, dtype=torch.long))
        self.register_buffer("closed", torch.tensor(0))
        if keep_mail:
            self.register_buffer("mailbox", torch.zeros(papers, 2 * width + EVENT_WIDTH))
            self.register_buffer("has_mail", torch.zeros(papers, dtype=torch.bool))

    def reset(self, states: Tensor, days: Tensor) -> None:
        self.states.copy_(states)
        self.updated.copy_(days)
        self.closed.zero_()
        if self.keep_mail:
            self.has_mail.zero_()

    def continue_from(self, other: "Memory", settled: int) -> None:
        """Take over the memory of a smaller graph, whose closed periods hold its first `settled` papers."""
        self.states[:settled], self.updated[:settled] = other.states[:settled], other.updated[:settled]
        self.closed.copy_(other.closed)

    def read(self, papers: Tensor, updater: MemoryUpdater) -> Tensor:
        states = self.states.index_select(0, papers)
        if not (self.keep_mail and updater.training):
            return states
        rows = self.has_mail[papers].nonzero()[:, 0]
        return states.index_copy(0, rows, updater(self.mailbox.index_select(0, papers[rows])))

    @torch.no_grad()
    def absorb(self, citing: Tensor, cited: Tensor, days: Tensor, updater: MemoryUpdater) -> None:
        """Close a period, given its citations in order. Each paper is updated once, from both directions."""
        self.closed += 1
        if not len(citing):
            return
        ends = torch.stack([citing, cited], dim=1)
        receivers, order = ends.flatten().sort(stable=True)
        senders, days = ends.flip(1).flatten()[order], days[order // 2]
        papers, counts = receivers.unique_consecutive(return_counts=True)
        starts, weights = counts.cumsum(0) - counts, updater.aggregator(counts)
        events = torch.cat([encode_time(days - self.updated[receivers]), (order % 2)[:, None]], dim=1)

        def aggregated(table: Tensor, rows: Tensor) -> Tensor:
            return nn.functional.embedding_bag(rows, table, starts, mode="sum", per_sample_weights=weights)

        parts = [
            self.states.index_select(0, papers),
            aggregated(self.states, senders),
            aggregated(events, torch.arange(len(events), device=events.device)),
            counts.log()[:, None],
        ]
        mail = torch.cat(parts, dim=1)
        self.states.index_copy_(0, papers, updater(mail))
        self.updated[papers] = days[starts + counts - 1]
        if self.keep_mail:
            self.mailbox.index_copy_(0, papers, mail)
            self.has_mail[papers] = True
