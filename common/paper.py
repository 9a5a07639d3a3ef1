"""A paper as every solution sees it: its text, its references, and where each reference is cited."""

from dataclasses import dataclass, field
from typing import Literal

Span = tuple[int, int]
SectionKind = Literal[
    "abstract", "introduction", "related", "background", "method", "experiments", "conclusion",
    "appendix", "figure", "note",
]  # fmt: skip


@dataclass(slots=True, frozen=True)
class Section:
    heading: str
    kind: SectionKind


@dataclass(slots=True, eq=False)
class Paragraph:
    text: str
    section: Section
    position: float = 0.0  # where it starts, from 0 at the start of the body to 1 at its end


@dataclass(slots=True, eq=False)
class Sentence:
    """A sentence that cites something."""

    text: str
    paragraph: Paragraph
    offset: int  # in the paragraph's text
    groups: list[Span]  # its runs of callouts, such as "[3], [7]", in `text`
    callouts: int = 0


@dataclass(slots=True, eq=False)
class Mention:
    sentence: Sentence
    span: Span  # this callout, in the sentence's text
    group: Span  # the run of callouts that it stands in
    group_size: int

    @property
    def section(self) -> Section:
        return self.sentence.paragraph.section

    @property
    def position(self) -> float:
        return self.sentence.paragraph.position

    def marked(self, target: str, other: str = "") -> tuple[str, str]:
        """The sentence up to and including `target`, which replaces this callout's group, and the rest.

        Every other group becomes `other`. So does the company that this callout keeps in its own group.
        """
        text, cursor = self.sentence.text, 0
        before: list[str] = []
        pieces, after = before, list[str]()
        for start, end in self.sentence.groups:
            pieces.append(text[cursor:start])
            cursor = end
            if (start, end) == self.group:
                pieces.append(target)
                pieces = after
                pieces += [other] * min(self.group_size - 1, 3)
            else:
                pieces.append(other)
        pieces.append(text[cursor:])
        return " ".join(" ".join(before).split()), " ".join(" ".join(after).split())


@dataclass(slots=True, frozen=True)
class Author:
    given: str
    surname: str

    def __str__(self) -> str:
        return f"{self.given} {self.surname}".strip()


@dataclass(slots=True, eq=False)
class Reference:
    id: str
    title: str  # the real one, wherever GROBID put it
    # The organisers' labels and list lengths go by this alone. None where the element is absent.
    analytic_title: str | None = None
    venue: str = ""
    authors: tuple[Author, ...] = ()
    year: int | None = None
    doi: str = ""
    arxiv_id: str = ""
    mentions: list[Mention] = field(default_factory=list)

    def contexts(self, words: int = 15) -> list[str]:
        """Each sentence that cites this, to `words` either side. Its callout is "@", and any other is "#"."""
        once_each = {mention.sentence: mention.marked("@", "#") for mention in self.mentions}
        return [
            " ".join(left.split()[-words - 1 :] + right.split()[:words]) for left, right in once_each.values()
        ]


@dataclass(eq=False)
class Paper:
    id: str
    title: str
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    authors: tuple[Author, ...] = ()
    year: int | None = None
    doi: str = ""
    arxiv_id: str = ""
    paragraphs: list[Paragraph] = field(default_factory=list)  # the abstract, captions and notes too
    references: list[Reference] = field(default_factory=list)

    @property
    def body(self) -> str:
        apart = ("abstract", "figure", "note", "appendix")
        return "\n".join(p.text for p in self.paragraphs if p.section.kind not in apart)

    @property
    def gap(self) -> str | None:
        """What the file lacks that a good ranking needs, if anything."""
        if not self.references:
            return "it has no bibliography"
        if not any(reference.mentions for reference in self.references):
            return "its text has no callouts to its bibliography" if self.body else "it has no body text"
        return None
