"""Saving a model's parts as named arrays in one file, which holds no pickle."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from torch import nn

from common.errors import UserError

M = TypeVar("M", bound=nn.Module)
Arrays = dict[str, np.ndarray]

_FILE = "model.safetensors"


def save_parts(folder: Path, **parts: Any) -> None:
    """Each part is a module, a dataclass of arrays, or a dict of arrays."""
    flat: Arrays = {}
    for part, value in parts.items():
        if isinstance(value, nn.Module):
            value = {name: tensor.cpu().numpy() for name, tensor in value.state_dict().items()}
        arrays = value if isinstance(value, dict) else asdict(value)
        flat |= {f"{part}/{name}": array for name, array in arrays.items()}
    save_file(flat, folder / _FILE)


def load_parts(folder: Path) -> dict[str, Arrays]:
    parts: dict[str, Arrays] = {}
    for key, array in load_file(folder / _FILE).items():
        part, name = key.split("/")
        parts.setdefault(part, {})[name] = array
    return parts


def restored(module: M, arrays: Arrays) -> M:
    module.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    return module.eval()


@contextmanager
def opening(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(f"{folder} is damaged ({cause}); train it again with --overwrite") from error
