"""The settings of solutions that use the knowledge graph. Reading them needs no numpy."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from common.solution import SolutionConfig

if TYPE_CHECKING:
    from common.dataset import Dataset

Relation = Literal["citations", "authors", "venues"]


@dataclass(frozen=True)
class DblpConfig(SolutionConfig):
    """A solution that a DBLP dump can add to.

    Args:
        dblp: AMiner's DBLP citation dump: JSON lines or a JSON array, plain, gzipped or zipped.
    """

    dblp: str | None = None

    always_reads_corpus: ClassVar[bool] = True  # or only to match it with the dump

    def check(self) -> None:
        super().check()
        if self.dblp:
            from common.knowledge.dblp import check_dump

            check_dump(Path(self.dblp))

    def inputs(self, dataset: Dataset) -> list[Path]:
        dump = [Path(self.dblp)] if self.dblp else []
        corpus = dataset.corpus_files() if dump or self.always_reads_corpus else []
        return [*super().inputs(dataset), *corpus, *dump]
