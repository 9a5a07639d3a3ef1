"""The keys under which a work is known. Two entries with a title key in common are one work."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from common.paper import Author, Paper, Reference


class Entry(NamedTuple):
    """What a bibliography, a paper's own header or a catalogue says of a work."""

    title: str
    authors: tuple[Author, ...] = ()
    doi: str = ""
    arxiv_id: str = ""
    year: int | None = None
    venue: str = ""


Described = Entry | Paper | Reference

DISTINCTIVE = 30  # letters. A shorter title, such as "Deep learning", may belong to several works.

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_ARXIV_DOI = "10.48550/arxiv."
# What GROBID takes for the title when it misses the real one.
_NOT_A_TITLE = re.compile(
    r"""(in)?(the)?(proceedingsof|procof|advancesinneuralinformation|(ieee|acm|ieeeacm)trans|journalof
    | (ieee|acm)?international(joint)?(conference|journal|symposium)|lecturenotesin
    | (personal|private)communication|arxiv(preprint|eprints|\d|$)|corrabs|url?https?|onlineavailable)
    | (online|available|accessed|ibid|technicalreport|phdthesis|untitled|\d*)$""",
    re.VERBOSE,
)


def folded(text: str) -> str:
    """Letters and digits alone, in lower case and without accents: PDFs lose hyphens, spaces and case."""
    if text.isascii():  # most are, and this is several times quicker
        return text.encode().lower().translate(None, _ASCII_MARKS).decode()
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def usable_title(title: str) -> str:
    """The folded title, or nothing if it is a venue or a stray word."""
    title = folded(title)
    return "" if len(title) < 3 or _NOT_A_TITLE.match(title) else title


@lru_cache(maxsize=1 << 16)
def name_words(name: str) -> tuple[str, ...]:
    """A name's folded words, less its initials."""
    return tuple(word for word in map(folded, name.split()) if len(word) > 1)


def surnames(entry: Described, count: int) -> list[str]:
    """The last word of each, since "van der Maaten" is divided in every possible way."""
    return [words[-1] for author in entry.authors[:count] if (words := name_words(author.surname))]


def person_key(author: Author) -> str:
    """An initial and a surname, which is all that many bibliographies give. Empty with no surname."""
    words = name_words(author.surname)
    return f"{folded(author.given)[:1]} {words[-1]}" if words else ""


def title_keys(entry: Described) -> list[str]:
    title = usable_title(entry.title)
    if not title or len(title) >= DISTINCTIVE:
        return [title] if title else []
    # The first author's name is proof enough. One shared co-author is not, but two are.
    names = [*_first_author(entry), *map("+".join, pairwise(surnames(entry, 4)))]
    return [f"{title}|{name}" for name in dict.fromkeys(names or [""])]


def title_of(key: str) -> str:
    return key.partition("|")[0]


def _first_author(entry: Described) -> list[str]:
    """GROBID swaps given names with surnames, makes two people of one, and may write "?" for "é"."""
    named = [author for author in entry.authors[:3] if name_words(str(author))]
    name = " ".join(str(author) for i, author in enumerate(named[:2]) if i == 0 or not author.given)
    return [*reversed(name_words(name)), *name_words(name.encode("ascii", "ignore").decode())]


def id_keys(entry: Described) -> list[str]:
    doi = entry.doi.lower().partition("10.")[2].rstrip(".,; ")
    doi = f"10.{doi}" if "/" in doi else ""
    arxiv_id = entry.arxiv_id
    if doi.startswith(_ARXIV_DOI):
        doi, arxiv_id = "", doi.removeprefix(_ARXIV_DOI)
    return [f"{kind}:{value}" for kind, value in (("doi", doi), ("arxiv", arxiv_id)) if value]
