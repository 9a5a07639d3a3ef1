"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something that the user can put right. Commands print it as one line, with no traceback."""


def unknown(what: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a mistyped name, with the likeliest fix."""
    known = sorted(known)
    close = get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return UserError(f"unknown {what} {name}; {hint}")
