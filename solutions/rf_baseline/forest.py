"""A scikit-learn forest as plain arrays, since its own saved form is a pickle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file


@dataclass
class Forest:
    """The nodes of all the trees, end to end."""

    roots: np.ndarray
    children: np.ndarray  # left and right; a leaf is its own child on both sides
    feature: np.ndarray
    threshold: np.ndarray
    probability: np.ndarray

    @classmethod
    def of(cls, classifier: Any) -> Self:
        trees = [estimator.tree_ for estimator in classifier.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        within = np.concatenate([np.column_stack([t.children_left, t.children_right]) for t in trees])
        children = np.where(
            within < 0, np.arange(len(within))[:, None], within + roots.repeat(sizes)[:, None]
        )
        return cls(
            roots,
            children,
            np.concatenate([tree.feature for tree in trees]).clip(0),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.value[:, 0, -1] for tree in trees]),
        )

    def predict(self, rows: np.ndarray) -> np.ndarray:
        """Each row's probability of the last class. All rows go down all trees together."""
        nodes = np.tile(self.roots, (len(rows), 1))
        for _ in self.children:  # no path is longer than that, even in a damaged file
            goes_right = np.take_along_axis(rows, self.feature[nodes], axis=1) > self.threshold[nodes]
            nodes, before = self.children[nodes, goes_right.astype(int)], nodes
            if np.array_equal(nodes, before):
                break
        return self.probability[nodes].mean(axis=1)

    def save(self, path: Path) -> None:
        save_file(vars(self), path)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))
