"""The citation graph of a collection: its papers, and every work in their bibliographies."""

import re
from collections.abc import Iterable

from common.graph.graph import GraphBuilder, Work
from common.paper import Paper


def title_id(title: str) -> str:
    """An id that depends on the title alone, so that it stays the same as a collection grows."""
    return "-".join(re.findall(r"[^\W_]+", title.casefold()))


def paper_year(paper: Paper) -> int | None:
    """GROBID often finds no date. A paper is then taken to be as recent as its latest reference."""
    return paper.year or max(
        (reference.year for reference in paper.references if reference.year), default=None
    )


def as_work(paper: Paper) -> Work:
    authors = list(map(str, paper.authors))
    return Work(
        title_id(paper.title) or paper.id, paper.title, paper.abstract, authors, _date(paper_year(paper))
    )


def add_papers(builder: GraphBuilder, papers: Iterable[Paper]) -> None:
    cited: dict[str, Work] = {}
    for paper in papers:
        builder.add_paper(work := as_work(paper))
        for reference in paper.references:
            if id := title_id(reference.title):
                builder.add_citation(work.id, id)
                date = _date(reference.year)
                # A preprint and its published form are one work, which has existed since the earlier of them.
                if id not in cited or (date or "9999") < (cited[id].date or "9999"):
                    cited[id] = Work(id, reference.title, "", list(map(str, reference.authors)), date)
    for work in cited.values():
        if work.id not in builder:
            builder.add_paper(work)


def _date(year: int | None) -> str | None:
    return str(year) if year and 1000 <= year <= 2999 else None
