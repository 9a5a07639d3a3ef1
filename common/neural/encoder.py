"""Hugging Face encoders, run on no more tokens than the texts have."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Literal

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn

from common.errors import UserError
from common.neural.packed import can_pack, packed_states

Tokens = Sequence[int]

# Tokens in one call: what stays in a CPU's cache, and what keeps a GPU busy.
_CPU_TOKENS, _GPU_TOKENS = 1536, 16384


@contextmanager
def _loading(name: str | Path) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, RuntimeError, EOFError, UnpicklingError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:160]
        raise UserError(
            f"cannot load the encoder {name} ({cause}); give --encoder a Hugging Face name or a model folder"
        ) from error


def check_encoder(name: str | Path) -> tuple[Any, Any]:
    """The config and tokenizer, which are quick to fetch, so a bad name stops a job before its work."""
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        # Given no files, transformers makes a tokenizer that turns every word into [UNK].
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("it has no tokenizer files")
    return config, tokenizer


def load_encoder(name: str | Path, *, weights: bool = True) -> tuple[Any, Any]:
    """The tokenizer and model of a hub name or folder. Without `weights`, only the architecture."""
    config, tokenizer = check_encoder(name)
    with _loading(name):
        options = {"dtype": torch.float32, "trust_remote_code": False}
        if not weights:
            return tokenizer, transformers.AutoModel.from_config(config, **options)
        return tokenizer, transformers.AutoModel.from_pretrained(name, **options)


def length_groups(lengths: Sequence[int], budget: int, padded: bool) -> Iterator[list[int]]:
    """The indices of `lengths`, longest first, in groups of up to `budget` tokens.

    Where groups are `padded`, one also ends before a quarter of the budget has gone on padding.
    """
    group: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        tokens += lengths[index]
        size = lengths[group[0]] * (len(group) + 1) if padded and group else tokens
        if group and (size > budget or size - tokens > budget / 4):
            yield group
            group, tokens = [], lengths[index]
        group.append(index)
    if group:
        yield group


class TextEncoder(nn.Module):
    """One vector a text. Texts go in as token lists of any lengths, and no text affects another's vector."""

    def __init__(
        self,
        name: str | Path,
        max_length: int = 512,
        pooling: Literal["cls", "mean"] = "cls",
        *,
        weights: bool = True,
    ) -> None:
        super().__init__()
        self.tokenizer, self.model = load_encoder(name, weights=weights)
        self.pooling = pooling
        self.width: int = self.model.config.hidden_size
        # SciBERT's tokenizer claims a limit of 1e30, and RoBERTa's positions overstate theirs by two.
        positions = getattr(self.model.config, "max_position_embeddings", max_length)
        self.max_length: int = min(max_length, positions, self.tokenizer.model_max_length)
        if hasattr(self.model, "pooler"):
            self.model.pooler = None  # unused weights would stall training on several processes

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        if not texts:
            return []
        return self.tokenizer(list(texts), truncation=True, max_length=self.max_length)["input_ids"]

    def read(self, texts: Sequence[str]) -> Tensor:
        return self(self.tokenize(texts))

    def forward(self, texts: Sequence[Tokens]) -> Tensor:
        device = self.model.device
        if not texts:
            return torch.zeros(0, self.width, device=device)
        packs = can_pack(self.model)
        budget = _CPU_TOKENS if device.type == "cpu" else _GPU_TOKENS
        groups = list(length_groups([len(tokens) for tokens in texts], budget, padded=not packs))
        encode = self._encode_packed if packs else self._encode_padded
        vectors = torch.cat([encode([texts[i] for i in group]) for group in groups])
        return vectors[torch.tensor([i for group in groups for i in group], device=device).argsort()]

    def save_architecture(self, folder: Path) -> None:
        """Save what `TextEncoder(folder, weights=False)` needs, so that a run opens offline."""
        self.model.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _encode_packed(self, texts: Sequence[Tokens]) -> Tensor:
        states = packed_states(self.model, texts, first_only=self.pooling == "cls")
        if self.pooling == "cls":
            return states
        return torch.stack([own.mean(0) for own in states.split([len(tokens) for tokens in texts])])

    def _encode_padded(self, texts: Sequence[Tokens]) -> Tensor:
        device, width, pad = self.model.device, len(texts[0]), self.tokenizer.pad_token_id or 0
        ids = torch.tensor([[*tokens, *[pad] * (width - len(tokens))] for tokens in texts], device=device)
        lengths = torch.tensor([len(tokens) for tokens in texts], device=device)[:, None]
        mask = torch.arange(width, device=device) < lengths
        states = self.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return states[:, 0] if self.pooling == "cls" else (states * mask[..., None]).sum(1) / lengths
