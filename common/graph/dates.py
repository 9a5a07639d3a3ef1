"""Dates as they are known: to the day, the month or only the year.

A date is ISO text of that precision (`2001-03-04`, `2001-03`, `2001`), and means some day in its span.
"""

import calendar
import re
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

from common.errors import UserError

_MISSING = {"", "na", "n/a", "nan", "nat", "none", "null", "-", "0"}
_LONGEST = 100  # characters; dateutil takes quadratic time
_YEAR = re.compile(r"([12]\d{3})(?:\.0+)?")


def parse_date(value: object) -> str | None:
    """Any plain spelling of a date as ISO text, or None for a blank. Nothing ambiguous is guessed."""
    return _parse(str(value).strip())


@lru_cache(maxsize=1 << 16)
def _parse(text: str) -> str | None:
    if text.lower() in _MISSING:
        return None
    if year := _YEAR.fullmatch(text):
        return year[1]
    try:
        if len(text) > _LONGEST:
            raise ValueError("too long")
        # Whatever the text leaves out comes from the default, so two defaults show its precision.
        early = parser.parse(text, default=datetime(1996, 1, 1), ignoretz=True).date()
        late = parser.parse(text, default=datetime(2004, 12, 28), ignoretz=True).date()
        if early.year != late.year or early.year < 1000 or str(early.year) not in text:
            raise ValueError("no four-digit year")
    except (ValueError, ArithmeticError) as error:
        raise UserError(f"cannot read the date {text[:40]!r}; write it as YYYY-MM-DD or YYYY") from error
    if early != late:
        return early.isoformat()[: 7 if early.month == late.month else 4]
    if not text.startswith(str(early.year)):
        day_first = parser.parse(text, dayfirst=True, ignoretz=True).date()
        if day_first != early:
            raise UserError(f"the date {text!r} could be {early} or {day_first}; write it as YYYY-MM-DD")
    return early.isoformat()


@lru_cache(maxsize=1 << 16)
def span(iso: str) -> tuple[int, int]:
    """The first and last day that an ISO date may mean, as day numbers."""
    year, *rest = map(int, iso.split("-"))
    first_month, last_month = (rest[0], rest[0]) if rest else (1, 12)
    first, last = (rest[1], rest[1]) if len(rest) == 2 else (1, calendar.monthrange(year, last_month)[1])
    return date(year, first_month, first).toordinal(), date(year, last_month, last).toordinal()


def first_day(value: object) -> int:
    """The first day of a date that a user typed."""
    if (iso := parse_date(value)) is None:
        raise UserError(f"{value!r} is not a date; write it as YYYY-MM-DD or YYYY")
    return span(iso)[0]


def iso_day(day: int) -> str:
    return date.fromordinal(day).isoformat()
