"""Time encoding, attention over neighbours, and the two decoders."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import TransformerConv

TIME_WIDTH = 16


def encode_time(days: Tensor) -> Tensor:
    """Fixed waves over log time: a week matters to a new paper as a decade does to an old one, and spans
    longer than any in training stay close to those that were seen."""
    frequencies = torch.linspace(0.2, 2.3, TIME_WIDTH // 2, device=days.device)
    phases = days.clamp(min=0).float().log1p()[..., None] * frequencies
    return torch.cat([phases.cos(), phases.sin()], dim=-1)


class NeighbourAttention(TransformerConv):
    """PyG's `TransformerConv`, with a faster route to the same result for a fixed number of neighbours.

    PyG projects every neighbour to a key and a value. Both projections are linear, so `attend` moves them
    to the paper's side: q . (W s) = (W'q) . s, and sum(a W s) = W sum(a s).
    """

    def attend(self, own: Tensor, others: Tensor, edges: Tensor, present: Tensor) -> Tensor:
        """`own` is (papers, width) and `present` is (papers, neighbours). The rest add an axis to that."""
        heads = (self.heads, self.out_channels, -1)
        key = torch.cat([self.lin_key.weight, self.lin_edge.weight], dim=1).view(heads)
        value = torch.cat([self.lin_value.weight, self.lin_edge.weight], dim=1).view(heads)
        inputs = torch.cat([others, edges], dim=-1)
        query = self.lin_query(own).view(len(own), *heads[:2]) / self.out_channels**0.5
        # The key's bias adds the same to each of a paper's logits, so the softmax drops it.
        logits = torch.einsum("nhc,hcd->nhd", query, key) @ inputs.mT
        weights = logits.masked_fill(~present[:, None], -1e4).softmax(dim=-1)
        attended = torch.einsum("nhd,hcd->nhc", weights @ inputs, value).flatten(1) + self.lin_value.bias
        return self.lin_skip(own) + attended * present.any(dim=1, keepdim=True)


# A decoder turns embeddings into vectors whose dot product is the score, so that ranking a whole corpus is
# one matrix product.


class InteractingDecoder(nn.Module):
    """score = f(query) . g(candidate) + prior(candidate)"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
        self.offer = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width + 1))

    def query(self, embeddings: Tensor) -> Tensor:
        return nn.functional.pad(embeddings + self.ask(embeddings), (0, 1), value=4.0)

    def candidate(self, embeddings: Tensor) -> Tensor:
        return nn.functional.pad(embeddings, (0, 1)) + self.offer(embeddings)


class PrintedDecoder(nn.Module):
    """score = W_out ReLU(W_i query || W_j candidate), as in the paper. That is f(query) + g(candidate)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        self.offer = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1, bias=False))

    def query(self, embeddings: Tensor) -> Tensor:
        return nn.functional.pad(self.ask(embeddings), (0, 1), value=1.0)

    def candidate(self, embeddings: Tensor) -> Tensor:
        return nn.functional.pad(self.offer(embeddings), (1, 0), value=1.0)


Decoder = InteractingDecoder | PrintedDecoder
DECODERS: dict[str, type[Decoder]] = {"interacting": InteractingDecoder, "printed": PrintedDecoder}
