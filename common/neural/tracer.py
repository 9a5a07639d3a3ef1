"""The part that neural source-tracing models have in common: choosing an epoch, scoring, saving weights."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from common.labels import Example
from common.neural import loop
from common.paper import Paper
from common.runs import Workspace
from common.solution import SolutionConfig
from common.validation import mean_figures

WEIGHTS = "model.safetensors"
PAPERS_AT_ONCE = 16  # enough for references of like length to find one another


class Tracer(nn.Module):
    """A subclass gives `logits`, and a `forward` that returns a batch's loss."""

    def logits(self, papers: Sequence[Paper]) -> Tensor:
        """One score for each reference of each paper, in order."""
        raise NotImplementedError

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        chunks = [papers[i : i + PAPERS_AT_ONCE] for i in range(0, len(papers), PAPERS_AT_ONCE)]
        scored = loop.predict(self, self._score_chunk, chunks)
        return [scores for chunk in scored for scores in chunk]

    def learn(
        self,
        config: SolutionConfig,
        optimizer: torch.optim.Optimizer,
        batches: Callable[[np.random.Generator], Sequence[Any]],
        held_out: Sequence[Example],
        epochs: int,
        workspace: Workspace,
    ) -> None:
        """Train on what `batches` draws for each epoch, and keep the one with the best held-out MAP."""
        loop.fit(
            self,
            optimizer,
            lambda epoch: loop.my_share(batches(np.random.default_rng([config.seed, epoch]))),
            lambda: mean_figures(held_out, self.score([example.paper for example in held_out]), config),
            loop.Schedule(epochs, config.seed, warmup=0.1),
            workspace,
        )

    def save_weights(self, folder: Path) -> None:
        save_model(self, str(folder / WEIGHTS))

    def load_weights(self, folder: Path) -> None:
        load_model(self, folder / WEIGHTS)

    def _score_chunk(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        ends = np.cumsum([len(paper.references) for paper in papers])
        return np.split(self.logits(papers).float().cpu().numpy(), ends[:-1])


class NcfHead(nn.Module):
    """Neural collaborative filtering's MLP on a paper's and a reference's vectors, joined."""

    def __init__(self, width: int, dropout: float = 0.2) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(2 * width, 2 * width), nn.ReLU(),
            nn.Dropout(dropout), nn.Linear(2 * width, width), nn.ReLU(),
        )  # fmt: skip
        self.output = nn.Linear(width, 1)
        nn.init.constant_(self.output.bias, -2.3)  # one source to ten others, so no step is spent learning it

    def forward(self, papers: Tensor, references: Tensor) -> Tensor:
        hidden = self.hidden(torch.cat([papers, references], dim=1))
        with loop.autocast(False):  # bf16 has too few digits to keep a long list's scores apart
            return self.output(hidden.float()).squeeze(1)
