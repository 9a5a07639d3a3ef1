"""The shape of a source-tracing solution, and finding one by name or path.

A solution is a folder. Its `config.py` has a `Config` and stays light, so that flags are checked at once.
Its `model.py` has a `Model`.
"""

from __future__ import annotations

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self

from common.errors import UserError, unknown
from common.flags import configure
from common.runs import Workspace

if TYPE_CHECKING:
    import numpy as np

    from common.dataset import Dataset
    from common.labels import Example
    from common.paper import Paper

BUILT_IN = Path(__file__).resolve().parent.parent / "solutions"


@dataclass(frozen=True)
class SolutionConfig:
    """The settings that every solution has.

    Args:
        seed: Fixes every random choice.
        labels: official (the leaderboard's) or complete (books and preprints can be sources too).
        monogr_last: With official labels, rank last the entries that those labels never mark.
    """

    seed: int = 0
    labels: Literal["official", "complete"] = "official"
    monogr_last: bool = True

    slow: ClassVar[bool] = False  # validate on the time split, unless told otherwise

    def check(self) -> None:
        """Raise a `UserError` if training is bound to fail. It is called before any data is read."""

    def inputs(self, dataset: Dataset) -> list[Path]:
        """The files that the solution learns from besides the train papers, for the run's fingerprint."""
        return []

    def other_solutions(self) -> tuple[str, ...]:
        """The solutions that this one runs, as the user wrote them."""
        return ()


@dataclass(frozen=True)
class Context:
    """What `fit` may use besides its examples. None of it holds a label that the model is scored on."""

    corpus: Callable[[], Iterator[Paper]]  # every paper in the data folder
    rule_examples: Callable[[], Iterator[Example]]
    workspace: Workspace
    # A finished run of a solution and config that learned from just these examples, if there is one.
    saved_run: Callable[[Solution, SolutionConfig, Sequence[Example]], Path | None] = lambda *_: None

    def within(self, part: str) -> Context:
        """The same, with a workspace of its own, for one fold or one member."""
        return replace(self, workspace=Workspace(self.workspace.scratch / part, self.workspace.output / part))


class Model(Protocol):
    @classmethod
    def fit(cls, config: Any, examples: Sequence[Example], context: Context) -> Self: ...

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        """For each paper, one score a reference, on the scale of log-odds."""
        ...

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, config: Any, folder: Path) -> Self: ...


@dataclass(frozen=True)
class Solution:
    folder: Path

    @classmethod
    def find(cls, name_or_path: str | Path) -> Solution:
        for folder in (BUILT_IN / name_or_path, Path(name_or_path)):
            if (folder / "config.py").is_file() and (folder / "model.py").is_file():
                return cls(folder.resolve())
        if Path(name_or_path).is_dir():
            raise UserError(f"{name_or_path} is not a solution: it needs a config.py and a model.py")
        raise unknown("solution", str(name_or_path), built_in_names())

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def address(self) -> str:
        """What `find` takes to give this solution again."""
        return self.name if self.folder.parent == BUILT_IN else str(self.folder)

    @property
    def config_type(self) -> type[SolutionConfig]:
        return self.module("config").Config

    @property
    def model_type(self) -> type[Model]:
        return self.module("model").Model

    def configure(self, flags: Mapping[str, Any]) -> SolutionConfig:
        config = configure(self.config_type, flags)
        if not 0 <= config.seed < 2**31:
            raise UserError(f"--seed must be from 0 to {2**31 - 1}")
        return config

    def reconfigure(self, saved: Mapping[str, Any], flags: Mapping[str, Any]) -> SolutionConfig:
        """A run's config under the user's flags. Only the user, never the run, may name outside code."""
        config = self.configure({**saved, **flags})
        for written in set(_outside_code(config)) - set(_outside_code(self.configure(flags))):
            raise UserError(f"this run would execute the code in {written}; name it in the command too")
        return config

    def module(self, name: str) -> Any:
        if self.folder.parent == BUILT_IN:
            return import_module(f"solutions.{self.name}.{name}")
        # A package of its own lets the folder's relative imports work, wherever it was copied to.
        package = f"solution_{hashlib.sha256(bytes(self.folder)).hexdigest()[:8]}"
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(self.folder)]
            sys.modules[package] = module_from_spec(spec)
        return import_module(f"{package}.{name}")


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN.glob("*/config.py"))


def split_member(written: str) -> tuple[str, dict[str, str]]:
    """The name and the flags in `NAME:flag=value:flag=value`."""
    name, *settings = re.split(r":(?=[\w-]+=)", written)
    return name, {key.replace("-", "_"): value for key, _, value in (s.partition("=") for s in settings)}


def _outside_code(config: SolutionConfig) -> Iterator[str]:
    """The members, at any depth, that are not built in. None of them is imported."""
    for written in config.other_solutions():
        name, flags = split_member(written)
        if name in built_in_names():
            yield from _outside_code(Solution.find(name).configure(flags))
        else:
            yield written
