"""Traces as HTML, for the report and the portal. The templates escape all text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from common.console import plain
from common.files import replacing
from common.paper import Span
from papertrace.reports import wording
from papertrace.sources.results import Failure, Trace

STYLESHEET = Path(__file__).with_name("templates") / "report.css"


def highlighted(sentence: str, callouts: list[Span]) -> Iterator[tuple[str, bool]]:
    """The sentence in pieces, and whether each is a callout."""
    done = 0
    for start, end in sorted(callouts):
        yield sentence[done:start], False
        yield sentence[max(start, done) : end], True
        done = max(end, done)
    yield sentence[done:], False


TEMPLATES = Environment(
    loader=PackageLoader("papertrace.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: plain(value) if type(value) is str else value,
)
TEMPLATES.globals |= {"wording": wording, "highlighted": highlighted}


def section(trace: Trace, top: int, *, folded: bool = False, rest: bool = False) -> str:
    """One paper. If `folded`, it is a line that opens. With `rest`, the other references follow the `top`."""
    return TEMPLATES.get_template("paper.html").render(trace=trace, top=top, folded=folded, rest=rest)


def notice(failure: Failure) -> str:
    return TEMPLATES.get_template("failure.html").render(failure=failure)


def frame(title: str, caveat: str) -> tuple[str, str]:
    """A whole report's HTML before its sections, and after them."""
    page = TEMPLATES.get_template("report.html").render(title=title, caveat=caveat)
    before, _, after = page.partition("</main>")
    return before, f"</main>{after}"


@contextmanager
def report(path: Path, title: str, caveat: str) -> Iterator[TextIO]:
    """A report to write sections to, one at a time. It appears at `path` once it is whole."""
    before, after = frame(title, caveat)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.write(before)
        yield file
        file.write(after)
