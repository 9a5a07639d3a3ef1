"""Checking anyone's leaderboard file against a data folder, and marking it against answers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from common.dataset import Dataset, read_records
from common.errors import UserError
from common.files import read_json
from common.labels import mark_sources
from common.metrics import average_precision, reciprocal_rank
from common.submission import Submission, check_lengths, read_submission, to_list
from common.tei import read_tei
from common.validation import summarise


def check_against(submission: Submission, name: str, dataset: Dataset) -> str:
    """The split that the file is for, if it has exactly that split's papers and list lengths."""
    shared = {split: sum(r.id in submission for r in dataset.records(split)) for split in dataset.splits}
    if not any(shared.values()):
        raise UserError(f"none of the papers in {name} is listed in {dataset.folder}")
    split = max(shared, key=shared.__getitem__)
    check_lengths(submission, dataset.list_lengths(split), name)
    return split


def mark(
    submission: Submission, name: str, answers: Path, open_data: Callable[[], Dataset]
) -> dict[str, Any]:
    labels = (
        _from_titles(answers, open_data()) if isinstance(read_json(answers), list) else _from_lists(answers)
    )
    check_lengths(submission, {paper_id: len(own) for paper_id, own in labels.items()}, name)
    pairs = [(own, np.array(submission[paper_id])) for paper_id, own in labels.items()]
    precisions = np.array([average_precision(*pair) for pair in pairs])
    return summarise(precisions, np.array([reciprocal_rank(*pair) for pair in pairs]))


def _from_lists(answers: Path) -> dict[str, np.ndarray]:
    lists = read_submission(answers)
    for paper_id, own in lists.items():
        if not set(own) <= {0, 1}:
            raise UserError(f"{answers}: the answers for paper {paper_id} must each be 0 or 1")
    return {paper_id: np.array(own, dtype=bool) for paper_id, own in lists.items()}


def _from_titles(answers: Path, dataset: Dataset) -> dict[str, np.ndarray]:
    labels = {}
    for record in read_records(answers, labelled=True):
        if record.id not in dataset.xml:
            raise UserError(
                f"{dataset.folder} lacks {record.id}.xml, which {answers} needs; pass another --data"
            )
        paper = read_tei(dataset.xml[record.id])
        labels[record.id] = to_list(paper, mark_sources(paper, record.sources))
    return labels
