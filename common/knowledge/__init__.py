"""The citation knowledge graph of a collection of papers: works, their authors and venues, and citations.

graph = KnowledgeGraph.from_papers(papers)
number = graph.find(reference)      # or a paper; None if nothing identifies it
graph.works[number].paper_id        # set where the collection holds that work's own file
"""

from common.knowledge.graph import KnowledgeGraph, Work
from common.knowledge.lookup import Lookup

__all__ = ["KnowledgeGraph", "Lookup", "Work"]
