import gzip
import json
import zipfile

import pytest

from common.dataset import Dataset
from common.errors import UserError
from common.graph.records import read_records
from common.knowledge import KnowledgeGraph, dblp
from common.knowledge.dblp import add_dblp
from common.knowledge.keys import Entry, usable_title
from common.paper import Author, Paper, Reference
from common.training import load_model
from papertrace.cli import main

OWN = "Counting lichens from a moving bicycle"
TIDES = "Predicting harbour tides with sparse ledgers"
RECORDS = [
    {"id": "t", "title": f"{TIDES}.", "n_citation": 90, "keywords": ["tides"], "references": ["m", "x", "t"]},
    {"id": "x", "title": "Moss", "authors": [{"name": "Omar Vale"}], "n_citation": 999, "references": ["t"]},
    {"id": "m", "title": "MOSS", "authors": [{"name": "Ida Brook 0002"}], "n_citation": "7"},
    {"id": "p", "title": TIDES, "n_citation": 3, "keywords": ["preprint"]},
    {"id": "o", "title": "Renamed", "doi": "10.1/OWN", "abstract": "We count.", "n_citation": None},
    {"id": "untitled"},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.fixture
def graph():
    references = [Reference("b0", TIDES), Reference("b1", "Moss", authors=(Author("I", "Brook"),))]
    return KnowledgeGraph.from_papers([Paper("own", OWN, doi="10.1/own", references=references)])


@pytest.mark.parametrize("form", ["lines", "array", "gzip", "zip"])
def test_the_dump_adds_counts_keywords_abstracts_and_edges(graph, form, tmp_path):
    path = tmp_path / "dump"
    if form == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("dblp/dump.json", LINES)
    else:
        text = json.dumps(RECORDS, indent=1) if form == "array" else LINES
        path.write_bytes(gzip.compress(text.encode()) if form == "gzip" else text.encode())

    assert add_dblp(graph, path) == 3
    assert [(work.citation_count, work.keywords, work.abstract) for work in graph.works] == [
        (0, (), "We count."),
        (90, ("tides",), ""),
        (7, (), ""),
    ]
    assert graph.citations.tolist() == [[0, 1], [0, 2], [1, 2]]


@pytest.mark.parametrize("line", ['{"id": "cut", "tit', json.dumps({"title": TIDES, "n_citation": "many"})])
def test_a_damaged_line_is_reported_with_its_number(graph, line, tmp_path):
    (path := tmp_path / "dump").write_text(f"{LINES}{line}\n{LINES}")
    with pytest.raises(UserError, match="dump, line 7: "):
        add_dblp(graph, path)


@pytest.mark.parametrize("name", ["dblp_subset.v12.json", "dblpExample.v13.json"])
def test_real_aminer_records(real_data, name):
    path = real_data / "formats" / "aminer" / name
    records = [r for r in read_records(path) if len(usable_title(r["title"])) > 40 and r.get("n_citation")]
    references = [Reference("b0", record["title"].lower()) for record in records]
    graph = KnowledgeGraph.from_papers([Paper("own", OWN, references=references)])

    assert add_dblp(graph, path) == len(records) >= 5
    for record in records:
        work = graph.works[graph.find(Entry(record["title"]))]
        assert work.citation_count == record["n_citation"]
        assert bool(work.keywords) == bool(record.get("keywords") or record.get("fos"))
        assert bool(work.abstract) == bool(record.get("abstract") or record.get("indexed_abstract"))


@pytest.fixture
def sample_dump(sample, tmp_path):
    """It lists the first valid paper's references, each citing all the others."""
    paper = Dataset(sample).papers("valid")[0]
    ids = [reference.id for reference in paper.references]
    shared = {"n_citation": 5000, "keywords": ["zebra"], "references": ids}
    records = [
        {"id": r.id, "title": r.title, "authors": [{"name": str(a)} for a in r.authors], **shared}
        for r in paper.references
    ]
    (path := tmp_path / "dump.json").write_text("\n".join(map(json.dumps, records)))
    return paper, path


@pytest.mark.parametrize("solution", ["rf_baseline", "prone", "ncf_scibert"])
def test_a_run_keeps_what_the_dump_gave_it(solution, sample, sample_dump, tmp_path, request):
    paper, dump = sample_dump
    command = ["train", f"--solution={solution}", f"--data={sample}", f"--runs={tmp_path}"]
    if solution == "ncf_scibert":
        command += [f"--encoder={request.getfixturevalue('tiny_encoder')}", "--epochs=1", "--max-length=64"]
    main([*command, "--name=with", f"--dblp={dump}"])
    dump.unlink()
    model = load_model(tmp_path / "with")[0]
    scores = model.score([paper])[0].tolist()

    if solution == "ncf_scibert":
        assert model.catalogue.get(paper.references[0])["keywords"] == ["zebra"]
        model.catalogue.by_key.clear()
    else:
        main([*command, "--name=without"])
        model = load_model(tmp_path / "without")[0]
    assert model.score([paper])[0].tolist() != scores


def test_five_folds_read_the_dump_once(sample, sample_dump, tmp_path, monkeypatch):
    passes = []
    monkeypatch.setattr(dblp, "progress", lambda records, label: passes.append(label) or records)
    main(
        ["validate", "--solution=prone", f"--data={sample}", f"--runs={tmp_path}", f"--dblp={sample_dump[1]}"]
    )
    assert len(passes) == 1


@pytest.mark.parametrize("content", [None, "", '{"name": "no papers here"}\n', "id,title\n1,Moss\n"])
def test_a_file_that_is_no_dump_is_refused_in_one_line(content, sample, tmp_path, capsys):
    if content is not None:
        (tmp_path / "dump").write_text(content)
    with pytest.raises(SystemExit):
        main(
            ["train", "--solution=prone", f"--data={sample}", f"--runs={tmp_path}", f"--dblp={tmp_path}/dump"]
        )
    _, error = capsys.readouterr().err.splitlines()
    assert error.startswith(f"error: {tmp_path}/dump")
