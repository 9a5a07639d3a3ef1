"""The two texts of a pair."""

from typing import TypedDict

from common.knowledge import KnowledgeGraph, Lookup
from common.paper import Paper, Reference

BODY_CHARACTERS = 500


class Listing(TypedDict):
    """What a DBLP dump adds to a work's texts."""

    keywords: list[str]
    abstract: str


UNLISTED = Listing(keywords=[], abstract="")


def catalogue_of(graph: KnowledgeGraph) -> Lookup[Listing]:
    """No text reads a reference's abstract, so only those of the corpus's own papers are kept."""
    listings = (
        Listing(keywords=list(work.keywords), abstract=work.abstract if work.paper_id else "")
        for work in graph.works
    )
    return graph.numbers.mapped({n: listing for n, listing in enumerate(listings) if listing != UNLISTED})


def paper_text(paper: Paper, listing: Listing | None = None) -> str:
    listing = listing or UNLISTED
    keywords = ", ".join(listing["keywords"] or paper.keywords)
    parts = [paper.title, paper.abstract or listing["abstract"], keywords, paper.body[:BODY_CHARACTERS]]
    return " | ".join(filter(None, parts))


def reference_text(reference: Reference, listing: Listing | None = None) -> str:
    keywords = [", ".join(listing["keywords"])] if listing and listing["keywords"] else []
    return " | ".join([reference.title, *keywords, *reference.contexts()])
