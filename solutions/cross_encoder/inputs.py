"""A paper's shortlist, and the text that the encoder reads for each candidate on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from common.paper import Paper, Reference
from common.training import final_scores

from .config import Config

_TELLING_FIRST = {"abstract": 0, "method": 0, "introduction": 1, "conclusion": 1, "background": 2}


def pair_text(paper: Paper, reference: Reference) -> str:
    """Both titles, then the citing sentences under their sections' names.

    Those likeliest to say why the work is cited come first, as a long list is cut short.
    """
    mentions = {mention.sentence: mention for mention in reference.mentions}.values()
    contexts = sorted(
        zip(mentions, reference.contexts(), strict=True),
        key=lambda pair: (pair[0].group_size > 1, _TELLING_FIRST.get(pair[0].section.kind, 3)),
    )
    return " | ".join([paper.title, reference.title, *(f"{m.section.kind}: {text}" for m, text in contexts)])


@dataclass
class Shortlist:
    scores: np.ndarray  # the first stage's, for every reference
    chosen: np.ndarray  # indices of the best of them
    texts: list[str]

    @classmethod
    def of(cls, paper: Paper, scores: np.ndarray, config: Config) -> Self:
        chosen = np.argsort(-final_scores(config, paper, scores), kind="stable")[: config.candidates]
        return cls(scores, chosen, [pair_text(paper, paper.references[i]) for i in chosen])
