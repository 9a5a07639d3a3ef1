"""The feature ranker's settings."""

from dataclasses import dataclass

from common.errors import UserError
from common.flags import require_positive
from common.neural_config import WithEncoder


@dataclass(frozen=True)
class Config(WithEncoder):
    """A linear ranker and boosted trees.

    Args:
        encoder: A sentence encoder's name or folder. It adds features of meaning, and needs torch.
        penalty: The linear ranker's L2 penalty.
        trees: Boosting rounds. With 0 the model is linear alone, and scoring imports only numpy.
        tree_share: The trees' weight in the blend, from 0 to 1.
    """

    penalty: float = 400.0
    trees: int = 250
    tree_share: float = 0.3

    def __post_init__(self) -> None:
        require_positive(self, "penalty")
        if self.trees < 0 or not 0 <= self.tree_share <= 1:
            raise UserError("--trees must be 0 or more, and --tree-share from 0 to 1")
