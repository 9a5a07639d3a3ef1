"""Saved validations, and which of them may be compared."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from common.errors import UserError, unknown
from common.files import read_json
from common.runs import MANIFEST, open_run
from common.validation import FOLDER, KIND

METRICS = ("map", "map_interval", "map_alone", "mrr", "mrr_interval", "seconds", "cpu_seconds")


@dataclass(frozen=True)
class Outcome:
    """How one paper fared."""

    id: str
    title: str
    year: int | None
    references: int
    ap: float
    first: str
    sources: list[str]


@dataclass
class Validation:
    name: str
    folder: Path
    protocol: str
    labels: str
    config: dict[str, Any]
    metrics: dict[str, Any]
    outcomes: list[Outcome]  # in order of id

    @property
    def exam(self) -> Hashable:
        """Equal for two validations that were scored on the same papers, against the same answers."""
        return self.labels, tuple((o.id, o.references, tuple(o.sources)) for o in self.outcomes)

    def is_called(self, name: str) -> bool:
        return name in (self.name, self.folder.name)


def read_validations(runs: Path) -> list[Validation]:
    folders = sorted(path.parent for path in (runs / FOLDER).glob(f"[!.]*/{MANIFEST}"))
    if not folders:
        raise UserError(f"{runs} holds no validation; run `papertrace validate`, or pass another --runs")
    return list(map(_read, folders))


def _read(folder: Path) -> Validation:
    saved = open_run(folder, KIND)
    try:
        rows = sorted(read_json(folder / "papers.json"), key=lambda row: row["id"])
        if len(rows) != saved.metrics["papers"]:
            raise ValueError("papers are missing")
        return Validation(
            saved.details["name"],
            folder,
            saved.details["protocol"],
            saved.config["labels"],
            saved.config,
            {name: saved.metrics[name] for name in METRICS},
            [Outcome(*(row[field.name] for field in fields(Outcome))) for row in rows],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{folder} is damaged ({error!r}); validate it again, or delete it") from error


def comparable_groups(validations: Sequence[Validation], names: Sequence[str]) -> list[list[Validation]]:
    """One group for each set of papers. Given `names`, only those validations, where all of them meet."""
    for name in names:
        require_name(validations, name)
    by_exam = defaultdict(list)
    for validation in validations:
        if not names or any(map(validation.is_called, names)):
            by_exam[validation.exam].append(validation)
    groups = [g for g in by_exam.values() if all(any(v.is_called(name) for v in g) for name in names)]
    if not groups:
        found = "; ".join(
            f"{v.name}: {v.protocol}, {len(v.outcomes)} papers, {v.labels} labels"
            for group in by_exam.values()
            for v in group
        )
        raise UserError(
            f"these were not scored on the same papers and labels ({found}); "
            "validate them with the same --data, --labels, and --folds or --holdout-from"
        )
    return sorted(groups, key=len, reverse=True)


def require_name(validations: Sequence[Validation], name: str) -> None:
    if not any(validation.is_called(name) for validation in validations):
        raise unknown("validation", name, {validation.name for validation in validations})
