"""A `biblStruct`, which describes a bibliography entry or the paper itself."""

import re

from common.paper import Author, Reference
from common.tei.xml import TEI, XML_ID, Element, is_inside, text_of

_ANALYTIC, _TITLE, _DATE, _IDNO = f"{TEI}analytic", f"{TEI}title", f"{TEI}date", f"{TEI}idno"
_PERSON, _SURNAME, _AUTHOR, _NOTE = f"{TEI}persName", f"{TEI}surname", f"{TEI}author", f"{TEI}note"
_YEAR = re.compile(r"(?<!\d)(1[6-9]\d\d|20\d\d)(?!\d)")
_ARXIV_ID = re.compile(r"(?:arxiv|abs)\W{0,3}(\d{4}\.\d{4,5}|[a-z-]+/\d{7})", re.IGNORECASE)


def read_entry(entry: Element, default_id: str = "") -> Reference:
    reference = Reference(entry.get(XML_ID) or default_id, "")
    titles, notes, authors, editors = [], [], list[Author](), list[Author]()
    for element in entry.iter(_PERSON, _TITLE, _DATE, _IDNO, _NOTE):
        tag = element.tag
        if tag == _PERSON:
            (authors if _parent_tag(element) == _AUTHOR else editors).append(_read_person(element))
        elif len(element) and is_inside(element, _TITLE, _IDNO, _NOTE):
            continue  # its text has been read already
        elif tag == _TITLE:
            if _parent_tag(element) == _ANALYTIC and reference.analytic_title is None:
                reference.analytic_title = text_of(element)
            elif title := text_of(element):
                titles.append(title)
        elif tag == _DATE:
            if not reference.year and (year := _YEAR.search(element.get("when") or element.text or "")):
                reference.year = int(year[0])
        elif tag == _IDNO:
            if element.get("type", "").upper() == "DOI":
                reference.doi = text_of(element).lower()
            elif arxiv_id := _ARXIV_ID.search(f"{element.get('type')} {text_of(element)}"):
                reference.arxiv_id = arxiv_id[1]
        elif element.get("type") in (None, "raw_reference"):
            notes.append(text_of(element))  # all that is left of an entry that GROBID could not take apart
    reference.title = reference.analytic_title or (
        titles.pop(0) if titles else max(notes, key=len, default="")
    )
    reference.venue = titles[0] if titles else ""
    reference.authors = tuple(authors or editors)
    return reference


def _parent_tag(element: Element) -> str:
    return element.getparent().tag  # type: ignore[union-attr]


def _read_person(person: Element) -> Author:
    given, surname = [], ""
    for part in person:
        if part.tag == _SURNAME:
            surname = (part.text or "").strip()
        elif part.tag == f"{TEI}forename" and part.text:
            given.append(part.text.strip())
    return Author(" ".join(given), surname)
