"""NCF-id's settings. The paper gives none but the batch size and the negatives."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from common.errors import UserError
from common.flags import require_positive
from common.solution import SolutionConfig

if TYPE_CHECKING:
    from common.dataset import Dataset


@dataclass(frozen=True)
class Config(SolutionConfig):
    """Two id embeddings and an MLP.

    Args:
        dimensions: The length of an id's vector.
        unseen_share: How often training hides an id, which is how the vector for unseen ids is learned.
        negatives: Other references drawn for each source, afresh every epoch.
        epochs: Passes over the training papers. The one with the best MAP on a fifth of them is kept.
        learning_rate: The peak. It is reached after a tenth of the steps, and then falls to zero.
        batch_size: Pairs of paper and reference in one step of one process.
    """

    dimensions: int = 32
    unseen_share: float = 0.2
    negatives: int = 10
    epochs: int = 5
    learning_rate: float = 1e-3
    batch_size: int = 16

    def __post_init__(self) -> None:
        require_positive(self, "dimensions", "negatives", "epochs", "learning_rate", "batch_size")
        if not 0 < self.unseen_share < 1:
            raise UserError("--unseen-share must be above 0 and below 1")

    def inputs(self, dataset: Dataset) -> list[Path]:
        return dataset.corpus_files()
