"""The twelve features of a reference."""

import re

import numpy as np

from common.knowledge import Lookup
from common.knowledge.keys import person_key
from common.paper import Paper

PLACES = ("abstract", "introduction", "related", "method", "figure", "experiments")
NAMES = ("citations", "shared_author", "one_in_bibliography", "cue", *PLACES, "elsewhere", "mention_share")

_CUE = re.compile(r"\b(inspired|motivated) by\b", re.IGNORECASE)


def features(paper: Paper, citation_counts: Lookup[int]) -> np.ndarray:
    """A row for each reference, in the order of `NAMES`."""
    authors = set(filter(None, map(person_key, paper.authors)))
    mentions = sum(len(reference.mentions) for reference in paper.references)
    rows = []
    for reference in paper.references:
        places = {mention.section.kind for mention in reference.mentions}
        rows.append(
            [
                citation_counts.get(reference) or 1,  # this paper cites it, if no other does
                not authors.isdisjoint(map(person_key, reference.authors)),
                1 / len(paper.references),
                any(_CUE.search(mention.sentence.text) for mention in reference.mentions),
                *(place in places for place in PLACES),
                not places.issubset(PLACES),
                len(reference.mentions) / max(mentions, 1),
            ]
        )
    return np.array(rows, np.float32).reshape(-1, len(NAMES))
