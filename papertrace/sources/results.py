"""What tracing gives back. These are also the objects of `--json` and of the portal's API."""

from dataclasses import dataclass

from common.paper import Mention, Reference

REACH = 400  # characters kept either side of a callout; a flattened table is one endless "sentence"


@dataclass
class Quotation:
    """One place where a reference is cited. `sentence[start:end]` is its callout."""

    sentence: str
    section: str
    start: int
    end: int

    @classmethod
    def of(cls, mention: Mention) -> "Quotation":
        text, (start, end), section = mention.sentence.text, mention.span, mention.section
        cut = max(start - REACH, 0)
        text = text[cut : end + REACH] + "…" * (len(text) > end + REACH)
        if cut:
            text, start, end = "…" + text, start - cut + 1, end - cut + 1
        return cls(text, section.heading or section.kind.capitalize(), start, end)


@dataclass
class Source:
    """A bibliography entry. `score` is the probability that the paper grew out of it."""

    id: str
    title: str
    score: float
    authors: list[str]
    year: int | None
    venue: str
    doi: str
    arxiv_id: str
    reasons: list[str]
    mentions: list[Quotation]

    @classmethod
    def of(cls, entry: Reference, score: float, reasons: list[str]) -> "Source":
        authors, mentions = list(map(str, entry.authors)), list(map(Quotation.of, entry.mentions))
        details = entry.year, entry.venue, entry.doi, entry.arxiv_id
        return cls(entry.id, entry.title, score, authors, *details, reasons, mentions)


@dataclass
class Trace:
    """A paper with all its references, the likeliest source first."""

    file: str
    title: str
    authors: list[str]
    year: int | None
    calibrated: bool  # if not, scores give the order but are no probabilities
    warning: str | None  # what the file lacks that a good ranking needs
    references: list[Source]


@dataclass
class Failure:
    """A file of a batch that could not be traced. `reason` names the file too."""

    file: str
    reason: str
