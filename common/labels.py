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


def markable(paper: Paper, kind: LabelKind) -> np.ndarray:
    """The entries that labels of this kind can mark at all."""
    return np.array([kind == "complete" or bool(r.analytic_title) for r in paper.references], dtype=bool)


def monogr_last(paper: Paper, scores: np.ndarray) -> np.ndarray:
    """Move the entries that official labels never mark below all others, keeping their order."""
    return scores - ~markable(paper, "official") * (np.ptp(scores) + 1) if len(scores) else scores


def pool_look_alikes(paper: Paper, scores: np.ndarray) -> np.ndarray:
    """Official labels mark every entry whose title is like a source's, so such entries add up their odds."""
    from rapidfuzz import fuzz, process

    titles = [(reference.analytic_title or "").lower() for reference in paper.references]
    likely = np.argsort(-scores)[:50]  # the rest have next to no odds to give, and would make this quadratic
    alike = (
        process.cdist(titles, [titles[i] for i in likely], scorer=fuzz.ratio, score_cutoff=MATCH - 0.5) > 0
    )
    alike[likely, np.arange(len(likely))] = False
    takers, givers = np.nonzero(alike & markable(paper, "official")[:, None])
    pooled = scores.copy()
    np.logaddexp.at(pooled, takers, scores[likely[givers]])
    return 0.999 * pooled + 0.001 * scores  # among equals, the entry that earned the odds stays first


def sample_references(labels: np.ndarray, negatives: int, rng: np.random.Generator) -> np.ndarray:
    """Indices of a paper's sources, and of up to `negatives` other references for each."""
    sources, others = np.flatnonzero(labels), np.flatnonzero(~labels)
    drawn = rng.choice(others, min(len(others), negatives * len(sources)), replace=False)
    return np.concatenate([sources, drawn])
