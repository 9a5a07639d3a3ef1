"""A BERT's own layers, run on a CPU with no padding at all.

The texts' tokens are laid end to end, so each linear layer is one large product, and only attention goes
text by text. The result is that of the model's own `forward`.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

MODEL_TYPES = ("bert", "roberta", "xlm-roberta")


def can_pack(model: Any) -> bool:
    return (
        model.device.type == "cpu" and model.config.model_type in MODEL_TYPES and not model.config.is_decoder
    )


def packed_states(model: Any, texts: Sequence[Sequence[int]], first_only: bool) -> Tensor:
    """The last layer's states of all tokens, text after text, or of each text's first token alone."""
    lengths = [len(tokens) for tokens in texts]
    positions = torch.cat([torch.arange(length) for length in lengths])
    first_position = getattr(model.embeddings, "padding_idx", -1) + 1  # RoBERTa starts after its padding id
    ids = torch.tensor([token for tokens in texts for token in tokens])
    states = model.embeddings(
        input_ids=ids[None], position_ids=positions[None] + first_position, token_type_ids=ids[None] * 0
    )[0]
    *layers, last = model.encoder.layer
    for layer in layers:
        states = _layer(layer, states, lengths, states, lengths)
    if first_only:  # nothing reads the other tokens' last states, so they are not computed
        return _layer(last, states[positions == 0], [1] * len(lengths), states, lengths)
    return _layer(last, states, lengths, states, lengths)


def _layer(
    layer: Any, askers: Tensor, asker_lengths: list[int], states: Tensor, lengths: list[int]
) -> Tensor:
    attention = layer.attention.self

    def by_text(rows: Tensor, sizes: list[int]) -> list[Tensor]:
        return [
            part.transpose(0, 1)
            for part in rows.unflatten(1, (attention.num_attention_heads, -1)).split(sizes)
        ]

    rate = attention.dropout.p if layer.training else 0.0
    texts = zip(
        by_text(attention.query(askers), asker_lengths),
        by_text(attention.key(states), lengths),
        by_text(attention.value(states), lengths),
        strict=True,
    )
    attended = torch.cat([_attend(*text, rate).transpose(0, 1) for text in texts]).flatten(1)
    askers = _add_and_norm(layer.attention.output, attended, askers)
    return _add_and_norm(layer.output, layer.intermediate(askers), askers)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, rate: float) -> Tensor:
    if not rate:
        return scaled_dot_product_attention(queries[None], keys[None], values[None])[0]
    weights = (queries * queries.shape[-1] ** -0.5 @ keys.transpose(1, 2)).softmax(-1)
    return (weights * _keep(weights, rate)) @ values / (1 - rate)


def _add_and_norm(block: Any, update: Tensor, states: Tensor) -> Tensor:
    update = block.dense(update)
    if block.training and (rate := block.dropout.p):
        return block.LayerNorm(states.add(update * _keep(update, rate), alpha=1 / (1 - rate)))
    return block.LayerNorm(states + update)


def _keep(like: Tensor, rate: float) -> Tensor:
    """A dropout mask. torch spends a random number on each element; here one serves four."""
    noise = torch.empty(like.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    return (noise[: like.numel()].view(like.shape) >= round((rate - 0.5) * 2**16)).to(like.dtype)
