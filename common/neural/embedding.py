"""Text embeddings, computed once. Each is kept under a hash of its text, so a stopped job, a graph that has
grown and another run on the same papers all reuse them."""

import hashlib
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import orjson
import torch
from platformdirs import user_cache_path

from common.errors import UserError
from common.neural import loop
from common.neural.encoder import TextEncoder

_CHUNK = 512  # texts between two writes to the cache


class Embedder:
    """The mean of an encoder's token states, scaled to unit length. It runs in bf16 where that is fast."""

    def __init__(self, encoder: str | Path, max_length: int) -> None:
        self.encoder = TextEncoder(encoder, max_length, pooling="mean").eval()

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        with loop.autocast():
            vectors = self.encoder.read(texts)
        return torch.nn.functional.normalize(vectors.float()).cpu().numpy()

    def cached(self, texts: Sequence[str]) -> np.ndarray:
        """The same vectors, with the work shared among a job's processes and kept for next time."""
        path = self.cache_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        chunks = [texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK)]
        try:
            with closing(sqlite3.connect(path, timeout=600)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                parts = loop.predict(self.encoder, partial(self._fetch, cache), chunks, label="embedding")
        except sqlite3.Error as error:
            raise UserError(f"cannot use {path} ({error}); delete it, or set PAPERTRACE_CACHE") from error
        return np.concatenate(parts)

    def cache_path(self) -> Path:
        """Named after the weights, since one name or folder may hold different models over time."""
        tokens, bf16 = self.encoder.tokenize(["A probe: Ünï"]), loop.has_fast_bf16(loop.processes().device)
        digest = hashlib.sha256(orjson.dumps([self.encoder.max_length, tokens, bf16]))
        for weights in self.encoder.parameters():
            digest.update(weights.detach().flatten()[::61].cpu().numpy().tobytes())
        folder = Path(os.environ.get("PAPERTRACE_CACHE") or user_cache_path("papertrace"))
        return folder / f"embeddings-{digest.hexdigest()[:16]}.sqlite"

    def save(self, run: Path) -> None:
        """A run keeps its encoder, so it opens offline, and embeds queries as it embedded its papers."""
        self.encoder.model.save_pretrained(run / "encoder")
        self.encoder.tokenizer.save_pretrained(run / "encoder")

    @classmethod
    def load(cls, run: Path, max_length: int) -> "Embedder":
        return cls((run / "encoder").resolve(strict=True), max_length)

    def _fetch(self, cache: sqlite3.Connection, texts: Sequence[str]) -> np.ndarray:
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        found = dict(cache.execute(f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(keys))})", keys))
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            computed = dict(zip(missing, map(np.ndarray.tobytes, self(list(missing.values()))), strict=True))
            with cache:
                cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", computed.items())
            found |= computed
        return np.frombuffer(b"".join(found[key] for key in keys), np.float32).reshape(len(keys), -1)
