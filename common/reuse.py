"""Getting leaderboard files out of a saved run."""

from pathlib import Path
from typing import Any

from common.dataset import Dataset
from common.runs import open_run
from common.solution import Solution
from common.submission import Submission, read_submission
from common.training import load_model, predict


def summary(folder: Path) -> str:
    manifest = open_run(folder)
    shown = {key: manifest.config.get(key, "") for key in ("members", "encoder", "epochs", "seed")}
    settings = [f"{key} {value}" for key, value in shown.items() if value != ""]
    return f"{folder} ({', '.join([manifest.solution, *settings])})"


def run_submission(
    folder: Path, solution: Solution, dataset: Dataset, split: str, **flags: Any
) -> Submission:
    """The run's own file for `split`, unless that split's papers have changed since."""
    if open_run(folder).details.get("predicted", {}).get(split) == dataset.fingerprint(split):
        return read_submission(folder / f"{split}.json")
    return predict(*load_model(folder, solution, **flags), dataset, split)
