"""Measuring any solution on labelled papers that it was not trained on."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from common.console import is_main_process, note
from common.dataset import Dataset
from common.files import fingerprint, write_json
from common.labels import Example, LabelKind
from common.metrics import average_precision, interval, reciprocal_rank
from common.runs import building, run_folder
from common.solution import Solution, SolutionConfig
from common.splits import Split, k_fold, time_split
from common.stopwatch import Stopwatch
from common.submission import submission_list, to_list, untied
from common.training import context_for, describe_job, final_scores

KIND = "validation"
FOLDER = "validations"


@dataclass(frozen=True)
class Protocol:
    """`folds` folds by paper, dealt `repeats` times; or, with `holdout_from`, the time split."""

    folds: int = 5
    repeats: int = 1
    holdout_from: int | None = None

    def __str__(self) -> str:
        if self.holdout_from is not None:
            return f"from-{self.holdout_from}"
        return f"{self.folds}-fold" + f"-x{self.repeats}" * (self.repeats > 1)

    def splits(self, examples: Sequence[Example], seed: int) -> Iterator[Split]:
        if self.holdout_from is not None:
            yield time_split(examples, self.holdout_from)
        else:
            for repeat in range(self.repeats):
                yield from k_fold(examples, self.folds, seed + repeat)


def judge(example: Example, scores: np.ndarray, kind: LabelKind) -> tuple[float, float]:
    """A paper's average precision and reciprocal rank. Official labels go by the leaderboard's list."""
    if kind == "official":
        labels, scores = to_list(example.paper, example.labels), submission_list(example.paper, scores)
    else:
        labels, scores = example.labels, untied(scores)
    return average_precision(labels, scores), reciprocal_rank(labels, scores)


def mean_figures(
    examples: Sequence[Example], scores: Sequence[np.ndarray], config: SolutionConfig
) -> dict[str, float]:
    """MAP and MRR as the model would be scored, for choosing an epoch."""
    judged = [
        judge(example, final_scores(config, example.paper, own), config.labels)
        for example, own in zip(examples, scores, strict=True)
    ]
    return dict(zip(("map", "mrr"), np.mean(judged, axis=0).tolist(), strict=True))


def summarise(precisions: np.ndarray, reciprocal_ranks: np.ndarray) -> dict[str, Any]:
    return {
        "papers": len(precisions),
        "map": float(precisions.mean()),
        "map_interval": interval(precisions),
        "mrr": float(reciprocal_ranks.mean()),
        "mrr_interval": interval(reciprocal_ranks),
    }


def validate_solution(
    solution: Solution, config: SolutionConfig, dataset: Dataset, protocol: Protocol, runs: Path, name: str
) -> dict[str, Any]:
    """Train and score on each split, keep the outcome under `runs`, and return the report."""
    manifest = describe_job(solution, config, dataset, KIND)
    manifest.details = {"name": name, "protocol": str(protocol), "train": fingerprint(dataset.files("train"))}
    # Other settings or data give another folder, so that no validation replaces a different one.
    job = hashlib.sha256(orjson.dumps([manifest.solution, manifest.config, manifest.fingerprint])).hexdigest()
    folder = runs / FOLDER / f"{run_folder(runs, name).name}-{protocol}-{job[:6]}"
    config.check()
    with building(folder, manifest) as workspace:
        stopwatch = Stopwatch()
        context = context_for(dataset, workspace)
        scored: dict[Example, list[np.ndarray]] = defaultdict(list)
        splits = list(protocol.splits(dataset.examples(config.labels), config.seed))
        for number, (train, held_out) in enumerate(splits, 1):
            model = solution.model_type.fit(config, train, context.within(f"fold-{number}"))
            scores = model.score([example.paper for example in held_out])
            for example, own in zip(held_out, scores, strict=True):
                scored[example].append(own)
            figure = mean_figures(held_out, scores, config)["map"]
            sizes = f"{len(train)} papers to train on, {len(held_out)} scored"
            note(f"fold {number}/{len(splits)}: {sizes}, MAP {figure:.3f}")
        rows = [_paper_row(example, repeats, config) for example, repeats in scored.items()]
        precision, rank, alone = np.array([[row["ap"], row["rr"], row["ap_alone"]] for row in rows]).T
        manifest.metrics = summarise(precision, rank) | {"map_alone": float(alone.mean())} | stopwatch.read()
        if is_main_process():
            write_json(workspace.output / "papers.json", rows, indent=False)
    described = {"solution": solution.name, "protocol": str(protocol), "folder": str(folder)}
    return described | manifest.metrics | {"config": asdict(config)}


def _paper_row(example: Example, repeats: list[np.ndarray], config: SolutionConfig) -> dict[str, Any]:
    """How one paper fared. `ap_alone` is before the rule about `monogr` entries."""
    paper = example.paper
    finals = [final_scores(config, paper, scores) for scores in repeats]
    precision, rank = np.mean([judge(example, scores, config.labels) for scores in finals], axis=0).tolist()
    return {
        "id": paper.id,
        "title": paper.title,
        "year": paper.year,
        "references": len(paper.references),
        "ap": precision,
        "rr": rank,
        "ap_alone": float(np.mean([judge(example, scores, config.labels)[0] for scores in repeats])),
        "first": paper.references[int(finals[0].argmax())].title,
        "sources": [paper.references[i].title for i in np.flatnonzero(example.labels)],
        "scores": np.round(repeats[0].astype(float), 5).tolist(),
    }
