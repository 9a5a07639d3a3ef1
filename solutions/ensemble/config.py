"""The ensemble's settings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from common.errors import UserError
from common.flags import require_positive
from common.members import Member
from common.neural_config import BEST_QUICK_MEMBER
from common.solution import SolutionConfig

if TYPE_CHECKING:
    from common.dataset import Dataset


@dataclass(frozen=True)
class Config(SolutionConfig):
    """A blend of other solutions.

    Args:
        members: Names or paths, with commas between. Give one its own flags as NAME:flag=value.
        seeds: Train each member with this many seeds, and average them.
        encoder: For every member that takes one and does not name its own.
    """

    members: tuple[str, ...] = (BEST_QUICK_MEMBER, "cross_encoder")
    seeds: int = 1
    encoder: str = ""

    slow: ClassVar[bool] = True

    def __post_init__(self) -> None:
        require_positive(self, "seeds")
        if not self.members:
            raise UserError("--members must name at least one solution")

    def teams(self) -> list[list[Member]]:
        """For each member, a copy for each seed."""
        shared = {"encoder": self.encoder} if self.encoder else {}
        return [
            [Member.parse(written, self, seed=self.seed + i, **shared) for i in range(self.seeds)]
            for written in self.members
        ]

    def other_solutions(self) -> tuple[str, ...]:
        return self.members

    def check(self) -> None:
        for member, *_ in self.teams():
            member.config.check()

    def inputs(self, dataset: Dataset) -> list[Path]:
        return [path for member, *_ in self.teams() for path in member.config.inputs(dataset)]
