"""The competitor's commands: validate, make a submission, and score one."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from common.console import is_main_process, note
from common.errors import UserError
from common.files import write_json
from common.runs import is_finished, open_run, run_folder
from common.solution import Solution, built_in_names
from papertrace.cli import DEFAULT_SOLUTION

if TYPE_CHECKING:
    from common.dataset import Dataset

TIME_SPLIT_YEAR = 2020
SUBMISSIONS = Path("submissions")


def validate(
    *,
    solution: str = DEFAULT_SOLUTION,
    folds: int | None = None,
    repeats: int = 1,
    holdout_from: int | None = None,
    out: str | None = None,
    data: str = "data/PST",
    runs: str = "runs",
    name: str = "",
    **flags: Any,
) -> dict[str, Any]:
    """Measure a solution's MAP and MRR on labelled papers that it was not trained on.

    It also takes --seed and the solution's own flags, which `papertrace train --solution NAME --help` lists.

    Args:
        solution: A folder's name under solutions/, or a path.
        folds: Cross-validate by paper. Quick solutions default to 5 folds.
        repeats: Deal the folds this many times, with successive seeds, and take the mean.
        holdout_from: Train on papers before this year, and score the rest. Slow solutions default to 2020.
        out: Also write the report to this JSON file.
        data: A folder in the competition's layout.
        runs: Where validations are kept, apart from trained runs.
        name: What `compare` calls this validation. It defaults to the solution's name.
    """
    method = Solution.find(solution)
    config = method.configure(flags)
    if holdout_from is not None and (folds is not None or repeats != 1):
        raise UserError("--holdout-from makes one split by year, so it takes neither --folds nor --repeats")
    if repeats < 1 or (folds is not None and folds < 2):
        raise UserError("--folds must be 2 or more, and --repeats 1 or more")
    if config.slow and folds is None and holdout_from is None and repeats == 1:
        holdout_from = TIME_SPLIT_YEAR
    dataset = _open_data(data)
    _check_out(out, dataset)
    from common.validation import Protocol, validate_solution

    protocol = Protocol(5 if folds is None else folds, repeats, holdout_from)
    report = validate_solution(method, config, dataset, protocol, Path(runs), name or method.name)
    if is_main_process():
        print(f"{method.name}, {protocol}, {config.labels} labels{', invented sample' * dataset.is_sample}")
        print(_figures(report))
        if report["map_alone"] != report["map"]:
            print(f"MAP {report['map_alone']:.4f} before monogr entries are moved last")
        if out:
            write_json(Path(out), report)
    return report


def make_submission(
    *,
    solution: str | None = None,
    split: Literal["valid", "test"] | None = None,
    out: str | None = None,
    data: str = "data/PST",
    runs: str = "runs",
    name: str = "",
    overwrite: bool = False,
    **flags: Any,
) -> list[Path]:
    """Write leaderboard files, from a saved run that matches or else from one trained now.

    It also takes --seed and the solution's own flags, which `papertrace train --solution NAME --help` lists.

    Args:
        solution: A folder's name under solutions/, or a path. It defaults to feature_ranker.
        split: valid or test. It defaults to both, or to valid with --out.
        out: The file to write, in place of submissions/RUN-SPLIT.json.
        data: A folder in the competition's layout.
        runs: Where runs are kept.
        name: The run to use or to train.
        overwrite: Train again, and replace the run of this name.
    """
    method = Solution.find(solution or _solution_of(runs, name))
    config = method.configure(flags)
    folder = run_folder(runs, name or method.name)
    dataset = _open_data(data)
    _check_out(out, dataset)
    splits = [split or "valid"] if split or out else [s for s in dataset.splits if s != "train"] or ["valid"]
    for wanted in splits:
        dataset.paths(wanted)
    from common.reuse import run_submission, summary
    from common.submission import read_submission
    from common.training import matching_run, runs_beside, train_run

    candidates = [folder] if name else [folder, *runs_beside(folder)]
    if not overwrite and (saved := matching_run(candidates, method, flags, dataset)):
        folder = saved
        note(f"reusing {summary(folder)}")
    else:
        note(f"training {folder}")
        train_run(method, config, dataset, folder, overwrite)
        if not is_main_process():
            return []  # the new run holds its files, so the main process needs no help to copy them
    # The sample's files would pass for real ones in submissions/.
    home = Path(runs) / "sample-submissions" if dataset.is_sample else SUBMISSIONS
    paths = [Path(out) if out else home / f"{folder.name}-{wanted}.json" for wanted in splits]
    for wanted, path in zip(splits, paths, strict=True):
        submission = run_submission(folder, method, dataset, wanted, **flags)
        if not (out or overwrite) and path.exists() and read_submission(path).keys() != submission.keys():
            raise UserError(f"{path} is for other papers; pass --out, or move it away")
        if is_main_process():
            write_json(path, submission, indent=False)
            print(path)
    return paths


def score(submission: str, *, answers: str | None = None, data: str | None = None) -> dict[str, Any]:
    """Check a leaderboard file's format and, given answers, print its MAP and MRR.

    Args:
        submission: The file to check.
        answers: Paper id -> list of 0 and 1, or a list of labelled papers like the train file.
        data: The folder whose papers and list lengths the file must match. It defaults to data/PST.
    """
    from common.marking import check_against, mark
    from common.submission import read_submission

    lists = read_submission(Path(submission))
    if answers:
        report = mark(lists, submission, Path(answers), lambda: _open_data(data or "data/PST"))
        print(_figures(report))
    elif data or Path("data/PST").is_dir():
        report = {"split": check_against(lists, submission, _open_data(data or "data/PST"))}
        print(f"well formed, with the {len(lists)} papers and list lengths of the {report['split']} split")
    else:
        report = {}
        print(f"well formed, with {len(lists)} papers; pass --data to check their ids and list lengths too")
    if tied := sum(len(set(scores)) < len(scores) for scores in lists.values()):
        note(f"{tied} papers have tied scores, which lowers average precision where a source is among them")
    return report


def _open_data(folder: str) -> Dataset:
    from common.dataset import Dataset

    dataset = Dataset(folder)
    note(dataset.describe())
    return dataset


def _solution_of(runs: str, name: str) -> str:
    """A named run says which solution is meant, so long as that is one of ours."""
    if not (name and is_finished(run_folder(runs, name))):
        return DEFAULT_SOLUTION
    saved = open_run(run_folder(runs, name)).solution
    return saved if saved in built_in_names() else DEFAULT_SOLUTION


def _check_out(out: str | None, dataset: Dataset) -> None:
    if out is not None and Path(out).is_dir():
        raise UserError(f"--out {out} is a folder; name a file to write")
    if out is not None and dataset.holds(Path(out)):
        raise UserError(f"--out {out} is part of the data; name another file")


def _figures(report: dict[str, Any]) -> str:
    def figure(key: str) -> str:
        low, high = report[f"{key}_interval"]
        return f"{key.upper()} {report[key]:.4f} (95% interval {low:.3f} to {high:.3f})"

    return f"{figure('map')}, {figure('mrr')}, on {report['papers']} papers"
