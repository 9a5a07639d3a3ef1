"""The last stage: a small network that orders a shortlist, from its signals and the citations within it.

Each round picks out panels of papers whose references are worth following, and counts their votes. It also
tells each paper how promising its own references look, which the next round can use to pick better panels.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from common.console import progress

from .signals import Evidence

_HIDDEN = 48
_ROUNDS = 2
_PANELS = 4
_BATCH = 8
_EPOCHS = 5
_RATE = 1e-2

# Training starts from this blend of standardised signals, so a graph with few valid queries still ranks well.
_FIRST_GUESS = {
    "words_share": 0.4,
    "meaning_share": 0.3,
    "network": 0.6,
    "similar_votes_ever": 0.3,
    "cocited_votes_year": 0.2,
    "draft_votes_year": 0.2,
}


class Shortlist(NamedTuple):
    """What the ranker reads of one query's evidence. Half precision lets thousands be held for training."""

    signals: np.ndarray
    links: np.ndarray
    given: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        signals = np.stack(list(evidence.signals.values()), axis=1, dtype=np.float16)
        return cls(signals, evidence.links.astype(np.int16), evidence.signals["in_draft"])


class Batch(NamedTuple):
    signals: Tensor  # (queries, papers, signals)
    present: Tensor
    citing: Tensor  # places in the batch, counted across its queries
    cited: Tensor

    @classmethod
    def of(cls, shortlists: Sequence[Shortlist]) -> Self:
        signals = _padded([shortlist.signals for shortlist in shortlists]).float()
        present = _padded([np.ones(len(shortlist.signals), bool) for shortlist in shortlists])
        links = [s.links.astype(np.int64) + row * signals.shape[1] for row, s in enumerate(shortlists)]
        return cls(signals, present, *torch.from_numpy(np.concatenate(links, axis=1)))


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gates = nn.Linear(_HIDDEN, 2 * _PANELS)
        self.mix = nn.Linear(_HIDDEN + 3 * _PANELS, _HIDDEN)
        self.context = nn.Linear(_HIDDEN, _HIDDEN)

    def forward(self, hidden: Tensor, batch: Batch) -> Tensor:
        voice, promise = self.gates(hidden).masked_fill(~batch.present[..., None], -1e4).chunk(2, dim=-1)
        voice = voice.softmax(dim=1)
        votes = _passed(voice, batch.citing, batch.cited)
        # A shortlist is in order of time, and only later papers had the chance to cite a paper.
        chance = 1.05 - voice.cumsum(dim=1)
        references = _passed((promise - 2).sigmoid(), batch.cited, batch.citing)
        heard = torch.cat(
            [hidden, (30 * votes).log1p(), (30 * votes / chance).log1p(), references.log1p()], -1
        )
        return hidden + nn.functional.silu(self.mix(heard) + self.context(voice[..., :1].mT @ hidden))


class Ranker(nn.Module):
    """Gives the log-odds that a paper is cited."""

    centre: Tensor
    spread: Tensor

    def __init__(self, signals: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(signals))
        self.register_buffer("spread", torch.ones(signals))
        self.blend = nn.Linear(signals, 1)
        self.first = nn.Linear(signals, _HIDDEN)
        self.rounds = nn.ModuleList(Round() for _ in range(_ROUNDS))
        self.last = nn.Linear(_HIDDEN, 1)

    def forward(self, batch: Batch) -> Tensor:
        scaled = (batch.signals - self.centre) / self.spread
        hidden = nn.functional.silu(self.first(scaled))
        for step in self.rounds:
            hidden = step(hidden, batch)
        return (self.blend(scaled) + self.last(hidden))[..., 0]

    @torch.no_grad()
    def score(self, shortlist: Shortlist) -> np.ndarray:
        return self(Batch.of([shortlist]))[0].numpy()

    @classmethod
    def fit(
        cls, names: Sequence[str], shortlists: Sequence[Shortlist], cited: Sequence[np.ndarray], seed: int
    ) -> Self:
        """This takes under a minute on a CPU, so it needs neither checkpoints nor several processes."""
        torch.manual_seed(seed)
        ranker = cls(len(names))
        sample = Batch.of([shortlists[i] for i in torch.randperm(len(shortlists))[:300]])
        spread, ranker.centre = torch.std_mean(sample.signals[sample.present], dim=0, correction=0)
        ranker.spread = spread.clamp(min=0.05)
        with torch.no_grad():
            ranker.blend.weight[0] = torch.tensor([_FIRST_GUESS.get(name, 0.0) for name in names])
            ranker.blend.bias.fill_(-5)
            ranker.last.weight.zero_()

        batches = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(shortlists)).split(_BATCH)]
        optimizer = torch.optim.AdamW(ranker.parameters(), weight_decay=0.1, fused=True)
        for step, rows in enumerate(progress(batches, "fitting the ranker")):
            optimizer.param_groups[0]["lr"] = _RATE * min(1, (step + 1) / 100) * (1 - step / len(batches))
            scores = ranker(Batch.of([shortlists[i] for i in rows]))
            eligible = _padded([~shortlists[i].given for i in rows])
            _loss(scores, _padded([cited[i] for i in rows]) & eligible, eligible).backward()
            nn.utils.clip_grad_norm_(ranker.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        return ranker.eval()


def _padded(rows: list[np.ndarray]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True)


def _passed(values: Tensor, senders: Tensor, receivers: Tensor) -> Tensor:
    """For each paper, the sum of the values that reach it along citations."""
    columns = values.flatten(0, 1).T.contiguous()
    sent = columns.gather(1, senders.expand(len(columns), -1))
    return torch.zeros_like(columns).scatter_add(1, receivers.expand_as(sent), sent).T.reshape(values.shape)


def _loss(scores: Tensor, cited: Tensor, eligible: Tensor) -> Tensor:
    """A list loss puts the papers in order, and a binary one makes their scores mean probabilities."""
    others = scores.masked_fill(cited | ~eligible, -1e4).logsumexp(dim=1, keepdim=True)
    weights = cited / cited.sum(dim=1, keepdim=True).clamp(min=1) ** 0.5
    listwise = (nn.functional.softplus(others - scores) * weights).sum() / weights.sum().clamp(min=1)
    return listwise + 5 * nn.functional.binary_cross_entropy_with_logits(
        scores, cited.float(), eligible.float()
    )
