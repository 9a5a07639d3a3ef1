"""TGN-TRec as a source tracer: the references that it would most have recommended are taken for the sources.

It learns from the corpus's citations, and never sees a source label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch

from common.console import note, progress
from common.errors import UserError
from common.graph.dates import span
from common.graph.graph import CitationGraph, GraphBuilder, Work
from common.graph.tei import add_works
from common.knowledge import Lookup
from common.knowledge.corpus import corpus_graph
from common.labels import Example
from common.neural.embedding import Embedder
from common.paper import Paper
from common.solution import Context

from .config import Config
from .corpus import Vectorizer
from .network import Network, Replay
from .storage import load_parts, opening, restored, save_parts
from .timeline import Timeline, period_size
from .training import train_network

_NODES = "nodes.json"
_VALID_SHARE = 0.1  # the latest citing papers choose the epoch


@dataclass(eq=False)
class Model:
    embedder: Embedder
    vectorizer: Vectorizer
    replay: Replay
    nodes: Lookup[int]

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        builder, collection = GraphBuilder(), corpus_graph(context.corpus, None)
        ids = add_works(builder, collection)
        graph = builder.build()
        note(graph.summary())
        queries = np.flatnonzero(np.diff(graph.references.indptr))
        if len(queries) < 2:
            raise UserError("tgn_trec needs at least two papers that cite dated, earlier works")
        train, valid = np.split(queries, [int(len(queries) * (1 - _VALID_SHARE))])

        embedder = Embedder(config.encoder, config.max_length)
        embeddings = embedder.cached([paper.text for paper in graph.papers])
        vectorizer = Vectorizer.fit(graph.papers, embeddings)
        text, timeline = vectorizer.project(embeddings), Timeline(graph, period_size(len(graph)))
        network = train_network(config, timeline, text, train, valid, context.workspace)
        nodes = collection.numbers.mapped(
            {i: graph.index[id] for i, id in enumerate(ids) if id in graph.index}
        )
        return cls(embedder, vectorizer, Replay(network.cpu(), timeline, text), nodes)

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        graph = self.replay.timeline.graph
        horizons = [graph.horizon(span(str(paper.year))[0]) if paper.year else len(graph) for paper in papers]
        order = sorted(range(len(papers)), key=horizons.__getitem__)  # so that memory is replayed once
        scores = {i: self._score(papers[i], horizons[i]) for i in progress(order, "scoring")}
        return [scores[i] for i in range(len(papers))]

    @torch.no_grad()
    def _score(self, paper: Paper, horizon: int) -> np.ndarray:
        replay = self.replay.eval()
        replay.seek(replay.timeline.closed(horizon))
        nodes = np.array(
            [horizon if n is None else n for n in map(self.nodes.get, paper.references)], np.int64
        )
        # A reference that the graph did not yet hold is scored as a paper that has just appeared.
        known = nodes < horizon
        titles = [Work("", paper.references[i].title).text for i in np.flatnonzero(~known)]
        text = torch.from_numpy(
            self.vectorizer.project(
                self.embedder([Work(paper.id, paper.title, paper.abstract).text, *titles])
            )
        )
        query = replay.network.queries(text[:1])[0]
        scores = np.zeros(len(nodes))
        if known.any():
            scores[known] = (replay.candidates(nodes[known]) @ query).numpy()
        if titles:
            scores[~known] = (replay.network.candidates(replay.network.newcomers(text[1:])) @ query).numpy()
        # Only differences within a paper mean anything. Few references are sources, hence the offset.
        return scores - scores.mean() - 3 if len(scores) else scores

    def save(self, folder: Path) -> None:
        self.replay.timeline.graph.save(folder)
        self.embedder.save(folder)
        self.nodes.save(folder / _NODES)
        corpus = {"text": self.replay.text.numpy()}
        save_parts(folder, network=self.replay.network, vectorizer=self.vectorizer, corpus=corpus)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        with opening(folder):
            graph, parts = CitationGraph.load(folder), load_parts(folder)
            text = parts["corpus"]["text"]
            network = restored(Network(config, text.shape[1]), parts["network"])
            replay = Replay(network, Timeline(graph, period_size(len(graph))), text)
            embedder, vectorizer = Embedder.load(folder, config.max_length), Vectorizer(**parts["vectorizer"])
            return cls(embedder, vectorizer, replay, Lookup.load(folder / _NODES))
