"""The least that a command could take: a process that only imports its libraries and reads its input."""

from functools import cache
from pathlib import Path

from speed.measuring import Floor, typical_process

# Without the freeze, Python would spend a second collecting these modules as it exits.
_TORCH = "gc, torch, transformers.models.bert.modeling_bert; gc.freeze()"

_XML = """
path = pathlib.Path(sys.argv[1])
for file in path.rglob("*.xml") if path.is_dir() else [path]:
    lxml.etree.fromstring(file.read_bytes())
"""
_TRAIN_XML = """
folder = pathlib.Path(sys.argv[1])
files = {file.stem: file for file in folder.rglob("*.xml")}
for paper in json.loads(next(folder.rglob("*_train_ans.json")).read_bytes()):
    lxml.etree.fromstring(files[paper["_id"]].read_bytes())
"""
_JSON = """
for name in sys.argv[1:]:
    json.loads(pathlib.Path(name).read_bytes())
"""
_GRAPH = """
list(map(json.loads, open(sys.argv[1] + "/papers.jsonl")))
list(csv.reader(open(sys.argv[1] + "/citations.csv", encoding="utf-8")))
"""
_FETCH = """
for url in sys.argv[1:]:
    zipfile.ZipFile(urllib.request.urlretrieve(url, "fetched.zip")[0]).extractall(tempfile.mkdtemp(dir="."))
"""


def python() -> Floor:
    return _floor("Python", "sys", "")


@cache
def lxml(path: Path) -> Floor:
    return _floor("lxml", "lxml.etree", _XML, path)


@cache
def numpy_lxml(path: Path) -> Floor:
    return _floor("numpy + lxml", "numpy, lxml.etree", _XML, path)


@cache
def train_files(data: Path) -> Floor:
    return _floor("lxml, train files", "json, lxml.etree", _TRAIN_XML, data)


def torch_lxml(data: Path) -> Floor:
    return _floor("torch + lxml", f"lxml.etree, {_TORCH}", _XML, data)


def numpy_json(*files: Path) -> Floor:
    return _floor("numpy + JSON", "numpy, json", _JSON, *files)


def matplotlib_json(*files: Path) -> Floor:
    return _floor("matplotlib + JSON", "matplotlib.figure, json", _JSON, *files)


@cache
def torch_graph(graph: Path) -> Floor:
    return _floor("torch + JSON", f"csv, json, {_TORCH}", _GRAPH, graph)


def fetch(*urls: str) -> Floor:
    return _floor("fetch + unzip", "tempfile, urllib.request, zipfile", _FETCH, *urls)


def _floor(name: str, imports: str, code: str, *arguments: object) -> Floor:
    return Floor(name, typical_process("-c", f"import pathlib, sys, {imports}\n{code}", *arguments))
