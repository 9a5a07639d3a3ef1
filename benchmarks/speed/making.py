"""Making inputs. Each function takes the path to write first.

A copy has its ids suffixed and its titles' letters shifted along the alphabet. So it is another work, and its
labels and citations match just as the original's do.
"""

import csv
import gzip
import html
import json
import re
from collections.abc import Iterable
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits, punctuation
from typing import Any, TextIO

_TITLE = re.compile(r"(<title\b[^>]*(?<!/)>)([^<]+)")
_ID = re.compile(r'(?:xml:id="|target="#)[^"]+')
_SHIFTS = [
    str.maketrans(
        ascii_lowercase + ascii_uppercase,
        "".join(letters[by:] + letters[:by] for letters in (ascii_lowercase, ascii_uppercase)),
    )
    for by in range(11)
]


def tenfold_data(folder: Path, source: Path) -> None:
    """Ten copies of every XML file, and of every paper on the lists."""
    from common.dataset import LISTS, Dataset

    (folder / "paper-xml").mkdir(parents=True)
    dataset = Dataset(source)
    for paper_id, path in dataset.xml.items():
        text = path.read_text("utf-8")
        for copy in range(10):
            (folder / f"paper-xml/{paper_id}-{copy}.xml").write_text(_retitled(text, copy), "utf-8")
    for split in dataset.splits:
        rows = [
            {
                "_id": f"{record.id}-{copy}",
                "title": _shifted(record.title, copy),
                "year": record.year,
                "refs_trace": [{"title": _shifted(title, copy)} for title in record.sources],
            }
            for copy in range(10)
            for record in dataset.records(split)
        ]
        (folder / LISTS[split]).write_text(json.dumps(rows))


def tenfold_paper(path: Path, source: Path) -> None:
    """The body and the bibliography ten times over, each copy citing its own entries."""
    text = source.read_text("utf-8")
    for tag in "body", "listBibl":
        start, end = text.index(f"<{tag}>") + len(f"<{tag}>"), text.index(f"</{tag}>")
        copies = (_ID.sub(rf"\g<0>{copy}", _retitled(text[start:end], copy)) for copy in range(10))
        text = text[:start] + "".join(copies) + text[end:]
    path.write_text(text, "utf-8")


def copied_graph(folder: Path, source: Path, copies: int) -> None:
    """A graph's copies side by side, unzipped. `news/` holds a hundredth more papers, dated as its last."""
    with _opened(source / "papers.jsonl") as lines, _opened(source / "citations.csv") as table:
        papers, pairs = list(map(json.loads, lines)), list(csv.reader(table))[1:]

    def copied(papers: list[dict[str, Any]], copy: int) -> Iterable[dict[str, Any]]:
        for paper in papers:
            texts = {key: _shifted(paper.get(key) or "", copy) for key in ("title", "abstract")}
            authors = [_shifted(author, copy) for author in paper.get("authors", [])]
            yield paper | texts | {"id": f"{paper['id']}-{copy}", "authors": authors}

    write_graph(
        folder / "whole",
        (paper for copy in range(copies) for paper in copied(papers, copy)),
        ((f"{citing}-{copy}", f"{cited}-{copy}") for copy in range(copies) for citing, cited in pairs),
    )
    dates = {key: max(p[key] for p in papers if p.get(key)) for key in ("date", "year") if papers[0].get(key)}
    news = papers[-(copies * len(papers) // 100) :]
    ids = {paper["id"] for paper in news}
    write_graph(
        folder / "news",
        (paper | dates for paper in copied(news, 10)),
        ((f"{citing}-10", f"{cited}-0") for citing, cited in pairs if citing in ids),
    )


def write_graph(folder: Path, papers: Iterable[dict[str, Any]], pairs: Iterable[tuple[Any, Any]]) -> None:
    folder.mkdir(parents=True)
    (folder / "papers.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    with (folder / "citations.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("citing", "cited"), *pairs])


def tiny_encoder(folder: Path) -> None:
    """A random BERT that spells words out, so that the timings show the cost of all but the encoder."""
    from transformers import BertConfig, BertModel, logging

    logging.disable_progress_bar()
    signs = ascii_lowercase + digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *signs, *punctuation, *(f"##{s}" for s in signs)]
    shape = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(tokens))


def _shifted(text: str, copy: int) -> str:
    return text.translate(_SHIFTS[copy])


def _retitled(tei: str, copy: int) -> str:
    return _TITLE.sub(lambda title: title[1] + html.escape(_shifted(html.unescape(title[2]), copy)), tei)


def _opened(path: Path) -> TextIO:
    return path.open(encoding="utf-8") if path.exists() else gzip.open(f"{path}.gz", "rt", encoding="utf-8")
