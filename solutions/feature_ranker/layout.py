"""A paper laid out as one text, with its parts and mentions as spans in it. Every feature reads this."""

import re
from functools import cached_property
from typing import get_args

import numpy as np

from common.paper import Paper, SectionKind

from .words import LETTERS, Words, highest

KINDS: tuple[str, ...] = get_args(SectionKind)
MAX_CONTEXT = 600  # characters either side of a callout; only a broken sentence is longer
_AIM = re.compile(
    rb"[Ii]n this (?:paper|work|study|article)|[Ww]e (?:propose|present|introduce)\b|This paper"
)


class Layout:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._lay_out_text()
        self._lay_out_mentions()

    def _lay_out_text(self) -> None:
        paper = self.paper
        self.heading_number = {
            h: i for i, h in enumerate(dict.fromkeys(p.section.heading for p in paper.paragraphs))
        }
        parts = [
            [paragraph.text for paragraph in paper.paragraphs],
            [paper.title, paper.abstract],
            list(self.heading_number),
            [reference.title for reference in paper.references],
            [reference.venue for reference in paper.references],
        ]
        texts = [text for part in parts for text in part]
        self.text = "\n".join(texts).encode("ascii", "replace")
        edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
        spans = np.split(
            np.column_stack([edges[:-1], edges[1:] - 1]), np.cumsum([len(p) for p in parts[:-1]])
        )
        self.paragraphs, self.title_and_abstract, self.headings, self.titles, self.venues = spans
        self.paragraph_kinds = np.array([KINDS.index(p.section.kind) for p in paper.paragraphs], dtype=int)

        self.words = Words(self.text, LETTERS)
        self.vocabulary, self.word_ids = np.unique(self.words.codes, return_inverse=True)

    def _lay_out_mentions(self) -> None:
        """One row a mention, in the order of the references."""
        paper = self.paper
        number = {paragraph: i for i, paragraph in enumerate(paper.paragraphs)}
        rows = [
            (i, number[s.paragraph], self.heading_number[s.paragraph.section.heading], s.offset, len(s.text),
             *m.group, m.span[0], m.group_size, s.callouts)
            for i, reference in enumerate(paper.references)
            for m in reference.mentions
            for s in [m.sentence]
        ]  # fmt: skip
        columns = np.array(rows, dtype=int).reshape(-1, 10).T
        self.owner, self.paragraph, self.heading, self.offset, length, start, end, own, group, callouts = (
            columns
        )
        self.kind = self.paragraph_kinds[self.paragraph]
        self.position = np.array([p.position for p in paper.paragraphs])[self.paragraph]
        self.group_share, self.sentence_share = 1 / group, 1 / callouts
        self.leads_group = (own == start) & (group > 1)

        opening = self.paragraphs[self.paragraph, 0] + self.offset
        closing = opening + length
        self.callout = np.column_stack([opening + start, opening + end])
        self.sentence = np.column_stack([opening, closing]).clip(
            self.callout[:, :1] - MAX_CONTEXT, self.callout[:, 1:] + MAX_CONTEXT
        )
        self.lead_in = np.column_stack([np.maximum(opening, opening + start - 50), opening + start])
        # What follows the sentence, up to the next that cites: often more about the same work.
        stops = np.unique(np.concatenate([opening, self.paragraphs[:, 1], [len(self.text)]]))
        self.sequel = np.column_stack(
            [closing, np.minimum(stops[stops.searchsorted(closing)], closing + MAX_CONTEXT)]
        )

    @cached_property
    def aim(self) -> int | None:
        """Where the introduction first says "In this paper, we..." or the like, if it does."""
        introduction = self.paragraphs[self.paragraph_kinds == KINDS.index("introduction")]
        return next(
            (found.start() for span in introduction if (found := _AIM.search(self.text, *span))), None
        )

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each reference's sum over its mentions."""
        return np.bincount(self.owner, values, len(self.paper.references))

    def totals_by(self, classes: np.ndarray, count: int, values: np.ndarray) -> np.ndarray:
        """The same, with a row for each of the `count` classes that a mention can be in."""
        references = len(self.paper.references)
        return np.bincount(classes * references + self.owner, values, count * references).reshape(
            count, references
        )

    def best(self, values: np.ndarray) -> np.ndarray:
        """Each reference's highest value over its mentions."""
        return highest(self.owner, values, len(self.paper.references))

    def distinct(self, classes: np.ndarray) -> np.ndarray:
        """How many different classes each reference's mentions are in."""
        pairs = np.unique(self.owner << 32 | classes)
        return np.bincount(pairs >> 32, minlength=len(self.paper.references))
