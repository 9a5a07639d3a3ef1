"""The leaderboard's file: paper id -> scores in [0, 1], where position i is entry `b<i>`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from common.errors import UserError
from common.files import read_json
from common.paper import Paper

Submission = dict[str, list[float]]

_STEPS = 10**6  # six decimals stay distinct in a reader's float32 too


def positions(paper: Paper) -> np.ndarray:
    """Each reference's place in the list. Where ids are not `b<i>`, it is the bibliography's order."""
    numbers = [int(r.id[1:]) for r in paper.references if re.fullmatch(r"b\d{1,4}", r.id)]
    return np.array(
        numbers if len(set(numbers)) == len(paper.references) else range(len(paper.references)), int
    )


def list_length(paper: Paper) -> int:
    """The list ends at the last entry that has an `analytic/title` element, even an empty one."""
    listed = np.array([reference.analytic_title is not None for reference in paper.references], dtype=bool)
    return int(positions(paper)[listed].max(initial=-1)) + 1


def to_list(paper: Paper, values: np.ndarray, length: int | None = None, fill: float = 0) -> np.ndarray:
    """One value a reference, laid out as the leaderboard's list."""
    places = positions(paper)
    laid_out = np.full(list_length(paper) if length is None else length, fill, dtype=values.dtype)
    inside = places < len(laid_out)
    laid_out[places[inside]] = values[inside]
    return laid_out


def untied(log_odds: np.ndarray) -> np.ndarray:
    """Probabilities, nudged apart where they are equal, since a tie costs average precision."""
    if np.isnan(log_odds).any():
        raise UserError("the solution gave a score that is not a number")
    worst_first = np.argsort(-log_odds, kind="stable")[::-1]
    probabilities = 0.5 + 0.5 * np.tanh(log_odds[worst_first].astype(float) / 2)
    steps = np.empty(len(log_odds))
    steps[worst_first] = np.round(probabilities * (_STEPS - len(steps))) + np.arange(len(steps))
    return steps / _STEPS


def submission_list(paper: Paper, log_odds: np.ndarray, length: int | None = None) -> np.ndarray:
    return untied(to_list(paper, log_odds.astype(float), length, fill=-np.inf))


def read_submission(path: Path) -> Submission:
    """A file's lists, once its shape and numbers are known to be right."""
    submission = read_json(path)
    if not isinstance(submission, dict) or not submission:
        raise UserError(f"{path} must be one JSON object of paper id -> list of scores")
    for paper_id, scores in submission.items():
        if not isinstance(scores, list):
            raise UserError(f"{path}: paper {paper_id} must have a list of scores")
        for position, score in enumerate(scores):
            if not _is_score(score):
                raise UserError(
                    f"{path}: paper {paper_id} has {score!r:.40} at {position}; scores lie in [0, 1]"
                )
    return submission


def check_lengths(submission: Submission, lengths: Mapping[str, int], name: object) -> None:
    if missing := sorted(lengths.keys() - submission.keys()):
        raise UserError(f"{name} lacks {len(missing)} of the {len(lengths)} papers, such as {missing[0]}")
    if extra := sorted(submission.keys() - lengths.keys()):
        raise UserError(f"{name} has {len(extra)} papers that are not in the split, such as {extra[0]}")
    for paper_id, length in lengths.items():
        if len(submission[paper_id]) != length:
            raise UserError(f"{name}: paper {paper_id} has {len(submission[paper_id])} scores, not {length}")


def _is_score(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1
