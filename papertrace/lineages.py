"""The `lineage` command: sources of sources, through a collection."""

from pathlib import Path

import orjson

from common.console import note
from common.errors import UserError
from papertrace.checks import require_at_least, require_picture
from papertrace.tracing import open_tracer, print_utf8, require_none_failed

MOST_DRAWN = 300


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
    require_at_least(1, depth=depth, sources=sources, top=top, rows=rows, jobs=jobs)
    if not 0 <= min_probability < 1:
        raise UserError("--min-probability must be from 0 to below 1")
    if forward and not paper:
        raise UserError("--forward needs a --paper to start from")
    require_picture(picture=picture)
    if picture and rows > MOST_DRAWN:
        raise UserError(f"a picture holds up to {MOST_DRAWN} rows; use --graphml for more")
    if not Path(folder).is_dir():
        raise UserError(f"{folder} is not a folder")
    from papertrace.genealogy import building, tree

    tracer = open_tracer(run, solution, grobid)
    whole = building.lineage(folder, tracer, sources=sources, min_probability=min_probability, jobs=jobs)
    for failure in whole.failures:
        note(f"error: {failure.reason}")
    note(whole.summary())
    if paper:
        root = whole.find(paper)
        part = whole.around(root, forward=forward, depth=depth)
        outline = tree.outline(part, root, forward=forward, depth=depth, rows=rows)
    else:
        part, outline = whole, tree.overview(whole, depth=depth, rows=rows)
    print_utf8()
    if json:
        print(orjson.dumps(part.as_dict()).decode())
    else:
        print(outline.text() if paper else tree.ranking(whole, top))
    if graphml:
        part.write_graphml(Path(graphml))
    if picture:
        from papertrace.genealogy.picture import draw

        draw(outline, Path(picture))
    require_none_failed(whole.failures, len(whole.failures) + len(whole.files))
