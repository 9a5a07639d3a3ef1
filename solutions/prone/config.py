"""ProNE's settings. The embedding's defaults are those of the organisers' baseline."""

from dataclasses import dataclass

from common.errors import UserError
from common.flags import require_positive
from common.knowledge_config import DblpConfig, Relation


@dataclass(frozen=True)
class Config(DblpConfig):
    """Graph embeddings, learned with no labels.

    Args:
        relations: What joins two works in the graph, from citations, authors and venues, with commas between.
        min_degree: Works with fewer edges are left out of the graph, and score 0.
        dimensions: The length of a work's vector.
        terms: Of the filter's Chebyshev series. With 1 there is no propagation.
        mu: The middle of the band of the Laplacian's spectrum that the filter passes.
        theta: How narrow that band is.
    """

    relations: tuple[Relation, ...] = ("citations",)
    min_degree: int = 2
    dimensions: int = 128
    terms: int = 5
    mu: float = 0.2
    theta: float = 0.5

    def __post_init__(self) -> None:
        require_positive(self, "min_degree", "dimensions", "terms", "theta")
        if not self.relations:
            raise UserError("--relations needs at least one of citations, authors and venues")
        if not (0 <= self.mu <= 2 and self.theta <= 10):
            raise UserError("--mu must be from 0 to 2, and --theta 10 at most")
