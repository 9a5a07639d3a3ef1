"""A trained recommender, for use from Python."""

import hashlib
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from common.console import note, progress
from common.errors import UserError
from common.graph import metrics
from common.graph.dates import span
from common.graph.graph import GraphBuilder
from common.graph.reading import read_into
from common.knowledge.keys import usable_title
from common.runs import building, open_run
from papertrace.queries import Query
from solutions.tgn_trec.config import KIND
from solutions.tgn_trec.reasons import Explainer
from solutions.tgn_trec.search import Question
from solutions.tgn_trec.trained import Trained

_THREADS = ThreadpoolController()


@dataclass(frozen=True)
class Recommendation:
    id: str
    title: str
    authors: list[str]
    date: str  # a day, a month or a year, in ISO form
    score: float  # roughly the chance that a paper like the query cites it
    reasons: list[str]


@dataclass(frozen=True)
class Forecast:
    id: str
    title: str
    authors: list[str]
    date: str
    expected: float  # citations in the coming span
    last_year: int


class Recommender:
    """Threads may share one. Bad input raises `UserError`, whose message is fit to show."""

    def __init__(self, run: str | Path) -> None:
        self.folder = Path(run).resolve()
        self._manifest = open_run(self.folder, KIND)
        self._trained = Trained.load(self.folder)
        self._titles: dict[str, int] = {}
        self._lock = threading.RLock()

    @property
    def summary(self) -> str:
        """The size and dates of the graph, in words."""
        return self._trained.graph.summary()

    def recommend(
        self,
        title: str,
        abstract: str = "",
        *,
        authors: str | Sequence[str] = (),
        date: object = None,
        cites: str | Sequence[str] = (),
        top: int = 10,
    ) -> list[Recommendation]:
        """What this paper should cite, best first. The ids in `cites` guide the results, and are not in them.

        With a `date`, only the papers and citations before it are seen.
        """
        return self.answer(Query.of(title, abstract, authors, date, cites), top)

    def answer(self, query: Query, top: int = 10) -> list[Recommendation]:
        if top < 1:
            raise UserError("top must be above 0")
        # NumPy's threads spin after each product, on the cores that torch needs next.
        with self._lock, _THREADS.limit(limits=1, user_api="blas"):
            trained, paper = self._trained, query.paper
            day, cites = self._placed(query)
            question = Question(trained.vectorizer([paper], trained.embedder([paper.text])), day, cites)
            ranking = trained.pipeline.rank(question)
            explain = Explainer(trained.pipeline.signals, question, paper.text, ranking.evidence)
            papers, log_odds = ranking.best(top)
            return [
                Recommendation(*self._described(found), score, explain(found))
                for found, score in zip(papers.tolist(), expit(log_odds.astype(float)).tolist(), strict=True)
            ]

    def recommend_many(self, queries: Sequence[Query], top: int = 10) -> list[list[Recommendation]]:
        """Each query's answer. All are checked first, then taken by date, so memory is replayed once."""
        days = []
        for query in queries:
            try:
                days.append(self._placed(query)[0])
            except UserError as error:
                raise UserError(f"query {query.id}: {error}") from error
        order = sorted(range(len(queries)), key=days.__getitem__)
        answers = {i: self.answer(queries[i], top) for i in progress(order, "recommending")}
        return [answers[i] for i in range(len(queries))]

    def trending(self, days: int = 365, top: int = 20) -> list[Forecast]:
        """The papers that are expected to be cited most in the `days` after the graph ends."""
        if days < 1 or top < 1:
            raise UserError("days and top must be above 0")
        with self._lock:
            graph, today = self._trained.graph, self._today()
            expected = self._trained.expected_citations(today, days)
            last_year = graph.citation_counts(graph.year_before(len(graph)), today)
            return [
                Forecast(*self._described(paper), float(expected[paper]), int(last_year[paper]))
                for paper in metrics.top(expected, top)
            ]

    def update(self, path: str | Path) -> tuple[int, int]:
        """Add the papers and citations in a file or folder, and save the run. Returns how many were new.

        If anything fails, this object and the run both stay as they were.
        """
        with self._lock:
            before = self._trained.graph
            builder = GraphBuilder(before)
            read_into(builder, Path(path))
            graph = builder.build()
            added = len(graph) - len(before), graph.references.nnz - before.references.nnz
            if not any(added) and len(graph.waiting) == len(before.waiting):
                note(f"nothing new, as the run and {path} together have {graph.summary()}")
                return added
            fingerprint = hashlib.sha256(
                (self._manifest.fingerprint + graph.fingerprint()).encode()
            ).hexdigest()
            details = self._manifest.details | {"graph": graph.summary()}
            manifest = replace(self._manifest, fingerprint=fingerprint[:16], details=details)
            with building(self.folder, manifest) as workspace:
                if open_run(self.folder) != self._manifest:
                    raise UserError(f"another command changed {self.folder} meanwhile; run the update again")
                grown = self._trained.grown(graph)
                grown.save(workspace.output)
                _carry_over(self.folder, workspace.output)
            self._trained, self._manifest, self._titles = grown, manifest, {}
            return added

    def _today(self) -> int:
        return int(self._trained.graph.last_day[-1]) + 1

    def _placed(self, query: Query) -> tuple[int, np.ndarray]:
        """The day on which a query is asked, and the numbers of the earlier papers that it cites."""
        graph, date = self._trained.graph, query.paper.date
        if missing := [id for id in query.cites if id not in graph.index]:
            more = f" and {len(missing) - 3} more" * (len(missing) > 3)
            raise UserError(
                f"cites names ids that are not in the graph: {', '.join(missing[:3])}{more} "
                f"(its ids look like {graph.papers[-1].id})"
            )
        cites = {graph.index[id] for id in query.cites}
        if query.cited_titles is not None:
            cites |= {paper for paper in map(self._titled, query.cited_titles) if paper is not None}
            if (itself := self._titled(query.title)) is not None:
                date = graph.papers[itself].date
        day = min(span(date)[0], self._today()) if date else self._today()
        if not (horizon := graph.horizon(day)):
            raise UserError(f"the graph has no paper before {date}; its first is from {graph.papers[0].date}")
        return day, np.array(sorted(paper for paper in cites if paper < horizon), np.int64)

    def _titled(self, title: str) -> int | None:
        if not self._titles:
            self._titles = {
                usable_title(paper.title): i for i, paper in enumerate(self._trained.graph.papers)
            }
            self._titles.pop("", None)
        return self._titles.get(usable_title(title))

    def _described(self, number: int) -> tuple[str, str, list[str], str]:
        paper = self._trained.graph.papers[number]
        return paper.id, paper.title, list(paper.authors), str(paper.date)


def _carry_over(run: Path, output: Path) -> None:
    """Keep all that an update does not write anew: the curves, and whatever the user put in the run."""
    for path in sorted(run.rglob("*")):
        target = output / path.relative_to(run)
        if path.is_dir() and not path.is_symlink():
            target.mkdir(exist_ok=True)
        elif not target.exists():
            shutil.copy2(path, target, follow_symlinks=False)
