"""What the terminal and the web page say alike."""

from collections.abc import Sequence

from common.paper import Span
from papertrace.sources.results import Source, Trace


def chance(score: float, calibrated: bool = True) -> str:
    if not calibrated:
        return f"{score:.2f}"
    return "<1%" if score < 0.005 else f"{score:.0%}"


def byline(authors: Sequence[str], *more: object) -> str:
    names = ", ".join(authors[:3]) + " et al." * (len(authors) > 3)
    return " · ".join(str(part) for part in (names, *more) if part)


def title_of(source: Source) -> str:
    return source.title or f"Untitled entry {source.id}"


def extent(trace: Trace, top: int) -> str:
    total = len(trace.references)
    return (
        f"the likeliest {top} of {total} references"
        if top < total
        else f"{total} reference{'s' * (total != 1)}"
    )


def citing_sentences(source: Source) -> dict[tuple[str, str], list[Span]]:
    """Each section and sentence once, with the callouts in it."""
    sentences: dict[tuple[str, str], list[Span]] = {}
    for mention in source.mentions:
        spans = sentences.setdefault((mention.section, mention.sentence), [])
        if (mention.start, mention.end) not in spans:  # a paper may repeat a sentence
            spans.append((mention.start, mention.end))
    return sentences
