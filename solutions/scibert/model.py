"""The SciBERT baseline: a classifier on the words around a reference's callouts, and on nothing else."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from common.labels import Example, sample_references
from common.neural import loop
from common.neural.encoder import TextEncoder
from common.neural.pairs import PairTracer
from common.paper import Paper, Reference
from common.solution import Context
from common.splits import inner_split

from .config import Config


def balancing_weight(examples: Sequence[Example], negatives: int) -> float:
    """What makes an epoch's sources weigh as much as its other references."""
    rng = np.random.default_rng(0)  # which are drawn changes nothing here: only how many
    labels = np.concatenate([e.labels[sample_references(e.labels, negatives, rng)] for e in examples])
    return float(max((~labels).sum(), 1) / labels.sum())


class Model(PairTracer):
    def __init__(self, encoder: str | Path, max_length: int, *, weights: bool = True) -> None:
        super().__init__()
        self.encoder = TextEncoder(encoder, max_length, weights=weights)
        self.classifier = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.encoder.width, 1))

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        torch.manual_seed(config.seed)
        model = cls(config.encoder, config.max_length)
        train, held_out = inner_split(examples, config.seed)
        model.source_weight = balancing_weight(train, config.negatives)
        model.learn_pairs(config, torch.optim.AdamW, train, held_out, context.workspace)
        return model

    def pair_logits(self, papers: Sequence[Paper], references: Sequence[Sequence[Reference]]) -> Tensor:
        vectors = self.encoder.read([" | ".join(r.contexts()) for own in references for r in own])
        with loop.autocast(False):  # in bf16, a long list's scores would tie
            return self.classifier(vectors.float()).squeeze(1)

    def save(self, folder: Path) -> None:
        self.encoder.save_architecture(folder / "encoder")
        self.save_weights(folder)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        model = cls(folder / "encoder", config.max_length, weights=False)
        model.load_weights(folder)
        return model
