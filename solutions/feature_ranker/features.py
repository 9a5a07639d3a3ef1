"""All features of one paper's references. They need no corpus, and take a few milliseconds."""

import sys
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from common.paper import Paper

from .bag import Bag, bag_of_words
from .counts import count_features
from .cues import cue_features
from .entries import entry_features
from .layout import Layout
from .names import name_features
from .overlap import overlap_features


@dataclass
class Features:
    names: tuple[str, ...]  # each is "theme.detail"
    values: np.ndarray  # a row a reference; none is negative
    bag: Bag

    def relative(self) -> np.ndarray:
        """Each feature twice, log-scaled and as a share of the paper's highest, less the paper's mean."""
        logs = np.log1p(self.values)
        both = np.hstack([logs, logs / (logs.max(axis=0) + 0.1)])
        return both - both.mean(axis=0)

    def plus(self, named: dict[str, np.ndarray]) -> "Features":
        values = np.column_stack([self.values, *named.values()]).astype(np.float32)
        return Features((*self.names, *named), values, self.bag)


_known: WeakKeyDictionary[Paper, Features] = WeakKeyDictionary()  # so that folds share the work


def features_of(paper: Paper) -> Features:
    """`paper` must have at least one reference."""
    if paper not in _known:
        layout = Layout(paper)
        named = count_features(layout) | cue_features(layout) | name_features(layout)
        named |= overlap_features(layout) | entry_features(paper)
        values = np.array(list(named.values()), dtype=np.float32).T
        _known[paper] = Features(tuple(map(sys.intern, named)), values, bag_of_words(layout))
    return _known[paper]
