"""The knowledge graph of a job's data folder."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from common.console import note
from common.knowledge.dblp import add_dblp
from common.knowledge.graph import KnowledgeGraph
from common.paper import Paper


@lru_cache(maxsize=1)
def corpus_graph(corpus: Callable[[], Iterable[Paper]], dblp: str | None) -> KnowledgeGraph:
    """It holds no labels, so every fold of a validation shares one, and the dump is read once."""
    graph = KnowledgeGraph.from_papers(corpus())
    note(f"the corpus names {len(graph.works)} works, with {len(graph.citations)} citations")
    if dblp:
        before = len(graph.citations)
        found = add_dblp(graph, Path(dblp))
        note(f"{dblp} lists {found} of them, and adds {len(graph.citations) - before} citations")
    return graph
