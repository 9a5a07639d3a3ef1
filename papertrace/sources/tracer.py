"""A trained model, put to work on one paper at a time."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from common.errors import UserError
from common.paper import Paper
from common.runs import open_run
from common.solution import Solution
from common.submission import untied
from common.tei import parse_tei
from common.tei.reader import MAX_BYTES, read_content
from common.training import KIND, final_scores, load_model
from papertrace.sources.calibration import Calibration
from papertrace.sources.grobid import START_COMMAND, Grobid
from papertrace.sources.reasons import Facts, effects, explain
from papertrace.sources.results import Source, Trace
from solutions.feature_ranker.model import Model as FeatureRanker

SHIPPED = Path(__file__).with_name("shipped")
EXAMPLE = Path(__file__).with_name("example.tei.xml")
# Reasons go to the first few references and to any other likely one. Further down, they would mislead.
EXPLAINED, LIKELY = 5, 0.05


class Tracer:
    """The shipped model, or the one in `run`. Bad input raises `UserError`, whose message is fit to show."""

    def __init__(
        self,
        run: str | Path | None = None,
        *,
        solution: str | None = None,
        grobid: str | Grobid | None = None,
    ) -> None:
        if solution and not run:
            raise UserError("--solution goes with --run")
        self.grobid = Grobid(grobid) if isinstance(grobid, str) else grobid
        self.folder = Path(run or SHIPPED)
        self.manifest = open_run(self.folder, KIND)
        self.model, config = load_model(self.folder, Solution.find(solution) if solution else None)
        self.config = replace(config, monogr_last=False)  # that rule serves the leaderboard, not readers
        fitted = self.manifest.details.get("calibration")
        self.calibration = Calibration(**fitted) if fitted else None
        if isinstance(self.model, FeatureRanker):
            try:
                self.model.score([self.read(EXAMPLE)])
            except ValueError as error:
                raise UserError(f"{self.folder} was trained on other features; train it again") from error

    @property
    def caveat(self) -> str:
        """How far to trust the answers."""
        if not self.calibration:
            return f"The scores of {self.folder.name} give an order, and are not calibrated probabilities."
        figures = self.manifest.metrics
        field = "computer-science " * (self.folder == SHIPPED)
        return (
            f"The model learned from {figures['papers']} {field}papers. On such papers that it has not seen, "
            f"its first answer is a source {figures['first']:.0%} of the time, "
            f"and one of its first three {figures['first_three']:.0%}."
        )

    def trace(self, path: str | Path) -> Trace:
        return self.rank(self.read(Path(path)), shown(path))

    def read(self, path: Path) -> Paper:
        return self.parse(read_content(path), shown(path))

    def parse(self, content: bytes, name: str) -> Paper:
        """The paper in a TEI file or a PDF. Errors call it `name`."""
        if content.startswith(b"%PDF-") and len(content) <= MAX_BYTES:
            if not self.grobid:
                raise UserError(
                    f"{name} is a PDF, so it needs GROBID. Start one with `{START_COMMAND}`, "
                    "and pass --grobid http://localhost:8070"
                )
            return parse_tei(self.grobid.convert(content, name), name, f"GROBID's answer to {name}")
        return parse_tei(content, name)

    def probabilities(self, paper: Paper) -> np.ndarray:
        """One for each reference, in the bibliography's order. No two are equal."""
        if not paper.references:
            return np.zeros(0)
        scores = final_scores(self.config, paper, self.model.score([paper])[0])
        return untied(self.calibration.log_odds(scores) if self.calibration else scores)

    def rank(self, paper: Paper, file: str) -> Trace:
        probabilities, facts, own_effects = self.probabilities(paper), Facts(paper), self._effects(paper)
        sources = []
        for place, i in enumerate((-probabilities).argsort().tolist()):
            reference, score = paper.references[i], probabilities.item(i)
            reasons = (
                explain(facts, reference, own_effects[i]) if place < EXPLAINED or score >= LIKELY else []
            )
            sources.append(Source.of(reference, score, reasons))
        authors = list(map(str, paper.authors))
        return Trace(file, paper.title, authors, paper.year, bool(self.calibration), paper.gap, sources)

    def _effects(self, paper: Paper) -> np.ndarray | list[None]:
        if not (isinstance(self.model, FeatureRanker) and paper.references):
            return [None] * len(paper.references)
        [features] = self.model.features([paper])
        return effects(features.names, self.model.linear.contributions(features))


def trace(path: str | Path, *, run: str | Path | None = None, grobid: str | None = None) -> Trace:
    """Rank one paper's references by how likely it grew out of them.

    `path` is GROBID's TEI, or a PDF if `grobid` is a server's address. `run` is a model of your own.
    """
    return (Tracer(run, grobid=grobid) if run else _shipped(grobid)).trace(path)


def shown(path: str | Path) -> str:
    """A path as text that can be written out, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")


@cache
def _shipped(grobid: str | None) -> Tracer:
    return Tracer(grobid=grobid)
