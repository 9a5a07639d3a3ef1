"""Other solutions that a solution is handed, each written `NAME` or `NAME:flag=value:flag=value`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from common.flags import field_types
from common.solution import Solution, SolutionConfig, split_member

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from common.labels import Example
    from common.solution import Context, Model


@dataclass(frozen=True)
class Member:
    solution: Solution
    config: SolutionConfig

    @classmethod
    def parse(cls, written: str, parent: SolutionConfig, **shared: Any) -> Self:
        """It takes its parent's seed and labels, and those of the `shared` flags that it knows."""
        name, own = split_member(written)
        solution = Solution.find(name)
        inherited = {key: getattr(parent, key) for key in field_types(SolutionConfig)} | shared
        flags = {key: value for key, value in inherited.items() if key in field_types(solution.config_type)}
        return cls(solution, solution.configure(flags | own))

    def fit(self, examples: Sequence[Example], context: Context) -> Model:
        return self.solution.model_type.fit(self.config, examples, context)

    def load(self, folder: Path) -> Model:
        return self.solution.model_type.load(self.config, folder)


def save_member(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    model.save(folder)
