"""Finding a saved run that answers a request, and getting its leaderboard files."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from common.dataset import Dataset
from common.errors import UserError
from common.runs import is_finished, open_run
from common.solution import Solution
from common.submission import Submission, read_submission
from common.training import KIND, describe_job, load_model, predict


def matching_run(
    folders: Iterable[Path], solution: Solution, flags: Mapping[str, Any], dataset: Dataset
) -> Path | None:
    """The first finished run of `solution` that learned from this data and agrees with the flags given."""
    for folder in filter(is_finished, dict.fromkeys(folders)):
        saved = open_run(folder)
        if (saved.kind, saved.solution) != (KIND, solution.address):
            continue
        # A model of complete labels is not what a leaderboard wants, so it must be asked for.
        config = solution.configure({**saved.config, "labels": "official", **flags})
        try:
            if not saved.differences(describe_job(solution, config, dataset)):
                return folder
        except (OSError, UserError):
            continue  # a file that it learned from is gone
    return None


def summary(folder: Path) -> str:
    manifest = open_run(folder)
    settings = [
        f"{key} {manifest.config[key]}" for key in ("encoder", "epochs", "seed") if key in manifest.config
    ]
    return f"{folder} ({', '.join([manifest.solution, *settings])})"


def run_submission(folder: Path, solution: Solution, dataset: Dataset, split: str) -> Submission:
    """The run's own file for `split`, unless that split's papers have changed since."""
    if open_run(folder).details.get("predicted", {}).get(split) == dataset.fingerprint(split):
        return read_submission(folder / f"{split}.json")
    return predict(*load_model(folder, solution), dataset, split)
