"""Why a reference ranks high, in plain words.

The model says which kinds of evidence raised a score. The words come from the paper itself, so a reason is
given only where it is true of the reference.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import islice, pairwise

import numpy as np

from common.paper import Paper, Reference, Sentence
from solutions.feature_ranker.cues import CUES
from solutions.feature_ranker.entries import people
from solutions.feature_ranker.words import STOP_WORDS, code

MOST_REASONS = 4
LEAST_EFFECT = 0.05  # on the log-odds

_TELLING = ("inspired", "builds_on", "follows", "based", "similar", "contrasts", "compares", "original")
_CUE_WORDS = [word.replace("*", "[a-z]*") for cue in _TELLING for word in CUES[cue].split()]
_CUE = re.compile("|".join(_CUE_WORDS))
_WORD = re.compile(r"[^\W\d_]{4,}")
FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_NAME = r"[A-Za-z][\w+-]*[A-Z\d][\w+-]*"  # a capital or digit inside sets "BERT" and "word2vec" apart
_NAME_BEFORE_CALLOUT = re.compile(rf"(?<![\w+-])({_NAME})[ (\[]*$")
_NAME_IN_TITLE = re.compile(r"([A-Za-z][\w+-]{2,}):")
_STOP_WORDS = frozenset(STOP_WORDS.tolist())
_KEY_SECTIONS = ("method", "abstract", "introduction", "conclusion")


class Facts:
    """Each method says one thing about a reference of this paper, or None if that does not hold."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._words_round: dict[Reference, Iterable[str]] = {}

    def often(self, reference: Reference) -> str | None:
        if (count := len(reference.mentions)) < 2:
            return None
        sections = len({mention.section for mention in reference.mentions})
        spread = f" in {sections} sections" * (sections > 1)
        most = ", more than any other work" * (count > self._runner_up_count)
        return f"cited {'twice' if count == 2 else f'{count} times'}{spread}{most}"

    def alone(self, reference: Reference) -> str | None:
        count = sum(sentence.callouts == 1 for sentence in _sentences(reference))
        return f"cited on its own in {_some_sentences(count)}" if count else None

    def named(self, reference: Reference) -> str | None:
        found = (
            _NAME_BEFORE_CALLOUT.search(mention.sentence.text, max(mention.span[0] - 40, 0), mention.span[0])
            for mention in reference.mentions
            if mention.group_size == 1
        )
        if titled := _NAME_IN_TITLE.match(reference.title):
            how, name = "its title opens with", titled[1]
        elif names := [match[1] for match in found if match]:
            how, name = "cited right after", Counter(names).most_common(1)[0][0]
        else:
            return None
        count = _occurrences(name, self._text)
        return f"{how} “{name}”, which the paper says {count} times" if count > 2 else None

    def cued(self, reference: Reference) -> str | None:
        cues = sorted(filter(_CUE.fullmatch, self._citing_words(reference)), key=_cue_rank)
        return f"cited with the word{'s' * (len(cues) > 1)} {_quoted(cues[:2])}" if cues else None

    def first_person(self, reference: Reference) -> str | None:
        count = sum(bool(FIRST_PERSON.search(sentence.text)) for sentence in _sentences(reference))
        return f"cited with “we” or “our” in {_some_sentences(count)}" if count else None

    def in_key_sections(self, reference: Reference) -> str | None:
        sections = dict.fromkeys(mention.section for mention in reference.mentions)
        headings = [s.heading for kind in _KEY_SECTIONS for s in sections if s.kind == kind and s.heading]
        short = [heading for heading in headings if len(heading) < 50]
        return f"cited under {_quoted(short[:2])}" if short else None

    def opens_paragraph(self, reference: Reference) -> str | None:
        opens = any(sentence.offset == 0 for sentence in _sentences(reference))
        return "cited in the first sentence of a paragraph" if opens else None

    def like_title(self, reference: Reference) -> str | None:
        for part, words in self._own_words.items():
            if shared := _sharing(_words(reference.title), words):
                return f"its title shares {_quoted(shared[:3])} with the paper's {part}"
        return None

    def like_context(self, reference: Reference) -> str | None:
        unsaid = self._own_words["title"] - _either_number(reference.title)  # the rest is for `like_title`
        shared = _sharing(self._citing_words(reference), unsaid)
        return f"cited alongside {_quoted(shared[:3])}, from the paper's title" if shared else None

    def shared_author(self, reference: Reference) -> str | None:
        shared = (a for a in reference.authors if a.given and a.surname and people([a]) <= self._authors)
        return next((f"{author} is named as an author of both" for author in shared), None)

    def recent(self, reference: Reference) -> str | None:
        if not reference.year or 3 * bisect_left(self._years, reference.year) < 2 * len(self._years):
            return None
        return "among the newest third of the references"

    def _citing_words(self, reference: Reference) -> Iterable[str]:
        if reference not in self._words_round:
            self._words_round[reference] = _words(" ".join(s.text for s in _sentences(reference)))
        return self._words_round[reference]

    @cached_property
    def _runner_up_count(self) -> int:
        return sorted([0, *(len(reference.mentions) for reference in self.paper.references)])[-2]

    @cached_property
    def _years(self) -> list[int]:
        return sorted(reference.year for reference in self.paper.references if reference.year)

    @cached_property
    def _text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.paper.paragraphs)

    @cached_property
    def _own_words(self) -> dict[str, set[str]]:
        parts = {"title": self.paper.title, "abstract": self.paper.abstract}
        return {part: _either_number(text) for part, text in parts.items()}

    @cached_property
    def _authors(self) -> set[str]:
        return people(self.paper.authors)


# Each fact, and how the names of the features that it speaks for begin.
_EVIDENCE: dict[Callable[[Facts, Reference], str | None], tuple[str, ...]] = {
    Facts.often: ("mentions.", "spread."),
    Facts.named: ("name.",),
    Facts.cued: tuple(f"cue.{cue}." for cue in _TELLING),
    Facts.alone: ("alone.",),
    Facts.first_person: ("own_work.",),
    Facts.like_title: ("title.",),
    Facts.like_context: ("context.",),
    Facts.shared_author: ("authors.shared",),
    Facts.recent: ("age.",),
    Facts.opens_paragraph: ("discussed.opens_paragraph",),
    Facts.in_key_sections: tuple(f"section.{kind}" for kind in _KEY_SECTIONS),
}
_FACTS = list(_EVIDENCE)


def effects(names: tuple[str, ...], contributions: np.ndarray) -> np.ndarray:
    """A row a reference and a column a fact: what that fact's features add to the score."""
    return contributions[:, : len(names)] @ _membership(names)


def explain(facts: Facts, reference: Reference, own_effects: np.ndarray | None) -> list[str]:
    """The true facts that raised the score most. For a model that cannot say, the first few that are true."""
    candidates = _FACTS
    if own_effects is not None:
        candidates = [_FACTS[i] for i in (-own_effects).argsort() if own_effects[i] >= LEAST_EFFECT]
    reasons = filter(None, (fact(facts, reference) for fact in candidates))
    return list(islice(reasons, MOST_REASONS))


@cache
def _membership(names: tuple[str, ...]) -> np.ndarray:
    return np.array([[name.startswith(starts) for starts in _EVIDENCE.values()] for name in names], float)


def _sentences(reference: Reference) -> Iterable[Sentence]:
    return dict.fromkeys(mention.sentence for mention in reference.mentions)


def _words(text: str) -> Iterable[str]:
    return dict.fromkeys(_WORD.findall(text.lower()))


def _either_number(text: str) -> set[str]:
    """The words of `text`, each with and without a final s."""
    return {word.removesuffix("s") + ending for word in _words(text) for ending in ("", "s")}


def _sharing(words: Iterable[str], others: set[str]) -> list[str]:
    """Those of `words` that are among `others` and carry meaning. A singular and its plural count once."""
    shared = (word for word in filter(others.__contains__, words) if code(word) not in _STOP_WORDS)
    return list({word.removesuffix("s"): word for word in shared}.values())


@cache
def _cue_rank(word: str) -> int:
    return next(rank for rank, cue in enumerate(_CUE_WORDS) if re.fullmatch(cue, word))


def _occurrences(word: str, text: str) -> int:
    """How often `word` stands whole in `text`. Compiling a pattern for each word would take far longer."""
    pieces = text.split(word)
    return sum(not (left[-1:].isalnum() or right[:1].isalnum()) for left, right in pairwise(pieces))


def _some_sentences(count: int) -> str:
    return "one sentence" if count == 1 else f"{count} sentences"


def _quoted(words: list[str]) -> str:
    *others, last = (f"“{word}”" for word in words)
    return f"{', '.join(others)} and {last}" if others else last
