"""The two texts of a pair."""

from common.paper import Paper, Reference

BODY_CHARACTERS = 500


def paper_text(paper: Paper) -> str:
    parts = [paper.title, paper.abstract, ", ".join(paper.keywords), paper.body[:BODY_CHARACTERS]]
    return " | ".join(filter(None, parts))


def reference_text(reference: Reference) -> str:
    return " | ".join([reference.title, *reference.contexts()])
