"""The `papertrace` command. A subcommand's module is imported only when it is called."""

import sys
from collections.abc import Sequence
from importlib import import_module

from common.cli import fail, run
from common.errors import UserError, unknown
from common.solution import Solution

DEFAULT_SOLUTION = "feature_ranker"

# name: the module that holds a function of that name, and what it does
COMMANDS = {
    "trace": ("tracing", "rank a paper's references by how likely it grew out of them"),
    "lineage": ("lineages", "follow sources of sources through a collection"),
    "serve": ("portal", "trace and recommend in a browser"),
    "recommend": ("recommendation", "say what a new paper should cite"),
    "update": ("recommendation", "add new papers and citations to a recommender"),
    "trending": ("recommendation", "list the papers expected to be cited most"),
    "ablate": ("recommendation", "compare TGN-TRec's variants and baselines"),
    "download_data": ("download", "fetch and unpack the competition's data"),
    "train": ("", "train a solution, and save the run"),
    "train_tracer": ("calibrating", "train and calibrate a model for trace"),
    "validate": ("competition", "measure a solution's MAP on labelled papers"),
    "make_submission": ("competition", "write leaderboard files"),
    "score": ("competition", "check a leaderboard file, and score it against answers"),
    "compare": ("comparison", "set all validations side by side"),
}


def main(argv: Sequence[str] | None = None) -> None:
    first, *words = (sys.argv[1:] if argv is None else argv) or ["--help"]
    name = first.replace("-", "_")
    try:
        if first in ("-h", "--help"):
            listed = "\n".join(f"  {name:<17}{summary}" for name, (_, summary) in COMMANDS.items())
            print(f"usage: papertrace COMMAND [--help]\n\n{listed}")
        elif name == "train":
            _train(words)
        elif name in COMMANDS:
            command = getattr(import_module(f"papertrace.{COMMANDS[name][0]}"), name)
            run(command, words, name=f"papertrace {name}")
        else:
            raise unknown("command", first, COMMANDS)
    except UserError as error:
        fail(error)


def _train(words: list[str]) -> None:
    """Hand the command line, less `--solution`, to that solution's own `train.py`."""
    words = [
        part for word in words for part in (word.split("=", 1) if word.startswith("--solution=") else [word])
    ]
    name = DEFAULT_SOLUTION
    if "--solution" in words:
        at = words.index("--solution")
        if at + 1 == len(words):
            raise UserError("--solution needs a value")
        name, words = words[at + 1], words[:at] + words[at + 2 :]
    Solution.find(name).module("train").main(words)
