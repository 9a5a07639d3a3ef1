"""Models that judge each pair of paper and reference alone, as a source or not."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from common.labels import Example
from common.neural.batches import Batch, draw_batches
from common.neural.tracer import Tracer
from common.paper import Paper, Reference
from common.runs import Workspace


class PairTracer(Tracer):
    """A subclass gives `pair_logits`."""

    source_weight = 1.0  # of a source's loss, against 1 for any other reference

    def pair_logits(self, papers: Sequence[Paper], references: Sequence[Sequence[Reference]]) -> Tensor:
        """One score for each of the `references` given for each paper, in order."""
        raise NotImplementedError

    def logits(self, papers: Sequence[Paper]) -> Tensor:
        return self.pair_logits(papers, [paper.references for paper in papers])

    def learn_pairs(
        self,
        config: Any,
        optimizer_type: type[torch.optim.Adam],
        train: Sequence[Example],
        held_out: Sequence[Example],
        workspace: Workspace,
    ) -> None:
        """`config` must have `epochs`, `learning_rate`, `negatives` and `batch_size`."""
        self.learn(
            config,
            optimizer_type(self.parameters(), config.learning_rate, fused=True),
            lambda rng: draw_batches(train, config.negatives, config.batch_size, rng),
            held_out,
            config.epochs,
            workspace,
        )

    def forward(self, batch: Batch) -> Tensor:
        references = [[example.paper.references[i] for i in chosen] for example, chosen in batch]
        logits = self.pair_logits([example.paper for example, _ in batch], references)
        labels = torch.from_numpy(np.concatenate([example.labels[chosen] for example, chosen in batch]))
        weight = logits.new_tensor(self.source_weight)
        return binary_cross_entropy_with_logits(logits, labels.to(logits), pos_weight=weight)
