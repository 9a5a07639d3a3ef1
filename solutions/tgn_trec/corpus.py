"""Papers as vectors: of meaning, words, phrases and authors. Each paper's vectors depend on that paper alone,
so a corpus grows without anything being fitted again."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from common.graph.graph import Work

T = TypeVar("T")

TEXT_WIDTH = 256
_BUCKETS = 1 << 20
_SPARSE = {"words": _BUCKETS, "titles": _BUCKETS, "authors": _BUCKETS, "phrases": 4 * _BUCKETS}  # columns
_PARTS = ("data", "indices", "indptr")
_split_words = HashingVectorizer(stop_words="english", strip_accents="unicode").build_analyzer()


@dataclass(eq=False)
class Corpus:
    """A row for each paper. The first three have unit length."""

    text: np.ndarray
    words: csr_array  # TF-IDF of title and abstract
    titles: csr_array
    authors: csr_array
    phrases: csr_array  # whether its text has each pair of neighbouring words

    def __getitem__(self, rows: np.ndarray | list[int]) -> "Corpus":
        return Corpus(self.text[rows], *(getattr(self, name)[rows] for name in _SPARSE))

    def joined(self, other: "Corpus") -> "Corpus":
        stacked = (vstack([getattr(self, name), getattr(other, name)], "csr") for name in _SPARSE)
        return Corpus(np.concatenate([self.text, other.text]), *stacked)

    @cached_property
    def _postings(self) -> dict[str, csr_array]:
        return {name: getattr(self, name).T.tocsr() for name in _SPARSE}

    @cached_property
    def _half_text(self) -> torch.Tensor:
        return torch.from_numpy(self.text).half()

    def cosines(self, text: np.ndarray, horizon: int) -> np.ndarray:
        """Of the first `horizon` papers with one text vector, to three digits. Reading memory is the cost."""
        return (self._half_text[:horizon] @ torch.from_numpy(text).half()).float().numpy()

    def holders(self, field: str, terms: np.ndarray) -> csr_array:
        """A row for each of `terms`, with a column for each paper."""
        return self._postings[field][terms]

    def matches(self, field: str, query: csr_array) -> np.ndarray:
        """Each paper's dot product with a one-row `query`, reading only the papers that share a term."""
        return query.data @ self.holders(field, query.indices)

    def save(self, path: Path) -> None:
        sparse = {f"{name}.{part}": getattr(getattr(self, name), part) for name in _SPARSE for part in _PARTS}
        save_file({"text": self.text, **sparse}, path)

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        saved = load_file(path)
        sparse = [
            csr_array(tuple(saved[f"{name}.{part}"] for part in _PARTS), (len(saved["text"]), columns))
            for name, columns in _SPARSE.items()
        ]
        for matrix in sparse:
            matrix.check_format()
        return cls(saved["text"], *sparse)


@dataclass(eq=False)
class Vectorizer:
    """The little that is fitted, on the training period: the embeddings' principal axes, and IDF."""

    mean: np.ndarray
    axes: np.ndarray
    terms: np.ndarray
    term_idf: np.ndarray  # for each of `terms`, then for any other

    @classmethod
    def fit(cls, papers: Sequence[Work], embeddings: np.ndarray) -> "Vectorizer":
        sample = embeddings[:: len(embeddings) // 50_000 + 1]
        variances, axes = np.linalg.eigh(np.cov(sample, rowvar=False, bias=True))
        variances, axes = variances[::-1][:TEXT_WIDTH], axes[:, ::-1][:, :TEXT_WIDTH]
        # Halfway to whitening: the few axes that dominate a BERT's embeddings say little about topic.
        axes = axes / (variances + 0.01 * variances.mean() + 1e-12) ** 0.25
        terms, counts = np.unique(_hashed([paper.text for paper in papers]).indices, return_counts=True)
        idf = np.log((len(papers) + 1) / (np.append(counts, 0) + 1)) + 1
        return cls(sample.mean(axis=0), np.ascontiguousarray(axes, np.float32), terms, idf.astype(np.float32))

    @cached_property
    def idf(self) -> np.ndarray:
        idf = np.full(_BUCKETS, self.term_idf[-1])
        idf[self.terms] = self.term_idf[:-1]
        return idf

    def __call__(self, papers: Sequence[Work], embeddings: np.ndarray) -> Corpus:
        authors = _hashed([paper.authors for paper in papers], _author_keys).sign()
        texts = [paper.text for paper in papers]
        words, titles = self._tfidf(texts), self._tfidf([paper.title for paper in papers])
        phrases = _hashed(texts, _split_phrases, _SPARSE["phrases"]).astype(bool)
        return Corpus(self.project(embeddings), words, titles, authors, phrases)

    def project(self, embeddings: np.ndarray) -> np.ndarray:
        return normalize(embeddings @ self.axes - self.mean @ self.axes, copy=False)

    def _tfidf(self, texts: list[str]) -> csr_array:
        counts = _hashed(texts)
        counts.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return normalize(counts, copy=False)


def word_names(text: str) -> dict[int, str]:
    """The word of `text` behind each of its columns in `Corpus.words`."""
    words = sorted(set(_split_words(text)))
    if not words:
        return {}
    return dict(zip(_hashed(words, lambda word: [word]).indices.tolist(), words, strict=True))


def _hashed(
    documents: Sequence[T], split: Callable[[T], Iterable[str]] = _split_words, columns: int = _BUCKETS
) -> csr_array:
    """Counts of terms. Hashing needs no vocabulary, so terms that appear after training still count."""
    hasher = FeatureHasher(columns, input_type="string", dtype=np.float32, alternate_sign=False)
    return csr_array(hasher.transform(map(split, documents)))


def _split_phrases(text: str) -> Iterable[str]:
    return map(" ".join, pairwise(_split_words(text)))


def _author_keys(names: Sequence[str]) -> list[str]:
    """First initial and surname, which is all that `J.-B. Zuber` and `Zuber, Jean-Bernard` share."""
    keys = []
    for name in names:
        letters = re.sub(r"[\u0300-\u036f\\'\"`^~{}]", "", unicodedata.normalize("NFKD", name.casefold()))
        if parts := re.findall(r"[^\W\d]+", " ".join(reversed(letters.split(",", 1)))):
            keys.append(f"{parts[0][0]} {parts[-1]}")
    return keys
