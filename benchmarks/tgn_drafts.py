"""Recall as an author meets it: a run that ends on some day, asked about the papers that came next.

It trains a default run on the graph up to --cut, and puts each later paper to the Python API with no date,
with its authors, and with some of its references given. Every reference to a paper of the run is an answer.
"""

from pathlib import Path

import numpy as np

from common.cli import run
from common.console import progress, table
from common.graph.dates import first_day
from common.graph.graph import GraphBuilder
from common.graph.reading import read_graph
from papertrace.recommendation import load_recommender
from solutions.tgn_trec.config import RecommenderConfig
from solutions.tgn_trec.experiment import train_recommender

GIVEN = (0, 1, 3, 10)
LONG_LIST = 15


def main(*, graph: str, cut: str, until: str, folder: str, encoder: str = RecommenderConfig.encoder) -> None:
    """Measure recall@20 for the papers from `cut` up to `until`. The run is kept in `folder`."""
    whole, builder = read_graph(graph), GraphBuilder()
    known, papers = whole.horizon(first_day(cut)), whole.papers
    for paper in papers[:known]:
        builder.add_paper(paper)
    for citing, cited in zip(*whole.citations(0, known), strict=True):
        builder.add_citation(papers[citing].id, papers[cited].id)
    train_recommender(builder.build(), RecommenderConfig(encoder=encoder), Path(folder), overwrite=False)
    recommender, random = load_recommender(folder), np.random.default_rng(0)

    bare, with_authors, in_whole_graph, drafts = [], [], [], []
    for number in progress(range(known, whole.horizon(first_day(until))), "asking"):
        paper, references = papers[number], whole.references_of(number)
        cited = [papers[i].id for i in random.permutation(references) if i < known]

        def found(paper=paper, top=20, **hints) -> list[str]:
            return [
                result.id for result in recommender.recommend(paper.title, paper.abstract, top=top, **hints)
            ]

        if cited:
            unaided = found(top=20 + max(GIVEN))
            bare.append(np.isin(cited, unaided[:20]).mean())
            in_whole_graph.append(bare[-1] * len(cited) / len(references))
            with_authors.append(np.isin(cited, found(authors=paper.authors)).mean())
        if len(cited) >= LONG_LIST:
            # Striking the given papers from the unaided results is what a user could do without --cites.
            struck = [[id for id in unaided if id not in cited[:n]][:20] for n in GIVEN]
            aided = [found(cites=cited[:n]) if n else unaided[:20] for n in GIVEN]
            drafts.append(
                [
                    [np.isin(cited[n:], ids).mean() for n, ids in zip(GIVEN, lists, strict=True)]
                    for lists in (struck, aided)
                ]
            )

    print(f"{len(bare)} papers: recall@20 {np.mean(bare):.3f}, or {np.mean(with_authors):.3f} with authors")
    print(f"counting references to papers after the cut as misses: {np.mean(in_whole_graph):.3f}")
    print(f"\n{len(drafts)} papers with {LONG_LIST} references or more: recall@20 of those not given")
    print(
        table(["given", "only struck out", "with --cites"], zip(GIVEN, *np.mean(drafts, axis=0), strict=True))
    )


if __name__ == "__main__":
    run(main)
