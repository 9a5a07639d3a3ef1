"""The settings that solutions with a text encoder share. Reading them needs no torch."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from common.errors import UserError
from common.flags import require_positive
from common.solution import SolutionConfig

if TYPE_CHECKING:
    from common.dataset import Dataset

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"  # feature_ranker gains no more from mpnet
BEST_QUICK_MEMBER = f"feature_ranker:encoder={SENTENCE_ENCODER}"


@dataclass(frozen=True)
class WithEncoder(SolutionConfig):
    """A solution that may be given an encoder."""

    encoder: str = ""

    def check(self) -> None:
        if self.encoder:
            from common.neural.encoder import check_encoder

            check_encoder(self.encoder)

    def inputs(self, dataset: Dataset) -> list[Path]:
        return [Path(self.encoder)] if self.encoder and Path(self.encoder).is_dir() else []


@dataclass(frozen=True)
class EncoderConfig(WithEncoder):
    """A solution that fine-tunes an encoder.

    Args:
        encoder: A Hugging Face model's name or folder.
        epochs: Passes over the training papers. The one with the best MAP on a fifth of them is kept.
        learning_rate: The peak. It is reached after a tenth of the steps, and then falls to zero.
        batch_size: Pairs of paper and reference in one step of one process.
        max_length: Tokens kept of each text.
    """

    encoder: str = "allenai/scibert_scivocab_uncased"
    epochs: int = 3
    learning_rate: float = 1e-5
    batch_size: int = 16
    max_length: int = 512

    slow: ClassVar[bool] = True

    def __post_init__(self) -> None:
        require_positive(self, "epochs", "learning_rate", "batch_size", "max_length")
        if not self.encoder:
            raise UserError("--encoder must name a Hugging Face model or a folder")
