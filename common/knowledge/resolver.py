"""Deciding which entries describe one work.

Entries with a title key in common form a group. Then each group may join one larger group that it
resembles. Only one, because GROBID often runs two entries together, and such an entry would otherwise
merge the two works.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import Levenshtein
from scipy.cluster.hierarchy import DisjointSet

from common.knowledge.keys import Entry, folded, id_keys, surnames, title_keys, usable_title
from common.knowledge.lookup import Lookup

SHORTEST_PART = 15  # letters; "A survey" is no evidence
SHORTEST_MISSPELT = 25
MOST_TYPOS = 3  # a lost "ffi" ligature
MOST_COMPARED = 1000  # later titles by the same authors; comparing every pair would be quadratic
AGREEMENT = 80  # the `token_set_ratio` at which two titles bear out a shared DOI or arXiv id

_BREAK = re.compile(r"""(?<=[.?!:"])\s+""")
_NUMBERING = re.compile(r"\d+|\b[ivx]+\b")

Pair = tuple[int, int]  # of groups


class Spelling(NamedTuple):
    """One way in which a group's work was written down."""

    text: str
    title: str  # folded
    surnames: tuple[str, ...]  # the first two
    ids: tuple[str, ...]
    group: int


def resolve(entries: Iterable[Entry]) -> Lookup[int]:
    """Number the works from 0, in order of first appearance. An entry with no title or id has none."""
    group_of, spellings = _group(entries)
    sizes = Counter[int]()
    carriers: dict[str, Counter[Spelling]] = defaultdict(Counter)
    for spelling, count in spellings.items():
        sizes[spelling.group] += count
        for key in spelling.ids:
            carriers[key][spelling] = count

    def rank(group: int) -> tuple[int, int]:
        return sizes[group], -group

    joins = list(range(len(sizes)))
    distinct = list(spellings)
    for pair in (*_same_id(carriers.values()), *_part_of_title(distinct), *_misspelt(distinct)):
        smaller, larger = sorted(pair, key=rank)
        joins[smaller] = max(joins[smaller], larger, key=rank)
    for group in sorted(sizes, key=rank, reverse=True):
        joins[group] = joins[joins[group]]
    group_of = {key: _owner(own).group for key, own in carriers.items()} | group_of
    return Lookup(group_of).mapped(dict(enumerate(_numbered(joins))))


def _group(entries: Iterable[Entry]) -> tuple[dict[str, int], Counter[Spelling]]:
    keyed = [(entry, keys) for entry in entries if (keys := title_keys(entry) or id_keys(entry))]
    linked = DisjointSet(key for _, keys in keyed for key in keys)
    for _, (first, *others) in keyed:
        for other in others:
            linked.merge(first, other)
    group_of = dict(zip(linked, _numbered(linked[key] for key in linked), strict=True))
    return group_of, Counter(
        Spelling(e.title, usable_title(e.title), tuple(surnames(e, 2)), tuple(id_keys(e)), group_of[keys[0]])
        for e, keys in keyed
    )


def _numbered(values: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _owner(carriers: Counter[Spelling]) -> Spelling:
    """An id belongs to the title that carries it most often."""
    return max(carriers, key=lambda spelling: (bool(spelling.title), carriers[spelling]))


def _same_id(ids: Iterable[Counter[Spelling]]) -> Iterator[Pair]:
    """A shared DOI or arXiv id counts, unless the titles contradict it."""
    for carriers in ids:
        owner = _owner(carriers)
        for other in carriers:
            if other.group != owner.group and (
                not other.title
                or fuzz.token_set_ratio(other.text, owner.text, processor=utils.default_process) >= AGREEMENT
            ):
                yield other.group, owner.group


def _part_of_title(spellings: Sequence[Spelling]) -> Iterator[Pair]:
    """One title is the other with names, a year or a venue stuck on, or less the "Name:" that opens it.

    The two have the same first author, or else one has no authors and the titles are equal.
    """
    whole = {(s.title, s.surnames[:1]): s.group for s in spellings if s.title}
    for spelling in spellings:
        parts = [(part, spelling.surnames[:1]) for part in _parts(spelling.text) if spelling.surnames]
        for key in (spelling.title, ()), *parts:
            if whole.get(key, spelling.group) != spelling.group:
                yield spelling.group, whole[key]


def _parts(title: str) -> Iterator[str]:
    """Each run of clauses. One that ends at a colon is a topic, such as "Graph networks:", and no title."""
    clauses = _BREAK.split(title)
    if 1 < len(clauses) <= 12:
        for start, end in combinations(range(len(clauses) + 1), 2):
            part = folded("".join(clauses[start:end]))
            if len(part) >= SHORTEST_PART and not clauses[end - 1].endswith(":"):
                yield part


def _misspelt(spellings: Sequence[Spelling]) -> Iterator[Pair]:
    """The same first two authors, and titles a few letters apart that are not parts I and II."""
    by_authors: dict[tuple[str, ...], dict[str, Spelling]] = defaultdict(dict)
    for spelling in spellings:
        if spelling.surnames and len(spelling.title) >= SHORTEST_MISSPELT:
            by_authors[spelling.surnames][spelling.title] = spelling
    for by_title in by_authors.values():
        titles = list(by_title)
        for done, title in enumerate(titles[:-1], 1):
            close = process.extract(
                title,
                titles[done : done + MOST_COMPARED],
                scorer=Levenshtein.distance,
                score_cutoff=MOST_TYPOS,
            )
            for match, _, _ in close:
                one, other = by_title[title], by_title[match]
                if _NUMBERING.findall(one.text.lower()) == _NUMBERING.findall(other.text.lower()):
                    yield one.group, other.group
