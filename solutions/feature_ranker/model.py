"""The default solution: a linear ranker blended with LightGBM, both on features of the paper alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from common.labels import Example, pool_look_alikes
from common.listwise import Lists, log_shares
from common.paper import Paper
from common.solution import Context

from .bag import BITS
from .config import Config
from .features import Features, features_of
from .linear import Linear
from .meaning import MAX_TOKENS, meaning_features

if TYPE_CHECKING:
    from common.neural.embedding import Embedder

# About a thousand sources are too few for deep trees, so these are small, random and many.
TREE_SETTINGS = {
    "objective": "lambdarank",
    "num_leaves": 6,
    "learning_rate": 0.05,
    "feature_fraction": 0.2,
    "extra_trees": True,
    "min_data_in_leaf": 40,
    "lambda_l2": 10,
    "max_bin": 31,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,  # more gain nothing on so few rows, and crawl when the cores are busy
    "verbose": -1,
}


@dataclass
class Model:
    config: Config
    linear: Linear
    trees: Any  # a lightgbm.Booster, or None
    embedder: "Embedder | None"

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        embedder = _embedder_type()(config.encoder, MAX_TOKENS) if config.encoder else None
        papers = _features([example.paper for example in examples], embedder)
        lists = Lists.of(examples, config.labels)
        trees = None
        if config.trees:
            import lightgbm

            data = lightgbm.Dataset(
                np.vstack(list(map(_tree_inputs, papers)))[lists.rows], lists.labels, group=lists.sizes
            )
            trees = lightgbm.train({**TREE_SETTINGS, "seed": config.seed}, data, config.trees)
        return cls(config, Linear.fit(papers, lists, config.penalty), trees, embedder)

    def features(self, papers: Sequence[Paper]) -> list[Features]:
        return _features(papers, self.embedder)

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        features = iter(self.features([paper for paper in papers if paper.references]))
        return [self._score(paper, next(features)) if paper.references else np.zeros(0) for paper in papers]

    def _score(self, paper: Paper, features: Features) -> np.ndarray:
        scores = self.linear.contributions(features).sum(axis=1)
        if self.trees:
            of_trees = self.trees.predict(_tree_inputs(features), num_threads=1)
            scores += self.config.tree_share * (of_trees - scores)
        return log_shares(pool_look_alikes(paper, scores) if self.config.labels == "official" else scores)

    def save(self, folder: Path) -> None:
        words = np.flatnonzero(self.linear.word_weights).astype(np.int32)
        arrays = {
            "weights": self.linear.weights,
            "words": words,
            "word_weights": self.linear.word_weights[words],
        }
        save_file(arrays, folder / "linear.safetensors")
        if self.trees:
            (folder / "trees.txt").write_text(self.trees.model_to_string(), "utf-8")
        if self.embedder:
            self.embedder.save(folder)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        arrays = load_file(folder / "linear.safetensors")
        word_weights = np.zeros(2**BITS, np.float32)
        word_weights[arrays["words"]] = arrays["word_weights"]
        trees = None
        if config.trees:
            import lightgbm

            if "end of parameters" not in (text := (folder / "trees.txt").read_text("utf-8")):
                raise ValueError("trees.txt is cut short")  # LightGBM would abort the process
            trees = lightgbm.Booster(model_str=text)
        embedder = _embedder_type().load(folder, MAX_TOKENS) if config.encoder else None
        return cls(config, Linear(arrays["weights"], word_weights), trees, embedder)


def _embedder_type() -> "type[Embedder]":
    from common.neural.embedding import Embedder  # it needs torch, which a plain install lacks

    return Embedder


def _features(papers: Sequence[Paper], embedder: "Embedder | None") -> list[Features]:
    features = list(map(features_of, papers))
    if embedder and papers:
        return list(map(Features.plus, features, meaning_features(papers, embedder)))
    return features


def _tree_inputs(paper: Features) -> np.ndarray:
    logs = np.log1p(paper.values)
    return np.hstack([logs, (logs - logs.mean(axis=0)) / (logs.std(axis=0) + 0.05)])
