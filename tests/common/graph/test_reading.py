import gzip
import json

import pytest

from common.errors import UserError
from common.graph.formats import author_names
from common.graph.graph import GraphBuilder, Work
from common.graph.reading import read_graph

PAPERS = """id,title,abstract,authors,date
007,"Old, but gold",,A. One,2001
010,New,Two words,B. Two; C. Three,2003-04-05
"""
CITATIONS = "citing,cited\n010,007\n"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def exported(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return read_graph(folder)


OLD, NEW = {"title": "Old, but gold"}, {"title": "New"}
NAMES = [{"name": "B. Two"}, {"name": "C. Three"}]
OPENALEX = "https://openalex.org/"
EXPORTS = {
    "csv": {"papers.csv": PAPERS, "citations.csv.gz": CITATIONS},
    "spreadsheet": {
        "papers.csv": '\ufeffMy papers;;;;\r\n\r\n ID ;Title;Abstract;Authors;Date\r\n'
        '007;Old, but gold;;A. One;2001\r\n;;;;\r\n'
        '010;New;"Two\r\nwords";B. Two and C. Three;5 April 2003\r\n',
        "citations.tsv": "note\tCited\tCiting\nx\t007\t 010 \n",
    },
    "json lines": {
        "papers.jsonl": lines(
            {"id": "007", **OLD, "date": None, "year": 2001, "abstract": float("nan")},
            {"id": "010", **NEW, "abstract": "Two words", "authors": NAMES, "date": "2003-04-05"},
        ),
        "citations.jsonl": lines({"citing": "010", "cited": "007"}),
    },
    "openalex": {
        "page.json": json.dumps({"meta": {}, "results": [
            {"id": OPENALEX + "007", **OLD, "publication_year": 2001, "abstract_inverted_index": None},
            {"id": OPENALEX + "010", "title": None, "display_name": "New", "publication_date": "2003-04-05",
             "abstract_inverted_index": {"words": [1], "Two": [0]}, "referenced_works": [OPENALEX + "007"],
             "authorships": [{"author": {"display_name": name["name"]}} for name in NAMES]},
        ]})
    },
    "semantic scholar api": {
        "batch.json": json.dumps([
            None,
            {"paperId": "007", "corpusId": 1, **OLD, "year": 2001, "references": None},
            {"paperId": "010", **NEW, "abstract": "Two words", "publicationDate": "2003-04-05",
             "authors": NAMES, "references": [{"paperId": None, "title": "Unresolved"}, {"paperId": "007"}]},
        ])
    },
    "semantic scholar dump": {
        "abstracts.gz": lines({"corpusid": "010", "abstract": "Two words"}, {"corpusid": 5, "abstract": "x"}),
        "citations.gz": lines(
            {"citingcorpusid": "010", "citedcorpusid": "007"},
            {"citingcorpusid": "010", "citedcorpusid": None},
            {"citingcorpusid": "5", "citedcorpusid": "6"},
        ),
        "papers.gz": lines(
            {"corpusid": "007", **OLD, "year": 2001},
            {"corpusid": "010", **NEW, "publicationdate": "2003-04-05", "authors": NAMES},
        ),
    },
}  # fmt: skip


@pytest.mark.parametrize("export", EXPORTS)
def test_every_format_gives_the_same_graph(tmp_path, export):
    graph = exported(tmp_path, EXPORTS[export])
    assert graph.summary() == "2 papers and 1 citations, 2001 to 2003-04-05"
    assert graph.papers[0][:3] == ("007", "Old, but gold", "")
    assert graph.papers[1] == ("010", "New", "Two words", ["B. Two", "C. Three"], "2003-04-05")
    assert graph.references_of(1).tolist() == [0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"papers.csv": PAPERS, "citations.csv": "citing,target\n010,007\n"},
            "needs the columns citing and cited",
        ),
        ({"papers.csv": PAPERS.replace("2001", "01/02/2001")}, "line 2: the date '01/02/2001' could be"),
        ({"papers.csv": PAPERS.replace('"', "")}, "line 2: more cells than columns"),
        (
            {"papers.csv": PAPERS, "citations.csv": "citing,cited\n010,\n"},
            "line 2: this citation has no cited",
        ),
        ({"papers.jsonl": lines({"id": "1", "title": "T"})}, "none has a date"),
        ({"papers.jsonl": lines({"title": "T", "year": 2000})}, "line 1: this record has no id"),
        ({"papers.jsonl": lines({"id": "1", "name": "T", "year": 2000})}, "no title"),
        ({"papers.jsonl": lines({"id": "1", "title": ["T"], "year": 2000})}, "line 1: expected one text"),
        ({"notes.md": ""}, "holds no graph"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, files, message):
    with pytest.raises(UserError, match=message):
        exported(tmp_path, files)


def test_lines_of_authors():
    assert author_names("A. One (Paris, France), B. Two, and C. Three") == ["A. One", "B. Two", "C. Three"]
    assert author_names("One, A.; Two, B.") == ["One, A.", "Two, B."]
    assert author_names("A.One, Bo Two") == ["A.One", "Bo Two"]
    for between in ("; ", " and ", ", ", ", & "):
        assert author_names(f"One, Ann{between}van Two, B.-C.") == ["One, Ann", "van Two, B.-C."]
    assert author_names("['A. One'\n 'B. Two']") == ["A. One", "B. Two"]


def test_a_folder_of_tei_links_papers_by_title(tmp_path):
    def tei(title, cited):
        entries = "".join(
            f'<biblStruct xml:id="b{i}"><analytic><title level="a">{name}</title></analytic>'
            f'<monogr><imprint><date when="{year}"/></imprint></monogr></biblStruct>'
            for i, (name, year) in enumerate(cited)
        )
        return (
            '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
            f"<title>{title}</title></titleStmt></fileDesc></teiHeader>"
            f"<text><back><div><listBibl>{entries}</listBibl></div></back></text></TEI>"
        )

    files = {
        "a.xml": tei("Deep Nets", [("Shallow nets", 1990), ("Data", 2005)]),
        "b.tei.xml": tei("Deeper Nets", [("Deep nets.", 2005), ("SHALLOW NETS", 1991), ("More data", 2010)]),
    }
    graph = exported(tmp_path, files)
    cited = [graph.papers[i] for i in graph.references_of(graph.index["deeper-nets"])]
    assert [(paper.title, paper.date) for paper in cited] == [("Shallow nets", "1990"), ("Deep Nets", "2005")]


@pytest.mark.parametrize(
    ("name", "papers", "with_abstracts"),
    [("aminer/dblp_subset.v12.json", 276, True), ("aminer/dblpExample.v13.json", 61, True),
     ("openalex/api_page.json", 5, False), ("openalex/works_api.jsonl", 32, False),
     ("openalex/works_snapshot_2025.jsonl", 5, True), ("s2_graph_api/Paper.json", 1, True),
     ("s2_graph_api/Reference.json", 1, True), ("s2_graph_api/batch_with_null.json", 3, True),
     ("s2ag_dump", 97, False)],
)  # fmt: skip
def test_real_records(real_data, name, papers, with_abstracts):
    graph = read_graph(real_data / "formats" / name)
    assert len(graph) == papers
    assert any(paper.title and paper.authors for paper in graph.papers)
    assert not with_abstracts or any(len(paper.abstract.split()) > 30 for paper in graph.papers)


def test_records_of_one_paper_fill_each_others_blanks(tmp_path):
    records = [
        {"id": "a", "title": "", "abstract": "Text"},
        {"id": "a", "title": "First", "year": 2001},
        {"id": "a", "title": "Second", "authors": ["A. One"], "date": "2001-03-04"},
        {"id": "a", "title": "Third", "date": "2005-06-07"},
    ]
    graph = exported(tmp_path, {"papers.jsonl": lines(*records)})
    assert graph.papers == [("a", "First", "Text", ["A. One"], "2001-03-04")]
    assert graph.summary().endswith("left out 3 duplicate papers")


def test_an_update_leaves_known_papers_as_they_were(tmp_path):
    graph = exported(tmp_path, {"papers.csv": PAPERS})
    builder = GraphBuilder(graph)
    builder.add_paper(Work("007", "Other", "Text", [], "2001-03-04"))
    assert builder.build().papers == graph.papers
