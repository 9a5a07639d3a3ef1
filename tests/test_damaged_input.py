"""Whatever is done to a file, its reader gives a result that can be saved, or a `UserError`."""

import copy
import gzip
import io
import json
import random
import zipfile
from dataclasses import asdict

import orjson
import pytest
from lxml import etree

from common.dataset import LISTS, RULE_LABELS, Dataset, read_records
from common.errors import UserError
from common.graph.dates import parse_date, span
from common.graph.reading import read_graph
from common.knowledge import KnowledgeGraph
from common.knowledge.dblp import add_dblp
from common.paper import Paper
from common.reuse import summary
from common.runs import Manifest
from common.submission import read_submission
from common.tei.xml import TEI
from papertrace.download import ARCHIVES, download_data
from papertrace.queries import read_queries
from papertrace.sources.tracer import EXAMPLE, Tracer

TEXTS = ["", " ", "é", "[²]", "[1]-[999]", "Ash et al., 2020b", ". A", "#b1 #b9", "2001-13", "(", "9" * 5000]
VALUES = [*TEXTS, "\ud800", None, True, -1, 1.5, float("nan"), 10**30, [], {}, [[1]], [{}], {"id": [0]}]
TAGS = ["ref", "s", "p", "div", "head", "figure", "note", "table", "listBibl", "biblStruct", "title"]
TITLE = "A title that is long enough to be known by"
RECORDS = [
    {"id": "a", "title": TITLE, "year": 2001, "authors": [{"name": "A. One"}], "n_citation": 3},
    {"id": "b", "title": "B", "date": "2003-04-05", "cites": ["a"], "abstract_inverted_index": {"x": [0]}},
]
TABLE = b'id,title,authors,date,cites\na,"Old, but gold",A. One,2001,\nb,New,"[\'B\']",5 April 2003,a\n'


def damaged_bytes(content, chance):
    at = chance.randrange(len(content))
    junk = chance.choice([b"", b"\0", b"\x01", b"\x0e", b"\xff", b'"', b",", b"\n", b"[" * 2000, b"9" * 5000])
    return content[:at] + junk + content[at + chance.randrange(2) :]


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def damaged_json(value, chance):
    holder = [copy.deepcopy(value)]
    node, key = chance.choice(list(places(holder)))
    node[key] = chance.choice(VALUES)
    content = json.dumps(holder[0]).encode()
    return damaged_bytes(content, chance) if chance.random() < 0.2 else content


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("é.json"), content)
    return buffer.getvalue()


def written(path, content):
    path.write_bytes(content)
    return path


def records_file(folder, chance):
    if chance.random() < 0.2:
        return written(folder / "records.csv", damaged_bytes(TABLE, chance))
    content = damaged_json(RECORDS, chance)
    pack = chance.choice([None, None, gzip.compress, zipped])
    return written(folder / "records.json", damaged_bytes(pack(content), chance) if pack else content)


def tei(folder, chance):
    root = etree.fromstring(EXAMPLE.read_bytes())
    for _ in range(20):
        element, other = chance.choices(list(root.iterdescendants()), k=2)
        if chance.random() < 0.2:
            element.append(copy.deepcopy(other))
        elif chance.random() < 0.3:
            element.tag = TEI + chance.choice(TAGS)
        elif chance.random() < 0.3:
            element.set(chance.choice(["target", "n", "when"]), chance.choice(TEXTS))
        else:
            setattr(element, chance.choice(["text", "tail"]), chance.choice(TEXTS))
    content = etree.tostring(root)
    content = damaged_bytes(content, chance) if chance.random() < 0.2 else content
    return Tracer().trace(written(folder / "paper.xml", content))


def train_list(folder, chance):
    rows = [{"_id": "a", "title": "A", "year": 2001, "refs_trace": [{"title": "B"}]}]
    records = read_records(written(folder / LISTS["train"], damaged_json(rows, chance)), labelled=True)
    return [(record.title, record.year) for record in records]


def rule_labels(folder, chance):
    written(folder / "a.xml", EXAMPLE.read_bytes())
    written(folder / RULE_LABELS, damaged_json({"a": {"2": "A title"}}, chance))
    return [example.labels.tolist() for example in Dataset(folder).rule_examples()]


def submission(folder, chance):
    return read_submission(written(folder / "scores.json", damaged_json({"a": [0.5, 1], "b": []}, chance)))


def graph(folder, chance):
    return read_graph(records_file(folder, chance)).fingerprint()


def queries(folder, chance):
    return [(*query.paper, query.cites) for query in read_queries(records_file(folder, chance))]


def dblp(folder, chance):
    known = KnowledgeGraph.from_papers([Paper("p", TITLE)])
    add_dblp(known, records_file(folder, chance))
    return known.works


def date(_, chance):
    pieces = ["2001", "2001", "12", "31", "-", "/", ".", ":", " ", "T", "Feb", "h", "²", "9" * 40]
    iso = parse_date("".join(chance.choices(pieces, k=chance.randint(1, 4))))
    return iso and span(iso)


def manifest(folder, chance):
    saved = asdict(Manifest("kind", "solution", {"seed": 0}, "abc"))
    written(folder / "run.json", damaged_json(saved, chance))
    return len(summary(folder))


def download(folder, chance):
    for name in ARCHIVES:
        written(folder / name, damaged_bytes(zipped(b"{}"), chance))
    return download_data(data=str(folder / "data"), url=folder.as_uri()).name


@pytest.mark.parametrize(
    "read", [tei, train_list, rule_labels, submission, graph, queries, dblp, date, manifest, download]
)
def test_a_result_or_a_refusal(read, tmp_path):
    outcomes = set()
    for seed in range(40 if read is tei else 200):
        try:
            orjson.dumps(read(tmp_path, random.Random(seed)))
            outcomes.add("result")
        except UserError:
            outcomes.add("refusal")
    assert outcomes == {"result", "refusal"}
