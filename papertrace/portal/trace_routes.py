"""Tracing an uploaded paper."""

from dataclasses import replace
from threading import Lock
from typing import Annotated

import orjson
from fastapi import APIRouter, Query, UploadFile

from papertrace.reports import bibtex, page, spreadsheet
from papertrace.reports.output import TOP
from papertrace.sources.results import Trace
from papertrace.sources.tracer import Tracer


def router(tracer: Tracer) -> APIRouter:
    routes, scoring = APIRouter(), Lock()

    def traced(upload: UploadFile) -> Trace:
        name = upload.filename or "the upload"
        paper = tracer.parse(upload.file.read(), name)
        with scoring:  # a neural model's tokenizer serves one thread at a time
            return tracer.rank(paper, name)

    @routes.post("/api/trace")
    def trace(file: UploadFile, top: Annotated[int | None, Query(ge=1)] = None) -> Trace:
        """Rank the references of one TEI file or PDF, the likeliest source first."""
        result = traced(file)
        return replace(result, references=result.references[:top])

    @routes.post("/page/trace", include_in_schema=False)
    def trace_for_page(file: UploadFile) -> dict[str, str]:
        """The view and every download at once, so that the server keeps nothing and converts a PDF once."""
        result = traced(file)
        before, after = page.frame(f"Sources of {result.file}", tracer.caveat)
        return {
            "view": page.section(result, TOP, rest=True),
            "html": before + page.section(result, TOP) + after,
            "bib": bibtex.Bibliography().entries(result.references[:TOP]),
            "csv": spreadsheet.HEADER + spreadsheet.csv_rows(result),
            "json": orjson.dumps(result).decode(),
        }

    return routes
