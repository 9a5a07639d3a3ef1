"""What the cases read, at each size. Whatever has to be made is made on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from speed import making
from speed.measuring import apart

Size = Literal["small", "real", "10x"]
SIZES: tuple[Size, ...] = get_args(Size)
ROOT = Path(__file__).resolve().parents[2]

MAX_LENGTH = 32  # tokens


@dataclass
class Inputs:
    size: Size
    real_data: Path
    real_graph: Path
    scratch: Path

    @cached_property
    def data(self) -> Path:
        if self.size == "10x":
            return self._made("PST", making.tenfold_data, self.real_data)
        return self.real_data if self.size == "real" else ROOT / "examples/PST"

    @cached_property
    def paper(self) -> Path:
        """The folder's paper of median size."""
        folder = self.data if self.size == "small" else self.real_data
        files = sorted(folder.rglob("*.xml"), key=lambda file: file.stat().st_size)
        median = files[len(files) // 2]
        return self._made("paper.xml", making.tenfold_paper, median) if self.size == "10x" else median

    @cached_property
    def graph(self) -> Path:
        source = ROOT / "examples/graph" if self.size == "small" else self.real_graph
        return self._made("graph", making.copied_graph, source, 10 if self.size == "10x" else 1)

    @cached_property
    def encoder(self) -> Path:
        return self._made("encoder", making.tiny_encoder)

    @property
    def brief_training(self) -> tuple[object, ...]:
        """The flags for one epoch of the tiny encoder."""
        return "--encoder", self.encoder, "--epochs", 1, "--max-length", MAX_LENGTH

    def _made(self, name: str, make: Callable[..., None], *arguments: Any) -> Path:
        self.scratch.mkdir(exist_ok=True)
        apart(make, self.scratch / name, *arguments)
        return self.scratch / name
