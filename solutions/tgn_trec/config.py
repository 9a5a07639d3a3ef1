"""The settings of TGN-TRec. This module imports nothing heavy, so that --help is quick."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from common.errors import UserError
from common.flags import require_positive
from common.solution import SolutionConfig

if TYPE_CHECKING:
    from common.dataset import Dataset

SOLUTION = "tgn_trec"
KIND = "recommendation"
ABLATION_KIND = "ablation"
HEADS = 2

# The rows of the paper's Table 2, and its best variant once more with the decoder as printed.
VARIANTS: dict[str, dict[str, Any]] = {
    **{network: {"network": network} for network in ("gat", "sage", "gin")},
    **{
        f"{start}-{message}-{aggregator}": {
            "memory_init": start,
            "message": message,
            "aggregator": aggregator,
        }
        for start in ("zero", "text")
        for aggregator in ("mean", "last")
        for message in ("identity", "learned")
    },
    "printed-decoder": {"message": "learned", "aggregator": "last", "decoder": "printed"},
}


@dataclass(frozen=True)
class NetworkConfig:
    """The graph network and its training.

    Args:
        encoder: Hugging Face name or folder of the model that embeds titles and abstracts.
        max_length: Tokens of each text that the encoder reads.
        network: The temporal graph network, or one of the paper's static baselines.
        memory_init: What a paper's memory starts from. With zero, the network sees no text.
        message: Whether a message is passed on as it is, or through a learned layer.
        aggregator: How the messages that reach a paper in one period become one.
        decoder: printed is the paper's formula, which ranks alike for every query.
        width: Size of memories and embeddings.
        neighbours: How many of its latest neighbours a paper attends to.
        negatives: Random earlier papers in a batch. The batch's references serve as hard negatives too.
        batch_size: Most queries in a step, on each process.
        epochs: Most passes over the training period.
        patience: Stop after this many epochs with no gain in valid MAP.
        learning_rate: The peak rate.
        dropout: Share of a text's vector that is dropped in training.
        seed: Seeds the weights and every sample.
    """

    encoder: str = "allenai/scibert_scivocab_uncased"
    max_length: int = 256
    network: Literal["tgn", "gat", "sage", "gin"] = "tgn"
    memory_init: Literal["text", "zero"] = "text"
    message: Literal["learned", "identity"] = "learned"
    aggregator: Literal["mean", "last"] = "mean"
    decoder: Literal["interacting", "printed"] = "interacting"
    width: int = 128
    neighbours: int = 10
    negatives: int = 512
    batch_size: int = 128
    epochs: int = 8
    patience: int = 3
    learning_rate: float = 2e-3
    dropout: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        require_positive(self, "max_length", "width", "neighbours", "negatives", "batch_size", "epochs")
        require_positive(self, "patience", "learning_rate")
        if self.width % HEADS:
            raise UserError(f"--width must be a multiple of {HEADS}, the number of attention heads")
        if not 0 <= self.dropout < 1:
            raise UserError("--dropout must be at least 0 and below 1")
        if not 0 <= self.seed < 2**31:
            raise UserError(f"--seed must be from 0 to {2**31 - 1}")


@dataclass(frozen=True)
class RecommenderConfig(NetworkConfig):
    """A recommender: the network, and a last stage that is fitted on the valid period.

    Args:
        valid_from: First date of the valid period. By default, three quarters of the queries are earlier.
        test_from: First date of the test period. By default, about an eighth of the queries are in it.
        max_queries: Most queries used from the valid period, and from the test period.
    """

    valid_from: str | None = None
    test_from: str | None = None
    max_queries: int = 5000

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(self, "max_queries")


@dataclass(frozen=True)
class Config(NetworkConfig, SolutionConfig):
    """A source tracer: the network alone, on the graph of the data folder's bibliographies."""

    slow: ClassVar[bool] = True

    def check(self) -> None:
        from common.neural.encoder import check_encoder

        check_encoder(self.encoder)

    def inputs(self, dataset: Dataset) -> list[Path]:
        return dataset.corpus_files()
