"""Measuring rankers on a graph's own papers, and the simple baselines that they must beat."""

from collections.abc import Callable, Mapping

import numpy as np

from common.console import progress, table
from common.graph.graph import CitationGraph
from common.graph.metrics import CUTOFFS, mean_figures, ranks_of, top

from .corpus import Corpus
from .network import NetworkScorer
from .pipeline import Pipeline

# Given a paper and the number of papers before it, a score for each of those.
Scorer = Callable[[int, int], np.ndarray]
Figures = dict[str, float]

_NEIGHBOURS = 50
_RECENT_DAYS = 730


def measure(scorer: Scorer, graph: CitationGraph, queries: np.ndarray, label: str = "ranking") -> Figures:
    rankings = []
    for query in progress(queries.tolist(), label):
        horizon = graph.horizon(graph.first_day[query])
        rankings.append((ranks_of(scorer(query, horizon), graph.references_of(query)), horizon))
    return mean_figures(rankings)


def network_alone(network: NetworkScorer) -> Scorer:
    return lambda query, horizon: network(network.replay.text[query].cpu().numpy(), horizon)


def whole(pipeline: Pipeline) -> Scorer:
    return lambda query, _: pipeline.rank(pipeline.question(query)).scores()


def baselines(graph: CitationGraph, corpus: Corpus) -> dict[str, Scorer]:
    def popularity(query: int, horizon: int) -> np.ndarray:
        """Citations in the last year."""
        return graph.citation_counts(graph.first_day[query] - 365, graph.first_day[query])[:horizon]

    def tfidf(query: int, horizon: int) -> np.ndarray:
        return corpus.matches("words", corpus.words[[query]])[:horizon]

    def neighbours(query: int, horizon: int) -> np.ndarray:
        """The references of the nearest papers by TF-IDF, recent ones favoured. Similarity breaks ties."""
        similarity = tfidf(query, horizon)
        nearest = top(similarity, _NEIGHBOURS)
        weights = similarity[nearest] * np.exp(
            (graph.last_day[nearest] - graph.first_day[query]) / _RECENT_DAYS
        )
        return (weights @ graph.references[nearest])[:horizon] + 1e-6 * similarity

    return {"popularity": popularity, "TF-IDF": tfidf, "nearest neighbours": neighbours}


def report(rows: Mapping[str, Figures]) -> str:
    at_cutoffs = {
        f"{kind[0].upper()}@{k}": f"{kind}@{k}" for kind in ("recall", "precision") for k in CUTOFFS
    }
    protocols = {
        "Against every earlier paper": {"MRR": "mrr", "MAP": "map", **at_cutoffs},
        "Sampled, as in the paper (MRR against one random paper; K random papers for each cutoff K)": {
            heading: f"sampled_{key}" for heading, key in {"MRR": "mrr", **at_cutoffs}.items()
        },
    }
    return "\n\n".join(
        f"{title}\n"
        + table(["", *columns], [[name, *map(row.get, columns.values())] for name, row in rows.items()])
        for title, columns in protocols.items()
    )
