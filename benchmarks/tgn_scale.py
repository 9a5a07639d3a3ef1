"""TGN-TRec on a generated graph of the paper's size: an epoch, a query, and an update.

Each part runs as a command of its own, so that its peak memory is its own. The papers' embeddings are random,
and the ranker is fitted on few queries: this measures time and memory, not quality.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
from memory import peak_mib

from common.cli import run
from common.graph.graph import CitationGraph, GraphBuilder, Work
from common.neural.embedding import Embedder
from common.runs import Manifest, Workspace, building
from papertrace.recommendation import load_recommender
from solutions.tgn_trec.config import KIND, SOLUTION, NetworkConfig, RecommenderConfig
from solutions.tgn_trec.corpus import Corpus, Vectorizer
from solutions.tgn_trec.network import Network, NetworkScorer, Replay
from solutions.tgn_trec.pipeline import Pipeline
from solutions.tgn_trec.signals import Signals
from solutions.tgn_trec.timeline import Timeline, period_size
from solutions.tgn_trec.trained import Trained
from solutions.tgn_trec.training import train_network
from solutions.tgn_trec.trend import Trend

PAPERS, CITATIONS, A_DAY = 313_278, 2_233_780, 170
LAST_DAY = date(2023, 6, 30).toordinal()
random = np.random.default_rng(0)


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    peak = peak_mib() / 2**10
    print(f"{label}: {time.perf_counter() - start:.1f} s, peak memory so far {peak:.1f} GiB", flush=True)


def invented(numbers: range, days: np.ndarray, vocabulary: np.ndarray) -> Iterator[Work]:
    """Papers with about 100 words of content each, which follow Zipf's law."""
    for number, day in zip(numbers, days.tolist(), strict=True):
        words = vocabulary[(30 * (len(vocabulary) / 30) ** random.random(110)).astype(int)]
        authors = [f"A. {name}" for name in vocabulary[random.integers(len(vocabulary), size=4)]]
        yield Work(
            f"{number:06}", " ".join(words[:8]), " ".join(words[8:]), authors, str(date.fromordinal(day))
        )


def generate(papers: int, vocabulary: np.ndarray) -> CitationGraph:
    """The field grows by a third each year. Citations favour recent papers and a few famous ones."""
    days = LAST_DAY - np.sort(random.exponential(1300, papers).astype(int))[::-1]
    builder, wanted = GraphBuilder(), CITATIONS * papers // PAPERS
    for work in invented(range(papers), days, vocabulary):
        builder.add_paper(work)
    appeal = np.cumsum(random.lognormal(0, 1.8, papers))
    citing = random.integers(100, papers, int(wanted * 1.2))
    earlier = np.searchsorted(days, days[citing]) - 1
    cited = np.searchsorted(appeal, appeal[earlier] * random.random(len(citing)) ** 0.7)
    pairs = random.permutation(np.unique(citing * papers + cited))[:wanted]
    for source, target in zip(*np.divmod(pairs, papers), strict=True):
        builder.add_citation(f"{source:06}", f"{target:06}")
    return builder.build()


def make(folder: Path, config: RecommenderConfig, papers: int) -> None:
    embedder = Embedder(config.encoder, config.max_length)
    graph = generate(papers, _vocabulary(embedder))
    print(graph.summary())
    embeddings = random.standard_normal((papers, embedder.encoder.width), np.float32)
    vectorizer = Vectorizer.fit(graph.papers[:20_000], embeddings[:20_000])
    with timed("counting words"):
        corpus = vectorizer(graph.papers, embeddings)
    network, timeline = Network(config, corpus.text.shape[1]), Timeline(graph, period_size(papers))
    replay, signals = Replay(network, timeline, corpus.text), Signals(graph, corpus)
    scorer, recent = NetworkScorer(replay), _queries(graph)[-40:]
    trend = Trend.fit(signals, scorer, LAST_DAY - 2, LAST_DAY)
    ranker = Pipeline(signals, scorer).fit(recent, 0).ranker
    trained = Trained(graph, corpus, embedder, vectorizer, network, timeline.size, ranker, trend)
    trained.replay = replay
    with building(folder, Manifest(KIND, SOLUTION, asdict(config), graph.fingerprint())) as workspace:
        trained.save(workspace.output)


def epoch(folder: Path) -> None:
    graph, corpus = CitationGraph.load(folder), Corpus.load(folder / "corpus.safetensors")
    queries = _queries(graph)
    with TemporaryDirectory() as scratch, timed(f"an epoch over {graph.references.nnz:,} citations"):
        timeline, workspace = (
            Timeline(graph, period_size(len(graph))),
            Workspace(Path(scratch), Path(scratch)),
        )
        train_network(NetworkConfig(epochs=1), timeline, corpus.text, queries, queries[-100:], workspace)


def use(folder: Path, config: RecommenderConfig) -> None:
    embedder = Embedder(config.encoder, config.max_length)
    vocabulary = _vocabulary(embedder)
    with timed("loading, and a first query"):
        recommender = load_recommender(folder)
        newest = recommender.recommend("A first query", top=500)
    seconds = []
    for work in invented(range(50), np.full(50, LAST_DAY), vocabulary):
        moments = [time.perf_counter()]
        recommender.recommend(work.title, work.abstract)
        moments.append(time.perf_counter())
        embedder([work.text])
        seconds.append(np.diff([*moments, time.perf_counter()]))
    query, encoder = 1000 * np.median(seconds, axis=0)
    print(f"a query: median {query:.0f} ms; the encoder alone takes {encoder:.0f} ms")

    fresh = int(time.time()) * 1000  # ids that no earlier use of this folder has added
    today = date.fromisoformat(recommender.summary.split()[-1]).toordinal() + 1
    for label, first, day in (("a day's papers", fresh, today), ("late papers", fresh + A_DAY, today - 900)):
        works = invented(range(first, first + A_DAY), np.full(A_DAY, day), vocabulary)
        records = [
            work._asdict() | {"references": [r.id for r in random.choice(newest, 7)]} for work in works
        ]
        with TemporaryDirectory() as scratch:
            (path := Path(scratch, "papers.json")).write_text(json.dumps(records))
            with timed(f"adding {label} ({A_DAY}) and saving"):
                recommender.update(path)


def _queries(graph: CitationGraph) -> np.ndarray:
    return np.flatnonzero(np.diff(graph.references.indptr))


def _vocabulary(embedder: Embedder) -> np.ndarray:
    """Words that are one token each."""
    return np.array(sorted(w for w in embedder.encoder.tokenizer.vocab if w.isalpha() and len(w) > 3), object)


def main(
    part: Literal["make", "epoch", "use"],
    *,
    folder: str,
    encoder: str = NetworkConfig.encoder,
    papers: int = PAPERS,
) -> None:
    """Run `make` first. It writes a run of about 1 GB to the folder, for `epoch` and `use` to time."""
    config = RecommenderConfig(encoder=encoder)
    if part == "make":
        make(Path(folder), config, papers)
    elif part == "epoch":
        epoch(Path(folder))
    else:
        use(Path(folder), config)


if __name__ == "__main__":
    run(main)
