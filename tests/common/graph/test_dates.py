from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import UserError
from common.graph.dates import parse_date, span

SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y", "%Y-%m-%dT23:10:00Z"]


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(SPELLINGS))
def test_plain_spellings_of_a_day(day, spelling):
    assert parse_date(day.strftime(spelling)) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "iso"),
    [(2001, "2001"), (2001.0, "2001"), ("March 2001", "2001-03"), ("2001-03", "2001-03"), (None, None),
     (" ", None), ("25.03.2001", "2001-03-25"), ("3/25/2001", "2001-03-25")],
)  # fmt: skip
def test_precision_is_kept(text, iso):
    assert parse_date(text) == iso


@pytest.mark.parametrize(
    "text", ["01/02/2024", "3/25/01", "soon", "2001-13-01", "2001-02-30", "36951", "May"]
)
def test_nothing_is_guessed(text):
    with pytest.raises(UserError, match=text):
        parse_date(text)


def test_a_date_spans_all_that_it_may_mean():
    assert span("2000") == (date(2000, 1, 1).toordinal(), date(2000, 12, 31).toordinal())
    assert span("2000-02") == (date(2000, 2, 1).toordinal(), date(2000, 2, 29).toordinal())
