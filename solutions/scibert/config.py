"""The SciBERT baseline's settings. The defaults are the organisers'."""

from dataclasses import dataclass

from common.flags import require_positive
from common.neural_config import EncoderConfig


@dataclass(frozen=True)
class Config(EncoderConfig):
    """One encoder and a linear classifier.

    Args:
        negatives: Other references drawn for each source, afresh every epoch.
    """

    learning_rate: float = 5e-5
    negatives: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(self, "negatives")
