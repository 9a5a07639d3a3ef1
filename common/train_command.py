"""The command line of every solution's `train.py`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from common.cli import run
from common.console import is_main_process, note
from common.runs import run_folder
from common.solution import Solution


def train_command(script: str, argv: Sequence[str] | None = None) -> None:
    """Train the solution in whose folder `script` lies."""
    solution = Solution.find(Path(script).resolve().parent)

    def train(
        *, data: str = "data/PST", runs: str = "runs", name: str = "", overwrite: bool = False, **flags: Any
    ) -> None:
        """Train on the labelled papers, and save the run with its leaderboard files.

        Give the same command again to resume a job that was stopped.

        Args:
            data: A folder in the competition's layout.
            runs: Where runs are kept.
            name: The run's name. It defaults to the solution's.
            overwrite: Replace a finished run of this name.
        """
        config = solution.configure(flags)
        folder = run_folder(runs, name or solution.name)
        from common.dataset import Dataset
        from common.training import train_run

        dataset = Dataset(data)
        note(dataset.describe())
        train_run(solution, config, dataset, folder, overwrite)
        if is_main_process():
            print(folder)

    run(train, argv, solution.config_type, f"{solution.name}/train.py")
