"""The random forest's settings. The defaults are the organisers'."""

from dataclasses import dataclass

from common.flags import require_positive
from common.knowledge_config import DblpConfig


@dataclass(frozen=True)
class Config(DblpConfig):
    """A random forest on twelve features.

    Args:
        trees: The size of the forest.
        negatives: Other references drawn for each source.
    """

    trees: int = 100
    negatives: int = 1

    def __post_init__(self) -> None:
        require_positive(self, "trees", "negatives")
