"""NCF-SciBERT's settings. The defaults are the paper's."""

from dataclasses import dataclass
from typing import ClassVar

from common.flags import require_positive
from common.knowledge_config import DblpConfig
from common.neural_config import EncoderConfig


@dataclass(frozen=True)
class Config(DblpConfig, EncoderConfig):
    """Two encoders and an MLP.

    Args:
        negatives: Other references drawn for each source, afresh every epoch.
    """

    negatives: int = 10

    always_reads_corpus: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(self, "negatives")
