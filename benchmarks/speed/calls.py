"""The Python API and the portal's routes, in a process that has done its imports."""

import csv
import json
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import papertrace
from speed.inputs import MAX_LENGTH, Inputs
from speed.measuring import Cost, Floor, Row, call, rows_apart, typical_call

TITLE = "Interactive exploration of large graphs with attention"


def paper_api(inputs: Inputs) -> list[Row]:
    return rows_apart(_paper_calls, inputs.paper) + rows_apart(_paper_routes, inputs.paper)


def folder_api(inputs: Inputs) -> list[Row]:
    return rows_apart(_folder_calls, inputs.data)


def recommender(run: Path, graph: Path) -> Iterator[Row]:
    from common.neural.embedding import Embedder
    from papertrace.portal.app import create_app
    from papertrace.recommender import Recommender  # its imports are no part of any call

    def parse() -> None:
        list(map(json.loads, (graph / "whole/papers.jsonl").read_text().splitlines()))
        list(csv.reader((graph / "whole/citations.csv").read_text("utf-8").splitlines()))

    copy = shutil.copytree(run, Path("copy"))
    loaded, floor = Recommender(copy), Floor("JSON", typical_call(parse))
    yield Row("`load_recommender()`", typical_call(lambda: papertrace.load_recommender(copy)), floor)
    embedder = Embedder.load(copy, MAX_LENGTH)
    encoding = Floor("the encoder", typical_call(lambda: embedder([TITLE])))
    # The first query builds the indexes, so it is left out of the timing.
    works = [{"title": r.title, "authors": r.authors, "date": r.date} for r in loaded.recommend(TITLE)]
    yield Row("`.recommend()`", typical_call(lambda: loaded.recommend(TITLE)), encoding)
    yield Row("`.trending()`", typical_call(loaded.trending), floor)
    with _serving(create_app(papertrace.Tracer(), loaded)) as portal, _serving(_empty_app()) as empty:
        for path, body in ("/api/recommend", {"title": TITLE}), ("/api/bibtex", works):
            nothing = Floor("empty route", empty("POST", "/", json=body))
            yield Row(f"`POST {path}`", portal("POST", path, json=body), nothing)
    yield Row("`.update()`", call(lambda: loaded.update(graph / "news")), floor)


def _paper_calls(paper: Path) -> Iterator[Row]:
    floor = _parsing([paper])
    yield Row("`Tracer()`", typical_call(papertrace.Tracer), floor)
    yield Row("`trace()`", typical_call(lambda: papertrace.trace(paper)), floor)


def _folder_calls(data: Path) -> Iterator[Row]:
    floor, trace_all = _parsing(list(data.rglob("*.xml"))), papertrace.trace_all
    yield Row("`trace_all()`", typical_call(lambda: deque(trace_all(data), 0)), floor)
    lineage = papertrace.lineage
    yield Row("`lineage()`", typical_call(lambda: lineage(data)), floor)


def _paper_routes(paper: Path) -> Iterator[Row]:
    from papertrace.portal.app import create_app

    form = {"file": (paper.name, paper.read_bytes())}
    with _serving(create_app(papertrace.Tracer())) as portal, _serving(_empty_app()) as empty:
        floor = Floor("empty route", empty("GET", "/"))
        for path in "/", "/report.css", "/example.tei.xml", "/openapi.json", "/api/status":
            yield Row(f"`GET {path}`", portal("GET", path), floor)
        floor = Floor("empty route", empty("POST", "/", files=form))
        for path in "/api/trace", "/page/trace":
            yield Row(f"`POST {path}`", portal("POST", path, files=form), floor)


def _parsing(files: list[Path]) -> Floor:
    from lxml import etree

    return Floor("lxml", typical_call(lambda: deque((etree.fromstring(f.read_bytes()) for f in files), 0)))


def _empty_app() -> Any:
    from fastapi import FastAPI, Request

    app = FastAPI()

    @app.api_route("/", methods=["GET", "POST"])
    async def nothing(request: Request) -> None:
        await request.body()

    return app


@contextmanager
def _serving(app: Any) -> Iterator[Callable[..., Cost]]:
    """Serve `app` on loopback, and give a function that times a request to it."""
    import httpx2
    import uvicorn

    from papertrace.portal import listen

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
            yield lambda *where, **body: typical_call(
                lambda: client.request(*where, **body).raise_for_status()
            )
        server.should_exit = True
        thread.join()
