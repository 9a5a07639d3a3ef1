"""The words round a reference, hashed, so that a model needs no vocabulary and holds no text."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np

from .entries import people
from .layout import Layout
from .words import MIX, members, stem

BITS = 18


@dataclass
class Bag:
    """A sparse matrix with a row a reference and 2**BITS columns."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def bag_of_words(layout: Layout) -> Bag:
    """Each source's scale says how far its weights may stray from zero, as all share one penalty."""
    references = layout.paper.references
    each, ones = np.arange(len(references)), np.ones(len(references))
    sentence, group = np.sqrt(layout.sentence_share), np.sqrt(layout.group_share)

    def words_in(spans: np.ndarray, owners: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
        span, word = members(layout.words.within(spans))
        return owners[span], stem(layout.words.codes[word]), weights[span]

    def hashes(texts: list[str]) -> np.ndarray:
        return np.array([crc32(text.encode(errors="replace")) for text in texts], dtype=np.uint64)

    authors = [people(reference.authors) for reference in references]
    team_sizes = np.array([len(team) for team in authors])
    works = hashes([reference.title.lower() for reference in references])
    sources: list[tuple[np.ndarray, ...]] = [
        words_in(layout.sentence, layout.owner, 3 * sentence),
        words_in(layout.lead_in, layout.owner, 3.5 * group),
        words_in(layout.headings[layout.heading], layout.owner, 4 * sentence),
        words_in(layout.titles, each, 3 * ones),
        words_in(layout.venues, each, 3 * ones),
        (each, works, 12 * ones),  # a work that was a source for others
        (
            each.repeat(team_sizes),
            hashes([person for team in authors for person in team]),
            6 / np.sqrt(team_sizes.repeat(team_sizes)),
        ),
    ]
    cells = np.concatenate(
        [
            rows << BITS | ((keys + np.uint64(number << 56)) * MIX >> np.uint64(64 - BITS)).astype(int)
            for number, (rows, keys, _) in enumerate(sources)
        ]
    )
    # A word counts once, where it weighs most: the dense features already count mentions.
    sixteenths = (16 * np.concatenate([weights for *_, weights in sources])).astype(int)
    ordered = np.sort(cells << 8 | sixteenths)
    kept = ordered[np.append(np.diff(ordered >> 8) > 0, True)]
    return Bag(
        (kept >> 8 + BITS).astype(np.int32),
        (kept >> 8 & 2**BITS - 1).astype(np.int32),
        (kept & 255).astype(np.float32) / 16,
    )
