"""A trained recommender with its graph: what a run holds, and how that grows."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from common.flags import configure
from common.graph.graph import CitationGraph
from common.neural.embedding import Embedder
from common.runs import open_run

from .config import KIND, RecommenderConfig
from .corpus import Corpus, Vectorizer
from .network import Network, NetworkScorer, Replay
from .pipeline import Pipeline
from .ranker import Ranker
from .signals import Signals
from .storage import load_parts, opening, restored, save_parts
from .timeline import Timeline
from .trend import Trend


@dataclass(eq=False)
class Trained:
    graph: CitationGraph
    corpus: Corpus
    embedder: Embedder
    vectorizer: Vectorizer
    network: Network
    period_size: int
    ranker: Ranker
    trend: Trend

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.network, Timeline(self.graph, self.period_size), self.corpus.text)

    @cached_property
    def pipeline(self) -> Pipeline:
        pipeline = Pipeline(Signals(self.graph, self.corpus), NetworkScorer(self.replay))
        pipeline.ranker = self.ranker
        return pipeline

    def expected_citations(self, day: int, days: int) -> np.ndarray:
        assert self.pipeline.network
        return self.trend.expected(self.pipeline.signals, self.pipeline.network, day, days)

    def grown(self, graph: CitationGraph) -> "Trained":
        """The same weights on a graph that holds this one's papers and more."""
        rows = np.array([self.graph.index.get(paper.id, -1) for paper in graph.papers])
        corpus = self.corpus
        if new := [graph.papers[i] for i in np.flatnonzero(rows < 0)]:
            rows[rows < 0] = len(self.graph) + np.arange(len(new))
            corpus = corpus.joined(self.vectorizer(new, self.embedder.cached([p.text for p in new])))[rows]
        grown = replace(self, graph=graph, corpus=corpus)

        # Memory carries over if the periods that it has absorbed are as they were. After a late arrival they
        # are not, and it is replayed from the start.
        closed = self.replay.closed
        settled = self.replay.timeline.ends[closed]
        if (
            np.array_equal(grown.replay.timeline.ends[: closed + 1], self.replay.timeline.ends[: closed + 1])
            and np.array_equal(rows[:settled], np.arange(settled))
            and np.array_equal(graph.citations(0, settled), self.graph.citations(0, settled))
        ):
            grown.replay.memory.continue_from(self.replay.memory, settled)
        return grown

    def save(self, folder: Path) -> None:
        self.replay.seek(self.replay.timeline.closed(len(self.graph)))
        self.graph.save(folder)
        self.corpus.save(folder / "corpus.safetensors")
        self.embedder.save(folder)
        save_parts(
            folder,
            network=self.network,
            ranker=self.ranker,
            memory=self.replay.memory,
            vectorizer=self.vectorizer,
            trend=self.trend,
            timeline={"size": np.array([self.period_size])},
        )

    @classmethod
    def load(cls, folder: Path) -> "Trained":
        config = configure(RecommenderConfig, open_run(folder, KIND).config)
        with opening(folder):
            parts, corpus = load_parts(folder), Corpus.load(folder / "corpus.safetensors")
            trained = cls(
                graph=CitationGraph.load(folder),
                corpus=corpus,
                embedder=Embedder.load(folder, config.max_length),
                vectorizer=Vectorizer(**parts["vectorizer"]),
                network=restored(Network(config, corpus.text.shape[1]), parts["network"]),
                period_size=int(parts["timeline"]["size"][0]),
                ranker=restored(Ranker(len(parts["ranker"]["centre"])), parts["ranker"]),
                trend=Trend(**parts["trend"]),
            )
            restored(trained.replay.memory, parts["memory"])
        return trained
