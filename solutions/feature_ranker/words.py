"""A text's words as arrays of numbers, so that no feature loops over words in Python.

A word's first eight letters, read as one 64-bit integer, stand for it. Its first six are its stem.
"""

import string
from collections.abc import Iterable

import numpy as np

_FIRST_BYTES = np.array([2 ** (8 * n) - 1 for n in range(9)], dtype=np.uint64)
MIX = np.uint64(0x9E3779B97F4A7C15)  # multiplying by this spreads a number over all 64 bits


def code(word: str) -> int:
    return int.from_bytes(word.encode("ascii", "replace")[:8].lower(), "little")


def codes(words: str) -> np.ndarray:
    return np.array([code(word) for word in words.split()], dtype=np.uint64)


def stem(words: np.ndarray) -> np.ndarray:
    return words & _FIRST_BYTES[6]


def _keeping(characters: str) -> bytes:
    """A table for `bytes.translate` that lowers the case of these characters, and zeroes the rest."""
    return bytes(ord(chr(byte).lower()) if chr(byte) in characters else 0 for byte in range(256))


LETTERS = _keeping(string.ascii_letters)
NAME_CHARACTERS = _keeping(string.ascii_letters + string.digits + "+-")

STOP_WORDS = codes(
    """about after al all also an and any are as at based be been between both but by can could do does each
    et for from has have however if in into is it its may more most new no not of on one only or other our
    over paper such than that the their them then there these they this those through to towards two under
    use used using via was we well were what when where which while will with work"""
)


class Words:
    """The runs of two or more of `alphabet`'s characters in `text`, which has one byte a character."""

    def __init__(self, text: bytes, alphabet: bytes) -> None:
        self._text = text.translate(alphabet) + bytes(8)
        inside = np.frombuffer(b"\0" + self._text, np.uint8) > 0
        starts, ends = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).T
        long_enough = ends - starts > 1
        self.starts, self.ends = starts[long_enough], ends[long_enough]
        self.codes = self.read(self.starts, self.ends)

    def read(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Up to eight characters from each start, as one number."""
        from_every_byte = np.ndarray(len(self._text) - 7, "<u8", self._text, strides=(1,))
        return from_every_byte[starts] & _FIRST_BYTES[np.minimum(ends - starts, 8)]

    def within(self, spans: np.ndarray) -> np.ndarray:
        """Spans of characters as spans of words. Both are arrays of [start, end) rows."""
        return self.starts.searchsorted(spans)


def sums(values: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The sum of `values` over each span."""
    running = np.concatenate([[0], values.cumsum()])
    return running[spans[:, 1]] - running[spans[:, 0]]


def members(spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every index in every span: which span it is in, and the index."""
    lengths = spans[:, 1] - spans[:, 0]
    owners = np.repeat(np.arange(len(spans)), lengths)
    return owners, np.arange(len(owners)) + (spans[:, 1] - lengths.cumsum())[owners]


def highest(owners: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Each owner's highest value, and 0 for one that has none."""
    result = np.zeros((count, *values.shape[1:]))
    np.maximum.at(result, owners, values.astype(float))
    return result


class Lexicon:
    """Numbered lists of words, up to 32. A word that ends in * stands for all that start like it."""

    def __init__(self, lists: Iterable[str]) -> None:
        by_length: dict[int, dict[int, int]] = {}
        for number, listed in enumerate(lists):
            for word in listed.split():
                length = min(len(word) - 1, 8) if word.endswith("*") else 8
                by_length.setdefault(length, {})[code(word.rstrip("*"))] = 1 << number
        self._tables = [
            (_FIRST_BYTES[length], *np.array(sorted(table.items()), dtype=np.uint64).T.copy())
            for length, table in by_length.items()
        ]

    def bits(self, words: np.ndarray) -> np.ndarray:
        """For each word's code, a bit for each list that holds it."""
        found = np.zeros(len(words), np.uint64)
        for mask, keys, bits in self._tables:
            beginnings = words & mask
            at = keys.searchsorted(beginnings) % len(keys)
            found |= bits[at] * (keys[at] == beginnings)
        return found
