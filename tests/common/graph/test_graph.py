import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import UserError
from common.graph.dates import first_day
from common.graph.graph import CitationGraph, GraphBuilder, Work
from common.graph.splits import split_by_date, thinned

DATES = {
    "a": "2000",
    "b": "2001-03-01",
    "c": "2001",
    "d": "2001-09-09",
    "e": "2002",
    "f": "2003-01",
    "u": None,
}
CITATIONS = ["ba", "ba", "ca", "cb", "db", "dc", "ec", "ed", "ae", "ee", "fe", "fu", "fx"]


def built(items, start=None):
    builder = GraphBuilder(start)
    for item in items:
        if len(item) == 1:
            builder.add_paper(Work(item, item.upper(), date=DATES[item]))
        else:
            builder.add_citation(*item)
    return builder.build()


def pairs(graph):
    return [graph.papers[i].id + graph.papers[j].id for i, j in zip(*graph.citations(), strict=True)]


def test_only_citations_of_certainly_earlier_papers_stay_and_the_rest_are_counted():
    graph = built([*DATES, "a", *CITATIONS])
    assert [paper.id for paper in graph.papers] == list("abdcef")
    assert pairs(graph) == ["ba", "db", "ca", "ed", "ec", "fe"]
    assert graph.summary() == (
        "6 papers and 6 citations, 2000 to 2003-01; left out 1 duplicate papers, 1 undated papers, "
        "1 duplicate citations, 1 dangling citations, 1 undated citations, 1 forward-pointing citations, "
        "3 same-date citations"
    )


def test_a_year_is_seen_only_once_it_is_over():
    graph = built(DATES)
    assert [graph.horizon(first_day(day)) for day in ("2001", "2001-09-09", "2001-12-31", "2002")] == [
        1,
        2,
        3,
        4,
    ]


def test_a_misdated_paper_or_a_bare_year_does_not_move_the_present():
    builder = GraphBuilder()
    for i, date in enumerate(["2020-01-01"] * 1000 + ["2024"] * 20 + ["2024-03-01"] * 2 + ["2099"] * 2):
        builder.add_paper(Work(str(i), "", date=date))
    graph = builder.build()
    assert graph.papers[graph.latest(len(graph))].date == "2024-03-01"


@given(st.permutations([*DATES, *CITATIONS]), st.integers(0, 20))
def test_a_saved_graph_grows_into_the_same_whole_in_any_order(tmp_path_factory, items, cut):
    folder = tmp_path_factory.mktemp("graph")
    built(items[:cut]).save(folder)
    grown, whole = built(items[cut:], CitationGraph.load(folder)), built([*DATES, *CITATIONS])
    assert grown.fingerprint() == whole.fingerprint()
    assert (grown.absent_ids, grown.waiting.tolist()) == (whole.absent_ids, whole.waiting.tolist())


def test_a_paper_that_spans_a_boundary_is_in_neither_period():
    graph = built([*DATES, *CITATIONS])
    split = split_by_date(graph, "2001-06", "2002")
    periods = ["".join(graph.papers[i].id for i in part) for part in (split.train, split.valid, split.test)]
    assert periods == ["b", "d", "ef"]


@pytest.mark.parametrize(
    ("dates", "message"),
    [(("1990", "2002"), "train period is empty"), (("2002", "2030"), "test period is empty"),
     (("2003", "2002"), "must be before"), (("soon", "2002"), "cannot read the date")],
)  # fmt: skip
def test_a_bad_split_is_explained(dates, message):
    with pytest.raises(UserError, match=message):
        split_by_date(built([*DATES, *CITATIONS]), *dates)


@given(st.integers(1, 3000), st.integers(1, 3000))
def test_thinning_keeps_order_and_nearly_fills_the_limit(count, limit):
    kept = thinned(np.arange(count), limit)
    assert (np.diff(kept) > 0).all()
    assert 0.95 * min(count, limit) <= len(kept) <= limit
