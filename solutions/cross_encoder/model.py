"""A cross-encoder that learns only what a quick first stage gets wrong.

Its output is added to the first stage's score, and starts at zero. Trained alone, a small encoder spends
itself on learning to count mentions, which the first stage already does better.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from common import solution
from common.labels import Example
from common.members import save_member
from common.neural import loop
from common.neural.encoder import TextEncoder
from common.neural.tracer import Tracer
from common.paper import Paper
from common.splits import inner_split, k_fold

from .config import Config
from .inputs import Shortlist

HEAD_RATE = 1e-3  # the head starts from nothing, so it needs larger steps than the encoder


class Model(Tracer):
    def __init__(self, config: Config, first: solution.Model, encoder: TextEncoder) -> None:
        super().__init__()
        self.config, self.first, self.encoder = config, first, encoder
        self.head = nn.Linear(encoder.width, 1, bias=False)
        nn.init.zeros_(self.head.weight)
        self.first_scores: dict[Paper, np.ndarray] = {}  # out of fold, for papers that are trained on

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: solution.Context) -> Self:
        torch.manual_seed(config.seed)
        encoder = TextEncoder(config.encoder, config.max_length, "mean")
        model = cls(config, config.first.fit(examples, context.within("first-stage")), encoder)
        model.first_scores = _out_of_fold(config, examples, context)
        train, held_out = inner_split(examples, config.seed)
        lists = zip(model._shortlists([example.paper for example in train]), train, strict=True)
        # A shortlist that misses every source teaches nothing, unless there is no other kind.
        labelled = [(shortlist, example.labels[shortlist.chosen]) for shortlist, example in lists]
        labelled = [pair for pair in labelled if pair[1].any()] or labelled
        steps = max(1, len(labelled) * config.candidates // max(config.batch_size, config.candidates))

        def batches(rng: np.random.Generator) -> list[list[tuple[Shortlist, np.ndarray]]]:
            return [
                [labelled[i] for i in part] for part in np.array_split(rng.permutation(len(labelled)), steps)
            ]

        groups: list[dict] = [
            {"params": encoder.parameters()},
            {"params": model.head.parameters(), "lr": HEAD_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, config.learning_rate, fused=True)
        model.learn(config, optimizer, batches, held_out, config.epochs, context.workspace)
        model.first_scores = {}
        return model

    def forward(self, batch: list[tuple[Shortlist, np.ndarray]]) -> Tensor:
        """The cross-entropy of a softmax over each shortlist."""
        losses = [
            -(scores.log_softmax(0) * torch.from_numpy(labels).to(scores)).sum() / max(labels.sum(), 1) ** 0.5
            for scores, (_, labels) in zip(self._rescore([own for own, _ in batch]), batch, strict=True)
        ]
        return torch.stack(losses).mean()

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        # All processes ask the first stage together, before the papers are shared out among them.
        new = [paper for paper in papers if paper not in self.first_scores]
        self.first_scores |= zip(new, self.first.score(new), strict=True)
        try:
            return super().score(papers)
        finally:
            for paper in new:
                self.first_scores.pop(paper, None)

    def logits(self, papers: Sequence[Paper]) -> Tensor:
        shortlists = self._shortlists(papers)
        results = []
        for shortlist, corrected in zip(shortlists, self._rescore(shortlists), strict=True):
            scores = torch.tensor(shortlist.scores, dtype=torch.float32)
            # The candidates share out the probability that they had, and the other references keep theirs.
            scores[shortlist.chosen] = corrected.log_softmax(0).cpu() + scores[shortlist.chosen].logsumexp(0)
            results.append(scores)
        return torch.cat(results)

    def _shortlists(self, papers: Sequence[Paper]) -> list[Shortlist]:
        return [Shortlist.of(paper, self.first_scores[paper], self.config) for paper in papers]

    def _rescore(self, shortlists: Sequence[Shortlist]) -> tuple[Tensor, ...]:
        vectors = self.encoder.read([text for shortlist in shortlists for text in shortlist.texts])
        first = np.concatenate([shortlist.scores[shortlist.chosen] for shortlist in shortlists])
        with loop.autocast(False):
            corrections = self.head(vectors.float()).squeeze(1)
        return (torch.from_numpy(first).to(corrections) + corrections).split(
            [len(s.chosen) for s in shortlists]
        )

    def save(self, folder: Path) -> None:
        save_member(self.first, folder / "first-stage")
        self.encoder.save_architecture(folder / "encoder")
        self.save_weights(folder)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        encoder = TextEncoder(folder / "encoder", config.max_length, "mean", weights=False)
        model = cls(config, config.first.load(folder / "first-stage"), encoder)
        model.load_weights(folder)
        return model


def _out_of_fold(
    config: Config, examples: Sequence[Example], context: solution.Context
) -> dict[Paper, np.ndarray]:
    """The first stage's scores as they would be for new papers: on its own, it errs too little."""
    scores: dict[Paper, np.ndarray] = {}
    for number, (train, held_out) in enumerate(k_fold(examples, 5, config.seed)):
        papers = [example.paper for example in held_out]
        first = config.first.fit(train, context.within(f"first-stage-fold-{number + 1}"))
        scores |= zip(papers, first.score(papers), strict=True)
    return scores
