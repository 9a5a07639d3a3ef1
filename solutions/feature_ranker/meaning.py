"""How near in meaning a reference's title is to what sets the paper apart. It needs a sentence encoder.

Every title in a bibliography is near the paper's topic. Taking their mean away from the paper's vector
leaves what is its own, and a source's title points that way.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from common.paper import Paper

from .layout import Layout

if TYPE_CHECKING:
    from common.neural.embedding import Embedder

PASSAGES = ("abstract", "aim", "conclusion")
PASSAGE_CHARACTERS, MAX_TOKENS = 1000, 256


def meaning_features(papers: Sequence[Paper], embedder: "Embedder") -> list[dict[str, np.ndarray]]:
    """Each paper must have at least one reference."""
    texts = [[*_passages(paper), *(reference.title for reference in paper.references)] for paper in papers]
    embed = embedder.cached if len(papers) > 1 else embedder  # a reader's papers should not fill the cache
    vectors = embed([text for own in texts for text in own])
    return [_contrasts(own) for own in np.split(vectors, np.cumsum(list(map(len, texts)))[:-1])]


def _passages(paper: Paper) -> tuple[str, str, str]:
    """The places where a paper says what it did. The abstract stands in for one that is missing."""
    abstract, layout = f"{paper.title}. {paper.abstract}", Layout(paper)
    aim = "" if layout.aim is None else layout.text[layout.aim : layout.paragraphs[-1, 1]].decode()
    conclusion = " ".join(p.text for p in paper.paragraphs if p.section.kind == "conclusion")
    return abstract, aim[:PASSAGE_CHARACTERS] or abstract, conclusion[:PASSAGE_CHARACTERS] or abstract


def _contrasts(vectors: np.ndarray) -> dict[str, np.ndarray]:
    passages, titles = np.split(vectors, [len(PASSAGES)])
    contrasts = (passages - titles.mean(axis=0)) @ titles.T
    # The models take the logarithm of every feature, which undoes this.
    odds = np.expm1(5 * (contrasts - contrasts.min(axis=1, keepdims=True)))
    return {f"meaning.like_{passage}": row for passage, row in zip(PASSAGES, odds, strict=True)}
