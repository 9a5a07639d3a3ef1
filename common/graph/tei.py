"""The dated graph of a collection: its papers, and every work in their bibliographies."""

import re

from common import knowledge
from common.graph.graph import GraphBuilder, Work
from common.knowledge.keys import DISTINCTIVE, Entry, surnames


def add_works(builder: GraphBuilder, collection: knowledge.KnowledgeGraph) -> list[str]:
    """Returns the id of each of the collection's works."""
    works, citations = collection.works, collection.citations.tolist()
    ids = list(map(_work_id, works))
    latest_cited = [0] * len(works)
    for citing, cited in citations:
        builder.add_citation(ids[citing], ids[cited])
        latest_cited[citing] = max(latest_cited[citing], works[cited].year or 0)
    for id, work, latest in zip(ids, works, latest_cited, strict=True):
        # GROBID often finds no date. A paper is then taken to be as recent as its latest reference.
        year = work.year or latest
        date = str(year) if 1000 <= year <= 2999 else None
        builder.add_paper(Work(id, work.title, work.abstract, list(map(str, work.authors)), date))
    return ids


def _work_id(work: knowledge.Work) -> str:
    """Made of the title, so that a user can type it, and it stays the same as the collection grows."""
    words = re.findall(r"[^\W_]+", work.title.casefold())
    if not words:
        return work.paper_id or work.doi or work.arxiv_id
    first_author = surnames(Entry(work.title, work.authors), 1)
    return "-".join(words if len("".join(words)) >= DISTINCTIVE else [*words, *first_author])
