"""The `trace` command, and what `lineage` shares with it."""

from __future__ import annotations

import io
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from common.console import note
from common.errors import UserError
from papertrace.checks import require_at_least

if TYPE_CHECKING:
    from papertrace.sources.results import Failure
    from papertrace.sources.tracer import Tracer


def trace(
    *papers: str,
    top: int | None = None,
    sentences: int = 2,
    json: bool = False,
    csv: bool = False,
    bibtex: bool = False,
    html: str | None = None,
    grobid: str | None = None,
    run: str | None = None,
    solution: str | None = None,
    jobs: int | None = None,
) -> None:
    """Rank each paper's references by how likely it grew out of them, and show the evidence.

    Args:
        papers: GROBID's TEI files, PDFs, or folders of them.
        top: How many references to give for each paper. The default is 5, or all in JSON and CSV.
        sentences: How many citing sentences the listing quotes for each.
        json: Print one JSON object a paper.
        csv: Print one CSV row a reference.
        bibtex: Print the likely sources as BibTeX.
        html: Write one self-contained report to this file.
        grobid: The address of a GROBID server for PDFs, such as http://localhost:8070.
        run: A run of your own, in place of the shipped model.
        solution: The folder of that run's code, if it is not one of papertrace's solutions.
        jobs: How many processes to use. The default is one a core, up to 8.
    """
    if not papers:
        raise UserError("name at least one paper or folder; see --help")
    if json + csv + bibtex > 1:
        raise UserError("choose one of --json, --csv and --bibtex")
    require_at_least(1, top=top, jobs=jobs)
    require_at_least(0, sentences=sentences)
    if html and Path(html).suffix.lower() in (".xml", ".tei", ".pdf"):  # as in `--html papers/*.xml`
        raise UserError(
            f"--html {html} would overwrite a paper; name the report first, as in --html report.html"
        )
    from papertrace.reports.output import Form, Output
    from papertrace.sources.batch import find_papers
    from papertrace.sources.tracer import shown

    files, tracer = find_papers(papers), open_tracer(run, solution, grobid)
    form: Form | None = (
        "json" if json else "csv" if csv else "bibtex" if bibtex else None if html else "listing"
    )
    width = min(max(shutil.get_terminal_size((110, 0)).columns, 40), 110)
    output = Output(form, top, sentences, width, html=bool(html), folded=len(files) > 1)
    print_utf8()
    if html:
        from papertrace.reports.page import report

        title = f"Sources of {shown(files[0].name) if len(files) == 1 else f'{len(files):,} papers'}"
        with report(Path(html), title, tracer.caveat) as page:
            failures = output.write_all(files, tracer, jobs, page)
        note(f"wrote {html}")
    else:
        failures = output.write_all(files, tracer, jobs)
    require_none_failed(failures, len(files))


def open_tracer(run: str | None, solution: str | None, grobid: str | None) -> Tracer:
    from papertrace.sources.batch import collect_rarely
    from papertrace.sources.tracer import Tracer

    collect_rarely()
    tracer = Tracer(run, solution=solution, grobid=grobid)
    if not tracer.calibration:
        note(tracer.caveat)
    return tracer


def print_utf8() -> None:
    """Windows would otherwise write files and pipes in a code page that lacks most authors' names."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def require_none_failed(failures: list[Failure], files: int) -> None:
    if failures:
        raise UserError(f"{len(failures):,} of {files:,} files could not be traced")
