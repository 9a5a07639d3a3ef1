"""What `papertrace trace` writes for one paper. Workers write it, as text is cheaper to send than objects."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import orjson

from papertrace.reports.spreadsheet import csv_rows
from papertrace.reports.terminal import listing
from papertrace.sources.results import Source
from papertrace.sources.tracer import Tracer

Form = Literal["listing", "json", "csv", "bibtex"]

TOP = 5  # references a paper, in the forms that people read


@dataclass
class Written:
    warning: str | None
    text: str = ""
    html: str = ""
    to_cite: list[Source] = field(default_factory=list)  # BibTeX keys depend on the whole batch


@dataclass(frozen=True)
class Output:
    form: Form | None
    top: int | None
    sentences: int
    width: int
    html: bool
    folded: bool

    def write(self, tracer: Tracer, path: Path) -> Written:
        trace, top = tracer.trace(path), self.top or TOP
        written = Written(trace.warning and f"{trace.file} gives little to go on: {trace.warning}")
        match self.form:
            case "listing":
                written.text = listing(trace, top, self.sentences, self.width)
            case "json":
                written.text = (
                    orjson.dumps(replace(trace, references=trace.references[: self.top])).decode() + "\n"
                )
            case "csv":
                written.text = csv_rows(trace, self.top)
            case "bibtex":
                written.to_cite = trace.references[:top]
        if self.html:
            from papertrace.reports.page import section

            written.html = section(trace, top, folded=self.folded)
        return written
