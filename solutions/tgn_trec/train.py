"""Train a recommender on --graph or, without it, a source tracer on --data. `--help` lists the flags."""

import sys
from pathlib import Path
from typing import Any

from common.cli import run
from common.console import is_main_process, note, table
from common.flags import configure
from common.runs import run_folder
from common.solution import Solution
from common.train_command import train_command

# As a script, this file is in no package, so it reaches its own folder's modules through the solution.
_SOLUTION = Solution.find(Path(__file__).resolve().parent)
_CONFIG = _SOLUTION.module("config").RecommenderConfig


def train(*, graph: str, runs: str = "runs", name: str = "", overwrite: bool = False, **flags: Any) -> None:
    """Train a citation recommender, measure it on the test period, and save the run with the whole graph.

    Give the same command again to resume a job that was stopped. Without --graph, this trains a source tracer
    instead; `--data DIR --help` lists those flags.

    Args:
        graph: A folder with papers.jsonl and citations.csv, an export, or a folder of TEI files.
        runs: Where runs are kept.
        name: The run's name. It defaults to the solution's.
        overwrite: Replace a finished run of this name.
    """
    config, folder = configure(_CONFIG, flags), run_folder(runs, name or _SOLUTION.name)
    from common.graph.reading import read_graph

    citations = read_graph(graph)
    note(citations.summary())
    metrics = _SOLUTION.module("experiment").train_recommender(citations, config, folder, overwrite).metrics
    if is_main_process():
        print(_SOLUTION.module("evaluation").report(metrics["test"]))
        trending = metrics["trending"]
        print("\nCitations in the test period's first year")
        print(table(["", *trending["trending"]], [[name, *row.values()] for name, row in trending.items()]))
        print(f"\n{folder}")


def main(argv: list[str] | None = None) -> None:
    words = sys.argv[1:] if argv is None else argv
    flags = {word.partition("=")[0] for word in words}
    if flags & {"--graph", "-g", "--valid-from", "--test-from"} or flags in ({"--help"}, {"-h"}):
        run(train, words, _CONFIG, f"{_SOLUTION.name}/train.py")
    else:
        train_command(__file__, words)


if __name__ == "__main__":
    main()
