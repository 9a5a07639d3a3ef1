"""Finding the entries that GROBID left unlinked, where the printed callout makes them certain."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from common.paper import Reference

MAX_RANGE = 30

_NUMBER = re.compile(r"[\s\[(]*(\d{1,3})[\s\]),;.]*")
_NUMBER_LIST = re.compile(r"[\s\[\],;\d–—-]+")
_NUMBER_OR_RANGE = re.compile(r"(?<!\d)(\d{1,3})(?:\]? ?[-–—] ?\[?(\d{1,3}))?(?!\d)")
_NAME = r"[^\W\d_][\w'’-]{0,40}"
_AUTHOR_YEAR = re.compile(
    rf"\b({_NAME})(?: (et al)\.?| (?:and|&) ({_NAME}))?[ ,(\[]{{1,4}}((?:19|20)\d\d)([a-h])?\b"
)


def fold(name: str) -> str:
    """A surname's last word, without case or accents."""
    last = name.rpartition(" ")[2].lower()
    return last if last.isascii() else unicodedata.normalize("NFKD", last).encode("ascii", "ignore").decode()


class Linker:
    """Learns a paper's citation style from its linked callouts: pairs of printed text and entry index."""

    def __init__(self, references: list[Reference], linked: Iterable[tuple[str, int]]) -> None:
        self.references = references
        self.linked = list(linked)

    def link(self, text: str, in_brackets: bool) -> list[int]:
        """The entries that an unlinked callout names. Bare numbers count only `in_brackets`."""
        if not _NUMBER_LIST.fullmatch(text):
            return [i for cited in _AUTHOR_YEAR.findall(text) if (i := self._by_author(*cited)) is not None]
        spans = [(int(first), int(last or first)) for first, last in _NUMBER_OR_RANGE.findall(text)]
        if not in_brackets or any(first == 0 or last - first > MAX_RANGE for first, last in spans):
            return []  # an interval such as [0, 1]
        numbers = (number for first, last in spans for number in range(first, last + 1))
        return [i for number in numbers if (i := self._by_number(number)) is not None]

    def between(self, first: str, last: str) -> list[int]:
        """The entries that "[2]-[5]" cites without printing their numbers."""
        low, high = _NUMBER.fullmatch(first), _NUMBER.fullmatch(last)
        if not (low and high):
            return []
        return self.link(f"{int(low[1]) + 1}-{int(high[1]) - 1}", in_brackets=True)

    @cached_property
    def _offsets(self) -> dict[int, int]:
        """Printed number -> entry index minus that number. It shifts where GROBID split or lost an entry."""
        votes = Counter((int(m[1]), index) for text, index in self.linked if (m := _NUMBER.fullmatch(text)))
        if 2 * votes.total() < len(self.linked):
            return {}  # the paper does not cite by number
        return {number: index - number for (number, index), _ in reversed(votes.most_common())}

    @cached_property
    def _numbers(self) -> list[int]:
        return sorted(self._offsets)

    def _by_number(self, number: int) -> int | None:
        if number in self._offsets:
            return number + self._offsets[number]
        if self.linked and not self._offsets:
            return None
        at = bisect_left(self._numbers, number)
        below = self._offsets[self._numbers[at - 1]] if at else -1
        above = self._offsets[self._numbers[at]] if at < len(self._numbers) else below
        return number + below if below == above and number + below < len(self.references) else None

    @cached_property
    def _by_callout(self) -> dict[tuple[str, int, int, str], list[int]]:
        """Entries by what a callout shows: first surname, year, 1, 2 or 3+ authors, second surname."""
        entries = defaultdict(list)
        for index, reference in enumerate(self.references):
            if (authors := reference.authors) and reference.year:
                second = fold(authors[1].surname) if len(authors) == 2 else ""
                entries[fold(authors[0].surname), reference.year, min(len(authors), 3), second].append(index)
        return entries

    def _by_author(self, first: str, et_al: str, second: str, year: str, letter: str) -> int | None:
        count = 2 if second else 3 if et_al else 1
        found = self._by_callout.get((fold(first), int(year), count, fold(second)), [])
        if letter and len(found) > 1:  # "2020b" is the second of them in the bibliography
            place = ord(letter) - ord("a")
            found = found[place : place + 1]
        elif letter:
            return None  # GROBID has misread its twin, so this may be either
        return found[0] if len(found) == 1 else None
