"""The last stage: a small network that orders a shortlist from its signals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .signals import SHORTLIST, Evidence

_HIDDEN = 64
_BATCH = 16
_EPOCHS = 6
_FEWEST_STEPS = 400


class Lesson(NamedTuple):
    """One query's shortlist, and which papers on it were cited."""

    signals: np.ndarray
    cited: np.ndarray


def signal_matrix(evidence: Evidence) -> np.ndarray:
    return np.stack(list(evidence.signals.values()), axis=1, dtype=np.float32)


class Ranker(nn.Module):
    """Gives the log-odds that a paper is cited."""

    centre: Tensor
    spread: Tensor

    def __init__(self, signals: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(signals))
        self.register_buffer("spread", torch.ones(signals))
        self.linear = nn.Linear(signals, 1)
        self.first = nn.Linear(signals, _HIDDEN)
        self.context = nn.Linear(_HIDDEN, _HIDDEN)
        self.rest = nn.Sequential(nn.Linear(_HIDDEN, _HIDDEN), nn.SiLU(), nn.Linear(_HIDDEN, 1))

    def forward(self, signals: Tensor, present: Tensor) -> Tensor:
        """`signals` is (queries, shortlist, signals)."""
        scaled = (signals - self.centre) / self.spread
        rough, hidden = self.linear(scaled)[..., 0], nn.functional.silu(self.first(scaled))
        # Each paper is judged beside the query's likeliest ones, which say what kind of query it is.
        leaders = rough.masked_fill(~present, -1e4).softmax(dim=-1)[:, None] @ hidden
        return rough + self.rest(hidden + self.context(leaders))[..., 0] - 3

    @torch.no_grad()
    def score(self, signals: np.ndarray) -> np.ndarray:
        return self(torch.from_numpy(signals)[None], torch.ones(1, len(signals), dtype=torch.bool))[0].numpy()

    @classmethod
    def fit(cls, lessons: Sequence[Lesson], seed: int) -> "Ranker":
        """This takes seconds on a CPU, so it needs neither checkpoints nor several processes."""
        signals = torch.zeros(len(lessons), SHORTLIST, lessons[0].signals.shape[1])
        cited, present = torch.zeros(2, len(lessons), SHORTLIST, dtype=torch.bool)
        for row, lesson in enumerate(lessons):
            size = len(lesson.cited)
            signals[row, :size], cited[row, :size] = map(torch.from_numpy, lesson)
            present[row, :size] = True

        torch.manual_seed(seed)
        ranker = cls(signals.shape[2])
        sample = torch.randperm(len(lessons))[:500]
        spread, ranker.centre = torch.std_mean(signals[sample][present[sample]], dim=0, correction=0)
        ranker.spread = spread.clamp(min=0.05)
        steps = max(_FEWEST_STEPS, _EPOCHS * len(lessons) // _BATCH)
        optimizer = torch.optim.AdamW(ranker.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps, pct_start=0.1)
        for rows in torch.randint(len(lessons), (steps, _BATCH)):
            _loss(ranker(signals[rows], present[rows]), cited[rows], present[rows]).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        return ranker.eval()


def _loss(scores: Tensor, cited: Tensor, present: Tensor) -> Tensor:
    """A list loss puts the papers in order, and a little of a binary one makes scores mean probabilities."""
    others = scores.masked_fill(cited | ~present, -1e4).logsumexp(dim=1, keepdim=True)
    weights = cited / cited.sum(dim=1, keepdim=True).clamp(min=1) ** 0.5
    listwise = (nn.functional.softplus(others - scores) * weights).sum() / weights.sum().clamp(min=1)
    return listwise + nn.functional.binary_cross_entropy_with_logits(scores, cited.float(), present.float())
