"""The ProNE baseline: a reference scores the dot product of its work's vector and the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from common.knowledge import KnowledgeGraph, Lookup
from common.knowledge.corpus import corpus_graph
from common.labels import Example
from common.paper import Paper
from common.solution import Context

from .config import Config
from .embedding import embed, unit_rows

WORKS, VECTORS = "works.json", "vectors.safetensors"


@lru_cache(maxsize=1)  # no label goes in, so every fold has the same vectors
def embed_works(graph: KnowledgeGraph, config: Config) -> tuple[Lookup[int], np.ndarray]:
    adjacency = graph.adjacency(config.relations)
    # A work that only one paper cites would get that paper's own vector, and so top its ranking.
    kept = np.flatnonzero(adjacency.sum(axis=1) >= config.min_degree)
    among_kept = adjacency[kept][:, kept]
    vectors = embed(among_kept, config.dimensions, config.terms, config.mu, config.theta, config.seed)
    works = kept[kept < len(graph.works)].tolist()
    return graph.numbers.mapped({number: row for row, number in enumerate(works)}), vectors[: len(works)]


@dataclass
class Model:
    rows: Lookup[int]
    vectors: np.ndarray

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        return cls(*embed_works(corpus_graph(context.corpus, config.dblp), config))

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        return [self._score(paper) for paper in papers]

    def _score(self, paper: Paper) -> np.ndarray:
        """An unknown reference scores 0. An unknown paper stands in the middle of its references."""
        cited = np.zeros((len(paper.references), self.vectors.shape[1]), np.float32)
        for i, reference in enumerate(paper.references):
            if (row := self.rows.get(reference)) is not None:
                cited[i] = self.vectors[row]
        row = self.rows.get(paper)
        return cited @ (unit_rows(cited.sum(axis=0)) if row is None else self.vectors[row])

    def save(self, folder: Path) -> None:
        self.rows.save(folder / WORKS)
        save_file({"vectors": self.vectors}, folder / VECTORS)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        return cls(Lookup.load(folder / WORKS), load_file(folder / VECTORS)["vectors"])
