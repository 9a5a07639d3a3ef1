"""What `papertrace trace` writes. Workers make each paper's text, as that is cheaper to send than objects."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TextIO

import orjson

from common.console import note, progress
from common.errors import UserError
from papertrace.reports.bibtex import Bibliography
from papertrace.reports.spreadsheet import HEADER, csv_rows
from papertrace.reports.terminal import listing
from papertrace.sources.batch import each
from papertrace.sources.results import Failure, Source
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

    def write_all(
        self, files: list[Path], tracer: Tracer, jobs: int | None, page: TextIO | None = None
    ) -> list[Failure]:
        """Trace the files to standard output and to a report's `page`, and return those that failed."""
        sys.stdout.write(HEADER if self.form == "csv" else "")
        results: Iterable[Written | Failure] = each(self._written, files, tracer, jobs)
        if len(files) > 1 and not (self.form and sys.stdout.isatty()):
            results = progress(results, "tracing", len(files))
        bibliography, failures = Bibliography(), []
        for result in results:
            if isinstance(result, Failure):
                if len(files) == 1:
                    raise UserError(result.reason)
                failures.append(result)
                note(f"error: {result.reason}")
            else:
                if result.warning:
                    note(f"warning: {result.warning}")
                sys.stdout.write(result.text + bibliography.entries(result.to_cite))
            if page:
                from papertrace.reports.page import notice

                page.write(notice(result) if isinstance(result, Failure) else result.html)
        return failures

    def _written(self, tracer: Tracer, path: Path) -> Written:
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
