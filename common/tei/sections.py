"""What part of a paper a heading opens. GROBID gives one flat list, so subsections must be worked out."""

import re

from common.paper import Section, SectionKind

_KINDS: dict[SectionKind, re.Pattern[str]] = {
    "introduction": re.compile(r"introduction"),
    "related": re.compile(
        r"related|(previous|prior|existing) (work|research|art)|literature( review| survey|$)"
    ),
    "conclusion": re.compile(r"conclu|future work|^discussions?$|^summary$|limitations$|broader impact"),
    "background": re.compile(r"background|preliminar|motivation|notation"),
    "experiments": re.compile(
        r"experiment|evaluation|results|ablation|data ?sets?\b|baselines|empirical|benchmarks"
        r"|implementation det"
    ),
    "appendix": re.compile(r"appendix|acknowledg|supplementa|^supplement$"),
    "method": re.compile(r"method|approach|proposed|^our "),
}
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d+)*)\.?\s|([IVX]+)\.\s|([A-H])[.)]\s")
_LETTERED = re.compile(r"[A-H](\.\d+)* [A-Z]")  # "B Proofs", which GROBID often leaves in the body


class Outline:
    """Give it the body's headings in order."""

    def __init__(self) -> None:
        self.current = Section("", "introduction")
        self.chapter = ""  # the number of the top-level section that we are in
        self.chapter_kind: SectionKind = "introduction"

    def enter(self, heading: str, number: str) -> Section:
        if not heading:
            return self.current
        if self.chapter and self.chapter_kind == "conclusion" and not number and _LETTERED.match(heading):
            self.chapter_kind = "appendix"
        if not number and (printed := _NUMBER.match(heading)):
            number, heading = printed[printed.lastindex or 0], heading[printed.end() :]
        chapter = number.split(".")[0]
        if re.fullmatch("[A-H]", chapter):  # IEEE's subsections
            chapter = ""
        lower = heading.lower()
        named = next((kind for kind, pattern in _KINDS.items() if pattern.search(lower)), None)
        if (chapter and chapter != self.chapter) or not (chapter or self.chapter or number):
            self.chapter = chapter
            self.chapter_kind = kind = named or self._unnamed_chapter()
        elif named and self._stands_apart(named):
            kind = named
        else:
            kind = self.chapter_kind
        self.current = Section(heading, kind)
        return self.current

    def _stands_apart(self, named: SectionKind) -> bool:
        """Whether a subsection's own heading counts for more than the chapter that it is in."""
        return (
            named in ("related", "appendix")
            or self.chapter_kind == "introduction"
            or (named == "experiments" and self.chapter_kind == "method")
        )

    def _unnamed_chapter(self) -> SectionKind:
        """A heading such as "Sparse Attention" opens the method, unless the paper is past that."""
        past = self.chapter_kind in ("experiments", "conclusion", "appendix")
        return self.chapter_kind if past else "method"
