import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.knowledge import KnowledgeGraph, Lookup
from common.knowledge.keys import Entry, folded
from common.knowledge.resolver import resolve
from common.paper import Author, Paper, Reference

MOSS = "Mossnet: Counting lichens from a moving bicycle"
TIDES = "Predicting harbour tides with sparse ledgers"


def people(names):
    return tuple(Author(*name.rpartition(" ")[::2]) for name in names.split(", ") if name)


def entry(title, names="Ida Brook, Omar Vale", **fields):
    return Entry(title, people(names), **fields)


def works_of(*entries):
    numbers = resolve(entries)
    return [numbers.get(each) for each in entries]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (entry(MOSS), entry("MOSSNET - counting lichens from a mov-ing bicycle.", "")),
        (entry("Café ﬁltering"), entry("Cafe filtering")),
        (entry(MOSS), entry("Counting lichens from a moving bicycle")),
        (entry(MOSS), entry(f"and Omar Vale. 2019b. {MOSS}. In WHEELS")),
        (entry("Efficient counting of harbour lichens"), entry("Ecient counting of harbour lichens")),
        (entry(MOSS, arxiv_id="1901.00001"), entry("", "", arxiv_id="1901.00001")),
        (entry(MOSS, arxiv_id="1901.00001"), entry("", doi="10.48550/arXiv.1901.00001")),
        (entry(MOSS, doi="10.1/a"), entry("Counting lichens from a", "", doi="https://doi.org/10.1/A.")),
        (entry("Tide tables"), entry("Tide tables", "Brook Ida")),
        (entry("Tide tables", "I Brook"), entry("Tide tables", "M Ida, Brook")),
        (entry("Tide tables", "P Kővár"), entry("Tide tables", "P K?v?r")),
        (entry("Tide tables", "A Lund, I Brook, O Vale"), entry("Tide tables", "I Brook, O Vale")),
        (entry("Tide tables"), entry("Tide tables", "")),
    ],
)
def test_one_work(one, other):
    assert works_of(one, other) == works_of(other, one) == [0, 0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (entry("Tide tables", "A Lund, O Vale"), entry("Tide tables", "I Brook, O Vale")),
        (entry(f"{TIDES}, part I"), entry(f"{TIDES}, part II")),
        (entry(f"{TIDES} v2"), entry(f"{TIDES} v3")),
        (entry(TIDES), entry(f"Improved {TIDES}")),
        (entry("Harbour tide prediction"), entry("Harbour tide prediction: a review of sparse ledgers")),
        (entry(MOSS, doi="10.1/a"), entry(TIDES, doi="10.1/a")),
        (entry(MOSS), entry("Counting lichens from a moving bicycle", "A Lund")),
    ],
)
def test_two_works(one, other):
    assert works_of(one, other) == [0, 1]


@pytest.mark.parametrize("title", ["", "n.d.", "2019", "Proceedings of the Ninth Meeting on Harbour Tides"])
def test_a_venue_or_stray_word_names_no_work(title):
    assert works_of(entry(title), entry(title)) == [None, None]


def test_two_entries_run_together_do_not_merge_their_works():
    fused = entry(f"{MOSS}. {TIDES}")
    assert works_of(*[entry(MOSS)] * 3, *[entry(TIDES)] * 2, fused) == [0, 0, 0, 1, 1, 0]


def test_an_id_belongs_to_the_title_that_usually_carries_it():
    stray = [entry(MOSS, doi="10.1/a"), *[entry(MOSS)] * 5]
    assert works_of(*stray, *[entry(TIDES, doi="10.1/a")] * 2, entry("", doi="10.1/a"))[-2:] == [1, 1]


@given(st.text() | st.text(st.characters(max_codepoint=127)))
def test_folding_is_the_same_on_its_quick_path(text):
    assert folded(text) == re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


PIECES = st.sampled_from([MOSS, TIDES, "Tide tables", "", ". ", "2019", "x"])
ENTRIES = st.builds(
    entry,
    st.lists(PIECES, max_size=3).map("".join),
    st.sampled_from(["", "I Brook", "A Lund, I Brook"]),
    doi=st.sampled_from(["", "10.1/a", "10.1/b"]),
)


@given(st.lists(ENTRIES, max_size=12))
def test_every_work_has_an_entry_and_numbers_have_no_gaps(entries):
    numbers = set(resolve(entries).by_key.values())
    assert numbers == set(range(len(numbers))) == set(works_of(*entries)) - {None}


def cited(title, **fields):
    return Reference("b0", title, authors=people("Ida Brook"), **fields)


def test_a_paper_and_the_entries_for_it_are_one_work():
    moss = Paper("m", MOSS, "On lichens.", year=2019, references=[cited(TIDES, venue="Tides"), cited(MOSS)])
    later = [cited(MOSS.lower(), year=2018), cited(TIDES, year=2001), cited(TIDES.upper()), cited("")]
    graph = KnowledgeGraph.from_papers([moss, Paper("untitled", "", references=later)])

    assert [work.paper_id for work in graph.works] == ["m", None, "untitled"]
    assert graph.find(moss) == graph.find(later[0]) == 0
    assert graph.citations.tolist() == [[0, 1], [2, 0], [2, 1]]
    assert [work.citation_count for work in graph.works] == [1, 2, 0]
    own, tides, _ = graph.works
    assert (own.title, own.year, own.abstract) == (MOSS, 2019, "On lichens.")
    assert (tides.title, tides.year, tides.venue, tides.authors) == (
        TIDES,
        2001,
        "Tides",
        people("Ida Brook"),
    )


def test_an_empty_collection():
    graph = KnowledgeGraph.from_papers([])
    assert (graph.works, graph.citations.shape, graph.find(entry(MOSS))) == ([], (0, 2), None)


def test_a_saved_lookup_finds_what_it_kept(tmp_path):
    resolve([entry(MOSS), entry(TIDES)]).mapped({1: "kept"}).save(tmp_path / "works.json")
    lookup = Lookup.load(tmp_path / "works.json")
    assert [lookup.get(entry(MOSS)), lookup.get(cited(TIDES.upper()))] == [None, "kept"]


def test_authors_and_venues_join_works():
    references = [cited(TIDES, venue="Harbours"), cited(MOSS, venue="Wheels"), Reference("b2", "Tide tables")]
    references[2].venue, references[1].authors = "HARBOURS", people("I. Brook, O Vale")
    graph = KnowledgeGraph.from_papers([Paper("p", "A paper", references=references)])

    def edges(*relations):
        matrix = graph.adjacency(relations).toarray()
        assert (matrix == matrix.T).all()
        return np.argwhere(np.triu(matrix)).tolist()

    assert edges("citations") == [[0, 1], [0, 2], [0, 3]]
    assert edges("authors") == [[1, 4], [2, 4]]
    assert edges("venues") == [[1, 4], [3, 4]]
