"""The organisers' random forest baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from common.knowledge import Lookup
from common.knowledge.corpus import corpus_graph
from common.labels import Example, sample_references
from common.paper import Paper
from common.solution import Context

from .config import Config
from .features import features
from .forest import Forest

COUNTS, FOREST = "citation_counts.json", "forest.safetensors"
MARGIN = 1e-3  # keeps the log-odds of a unanimous forest finite


@dataclass
class Model:
    citation_counts: Lookup[int]
    forest: Forest

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        from sklearn.ensemble import RandomForestClassifier

        graph = corpus_graph(context.corpus, config.dblp)
        counts = graph.numbers.mapped({n: work.citation_count for n, work in enumerate(graph.works)})
        rng = np.random.default_rng(config.seed)
        drawn = [(example, sample_references(example.labels, config.negatives, rng)) for example in examples]
        classifier = RandomForestClassifier(config.trees, random_state=config.seed).fit(
            np.concatenate([features(example.paper, counts)[chosen] for example, chosen in drawn]),
            np.concatenate([example.labels[chosen] for example, chosen in drawn]),
        )
        return cls(counts, Forest.of(classifier))

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        votes = (self.forest.predict(features(paper, self.citation_counts)) for paper in papers)
        return [np.log((share + MARGIN) / (1 - share + MARGIN)) for share in votes]

    def save(self, folder: Path) -> None:
        self.citation_counts.save(folder / COUNTS)
        self.forest.save(folder / FOREST)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        return cls(Lookup.load(folder / COUNTS), Forest.load(folder / FOREST))
