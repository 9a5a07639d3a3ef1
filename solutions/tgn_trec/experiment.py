"""Training and measuring on a dated graph: one recommender, or the paper's table of variants."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from common.console import is_main_process, note
from common.files import read_json, write_json
from common.graph.graph import CitationGraph
from common.graph.splits import split_by_date, thinned
from common.neural.embedding import Embedder
from common.runs import Manifest, Workspace, building, is_done, open_run
from common.stopwatch import Stopwatch

from .config import ABLATION_KIND, KIND, SOLUTION, VARIANTS, NetworkConfig, RecommenderConfig
from .corpus import Vectorizer
from .evaluation import Figures, baselines, measure, network_alone, whole
from .network import NetworkScorer, Replay
from .pipeline import Pipeline
from .signals import Signals
from .timeline import Timeline, period_size
from .trained import Trained
from .training import train_network
from .trend import Trend


class Experiment:
    """A graph split by date, with its texts as vectors. Only the training period is used to fit those."""

    def __init__(self, graph: CitationGraph, config: RecommenderConfig) -> None:
        self.graph, self.split = graph, split_by_date(graph, config.valid_from, config.test_from)
        self.valid, self.test = (
            thinned(part, config.max_queries) for part in (self.split.valid, self.split.test)
        )
        note(self.split.summary())
        self.embedder = Embedder(config.encoder, config.max_length)
        note(f"embedding texts with {config.encoder}; they are kept in {self.embedder.cache_path()}")
        embeddings = self.embedder.cached([paper.text for paper in graph.papers])
        known = graph.horizon(self.split.valid_day)
        self.vectorizer = Vectorizer.fit(graph.papers[:known], embeddings[:known])
        self.corpus = self.vectorizer(graph.papers, embeddings)
        self.timeline = Timeline(graph, period_size(known))

    def trained_network(self, config: NetworkConfig, workspace: Workspace) -> NetworkScorer:
        network = train_network(
            config, self.timeline, self.corpus.text, self.split.train, self.valid, workspace
        )
        return NetworkScorer(Replay(network.cpu(), self.timeline, self.corpus.text))

    def baseline_figures(self) -> dict[str, Figures]:
        scorers = baselines(self.graph, self.corpus)
        return {name: measure(scorer, self.graph, self.test, name) for name, scorer in scorers.items()}


def train_recommender(
    graph: CitationGraph, config: RecommenderConfig, folder: Path, overwrite: bool
) -> Manifest:
    manifest = Manifest(KIND, SOLUTION, asdict(config), graph.fingerprint())
    if is_done(folder, manifest, overwrite):
        note(f"{folder} is already trained with this graph and these settings; --overwrite trains it again")
        return open_run(folder)
    with building(folder, manifest, overwrite) as workspace:
        experiment = Experiment(graph, config)
        stopwatch, split = Stopwatch(), experiment.split
        network = experiment.trained_network(config, workspace)
        if not is_main_process():
            return manifest

        note(f"fitting the last stage on {len(experiment.valid):,} valid queries")
        signals = Signals(graph, experiment.corpus)
        trend = Trend.fit(signals, network, split.valid_day, split.test_day)
        pipeline = Pipeline(signals, network).fit(experiment.valid, config.seed)
        without = Pipeline(signals, None).fit(experiment.valid, config.seed)

        note(f"ranking for {len(experiment.test):,} test queries")
        trending, name = trend.measure(signals, network, split.test_day), config.network.upper()
        scorers = {
            f"{name} alone": network_alone(network),
            f"whole without {name}": whole(without),
            "whole": whole(pipeline),
        }
        test = experiment.baseline_figures()
        test |= {name: measure(scorer, graph, experiment.test, name) for name, scorer in scorers.items()}

        trained = Trained(
            graph, experiment.corpus, experiment.embedder, experiment.vectorizer,
            network.replay.network, experiment.timeline.size, pipeline.ranker, trend,
        )  # fmt: skip
        trained.replay = network.replay
        trained.save(workspace.output)
        manifest.details = {"graph": graph.summary(), "split": split.summary()}
        manifest.metrics = {
            "queries": len(experiment.test),
            "test": test,
            "trending": trending,
            **stopwatch.read(),
        }
    return manifest


def compare_variants(
    graph: CitationGraph, config: RecommenderConfig, variants: Sequence[str], folder: Path, overwrite: bool
) -> Manifest:
    """Train each variant, and measure it alone. A job that is stopped keeps the rows that it has finished."""
    manifest = Manifest(ABLATION_KIND, SOLUTION, asdict(config) | {"variants": variants}, graph.fingerprint())
    if is_done(folder, manifest, overwrite):
        note(f"{folder} already holds this comparison; --overwrite runs it again")
        return open_run(folder)
    with building(folder, manifest, overwrite) as workspace:
        experiment = Experiment(graph, config)
        rows = experiment.baseline_figures() if is_main_process() else {}
        for name in variants:
            note(f"training {name}")
            own = Workspace(workspace.scratch / name, workspace.output / name)
            network = experiment.trained_network(replace(config, **VARIANTS[name]), own)
            if is_main_process():
                if not (kept := own.scratch / "figures.json").exists():
                    write_json(kept, measure(network_alone(network), graph, experiment.test, name))
                rows[name] = read_json(kept)
        manifest.details = {"graph": graph.summary(), "split": experiment.split.summary()}
        manifest.metrics = {"queries": len(experiment.test), "test": rows}
    return manifest
