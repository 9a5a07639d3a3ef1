"""The text of a TEI file, as paragraphs that know where their callouts stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from common.paper import Paragraph, Section
from common.tei.sections import Outline
from common.tei.xml import TEI, Element, text_of

# In characters. Each mention repeats its heading and its run of callouts, so longer ones are cut.
MAX_HEADING, MAX_CALLOUT = 2000, 1000

_REF, _S, _P, _DIV, _HEAD = f"{TEI}ref", f"{TEI}s", f"{TEI}p", f"{TEI}div", f"{TEI}head"
_FIGURE, _NOTE, _TABLE, _FORMULA = f"{TEI}figure", f"{TEI}note", f"{TEI}table", f"{TEI}formula"
_LABEL = f"{TEI}label"
_BLOCKS = {_S, _P, _DIV, _HEAD, _NOTE, f"{TEI}figDesc", f"{TEI}cell", f"{TEI}item"}
_SPACE = re.compile(r"\s+")
_BRACKETED = re.compile(r"\[\d{1,3}\]")


@dataclass(slots=True)
class Callout:
    start: int
    end: int
    targets: list[str]  # ids of bibliography entries


@dataclass(slots=True)
class Passage:
    paragraph: Paragraph
    callouts: list[Callout] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)  # where GROBID marked them with <s>


def read_passages(root: Element) -> list[Passage]:
    abstract = root.iterfind(f"{TEI}teiHeader/{TEI}profileDesc/{TEI}abstract")
    passages = [_flatten(element, Section("Abstract", "abstract")) for element in abstract]
    outline = Outline()
    body = [p for part in root.iterfind(f"{TEI}text/{TEI}body") for p in _read_part(part, outline)]
    running = [p.paragraph for p in body if p.paragraph.section.kind not in ("figure", "note")]
    total, done = sum(len(paragraph.text) for paragraph in running) or 1, 0
    for passage in body:
        passage.paragraph.position = 0.5  # GROBID moves figures and notes to the end, wherever they stood
    for paragraph in running:
        paragraph.position = done / total
        done += len(paragraph.text)
    back = [p for part in root.iterfind(f"{TEI}text/{TEI}back") for p in _read_part(part, None)]
    for passage in back:
        passage.paragraph.position = 1.0
    return [passage for passage in passages + body + back if passage.paragraph.text]


def _read_part(part: Element, outline: Outline | None) -> Iterator[Passage]:
    """The passages under `part`. With no outline, it is back matter."""
    section = outline.current if outline else Section("Appendix", "appendix")
    for child in part:
        tag = child.tag
        if tag == _DIV:
            if child.get("type") != "references":
                yield from _read_part(child, outline)
        elif tag == _HEAD:
            heading = text_of(child)[:MAX_HEADING]
            section = outline.enter(heading, child.get("n", "")) if outline else Section(heading, "appendix")
            if len(child):
                yield _flatten(child, section)
        elif tag == _FIGURE:
            yield _flatten(child, Section("Table" if child.get("type") == "table" else "Figure", "figure"))
        elif tag == _NOTE:
            yield _flatten(child, Section("Footnote", "note"))
        elif tag not in (_FORMULA, f"{TEI}listBibl", f"{TEI}listOrg"):
            yield _flatten(child, section)


def _flatten(element: Element, section: Section) -> Passage:
    text = _Text(element)
    paragraph, callouts = Paragraph("".join(text.pieces), section), text.callouts
    if section.kind == "figure" and text.sentence_starts and not callouts:
        # When GROBID marks the sentences of a table's caption, it drops the <ref> round each callout.
        callouts = [Callout(*printed.span(), []) for printed in _BRACKETED.finditer(paragraph.text)]
    return Passage(paragraph, callouts, text.sentence_starts)


class _Text:
    """An element's text, single-spaced, with the offsets of its callouts and sentences."""

    def __init__(self, element: Element) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.callouts: list[Callout] = []
        self.sentence_starts: list[int] = []
        self._walk(element)

    def _walk(self, element: Element) -> None:
        if text := element.text:
            self._add(text)
        for child in element:
            tag = child.tag
            if tag in _BLOCKS:
                self._add(" ")
            start = self.length
            if tag == _S:
                self.sentence_starts.append(start)
            if tag == _TABLE and child.find(f".//{_REF}") is None:
                self._add(" " + " ".join(child.itertext()))  # type: ignore[arg-type]
            elif tag != _LABEL:
                self._walk(child)
            if tag == _REF and child.get("type") == "bibr":
                targets = child.get("target", "").replace("#", "").split()
                self.callouts.append(Callout(start, min(self.length, start + MAX_CALLOUT), targets))
            if tail := child.tail:
                self._add(tail)

    def _add(self, text: str) -> None:
        if "\n" in text or "\t" in text or "\xa0" in text:
            text = _SPACE.sub(" ", text)
        if text[0] == " " and (not self.pieces or self.pieces[-1][-1] == " "):
            text = text.lstrip()
        if text:
            self.pieces.append(text)
            self.length += len(text)
