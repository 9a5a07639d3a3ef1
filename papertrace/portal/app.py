"""The web application: its routes put together, behind its guards."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from common.errors import UserError
from common.tei.reader import MAX_BYTES
from papertrace.portal import recommend_routes, trace_routes
from papertrace.reports.page import STYLESHEET
from papertrace.sources.tracer import EXAMPLE, Tracer

if TYPE_CHECKING:
    from papertrace.recommender import Recommender

FORM_BYTES = 2**12  # what a multipart form adds round its file
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Status(BaseModel):
    caveat: str
    takes_pdf: bool
    max_bytes: int
    recommender: str | None


def create_app(
    tracer: Tracer, recommender: "Recommender | None" = None, hosts: Sequence[str] = ("*",)
) -> FastAPI:
    """Only requests for one of `hosts` are answered, so no other site can point its name at the portal."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="papertrace", docs_url=None, redoc_url=None)

    @app.get("/api/status")
    def status() -> Status:
        """What this server can do."""
        graph = recommender.summary if recommender else None
        return Status(
            caveat=tracer.caveat, takes_pdf=bool(tracer.grobid), max_bytes=MAX_BYTES, recommender=graph
        )

    @app.get("/report.css", include_in_schema=False)
    def stylesheet() -> Response:
        return FileResponse(STYLESHEET)

    @app.get("/example.tei.xml", include_in_schema=False)
    def example() -> Response:
        return FileResponse(EXAMPLE)

    @app.exception_handler(UserError)
    def refuse(request: Request, error: UserError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)

    @app.middleware("http")
    async def add_headers(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await answer(request)
        response.headers.update(HEADERS)
        return response

    app.include_router(trace_routes.router(tracer))
    app.include_router(recommend_routes.router(recommender))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BYTES + FORM_BYTES)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=list(hosts))
    return app
