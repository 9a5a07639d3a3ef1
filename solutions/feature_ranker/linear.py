"""The linear ranker: a weight for each feature and for each hashed word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from common.listwise import Lists, fit_listwise

from .bag import BITS
from .features import Features

MIN_WORD_COUNT = 3


@dataclass
class Linear:
    weights: np.ndarray  # for the columns of `Features.relative`
    word_weights: np.ndarray

    @classmethod
    def fit(cls, papers: Sequence[Features], lists: Lists, penalty: float) -> Self:
        from scipy.sparse import coo_array, vstack

        dense = np.vstack([paper.relative() for paper in papers])[lists.rows]
        spread = dense.std(axis=0) + 0.05  # the floor keeps a rare feature from being blown up
        words = vstack(
            [coo_array((p.bag.values, (p.bag.rows, p.bag.columns)), (len(p.values), 2**BITS)) for p in papers]
        ).tocsr()[lists.rows]
        common = np.flatnonzero(np.bincount(words.indices, minlength=2**BITS) >= MIN_WORD_COUNT)
        weights, of_common = fit_listwise([dense / spread, words[:, common]], lists, penalty)
        word_weights = np.zeros(2**BITS, np.float32)
        word_weights[common] = of_common
        return cls(weights / spread, word_weights)

    def contributions(self, paper: Features) -> np.ndarray:
        """What each feature, and in a last column the words, adds to each reference's score."""
        parts = (paper.relative() * self.weights).reshape(len(paper.values), 2, -1).sum(axis=1)
        bag = paper.bag
        of_words = np.bincount(bag.rows, bag.values * self.word_weights[bag.columns], len(parts))
        return np.column_stack([parts, of_words - of_words.mean()])
