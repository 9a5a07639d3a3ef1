"""A trace as a listing for people."""

import textwrap

from common.console import plain
from papertrace.reports.wording import byline, chance, citing_sentences, extent, title_of
from papertrace.sources.reasons import FIRST_PERSON
from papertrace.sources.results import Trace

INDENT = " " * 11


def listing(trace: Trace, top: int, sentences: int, width: int) -> str:
    def wrapped(text: str, first: str = INDENT, rest: str = INDENT) -> str:
        line = first + plain(text)
        if len(line) <= width:  # most are, and wrapping is slow
            return line
        return textwrap.fill(plain(text), width, initial_indent=first, subsequent_indent=rest)

    lines = [wrapped(trace.title or "Untitled paper", "", ""), plain(f"{trace.file}: {extent(trace, top)}")]
    for place, source in enumerate(trace.references[:top], 1):
        lines += ["", wrapped(title_of(source), f"{place:>3}. {chance(source.score, trace.calibrated):>4}  ")]
        if details := byline(source.authors, source.venue, source.year):
            lines.append(wrapped(details))
        lines += [wrapped(reason, f"{INDENT}+ ", f"{INDENT}  ") for reason in source.reasons]
        quoted = [f"{section}: {sentence}" for section, sentence in citing_sentences(source)]
        quoted.sort(key=lambda text: not FIRST_PERSON.search(text))  # "we build on" says the most
        lines += [wrapped(text, f"{INDENT}> ", f"{INDENT}  ") for text in quoted[:sentences]]
        if 0 < sentences < len(quoted):
            lines.append(f"{INDENT}> and {len(quoted) - sentences} more")
    return "\n".join(lines) + "\n\n"
