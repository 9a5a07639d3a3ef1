"""Something known about works, found by any paper or bibliography entry that describes one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Self, TypeVar

from common.files import read_json, write_json
from common.knowledge.keys import Described, id_keys, title_keys

T = TypeVar("T")
V = TypeVar("V")


@dataclass(frozen=True)
class Lookup(Generic[T]):
    """This is all that a saved run keeps of the graph."""

    by_key: dict[str, T] = field(default_factory=dict)

    def get(self, entry: Described) -> T | None:
        # The title comes first, as GROBID often gives an entry its neighbour's DOI or arXiv id.
        for keys in (title_keys, id_keys):
            for key in keys(entry):
                if key in self.by_key:
                    return self.by_key[key]
        return None

    def mapped(self, values: Mapping[T, V]) -> "Lookup[V]":
        """The same works, each with its value in `values`. Those that have none are dropped."""
        return Lookup({key: values[old] for key, old in self.by_key.items() if old in values})

    def save(self, path: Path) -> None:
        write_json(path, self.by_key, indent=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(read_json(path))
