"""Hugging Face encoders, run on no more tokens than the texts have."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from torch import Tensor, nn

from common.errors import UserError

Tokens = Sequence[int]

# A CPU is at full speed on a few hundred tokens, so padding costs it more than further calls do.
# For a GPU it is the other way round.
_MAX_TOKENS = {"cpu": 1024, "gpu": 16384}
_MAX_PADDING = {"cpu": 48, "gpu": 4096}


def load_encoder(name: str | Path, *, weights: bool = True) -> tuple[Any, Any]:
    """The tokenizer and model of a hub name or folder. Without `weights`, only the architecture."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        if not weights:
            return tokenizer, transformers.AutoModel.from_config(config, dtype=torch.float32)
        return tokenizer, transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0][:160]
        raise UserError(
            f"cannot load the encoder {name} ({cause}); give --encoder a Hugging Face name or a model folder"
        ) from error


def length_groups(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """The indices of `lengths`, in groups that need little padding."""
    kind = "cpu" if device.type == "cpu" else "gpu"
    group: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if group:
            width = lengths[group[0]]
            padding += width - lengths[index]
            if padding > _MAX_PADDING[kind] or width * (len(group) + 1) > _MAX_TOKENS[kind]:
                yield group
                group, padding = [], 0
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
        if pooling == "cls" and self.model.config.model_type in ("bert", "roberta", "xlm-roberta"):
            self.model.encoder.layer[-1].attention.output.register_forward_pre_hook(_first_token_only)

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        if not texts:
            return []
        return self.tokenizer(list(texts), truncation=True, max_length=self.max_length)["input_ids"]

    def forward(self, texts: Sequence[Tokens]) -> Tensor:
        device = self.model.device
        if not texts:
            return torch.zeros(0, self.width, device=device)
        groups = list(length_groups([len(tokens) for tokens in texts], device))
        vectors = torch.cat([self._encode([texts[i] for i in group]) for group in groups])
        return vectors[torch.tensor([i for group in groups for i in group], device=device).argsort()]

    def save_architecture(self, folder: Path) -> None:
        """Save what `TextEncoder(folder, weights=False)` needs, so that a run opens offline."""
        self.model.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _encode(self, texts: Sequence[Tokens]) -> Tensor:
        device, width, pad = self.model.device, len(texts[0]), self.tokenizer.pad_token_id or 0
        ids = torch.tensor([[*tokens, *[pad] * (width - len(tokens))] for tokens in texts], device=device)
        lengths = torch.tensor([len(tokens) for tokens in texts], device=device)[:, None]
        mask = torch.arange(width, device=device) < lengths
        states = self.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return states[:, 0] if self.pooling == "cls" else (states * mask[..., None]).sum(1) / lengths


def _first_token_only(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """After the last attention only [CLS] is read, so the rest of that layer skips the other tokens."""
    return tuple(states[:, :1] for states in inputs)
