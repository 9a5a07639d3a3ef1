"""Which bibliography entries are a paper's sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from common.paper import Paper

LabelKind = Literal["official", "complete"]

MATCH = 80  # the organisers' threshold on a rounded `fuzz.ratio`


@dataclass(eq=False)
class Example:
    paper: Paper
    labels: np.ndarray  # one bool a reference


def mark_sources(paper: Paper, source_titles: Sequence[str], kind: LabelKind = "official") -> np.ndarray:
    """Official labels match analytic titles alone, and so miss books and preprints. Complete ones do not."""
    from rapidfuzz import fuzz

    sources = [title.lower() for title in source_titles]

    def is_source(title: str | None) -> bool:
        return bool(title) and any(round(fuzz.ratio(str(title).lower(), s)) >= MATCH for s in sources)

    if kind == "official":
        return np.array([is_source(r.analytic_title) for r in paper.references], dtype=bool)
    return np.array([is_source(r.title) or is_source(r.venue) for r in paper.references], dtype=bool)


def monogr_last(paper: Paper, scores: np.ndarray) -> np.ndarray:
    """Move the entries that official labels never mark below all others, keeping their order."""
    unmarkable = np.array([not reference.analytic_title for reference in paper.references], dtype=bool)
    return scores - unmarkable * (np.ptp(scores) + 1) if len(scores) else scores


def sample_references(labels: np.ndarray, negatives: int, rng: np.random.Generator) -> np.ndarray:
    """Indices of a paper's sources, and of up to `negatives` other references for each."""
    sources, others = np.flatnonzero(labels), np.flatnonzero(~labels)
    drawn = rng.choice(others, min(len(others), negatives * len(sources)), replace=False)
    return np.concatenate([sources, drawn])
