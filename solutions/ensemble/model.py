"""A weighted sum of other solutions' scores.

Every member is first trained on four fifths of the papers, and chooses its epoch among those. The weights
come from its scores for the other fifth. Then it is trained again on all the papers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from common import solution
from common.console import note
from common.files import read_json, write_json
from common.labels import Example
from common.listwise import Lists, fit_listwise, log_shares
from common.members import Member, save_member
from common.paper import Paper
from common.splits import inner_split

from .config import Config

# A fifth of the papers is little to tell close members apart by, so weights are drawn toward equal ones.
PENALTY = 10.0


@dataclass
class Model:
    teams: list[list[solution.Model]]  # for each member, a model for each seed
    weights: np.ndarray

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: solution.Context) -> Self:
        members = config.teams()
        weights = np.ones(1)
        if len(members) > 1:
            train, held_out = inner_split(examples, config.seed)
            trial = _fit_all(members, train, context.within("inner"))
            lists = Lists.of(held_out, config.labels)
            scores = np.vstack(_member_scores(trial, [example.paper for example in held_out]))[lists.rows]
            weights = 1 / len(members) + fit_listwise([scores], lists, PENALTY, scores.mean(axis=1))[0]
            note(
                "weights: " + ", ".join(f"{m} {w:.2f}" for m, w in zip(config.members, weights, strict=True))
            )
        return cls(_fit_all(members, examples, context), weights)

    def score(self, papers: Sequence[Paper]) -> list[np.ndarray]:
        return [log_shares(scores @ self.weights) for scores in _member_scores(self.teams, papers)]

    def save(self, folder: Path) -> None:
        write_json(folder / "weights.json", self.weights.tolist())
        for i, team in enumerate(self.teams):
            for j, model in enumerate(team):
                save_member(model, folder / _place(i, j))

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        teams = [
            [member.load(folder / _place(i, j)) for j, member in enumerate(team)]
            for i, team in enumerate(config.teams())
        ]
        return cls(teams, np.array(read_json(folder / "weights.json")))


def _fit_all(
    members: list[list[Member]], examples: Sequence[Example], context: solution.Context
) -> list[list[solution.Model]]:
    def fit(member: Member, place: str) -> solution.Model:
        if saved := context.saved_run(member.solution, member.config, examples):
            note(f"{place}: reusing {saved}")
            return member.load(saved)
        note(f"{place}: training {member.solution.name} on {len(examples)} papers")
        return member.fit(examples, context.within(place))

    return [[fit(member, _place(i, j)) for j, member in enumerate(team)] for i, team in enumerate(members)]


def _member_scores(teams: list[list[solution.Model]], papers: Sequence[Paper]) -> list[np.ndarray]:
    """For each paper, a row a reference and a column a member."""
    columns = [
        [np.mean(by_seed, axis=0) for by_seed in zip(*(model.score(papers) for model in team), strict=True)]
        for team in teams
    ]
    return [np.column_stack(of_paper) for of_paper in zip(*columns, strict=True)]


def _place(member: int, seed: int) -> str:
    return f"member-{member + 1}-seed-{seed + 1}"
