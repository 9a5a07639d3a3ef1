"""The reader's commands: trace papers, follow their lineage, and train the model that does it."""

from __future__ import annotations

import io
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import orjson

from common.console import note, progress, table
from common.errors import UserError
from common.runs import run_folder
from common.solution import Solution

if TYPE_CHECKING:
    from papertrace.reports.output import Output, Written
    from papertrace.sources.results import Failure
    from papertrace.sources.tracer import Tracer

MOST_DRAWN = 300
RECIPE = {"labels": "complete", "trees": 0}  # fair to books and preprints, and numpy alone can score it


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
    _require_at_least(1, top=top, jobs=jobs)
    _require_at_least(0, sentences=sentences)
    if html and Path(html).suffix.lower() in (".xml", ".tei", ".pdf"):  # as in `--html papers/*.xml`
        raise UserError(
            f"--html {html} would overwrite a paper; name the report first, as in --html report.html"
        )
    from papertrace.reports.output import Form, Output
    from papertrace.sources.batch import default_jobs, find_papers
    from papertrace.sources.tracer import shown

    files, tracer = find_papers(papers), _open_tracer(run, solution, grobid)
    form: Form | None = (
        "json" if json else "csv" if csv else "bibtex" if bibtex else None if html else "listing"
    )
    width = min(max(shutil.get_terminal_size((110, 0)).columns, 40), 110)
    output = Output(form, top, sentences, width, html=bool(html), folded=len(files) > 1)
    if html:
        from papertrace.reports.page import report

        title = f"Sources of {shown(files[0].name) if len(files) == 1 else f'{len(files):,} papers'}"
        with report(Path(html), title, tracer.caveat) as page:
            failures = _write_all(files, tracer, output, jobs or default_jobs(), page)
        note(f"wrote {html}")
    else:
        failures = _write_all(files, tracer, output, jobs or default_jobs())
    _require_none_failed(failures, len(files))


def lineage(
    folder: str,
    *,
    paper: str | None = None,
    forward: bool = False,
    depth: int = 3,
    sources: int = 3,
    min_probability: float = 0.1,
    top: int = 20,
    rows: int = 40,
    json: bool = False,
    picture: str | None = None,
    graphml: str | None = None,
    grobid: str | None = None,
    run: str | None = None,
    solution: str | None = None,
    jobs: int | None = None,
) -> None:
    """Follow sources of sources through a collection, or list its most influential sources.

    Args:
        folder: The collection: GROBID's TEI files, or PDFs.
        paper: Where to start: a file, or a title or part of one. Without it, the whole collection is ranked.
        forward: Follow the work that the paper inspired, not the work that it grew out of.
        depth: How many steps to follow.
        sources: How many of each paper's likeliest references count as its sources.
        min_probability: Leave out links that are less likely than this.
        top: How many influential sources to list.
        rows: How many rows the tree and the picture may have. The main lines of descent are kept.
        json: Print every work and link as one JSON object.
        picture: Draw the lineage by year, in this PNG, SVG or PDF file.
        graphml: Write every work and link to this GraphML file.
        grobid: The address of a GROBID server for PDFs, such as http://localhost:8070.
        run: A run of your own, in place of the shipped model.
        solution: The folder of that run's code, if it is not one of papertrace's solutions.
        jobs: How many processes to use. The default is one a core, up to 8.
    """
    _require_at_least(1, depth=depth, sources=sources, top=top, rows=rows, jobs=jobs)
    if not 0 <= min_probability < 1:
        raise UserError("--min-probability must be from 0 to below 1")
    if forward and not paper:
        raise UserError("--forward needs a --paper to start from")
    if picture and Path(picture).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UserError("--picture takes a file that ends in .png, .svg or .pdf")
    if picture and rows > MOST_DRAWN:
        raise UserError(f"a picture holds up to {MOST_DRAWN} rows; use --graphml for more")
    if not Path(folder).is_dir():
        raise UserError(f"{folder} is not a folder")
    from papertrace.genealogy import building, tree
    from papertrace.sources.batch import default_jobs

    tracer = _open_tracer(run, solution, grobid)
    whole = building.lineage(
        folder, tracer, sources=sources, min_probability=min_probability, jobs=jobs or default_jobs()
    )
    for failure in whole.failures:
        note(f"error: {failure.reason}")
    note(whole.summary())
    if paper:
        root = whole.find(paper)
        part = whole.around(root, forward=forward, depth=depth)
        outline = tree.outline(part, root, forward=forward, depth=depth, rows=rows)
    else:
        part, outline = whole, tree.overview(whole, depth=depth, rows=rows)
    _print_utf8()
    if json:
        print(orjson.dumps(part.as_dict()).decode())
    else:
        print(outline.text() if paper else tree.ranking(whole, top))
    if graphml:
        part.write_graphml(Path(graphml))
    if picture:
        from papertrace.genealogy.picture import draw

        draw(outline, Path(picture))
    _require_none_failed(whole.failures, len(whole.failures) + len(whole.files))


def train_tracer(
    *, data: str = "data/PST", runs: str = "runs", name: str = "tracer", overwrite: bool = False, **flags: Any
) -> None:
    """Train and calibrate a model for `trace --run`, and measure it on papers that it did not see.

    It also takes the flags of `papertrace train --solution feature_ranker`.

    Args:
        data: A folder in the competition's layout.
        runs: Where runs are kept.
        name: The run's name.
        overwrite: Replace a finished run of this name.
    """
    solution = Solution.find("feature_ranker")
    config, folder = solution.configure(RECIPE | flags), run_folder(runs, name)
    from common.dataset import Dataset
    from papertrace.sources.training import FOLDS, train_calibrated

    dataset = Dataset(data)
    note(dataset.describe())
    figures = train_calibrated(solution, config, dataset, folder, overwrite).metrics
    low, high = figures["map_interval"]
    print(f"{FOLDS}-fold on {figures['papers']} papers{', invented sample' * dataset.is_sample}")
    print(f"MAP {figures['map']:.3f} (95% interval {low:.3f} to {high:.3f})")
    print(f"first answer right {figures['first']:.1%}, one of the first three {figures['first_three']:.1%}\n")
    rows = [(group, *row.values()) for group, row in figures["reliability"].items()]
    print(table(["", "references", "mean probability", "share that were sources"], rows))
    print(f"\n{folder}")


def _write_all(
    files: list[Path], tracer: Tracer, output: Output, jobs: int, page: TextIO | None = None
) -> list[Failure]:
    from papertrace.reports.bibtex import Bibliography
    from papertrace.reports.spreadsheet import HEADER
    from papertrace.sources.batch import each
    from papertrace.sources.results import Failure

    _print_utf8()
    sys.stdout.write(HEADER if output.form == "csv" else "")
    results: Iterable[Written | Failure] = each(output.write, files, tracer, jobs)
    if len(files) > 1 and not (output.form and sys.stdout.isatty()):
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


def _open_tracer(run: str | None, solution: str | None, grobid: str | None) -> Tracer:
    from papertrace.sources.tracer import Tracer

    tracer = Tracer(run, solution=solution, grobid=grobid)
    if not tracer.calibration:
        note(tracer.caveat)
    return tracer


def _print_utf8() -> None:
    """Windows would otherwise write files and pipes in a code page that lacks most authors' names."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _require_at_least(least: int, **flags: int | None) -> None:
    for name, value in flags.items():
        if value is not None and value < least:
            raise UserError(f"--{name} must be {least} or more")


def _require_none_failed(failures: list[Failure], files: int) -> None:
    if failures:
        raise UserError(f"{len(failures):,} of {files:,} files could not be traced")
