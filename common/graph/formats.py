"""What one record means, whichever service it came from. Records are recognised by their keys."""

import ast
import re
import reprlib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from common.errors import UserError
from common.graph.dates import parse_date
from common.graph.graph import GraphBuilder, Work
from common.graph.records import Record, column_name

# Each field's names: ours, then OpenAlex's, Semantic Scholar's (API and dumps) and AMiner's.
ID = ("id", "paperid", "corpusid", "_id", "paper_id")
TITLE = ("title", "display_name")
DATE = ("date", "publication_date", "publicationdate", "year", "publication_year")
AUTHORS = ("authors", "authorships", "author")
REFERENCES = ("references", "referenced_works", "cites")
CITING = ("citing", "citingcorpusid", "citing_id")
CITED = ("cited", "citedcorpusid", "cited_id")

_OPENALEX = "https://openalex.org/"
_LONGEST_WORD = 200  # an inverted index repeats its words, so a long one could fill the memory
_SURNAME_FIRST = re.compile(r"[^\s.,]+, .+|[^.,]+, (?:\w\.[ -]?)+")
_MISSING_COMMA = re.compile(r"""(?<=['"])\s+(?=['"])""")  # NumPy prints an array with none

_column_name = lru_cache(maxsize=1024)(column_name)


def is_header(names: set[str]) -> bool:
    def has(*fields: tuple[str, ...]) -> bool:
        return all(names.intersection(field) for field in fields)

    return has(CITING, CITED) or has(ID, TITLE, DATE)


def unwrapped(record: Record, depth: int = 3) -> Iterator[Record]:
    """The records inside an API's page of results, or the record itself, with keys in lower case."""
    record = {_column_name(key): value for key, value in record.items()}
    for wrapper in ("results", "data", "citingpaper", "citedpaper"):
        if depth and wrapper in record and not any(key in record for key in (*ID, *TITLE, *CITING)):
            inner = record[wrapper]
            for item in inner if isinstance(inner, list) else [inner]:
                if isinstance(item, dict):
                    yield from unwrapped(item, depth - 1)
            return
    yield record


def is_dump_supplement(record: Record) -> bool:
    """Semantic Scholar's dumps keep abstracts and citations apart from the papers."""
    return "citingcorpusid" in record or (
        "corpusid" in record and "abstract" in record and "title" not in record
    )


def add_record(builder: GraphBuilder, record: Record) -> None:
    if any(key in record for key in CITING):
        if not any(key in record for key in CITED):
            raise UserError("this citation has no cited field")
        citing, cited = identifier(_first(record, CITING)), identifier(_first(record, CITED))
        # A dump lists billions of citations. Only those that touch the user's papers are worth keeping.
        if not is_dump_supplement(record) or (citing and cited and (citing in builder or cited in builder)):
            if not (citing and cited):
                raise UserError(f"this citation has no {'cited' if citing else 'citing'} id")
            builder.add_citation(citing, cited)
    elif is_dump_supplement(record):
        builder.add_abstract(identifier(record["corpusid"]), _text(record["abstract"]))
    else:
        paper = work(record)
        if not paper.id:
            if "paperid" in record:  # a reference that Semantic Scholar could not resolve
                return
            raise UserError("this record has no id (a paper), and no citing and cited (a citation)")
        # The services leave a title out now and then. In our own format that means a misnamed field.
        if "id" in record and paper.date and not any(key in record for key in TITLE):
            raise UserError("this paper has no title field")
        builder.add_paper(paper)
        for cited in references(record):
            builder.add_citation(paper.id, cited)
        if "paperid" in record:
            for citing in identifiers(record.get("citations")):
                builder.add_citation(citing, paper.id)


def work(record: Record) -> Work:
    date = next(filter(None, (parse_date(single(record[key])) for key in DATE if key in record)), None)
    authors = author_names(_first(record, AUTHORS))
    return Work(
        identifier(_first(record, ID)), _text(_first(record, TITLE)), _abstract(record), authors, date
    )


def references(record: Record) -> list[str]:
    return identifiers(_first(record, REFERENCES))


def identifier(value: Any) -> str:
    if type(value) is str and value.isascii():  # nearly all are, and a graph has millions
        return value.strip().removeprefix(_OPENALEX)
    if isinstance(value, dict):
        value = value.get("paperId") or value.get("id")
    if isinstance(value, float):  # pandas turns a column of numbers with a gap into floats
        value = int(value) if value.is_integer() else value
    return single(value).strip().removeprefix(_OPENALEX)


def identifiers(value: Any) -> list[str]:
    """A list of ids, or text with commas, semicolons or bars between them."""
    if (items := _items(value)) is None:
        items = re.split(r"[,;|]", identifier(value))
    return list(filter(None, map(identifier, items)))


def author_names(value: Any) -> list[str]:
    """A list of names or of a service's author objects, or one line such as `A. One, B. Two and C. Three`."""
    if (items := _items(value)) is None:
        line = re.sub(r"\([^()]*\)", "", _text(value))  # arXiv puts affiliations in brackets
        items = re.split(r"[;|]", line)
        if len(items) == 1:
            items = [name for part in re.split(r" and | & ", line) for name in _between_commas(part)]
    people = (item.get("author") or item if isinstance(item, dict) else item for item in items)
    names = (
        _first(person, ("name", "display_name")) if isinstance(person, dict) else person for person in people
    )
    return list(filter(None, map(_text, names)))


def _between_commas(names: str) -> list[str]:
    """`A. One, B. Two` is two people, and so is `One, Ann, van Two, B.`"""
    pieces = list(filter(None, map(str.strip, names.split(","))))
    pairs = [", ".join(pieces[i : i + 2]) for i in range(0, len(pieces), 2)]
    return pairs if all(map(_SURNAME_FIRST.fullmatch, pairs)) else pieces


def _abstract(record: Record) -> str:
    """OpenAlex and AMiner V12 give each word's positions instead of the text."""
    if text := _text(record.get("abstract")):
        return text
    try:
        index = record.get("abstract_inverted_index") or (record.get("indexed_abstract") or {}).get(
            "InvertedIndex"
        )
        words = sorted((place, word) for word, places in (index or {}).items() for place in places)
    except (AttributeError, TypeError, RecursionError) as error:
        raise UserError("the abstract's inverted index does not map words to lists of positions") from error
    return _text(" ".join(word[:_LONGEST_WORD] for _, word in words))


def _items(value: Any) -> Sequence[Any] | None:
    """The items of a list, which may be written as text, as pandas puts it in a table. Otherwise None."""
    if isinstance(value, str) and value.startswith("[") and len(value) < 100_000:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(_MISSING_COMMA.sub(",", value))
    return value if isinstance(value, list | tuple) else [value] if isinstance(value, dict) else None


def _first(record: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if (value := record.get(name)) is not None:
            return value
    return None


def _text(value: Any) -> str:
    return " ".join(single(value).split())


def single(value: Any) -> str:
    """One value as text that can be written out and compared."""
    if value is None or value != value:  # pandas writes a gap as NaN
        return ""
    if type(value) in (list, dict):
        if value:
            raise UserError(f"expected one text or number, not {reprlib.repr(value):.60}")
        return ""
    if (text := str(value)).isascii():
        return text
    # Cutting an abstract short can leave half of a surrogate pair, and macOS keeps accents apart.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())
