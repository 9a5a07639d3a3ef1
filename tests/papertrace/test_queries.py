import pytest

from papertrace.queries import read_queries


def queries(folder, text):
    (folder / "queries.csv").write_text(text, "utf-8")
    return read_queries(folder / "queries.csv")


@pytest.mark.parametrize(
    "text",
    [
        'title\n"Café talk, revisited"\nGraphs; a survey\n',
        "Title\nCafé talk, revisited\nGraphs; a survey\n",
        "```csv\ntitle\nCafe\u0301 talk, revisited\nGraphs; a survey\n```\n",
    ],
)
def test_a_list_of_titles(tmp_path, text):
    assert [query.title for query in queries(tmp_path, text)] == ["Café talk, revisited", "Graphs; a survey"]


def test_lists_as_pandas_writes_them(tmp_path):
    text = """,title,authors,cites\n0,[Re] Nets,"['One, A.', ""O'Two""]","['007', 'p2']"\n1,B,[],[]\n"""
    first, second = queries(tmp_path, text)
    assert (first.title, first.paper.authors, first.cites) == (
        "[Re] Nets",
        ["One, A.", "O'Two"],
        ["007", "p2"],
    )
    assert second.paper.authors == second.cites == []
