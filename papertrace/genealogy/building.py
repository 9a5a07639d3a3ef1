"""Tracing a collection, and joining its papers' sources into one graph."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from statistics import mode
from typing import cast

import networkx as nx

from common.console import progress
from common.knowledge import KnowledgeGraph
from common.paper import Paper, Reference
from papertrace.genealogy.graph import Lineage, Work
from papertrace.sources.batch import Paths, each, find_papers
from papertrace.sources.results import Failure
from papertrace.sources.tracer import Tracer, shown


@dataclass
class Heir:
    """A paper cut down to its header and its likely sources."""

    paper: Paper
    probabilities: list[float]
    newest_reference: int | None


def lineage(
    paths: Paths,
    tracer: Tracer | None = None,
    *,
    sources: int = 3,
    min_probability: float = 0.1,
    jobs: int | None = 1,
) -> Lineage:
    """Link each paper to its `sources` likeliest references, less those under `min_probability`."""
    files, work = find_papers(paths), partial(_heir, sources=sources, least=min_probability)
    results = list(progress(each(work, files, tracer or Tracer(), jobs), "tracing", len(files)))
    heirs = [result for result in results if isinstance(result, Heir)]
    known = KnowledgeGraph.from_papers(heir.paper for heir in heirs)
    first_files = {work.paper_id: number for number, work in enumerate(known.works)}
    links, holds, newest = nx.DiGraph(), {}, {}
    entries: dict[int, list[Paper | Reference]] = defaultdict(list)
    for heir in heirs:
        paper = heir.paper
        if paper.id not in first_files:  # a second copy of a paper has no second vote
            holds[paper.id] = cast(int, known.find(paper))
            continue
        own = holds[paper.id] = first_files[paper.id]
        links.add_node(own)
        entries[own].insert(0, paper)
        newest[own] = heir.newest_reference
        for reference, probability in zip(paper.references, heir.probabilities, strict=True):
            source = known.find(reference)
            if source is not None and source != own and not links.has_edge(source, own):
                links.add_edge(source, own, probability=probability)
                entries[source].append(reference)
    works = {n: _work(n, entries[n], known.works[n].paper_id, newest.get(n)) for n in links}
    return Lineage(works, links, holds, [result for result in results if isinstance(result, Failure)])


def _work(number: int, entries: list[Paper | Reference], file: str | None, newest: int | None) -> Work:
    """What most entries say. A paper's own header may give a cover page's words, or a late version's year."""
    title = mode([entry.title for entry in entries if entry.title] or [""])
    authors = mode([entry.authors for entry in entries if entry.authors] or [()])
    year = mode([entry.year for entry in entries if entry.year] or [None])
    return Work(number, title, list(map(str, authors)), year or newest, bool(newest and not year), file)


def _heir(tracer: Tracer, file: Path, sources: int, least: float) -> Heir:
    paper = tracer.read(file)
    probabilities = tracer.probabilities(paper)
    kept = [i for i in (-probabilities).argsort()[:sources] if probabilities[i] >= least]
    references = [replace(paper.references[i], mentions=[]) for i in kept]
    years = (r.year for r in paper.references if r.year and r.year <= date.today().year)
    return Heir(
        replace(paper, id=shown(file), abstract="", paragraphs=[], references=references),
        probabilities[kept].tolist(),
        max(years, default=None),
    )
