"""Splitting labelled papers. A paper is never divided, and two copies of one paper are never parted."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from common.errors import UserError
from common.labels import Example
from common.paper import Paper

Split = tuple[list[Example], list[Example]]  # to train on, and held out


def identity(paper: Paper) -> str:
    """The same for two copies of a paper under different ids."""
    return re.sub(r"[\W_]+", "", paper.title.casefold()) or paper.id


def k_fold(examples: Sequence[Example], folds: int, seed: int) -> list[Split]:
    """With fewer papers than `folds`, each paper is a fold."""
    distinct = sorted({identity(example.paper) for example in examples})
    if len(distinct) < 2:
        raise UserError("there are too few labelled papers to hold any out; add more to the train file")
    folds = min(folds, len(distinct))
    fold_of = dict(zip(distinct, np.random.default_rng(seed).permutation(len(distinct)) % folds, strict=True))
    assigned = np.array([fold_of[identity(example.paper)] for example in examples])
    return [_part(examples, assigned == fold) for fold in range(folds)]


def inner_split(examples: Sequence[Example], seed: int) -> Split:
    """8:2, for choosing an epoch or fitting a blend."""
    return k_fold(examples, 5, seed)[0]


def time_split(examples: Sequence[Example], year: int) -> Split:
    """Hold out the papers of `year` and later. Train on the rest, less earlier copies of those held out."""
    early, late = _part(examples, np.array([(example.paper.year or 0) >= year for example in examples]))
    held_out = {identity(example.paper) for example in late}
    early = [example for example in early if identity(example.paper) not in held_out]
    if not (early and late):
        side = "before it to train on" if late else "from then on to score"
        raise UserError(f"a split at {year} leaves no paper {side}; pass --folds, or another --holdout-from")
    return early, late


def _part(examples: Sequence[Example], held_out: np.ndarray) -> Split:
    return list(compress(examples, ~held_out)), list(compress(examples, held_out))
