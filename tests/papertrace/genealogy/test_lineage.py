import shutil

import networkx as nx
import pytest
from lxml import etree

import papertrace
from common.errors import UserError
from papertrace.genealogy import tree
from papertrace.genealogy.graph import Lineage, Work
from papertrace.genealogy.picture import draw

BOOK, OLD, MIDDLE, NEW, RIVAL, ASIDE = (
    f"{word} ideas about flying kites in the wind"
    for word in ("Ancient", "Early", "Later", "Fresh", "Rival", "Stray")
)


@pytest.fixture
def collection(write_paper, tmp_path):
    """BOOK -> OLD -> MIDDLE -> NEW, and OLD -> RIVAL. Each lists ASIDE too, and never cites it."""
    text = "We build on [1]. Our method is inspired by [1]."
    for name, title, source, year in [
        ("old", OLD, BOOK, 2010),
        ("middle", MIDDLE, OLD.upper(), 2015),
        ("new", NEW, MIDDLE, 2020),
        ("rival", RIVAL, OLD, 2016),
    ]:
        write_paper(f"{name}.xml", title, text, [source, ASIDE], year)
    shutil.copy(tmp_path / "rival.xml", tmp_path / "rival2.xml")
    (tmp_path / "broken.xml").write_text("<TEI")
    return papertrace.lineage(tmp_path, sources=1)


def titles(lineage):
    return {work.title for work in lineage.works.values()}


def test_backwards_and_forwards(collection):
    new, old = collection.find("new.xml"), collection.find("early ideas")
    assert titles(collection.around(new)) == {NEW, MIDDLE, OLD, BOOK}
    assert titles(collection.around(new, depth=1)) == {NEW, MIDDLE}
    assert titles(collection.around(old, forward=True)) == {OLD, MIDDLE, RIVAL, NEW}
    assert [failure.file[-10:] for failure in collection.failures] == ["broken.xml"]


def test_influence_adds_probabilities_and_counts_a_copy_once(collection, tmp_path):
    (old,) = collection.influential(1)
    scores = [papertrace.trace(tmp_path / name).references[0].score for name in ("middle.xml", "rival.xml")]
    assert (collection.works[old].title, collection.works[old].year) == (OLD, 2010)
    assert collection.influence(old) == pytest.approx(sum(scores))
    assert collection.find("rival2") == collection.find(str(tmp_path / "rival.xml"))


@pytest.mark.parametrize(("query", "message"), [("kites", "fits 5 works"), ("zeppelins", "no paper")])
def test_an_unclear_paper_is_refused(collection, query, message):
    with pytest.raises(UserError, match=message):
        collection.find(query)


def test_an_undated_paper_takes_the_year_of_its_newest_reference(write_paper):
    path = write_paper("p.xml", NEW, "We build on [1].", [OLD], year="")
    path.write_text(path.read_text().replace("</analytic>", '</analytic><date when="2011"/>'))
    assert {work.when for work in papertrace.lineage(path).works.values()} == {"c. 2011", "2011"}


@pytest.fixture
def tangle(markup):
    """A is the heir of B and C, B of D and of A itself, and C of D."""
    links = nx.DiGraph()
    links.add_weighted_edges_from(
        [(1, 0, 0.9), (2, 0, 0.4), (3, 1, 0.5), (3, 2, 0.8), (0, 1, 0.1)], "probability"
    )
    years = {"A": 2020, "B": 2018, "C": None, markup: 1990}
    return Lineage({i: Work(i, title, [], year) for i, (title, year) in enumerate(years.items())}, links)


def test_an_outline_survives_cycles_and_keeps_the_likeliest_rows(tangle):
    tangle.works[3].title = "D"
    assert tree.outline(tangle, 0, forward=False, depth=9, rows=40).text().splitlines()[1:] == [
        "A (2020)",
        "├─ 90%  B (2018)",
        "│  ├─ 50%  D (1990)",
        "│  └─ 10%  A (2020) (repeated)",
        "└─ 40%  C (undated)",
        "   └─ 80%  D (1990) (repeated)",
    ]
    short = tree.outline(tangle, 0, forward=False, depth=9, rows=3)
    assert ([branch.work.title for branch in short.roots[0].walk()], short.left_out) == (["A", "B", "D"], 1)


def test_a_long_likely_path_does_not_hide_what_a_short_one_reaches(tangle):
    tangle.links.add_edge(2, 1, probability=0.9)
    tangle.links.remove_edge(3, 1)
    assert tree.outline(tangle, 0, forward=False, depth=2, rows=40).left_out == 0


def test_the_picture_runs_by_year_and_shows_markup_as_text(tangle, tmp_path):
    draw(tree.overview(tangle, depth=3, rows=40), tmp_path / "tree.svg")
    labels = etree.parse(tmp_path / "tree.svg").findall(".//{*}text")
    across = {label.text: float(label.get("x", 0)) for label in labels}
    assert across["1990"] < across["2018"] < across["2020"] < across["?"]
    assert any('<img src=x onerror="window.ran=1"></main> } \\input{x} $a^$' in text for text in across)


def test_a_collection_without_links_can_be_listed_and_drawn(write_paper, tmp_path):
    lineage = papertrace.lineage(write_paper("p.xml", NEW, "Nothing.", []))
    draw(tree.overview(lineage, depth=3, rows=40), tmp_path / "tree.svg")
    assert tree.ranking(lineage, 5).count("\n") == 0 and (tmp_path / "tree.svg").exists()
