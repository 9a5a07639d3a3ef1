"""Checks of flags that several commands make before any work. A flag that is None was not given."""

from pathlib import Path

from common.errors import UserError
from common.flags import spelling


def require_at_least(least: int, **flags: int | None) -> None:
    for name, value in flags.items():
        if value is not None and value < least:
            raise UserError(f"{spelling(name)} must be {least} or more")


def require_picture(**flags: str | None) -> None:
    for name, file in flags.items():
        if file is not None and Path(file).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise UserError(f"{spelling(name)} takes a file that ends in .png, .svg or .pdf")
