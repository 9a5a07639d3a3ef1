"""A trained vector for each work seen in training, and one more for all other works."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from common.knowledge import KnowledgeGraph, Lookup
from common.knowledge.keys import Described

UNSEEN = 0


def rows_for(graph: KnowledgeGraph, seen: Iterable[Described]) -> Lookup[int]:
    numbers = sorted({number for number in map(graph.find, seen) if number is not None})
    return graph.numbers.mapped({number: row for row, number in enumerate(numbers, UNSEEN + 1)})


class IdEmbedding(nn.Module):
    def __init__(self, rows: Lookup[int], dimensions: int, unseen_share: float) -> None:
        super().__init__()
        self.rows, self.unseen_share = rows, unseen_share
        self.table = nn.Embedding(max(rows.by_key.values(), default=UNSEEN) + 1, dimensions)
        nn.init.normal_(self.table.weight, std=0.01)  # most works are drawn a few times at most

    def forward(self, entries: Sequence[Described]) -> Tensor:
        rows = torch.tensor([self.rows.get(entry) or UNSEEN for entry in entries], dtype=torch.long)
        if self.training:
            rows[torch.rand(len(rows)) < self.unseen_share] = UNSEEN
        return self.table(rows.to(self.table.weight.device))
