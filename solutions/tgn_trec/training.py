"""Training the network: the queries in order of time, each against a sample of the papers before it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from common.graph.splits import thinned
from common.neural import loop
from common.runs import Workspace

from .config import NetworkConfig
from .evaluation import measure, network_alone
from .network import Network, NetworkScorer, Replay
from .timeline import Timeline

_QUERIES_PER_CHECK = 400  # valid queries that are ranked after each epoch


class Batch(NamedTuple):
    closed: int  # periods that are over when these queries are asked
    queries: np.ndarray
    seed: tuple[int, ...]


class RankingLoss(nn.Module):
    """Cross-entropy of each reference against all the earlier papers that its query does not cite.

    The sum over those papers is estimated. The batch's other references, which are popular and recent and so
    hard to tell apart, count once each. A uniform sample stands for all the rest.
    """

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self.replay = replay

    def forward(self, batch: Batch) -> Tensor:
        replay, graph = self.replay, self.replay.timeline.graph
        replay.seek(batch.closed)
        horizons = np.searchsorted(graph.last_day, graph.first_day[batch.queries])
        references = graph.references[batch.queries]
        cited, columns = np.unique(references.indices, return_inverse=True)
        pool = int(horizons.max())
        draws = min(replay.network.config.negatives, pool)
        sample = np.setdiff1d(np.random.default_rng(batch.seed).choice(pool, draws, replace=False), cited)
        papers = np.concatenate([cited, sample])

        scores = replay.network.queries(replay.text[batch.queries]) @ replay.candidates(papers).T
        counts = np.diff(references.indptr)
        rows = np.repeat(np.arange(len(counts)), counts)
        log_weights = np.where(papers < horizons[:, None], np.float32(0), np.float32(-1e4))
        log_weights[:, len(cited) :] += np.log(pool / draws)
        log_weights[rows, columns] = -1e4
        others = (scores + replay.tensor(log_weights)).logsumexp(dim=1)
        losses = nn.functional.softplus(others[rows] - scores[rows, columns])
        # A long reference list says more than a short one, but not in proportion.
        weights = replay.tensor(counts[rows].astype(np.float32) ** -0.5)
        return losses @ weights / weights.sum()


def epoch_batches(timeline: Timeline, queries: np.ndarray, config: NetworkConfig, epoch: int) -> list[Batch]:
    """This process's batches. Each period is shared out, so that all processes keep the same memory."""
    graph, processes = timeline.graph, loop.processes().num_processes
    random = np.random.default_rng([config.seed, epoch])
    periods = np.array([timeline.closed(graph.horizon(day)) for day in graph.first_day[queries]])
    batches = []
    for closed in np.unique(periods).tolist():
        members = random.permutation(queries[periods == closed])
        steps = -(-len(members) // (config.batch_size * processes))
        parts = np.array_split(members, min(steps * processes, len(members)))
        batches += loop.my_share([Batch(closed, part, (config.seed, epoch, int(part[0]))) for part in parts])
    return batches


def train_network(
    config: NetworkConfig,
    timeline: Timeline,
    text: np.ndarray,
    train: np.ndarray,
    valid: np.ndarray,
    workspace: Workspace,
) -> Network:
    """Learn from the `train` queries, and keep the epoch that ranks the `valid` ones best."""
    torch.manual_seed(config.seed)
    network = Network(config, text.shape[1])
    loss = RankingLoss(Replay(network, timeline, text, keep_mail=True))
    checked = thinned(valid, _QUERIES_PER_CHECK)

    def evaluate() -> dict[str, float]:
        # Memory is replayed with the weights as they now are, just as a saved run will have it.
        loss.replay.rewind()
        figures = measure(network_alone(NetworkScorer(loss.replay)), timeline.graph, checked)
        return {key: figures[key] for key in ("mrr", "map", "auc", "recall@20")}

    loop.fit(
        loss,
        torch.optim.AdamW(network.parameters(), config.learning_rate, weight_decay=0.1, fused=True),
        lambda epoch: epoch_batches(timeline, train, config, epoch),
        evaluate,
        loop.Schedule(config.epochs, config.seed, patience=config.patience, warmup=0.05, bf16=False),
        workspace,
        on_epoch_start=loss.replay.rewind,
    )
    return network
