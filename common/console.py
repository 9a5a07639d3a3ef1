"""Terminal output. Results go to standard output; notes and progress go to standard error."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

# Escape codes and bidirectional overrides would let a paper's title rewrite the screen.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def is_main_process() -> bool:
    """Launchers set RANK, so this needs no torch."""
    return os.environ.get("RANK", "0") == "0"


def plain(text: object) -> str:
    """`text` as one line that is safe to print."""
    return _CONTROL.sub(" ", str(text))


def note(message: object) -> None:
    if is_main_process():
        print(plain(message), file=sys.stderr, flush=True)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """A progress bar for loops that last over a second. A log file gets a line a minute."""
    from tqdm import tqdm

    terminal = sys.stderr.isatty()
    return tqdm(
        items,
        label,
        total,
        leave=False,
        disable=not is_main_process(),
        delay=1 if terminal else 60,
        mininterval=0.2 if terminal else 60,
        maxinterval=60,
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns, with floats to three places."""
    cells = [[f"{c:.3f}" if isinstance(c, float) else plain(c) for c in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
