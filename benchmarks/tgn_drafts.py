"""Recall as an author meets it: the graph ends on some day, and is asked about the papers that came next.

The graph is cut where the run's test period starts, so the run has learned nothing from those papers. Each is
put to the Python API bare, with its authors, and with some of its references given.
"""

from functools import partial
from pathlib import Path

import numpy as np

from common.cli import run as run_command
from common.console import progress, table
from common.errors import UserError
from common.graph.dates import first_day
from common.graph.graph import Work
from common.graph.reading import read_graph
from common.runs import open_run
from papertrace.recommendation import load_recommender

GIVEN = (0, 1, 3, 10)
LONG_LIST = 15


def main(*, graph: str, run: str, until: str) -> None:
    """Measure recall@20 for the papers from the run's --test-from up to `until`."""
    if not (cut := open_run(Path(run)).config.get("test_from")):
        raise UserError(f"{run} was not trained with --test-from")
    data, recommender, random = read_graph(graph), load_recommender(run), np.random.default_rng(0)
    known = data.horizon(first_day(cut))

    def found(paper: Work, **hints: object) -> list[str]:
        ask = partial(recommender.recommend, paper.title, paper.abstract, date=cut, top=20)
        return [result.id for result in ask(**hints)]

    plain, drafts = [], []
    for number in progress(range(known, data.horizon(first_day(until))), "asking"):
        paper, references = data.papers[number], data.references_of(number)
        cited = [data.papers[i].id for i in random.permutation(references) if i < known]
        if not cited:
            continue
        unaided = found(paper, top=20 + max(GIVEN))
        hits = np.isin(cited, unaided[:20])
        plain.append(
            [
                hits.mean(),
                hits.sum() / len(references),
                np.isin(cited, found(paper, authors=paper.authors)).mean(),
            ]
        )
        if len(cited) >= LONG_LIST:
            rows = []
            for count in GIVEN:
                given, rest = cited[:count], cited[count:]
                struck = [id for id in unaided if id not in given][
                    :20
                ]  # all that one could do without --cites
                aided = found(paper, cites=given) if given else struck
                rows.append([np.isin(rest, struck).mean(), np.isin(rest, aided).mean()])
            drafts.append(rows)

    bare, strict, with_authors = np.mean(plain, axis=0)
    print(f"{len(plain)} papers: recall@20 {bare:.3f}, or {with_authors:.3f} with their authors")
    print(f"counting references to papers after the cut as misses: {strict:.3f}")
    print(f"\n{len(drafts)} papers with {LONG_LIST} references or more: recall@20 of those not given")
    print(
        table(
            ["given", "only struck out", "with --cites"], zip(GIVEN, *np.mean(drafts, axis=0).T, strict=True)
        )
    )


if __name__ == "__main__":
    run_command(main)
