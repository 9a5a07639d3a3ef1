"""Training any source-tracing solution into a run, and opening that run again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError

from common.console import is_main_process, note
from common.dataset import Dataset
from common.errors import UserError
from common.files import fingerprint, read_json, write_json
from common.labels import Example, monogr_last
from common.paper import Paper
from common.runs import Manifest, Workspace, building, is_done, is_finished, open_run
from common.solution import Context, Model, Solution, SolutionConfig, built_in_names
from common.stopwatch import Stopwatch
from common.submission import Submission, check_lengths, submission_list

KIND = "source-tracing"


def describe_job(solution: Solution, config: SolutionConfig, dataset: Dataset, kind: str = KIND) -> Manifest:
    learned_from = fingerprint([*dataset.files("train"), *config.inputs(dataset)])
    return Manifest(kind, solution.address, asdict(config), learned_from)


def context_for(dataset: Dataset, workspace: Workspace) -> Context:
    return Context(dataset.corpus, dataset.rule_examples, workspace)


def train_run(
    solution: Solution, config: SolutionConfig, dataset: Dataset, folder: Path, overwrite: bool = False
) -> Manifest:
    """Train on the labelled papers, and save the model with its leaderboard files."""
    manifest = describe_job(solution, config, dataset)
    if is_done(folder, manifest, overwrite):
        note(f"{folder} is already trained with these data and settings; --overwrite trains it again")
        return open_run(folder)
    splits = [split for split in dataset.splits if split != "train"]
    manifest.details["predicted"] = {split: dataset.fingerprint(split) for split in splits}
    config.check()
    with building(folder, manifest, overwrite) as workspace:
        stopwatch = Stopwatch()
        examples = dataset.examples(config.labels)
        for split in splits:  # a damaged file should stop the job before training, not after
            dataset.papers(split)
            dataset.list_lengths(split)

        def saved_run(member: Solution, settings: SolutionConfig, wanted: Sequence[Example]) -> Path | None:
            if overwrite or list(wanted) != examples:
                return None
            return matching_run(runs_beside(folder), member, asdict(settings), dataset)

        context = replace(context_for(dataset, workspace), saved_run=saved_run)
        model = solution.model_type.fit(config, examples, context)
        submissions = {split: predict(model, config, dataset, split) for split in splits}
        if is_main_process():
            model.save(workspace.output)
            for split, submission in submissions.items():
                write_json(workspace.output / f"{split}.json", submission, indent=False)
            manifest.metrics = {"papers": len(examples), **_best_epoch(workspace.output), **stopwatch.read()}
    return manifest


def runs_beside(folder: Path) -> list[Path]:
    return sorted(set(folder.parent.glob("[!.]*")) - {folder})


def matching_run(
    folders: Iterable[Path], solution: Solution, flags: Mapping[str, Any], dataset: Dataset
) -> Path | None:
    """The first finished run of `solution` that learned from this data and agrees with the flags given."""
    for folder in filter(is_finished, folders):
        try:
            saved = open_run(folder, KIND)
            if saved.solution == solution.address:
                # A model of complete labels is not what a leaderboard wants, so it must be asked for.
                config = solution.reconfigure(saved.config | {"labels": "official"}, flags)
                if not saved.differences(describe_job(solution, config, dataset)):
                    return folder
        except (OSError, UserError):
            continue  # another kind of run, or a file that it learned from is gone
    return None


def load_model(folder: Path, solution: Solution | None = None, **flags: Any) -> tuple[Model, SolutionConfig]:
    """A run's model. A run cannot name code to execute: a solution from elsewhere must be handed in."""
    manifest = open_run(folder, KIND)
    if solution is None and manifest.solution not in built_in_names():
        raise UserError(f"{folder} was trained by the code in {manifest.solution}; pass that as --solution")
    solution = solution or Solution.find(manifest.solution)
    config = solution.reconfigure(manifest.config, flags)
    try:
        return solution.model_type.load(config, folder), config
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise UserError(f"{folder} is damaged ({error}); train it again with --overwrite") from error


def final_scores(config: SolutionConfig, paper: Paper, scores: np.ndarray) -> np.ndarray:
    """A model's scores for one paper, after the rule about `monogr` entries where that applies."""
    if np.shape(scores) != (len(paper.references),) or not np.isfinite(scores).all():
        raise UserError(f"the solution did not give one finite score to each reference of paper {paper.id}")
    scores = np.asarray(scores, dtype=float)
    return monogr_last(paper, scores) if config.monogr_last and config.labels == "official" else scores


def predict(model: Model, config: SolutionConfig, dataset: Dataset, split: str) -> Submission:
    papers = dataset.papers(split)
    lengths = dataset.list_lengths(split)
    submission = {
        paper.id: submission_list(paper, final_scores(config, paper, scores), lengths[paper.id]).tolist()
        for paper, scores in zip(papers, model.score(papers), strict=True)
    }
    check_lengths(submission, lengths, f"the {split} prediction")
    return submission


def _best_epoch(folder: Path) -> dict[str, float]:
    if not (folder / "history.json").exists():
        return {}
    history = read_json(folder / "history.json")
    return {"best_epoch": history["best_epoch"], **history["epochs"][history["best_epoch"] - 1]}
