"""The `train_tracer` command: a model for `trace` whose scores are probabilities."""

from typing import Any

from common.console import note, table
from common.runs import run_folder
from common.solution import Solution

RECIPE = {"labels": "complete", "trees": 0}  # fair to books and preprints, and numpy alone can score it


def train_tracer(
    *, data: str = "data/PST", runs: str = "runs", name: str = "tracer", overwrite: bool = False, **flags: Any
) -> None:
    """Train and calibrate a model for `trace --run`, and measure it on papers that it did not see.

    It also takes the flags of `papertrace train --solution feature_ranker`.

    Args:
        data: A folder in the competition's layout.
        runs: Where runs are kept.
        name: The run's name.
        overwrite: Replace a finished run of this name.
    """
    solution = Solution.find("feature_ranker")
    config, folder = solution.configure(RECIPE | flags), run_folder(runs, name)
    from common.dataset import Dataset
    from papertrace.sources.training import FOLDS, train_calibrated

    dataset = Dataset(data)
    note(dataset.describe())
    figures = train_calibrated(solution, config, dataset, folder, overwrite).metrics
    low, high = figures["map_interval"]
    print(f"{FOLDS}-fold on {figures['papers']} papers{', invented sample' * dataset.is_sample}")
    print(f"MAP {figures['map']:.3f} (95% interval {low:.3f} to {high:.3f})")
    print(f"first answer right {figures['first']:.1%}, one of the first three {figures['first_three']:.1%}\n")
    rows = [(group, *row.values()) for group, row in figures["reliability"].items()]
    print(table(["", "references", "mean probability", "share that were sources"], rows))
    print(f"\n{folder}")
