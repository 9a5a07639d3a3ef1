"""The cross-encoder's settings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from common.errors import UserError
from common.members import Member
from common.neural_config import BEST_QUICK_MEMBER, SMALL_ENCODER, EncoderConfig

if TYPE_CHECKING:
    from common.dataset import Dataset


@dataclass(frozen=True)
class Config(EncoderConfig):
    """An encoder that corrects a quick first stage.

    Args:
        first_stage: The solution that picks the candidates, as NAME or NAME:flag=value.
        candidates: How many of its best references the encoder reads.
    """

    encoder: str = SMALL_ENCODER
    epochs: int = 2
    learning_rate: float = 3e-5
    max_length: int = 128
    first_stage: str = BEST_QUICK_MEMBER
    candidates: int = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.candidates < 2:
            raise UserError("--candidates must be 2 or more")

    @property
    def first(self) -> Member:
        return Member.parse(self.first_stage, self)

    def other_solutions(self) -> tuple[str, ...]:
        return (self.first_stage,)

    def check(self) -> None:
        self.first.config.check()
        super().check()

    def inputs(self, dataset: Dataset) -> list[Path]:
        return super().inputs(dataset) + self.first.config.inputs(dataset)
