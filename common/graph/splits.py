"""Dividing a graph's queries by date. A query is a paper that cites at least one earlier paper."""

from dataclasses import dataclass

import numpy as np

from common.errors import UserError
from common.graph.dates import first_day, iso_day
from common.graph.graph import CitationGraph

_DEFAULT_SHARES = (0.75, 0.88)  # of the queries, before the valid and the test period
_RUN = 64


@dataclass(frozen=True)
class Split:
    """Each period's queries, in the order in which they are asked."""

    valid_day: int
    test_day: int
    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray

    def summary(self) -> str:
        return (
            f"{len(self.train):,} train queries, {len(self.valid):,} valid from {iso_day(self.valid_day)}, "
            f"{len(self.test):,} test from {iso_day(self.test_day)}"
        )


def split_by_date(graph: CitationGraph, valid_from: str | None = None, test_from: str | None = None) -> Split:
    """A paper whose date spans a boundary, such as a bare year, is a query in neither period."""
    queries = np.flatnonzero(np.diff(graph.references.indptr))
    if not len(queries):
        raise UserError(f"no paper cites an earlier paper of the graph ({graph.summary()})")
    queries = queries[np.argsort(graph.first_day[queries], kind="stable")]
    first, last = graph.first_day[queries], graph.last_day[queries]
    valid_day, test_day = (int(first[int(share * len(first))]) for share in _DEFAULT_SHARES)
    if test_from:
        test_day = first_day(test_from)
        earlier = first[first < test_day]
        valid_day = int(earlier[int(0.85 * len(earlier))]) if len(earlier) else test_day - 1
    if valid_from:
        valid_day = first_day(valid_from)
        later = first[first > valid_day]
        if not test_from:
            test_day = int(later[len(later) // 2]) if len(later) else valid_day + 1
    if valid_day >= test_day:
        raise UserError(
            f"--valid-from ({iso_day(valid_day)}) must be before --test-from ({iso_day(test_day)})"
        )
    periods = {
        "train": queries[last < valid_day],
        "valid": queries[(first >= valid_day) & (last < test_day)],
        "test": queries[first >= test_day],
    }
    split = Split(valid_day, test_day, **periods)
    for name, members in periods.items():
        if not len(members):
            raise UserError(
                f"the {name} period is empty ({split.summary()}); papers with references run from "
                f"{iso_day(first[0])} to {iso_day(last.max())}, so move --valid-from or --test-from"
            )
    return split


def thinned(queries: np.ndarray, limit: int) -> np.ndarray:
    """At most `limit` queries, in evenly spread runs: neighbours in time share a model's state."""
    if len(queries) <= limit:
        return queries
    runs = max(1, limit // max(_RUN, limit // 32))
    return np.concatenate([part[-(limit // runs) :] for part in np.array_split(queries, runs)])
