"""The commands for citation recommendation, and the way in to its Python API.

Importing this module is quick: torch loads with the first use of `Recommender`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from common.console import is_main_process, note, plain, table
from common.errors import UserError, unknown
from common.flags import configure
from common.runs import open_run, run_folder
from solutions.tgn_trec.config import KIND, VARIANTS, RecommenderConfig

if TYPE_CHECKING:
    from papertrace.recommender import Recommendation, Recommender


def load_recommender(run: str | Path) -> "Recommender":
    """Open a run that `papertrace train --solution tgn_trec --graph ...` saved."""
    open_run(Path(run), KIND)  # refuse a wrong folder before the slow imports
    from papertrace.recommender import Recommender

    return Recommender(run)


def recommend(
    *,
    run: str = "runs/tgn_trec",
    title: str | None = None,
    abstract: str = "",
    authors: str = "",
    date: str = "",
    cites: str = "",
    queries: str = "",
    top: int = 10,
    json: bool = False,
) -> None:
    """Say what a new paper should cite, and why.

    Args:
        run: A trained recommender.
        title: The paper's title.
        abstract: Its abstract, which helps a great deal.
        authors: Its authors, with semicolons or commas between them.
        date: See only the papers before this date. By default, see them all.
        cites: Ids that the draft already cites, with commas between them. They guide the results.
        queries: Instead of a title, a file of queries (JSON lines or CSV), or a paper's TEI file.
        top: How many papers to list for each query.
        json: Print one JSON object a query.
    """
    if (title is None) == (not queries):
        raise UserError("give either --title or --queries")
    if queries and (abstract or authors or cites or date):
        raise UserError(
            "--abstract, --authors, --cites and --date go with --title; put them in the query file"
        )
    _require_positive("--top", top)
    from papertrace.queries import Query, read_queries

    asked = (
        read_queries(Path(queries)) if queries else [Query.of(title or "", abstract, authors, date, cites)]
    )
    recommender = load_recommender(run)
    answers = recommender.recommend_many(asked, top) if queries else [recommender.answer(asked[0], top)]
    for query, results in zip(asked, answers, strict=True):
        if json:
            print(orjson.dumps({"id": query.id, "recommendations": results}).decode())
        else:
            print(f"# {plain(query.id)}: {plain(query.title)}\n" * bool(queries) + _listing(results))


def update(*, graph: str, run: str = "runs/tgn_trec") -> None:
    """Add papers and citations to a recommender, without training it again.

    Args:
        graph: A file or folder, in any format that training takes. What the run already has is skipped.
        run: A trained recommender.
    """
    if not Path(graph).exists():
        raise UserError(f"{graph} does not exist")
    recommender = load_recommender(run)
    papers, citations = recommender.update(graph)
    note(recommender.summary)
    print(f"added {papers:,} papers and {citations:,} citations to {plain(run)}")


def trending(*, run: str = "runs/tgn_trec", days: int = 365, top: int = 20, json: bool = False) -> None:
    """List the papers that are expected to be cited most, by papers like those of the run's graph.

    Args:
        run: A trained recommender.
        days: The span of the forecast, from the graph's last day.
        top: How many papers to list.
        json: Print one JSON object a paper.
    """
    _require_positive("--top", top)
    _require_positive("--days", days)
    forecasts = load_recommender(run).trending(days, top)
    if json:
        print(*(orjson.dumps(forecast).decode() for forecast in forecasts), sep="\n")
    else:
        rows = [(f"{f.expected:.1f}", f.last_year, f.id, f.date, f.title) for f in forecasts]
        print(table(["expected", "last year", "id", "date", "title"], rows))


def ablate(
    *,
    graph: str,
    variants: tuple[str, ...] = tuple(VARIANTS),
    runs: str = "runs",
    name: str = "tgn_trec-ablation",
    overwrite: bool = False,
    **flags: Any,
) -> None:
    """Make the TGN-TRec paper's Table 2: train each variant and baseline, and measure it on the test period.

    It also takes the flags of `papertrace train --solution tgn_trec`, such as --encoder and --valid-from.

    Args:
        graph: A graph, as for training.
        variants: The rows to train, with commas between them.
        runs: Where runs are kept.
        name: The name under which the figures and curves are saved.
        overwrite: Replace a finished comparison of this name.
    """
    config, folder = configure(RecommenderConfig, flags), run_folder(runs, name)
    for variant in set(variants) - VARIANTS.keys():
        raise unknown("variant", variant, VARIANTS)
    from common.graph.reading import read_graph

    citations = read_graph(graph)
    note(citations.summary())
    from solutions.tgn_trec.evaluation import report
    from solutions.tgn_trec.experiment import compare_variants

    manifest = compare_variants(citations, config, list(dict.fromkeys(variants)), folder, overwrite)
    if is_main_process():
        print(report(manifest.metrics["test"]))


def _listing(results: Sequence["Recommendation"]) -> str:
    lines = []
    for place, result in enumerate(results, 1):
        authors = ", ".join(result.authors[:3]) + " et al." * (len(result.authors) > 3)
        lines.append(f"{place:>3}. {result.score:.3f}  {result.title}")
        details = ["  ".join(filter(None, [result.id, result.date, authors])), "; ".join(result.reasons)]
        lines += [f"{'':12}{detail}" for detail in details]
    return "\n".join(map(plain, lines))


def _require_positive(flag: str, value: int) -> None:
    if value < 1:
        raise UserError(f"{flag} must be above 0")
