"""Works as BibTeX entries."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from common.console import plain
from papertrace.sources.results import Source

# BibTeX counts even escaped braces, so those are spelled out.
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "$&%#_"}
    | {
        "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}",
        "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    }
)  # fmt: skip
_PROCEEDINGS = re.compile(r"\bproc\b|proceedings|conference|workshop|symposium|advances in", re.IGNORECASE)
_NOT_IN_AN_ID = re.compile(r"[^\w./:;()<>-]")


class Bibliography:
    """One BibTeX file, written piece by piece. Each work appears once, under a key of its own."""

    def __init__(self) -> None:
        self._works: set[tuple[str, str]] = set()
        self._keys = Counter[str]()

    def entries(self, sources: Iterable[Source]) -> str:
        return "".join(self.entry(s.title, s.authors, s.year, s.venue, s.doi, s.arxiv_id) for s in sources)

    def entry(
        self,
        title: str,
        authors: Sequence[str],
        year: object,
        venue: str = "",
        doi: str = "",
        arxiv_id: str = "",
    ) -> str:
        """The work's entry, or nothing if it has had one."""
        surname = _key_words(authors[0])[-1:] if authors else []
        word = [word for word in _key_words(title) if len(word) > 3][:1]
        key = "".join([*surname, str(year or ""), *word]) or "untitled"
        if (work := (key, re.sub(r"\W", "", title.casefold()))) in self._works:
            return ""
        self._works.add(work)
        self._keys[key] += 1
        kind, place = ("inproceedings", "booktitle") if _PROCEEDINGS.search(venue) else ("article", "journal")
        fields = {
            "title": title and f"{{{_text(title)}}}",  # the inner braces keep "BERT" from becoming "Bert"
            "author": " and ".join(map(_name, filter(None, authors))),
            place: _text(venue),
            "year": year,
            "doi": _NOT_IN_AN_ID.sub("", doi),  # styles read identifiers verbatim, escapes and all
            "eprint": _NOT_IN_AN_ID.sub("", arxiv_id),
            "archiveprefix": arxiv_id and "arXiv",
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        suffix = f"-{self._keys[key]}" * (self._keys[key] > 1)
        return f"@{kind if venue else 'misc'}{{{key}{suffix},\n{lines}}}\n\n"


def _text(text: str) -> str:
    return plain(text).translate(_LATEX)


def _name(name: str) -> str:
    """Braces keep an "and" or several commas inside a name from dividing it."""
    return f"{{{_text(name)}}}" if "and" in name.lower().split() or name.count(",") > 1 else _text(name)


def _key_words(text: str) -> list[str]:
    return re.findall(
        "[a-z]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    )
