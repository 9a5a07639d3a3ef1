"""Training a model for readers: a ranker on complete labels, and its calibration."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from common.console import progress
from common.dataset import Dataset
from common.labels import Example
from common.runs import Manifest, building, is_done, open_run
from common.solution import Context, Model, Solution, SolutionConfig
from common.splits import k_fold
from common.submission import untied
from common.tei import read_tei
from common.training import context_for, describe_job
from common.validation import judge, summarise
from papertrace.sources.calibration import Calibration
from papertrace.sources.tracer import EXAMPLE

FOLDS, INNER_FOLDS = 5, 4
BAND_EDGES = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1)


def train_calibrated(
    solution: Solution, config: SolutionConfig, dataset: Dataset, folder: Path, overwrite: bool
) -> Manifest:
    """Measure the whole recipe in cross-validation, then follow it on every paper and save the run."""
    manifest = describe_job(solution, config, dataset)
    if is_done(folder, manifest, overwrite):
        return open_run(folder)
    config.check()
    with building(folder, manifest, overwrite) as workspace:
        examples, context = dataset.examples(config.labels), context_for(dataset, workspace)
        log_odds: dict[Example, np.ndarray] = {}
        for train, held_out in progress(k_fold(examples, FOLDS, config.seed), "cross-validating"):
            model, calibration = fit_calibrated(solution, config, train, context)
            log_odds |= {example: calibration.log_odds(own) for example, own in _scored(model, held_out)}
        model, calibration = fit_calibrated(solution, config, examples, context)
        model.save(workspace.output)
        manifest.metrics = measure(log_odds)
        # If these scores ever come out otherwise, the features have changed since the weights were fitted.
        example_scores = model.score([read_tei(EXAMPLE)])[0].round(5).tolist()
        manifest.details = {"calibration": asdict(calibration), "example_scores": example_scores}
    return manifest


def fit_calibrated(
    solution: Solution, config: SolutionConfig, examples: Sequence[Example], context: Context
) -> tuple[Model, Calibration]:
    """A model is too sure of the papers that it trained on, so it is calibrated on out-of-fold scores."""
    scored = [
        pair
        for train, held_out in k_fold(examples, INNER_FOLDS, config.seed)
        for pair in _scored(solution.model_type.fit(config, train, context), held_out)
    ]
    calibration = Calibration.fit([own for _, own in scored], [example.labels for example, _ in scored])
    return solution.model_type.fit(config, examples, context), calibration


def measure(log_odds: dict[Example, np.ndarray]) -> dict[str, Any]:
    """How good the order is, and for groups of references, the mean probability beside the true share."""
    precision, reciprocal = np.array([judge(*pair, "complete") for pair in log_odds.items()]).T
    chances = list(map(untied, log_odds.values()))
    said, truth = np.concatenate(chances), np.concatenate([example.labels for example in log_odds])
    band = np.digitize(said, BAND_EDGES[1:-1])
    groups = {f"{BAND_EDGES[i]:.0%} to {BAND_EDGES[i + 1]:.0%}": band == i for i in np.unique(band)}
    groups["first answers"] = np.concatenate([own == own.max() for own in chances])
    groups["books and preprints"] = np.array(
        [not reference.analytic_title for example in log_odds for reference in example.paper.references]
    )
    return summarise(precision, reciprocal) | {
        "first": float(np.mean(reciprocal == 1)),
        "first_three": float(np.mean(reciprocal >= 1 / 3)),
        "reliability": {
            name: {"references": int(rows.sum()), "said": said[rows].mean(), "were": truth[rows].mean()}
            for name, rows in groups.items()
            if rows.any()
        },
    }


def _scored(model: Model, examples: Sequence[Example]) -> list[tuple[Example, np.ndarray]]:
    return list(zip(examples, model.score([example.paper for example in examples]), strict=True))
