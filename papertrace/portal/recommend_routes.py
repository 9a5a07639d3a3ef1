"""Recommending what a new paper should cite."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Body, HTTPException
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from papertrace.reports.bibtex import Bibliography

if TYPE_CHECKING:
    from papertrace.recommender import Recommender


class Draft(BaseModel, extra="forbid"):
    title: str = Field(max_length=1_000)
    abstract: str = Field("", max_length=20_000)
    authors: list[str] = Field([], max_length=1_000)
    date: str | int | None = Field(None, description="See only the papers before this date.")
    cites: list[str] = Field([], max_length=1_000, description="Ids that the draft already cites.")
    top: int = Field(10, ge=1, le=100)


class Recommended(BaseModel):
    id: str
    title: str
    authors: list[str]
    date: str
    score: float
    reasons: list[str]


class Recommendations(BaseModel):
    recommendations: list[Recommended]


class Work(BaseModel):
    title: str
    authors: list[str] = []
    date: str = Field("", pattern=r"^(\d{4}(-\d\d){0,2})?$")


def router(recommender: "Recommender | None") -> APIRouter:
    routes = APIRouter()

    @routes.post("/api/recommend")
    def recommend(draft: Draft) -> Recommendations:
        """What this paper should cite, best first."""
        if not recommender:
            raise HTTPException(404, "this server has no recommender; start it with --run")
        found = recommender.recommend(**draft.model_dump())
        return Recommendations(recommendations=[Recommended(**asdict(one)) for one in found])

    @routes.post("/api/bibtex", response_class=PlainTextResponse)
    def export(works: Annotated[list[Work], Body(max_length=1_000)]) -> str:
        """These works as one BibTeX file. A list of recommendations can be sent back as it came."""
        bibliography = Bibliography()
        return "".join(bibliography.entry(work.title, work.authors, work.date[:4]) for work in works)

    return routes
