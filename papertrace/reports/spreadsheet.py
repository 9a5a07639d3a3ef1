"""Traces as CSV, a row a reference."""

import csv
import io

from common.console import plain
from papertrace.reports.wording import citing_sentences
from papertrace.sources.results import Trace

HEADER = "file,paper,rank,id,score,title,authors,year,venue,doi,arxiv_id,reasons,mentions,sentences\n"


def csv_rows(trace: Trace, top: int | None = None) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for rank, source in enumerate(trace.references[:top], 1):
        sentences = " | ".join(f"{section}: {sentence}" for section, sentence in citing_sentences(source))
        row = (
            trace.file, trace.title, rank, source.id, f"{source.score:.6f}", source.title,
            "; ".join(source.authors), source.year or "", source.venue, source.doi, source.arxiv_id,
            "; ".join(source.reasons), len(source.mentions), sentences,
        )  # fmt: skip
        writer.writerow(map(_cell, row))
    return text.getvalue()


def _cell(value: object) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
