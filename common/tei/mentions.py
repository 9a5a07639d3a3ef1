"""Finding each reference's mentions: callouts are linked, grouped, and placed in their sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from common.paper import Mention, Reference, Sentence
from common.tei.linking import Linker
from common.tei.passages import MAX_CALLOUT, Callout, Passage

MAX_SENTENCE = 10_000  # characters; a longer one is cut, as every mention in it reads all of it

_JOINS_CALLOUTS = re.compile(r"[\s,;\[\]()]*+([-–—])?[\s\[]*+")
# Callouts are masked with \0. Those just after a full stop close its sentence, unless they open the next.
_SENTENCE_END = re.compile(
    r"""[.!?]["”’)]*+(?:\ *+\0++\.?\ ++(?=[A-Z]) | \ ++(?=[A-Z“"•]) | \ ++(?=\0++[ ,]*+[^ ,.]))""", re.VERBOSE
)
_ABBREVIATION = re.compile(r"\b(?:al|e\.g|i\.e|cf|vs|[Ff]igs?|Eqs?|Eqn|Sect?|Refs?|Tab|Dr|Prof|[A-Z])$")


def find_mentions(passages: list[Passage], references: list[Reference]) -> Iterator[tuple[int, Mention]]:
    """Each mention, after the index of its reference."""
    index = {reference.id: i for i, reference in reversed(list(enumerate(references)))}
    linker = Linker(
        references,
        (
            (passage.paragraph.text[callout.start : callout.end], index[callout.targets[0]])
            for passage in passages
            for callout in passage.callouts
            if len(callout.targets) == 1 and callout.targets[0] in index
        ),
    )
    for passage in passages:
        if passage.callouts:
            yield from _mentions_in(passage, index, linker)


def _mentions_in(passage: Passage, index: dict[str, int], linker: Linker) -> Iterator[tuple[int, Mention]]:
    text = passage.paragraph.text
    groups = _group(passage)
    starts = [0, *(passage.sentence_starts or _sentence_starts(text, groups)), len(text)]
    if len(text) > MAX_SENTENCE:
        starts = [cut for start, end in pairwise(starts) for cut in range(start, end, MAX_SENTENCE)]
        starts.append(len(text))
    sentences: dict[int, Sentence] = {}
    for group in groups:
        number = min(bisect_right(starts, group[0].start), len(starts) - 1)
        offset, end = starts[number - 1], starts[number]
        if number not in sentences:
            sentences[number] = Sentence(text[offset:end].rstrip(), passage.paragraph, offset, [])
        sentence = sentences[number]
        cited = _cited_entries(text, group, index, linker)
        size = max(len(cited), len(group))
        span = (group[0].start - offset, min(group[-1].end, end) - offset)
        sentence.groups.append(span)
        sentence.callouts += size
        for entry, callout in cited.items():
            own = (min(callout.start - offset, span[1]), min(callout.end - offset, span[1]))
            yield entry, Mention(sentence, own, span, size)


def _group(passage: Passage) -> list[list[Callout]]:
    text, starts = passage.paragraph.text, passage.sentence_starts
    groups = [[passage.callouts[0]]]
    for callout in passage.callouts[1:]:
        previous = groups[-1][-1]
        if callout.start < previous.end:
            continue  # one <ref> round another
        together = bisect_right(starts, previous.start) == bisect_right(starts, callout.start)
        fits = callout.end - groups[-1][0].start <= MAX_CALLOUT
        if together and fits and _JOINS_CALLOUTS.fullmatch(text, previous.end, callout.start):
            groups[-1].append(callout)
        else:
            groups.append([callout])
    return groups


def _cited_entries(
    text: str, group: list[Callout], index: dict[str, int], linker: Linker
) -> dict[int, Callout]:
    cited: dict[int, Callout] = {}
    previous = None
    for callout in group:
        printed = text[callout.start : callout.end]
        entries = [index[target] for target in callout.targets if target in index]
        if not callout.targets:
            opening = text[max(group[0].start - 1, 0) : group[0].start + 1]
            entries = linker.link(printed, in_brackets="[" in opening)
        if previous and text[previous.end : callout.start].strip(" []") in ("-", "–", "—"):
            entries += linker.between(text[previous.start : previous.end], printed)
        for entry in entries:
            cited.setdefault(entry, callout)
        previous = callout
    return cited


def _sentence_starts(text: str, groups: list[list[Callout]]) -> list[int]:
    pieces, cursor = [], 0
    for group in groups:
        pieces += [text[cursor : group[0].start], "\0" * (group[-1].end - group[0].start)]
        cursor = group[-1].end
    masked = "".join([*pieces, text[cursor:]])
    return [
        end.end()
        for end in _SENTENCE_END.finditer(masked)
        if not _ABBREVIATION.search(masked, max(end.start() - 4, 0), end.start())
    ]
