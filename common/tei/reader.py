"""A TEI file as a whole."""

from itertools import islice
from pathlib import Path

from common.errors import UserError
from common.paper import Paper, Reference
from common.tei.bibliography import read_entry
from common.tei.mentions import find_mentions
from common.tei.passages import read_passages
from common.tei.xml import TEI, is_inside, parse, text_of

MAX_BYTES = 32 * 2**20
MAX_MENTIONS = 50_000

_HEADER, _ENTRY = f"{TEI}teiHeader/{TEI}fileDesc", f"{TEI}biblStruct"


def read_tei(path: Path) -> Paper:
    """The paper in a file. Its id is the file's name without extensions such as `.tei.xml`."""
    return parse_tei(read_content(path), path.stem.removesuffix(".tei").removesuffix(".grobid"), str(path))


def read_content(path: Path) -> bytes:
    """A file's bytes, up to one past the limit."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size or MAX_BYTES, MAX_BYTES) + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


def parse_tei(content: bytes, paper_id: str, name: str | None = None) -> Paper:
    """The paper in `content`. Errors call it `name`."""
    name = name or paper_id
    if len(content) > MAX_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_BYTES >> 20} MiB for one paper")
    root = parse(content, name)
    lists = (part for part in root.iter(f"{TEI}listBibl") if not is_inside(part, _ENTRY))
    entries = [entry for part in lists for entry in part.iterchildren(_ENTRY)]
    references = [read_entry(entry, f"b{i}") for i, entry in enumerate(entries)]
    passages = read_passages(root)
    mentions = list(islice(find_mentions(passages, references), MAX_MENTIONS + 1))
    if len(mentions) > MAX_MENTIONS:
        raise UserError(f"{name} is over the limit of {MAX_MENTIONS:,} citations in one paper's text")
    for index, mention in mentions:
        references[index].mentions.append(mention)
    header = root.find(f"{_HEADER}/{TEI}sourceDesc/{_ENTRY}")
    own = Reference("", "") if header is None else read_entry(header)
    keywords = root.find(f"{TEI}teiHeader/{TEI}profileDesc/{TEI}textClass/{TEI}keywords")
    terms = [] if keywords is None else list(keywords) or [keywords]
    paragraphs = [passage.paragraph for passage in passages]
    return Paper(
        id=paper_id,
        title=text_of(root.find(f"{_HEADER}/{TEI}titleStmt/{TEI}title")) or own.analytic_title or "",
        abstract=" ".join(p.text.strip() for p in paragraphs if p.section.kind == "abstract"),
        keywords=tuple(filter(None, map(text_of, terms))),
        authors=own.authors,
        year=own.year,
        doi=own.doi,
        arxiv_id=own.arxiv_id,
        paragraphs=paragraphs,
        references=references,
    )
