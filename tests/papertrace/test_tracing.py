import json
import os
import subprocess
import sys

import networkx as nx
import pytest
from safetensors.numpy import load_file, save_file

import papertrace
from papertrace.cli import main
from papertrace.sources.tracer import EXAMPLE


def output(capsys, *words):
    main(list(map(str, words)))
    return capsys.readouterr().out


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, words)))
    assert stopped.value.code == 1
    return capsys.readouterr()


def test_the_listing_gives_citation_probability_reasons_and_sentences(capsys):
    text = output(capsys, "trace", EXAMPLE, "--top", 1)
    best = papertrace.trace(EXAMPLE).references[0]
    assert f"1.  {best.score:.0%}  Lantern: sparse attention over weather grids" in text
    assert "Ada Alder, Bo Basalt · Journal of Invented Results · 2019" in text
    assert f"+ {best.reasons[0]}" in text
    assert "> Introduction: Our design is inspired by Lantern [1]" in text
    assert "Tether" not in text


def test_json_has_every_reference_best_first(capsys):
    (paper,) = map(json.loads, output(capsys, "trace", EXAMPLE, "--json").splitlines())
    assert (paper["file"], paper["title"][:8]) == (str(EXAMPLE), "Tailwind")
    assert {reference["id"] for reference in paper["references"]} == {f"b{i}" for i in range(12)}
    scores = [reference["score"] for reference in paper["references"]]
    assert scores == sorted(set(scores), reverse=True) and 0 <= scores[-1] < scores[0] < 1
    mentions = paper["references"][0]["mentions"]
    assert [m["section"] for m in mentions] == ["Introduction", "Wind-Aware Attention", "Experiments"]
    assert {m["sentence"][m["start"] : m["end"]] for m in mentions} == {"[1]"}


def test_a_batch_goes_on_past_bad_files_and_keeps_its_order(data, tmp_path, capsys):
    folder = data / "paper-xml"
    good = sorted(map(str, folder.iterdir()))
    (folder / "a-cut.xml").write_bytes(EXAMPLE.read_bytes()[:900])
    (folder / "train15-page.xml").write_text("<html/>")
    printed = refusal(capsys, "trace", folder, "gone.xml", "--json", "--jobs", 2, "--html", "report.html")
    assert [json.loads(line)["file"] for line in printed.out.splitlines()] == good
    for reason in "a-cut.xml is not well-formed", "train15-page.xml is not TEI", "cannot read gone.xml":
        assert reason in printed.err and reason in (tmp_path / "report.html").read_text("utf-8")
    assert printed.err.endswith("error: 3 of 41 files could not be traced\n")
    assert printed.out == refusal(capsys, "trace", folder, "--json", "--jobs", 1).out


def test_a_paper_with_nothing_to_rank_says_so(write_paper, capsys):
    main(["trace", str(write_paper("empty.xml", "Empty", "No callouts.", [])), "--json"])
    printed = capsys.readouterr()
    assert json.loads(printed.out)["references"] == [] and "it has no bibliography" in printed.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8(write_paper, tmp_path, capsys):
    write_paper(os.fsdecode(b"caf\xe9.xml"), "Mine", "See [1].", ["Theirs"])
    assert json.loads(output(capsys, "trace", tmp_path, "--json"))["file"].endswith("caf\ufffd.xml")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["trace"], "name at least one paper"),
        (["trace", EXAMPLE, "--top", 0], "--top must be 1 or more"),
        (["trace", EXAMPLE, "--json", "--csv"], "choose one of"),
        (["trace", "gone.xml", "--html", "report.html"], "cannot read gone.xml"),
        (["trace", "--html", "mine.xml", EXAMPLE], "would overwrite a paper"),
        (["trace", "."], "holds no .xml or .pdf files"),
        (["trace", EXAMPLE, "--run", "."], "is not a finished run"),
        (["trace", EXAMPLE, "--grobid", "localhost:8070"], "takes an address such as"),
        (["lineage", ".", "--forward"], "needs a --paper"),
        (["lineage", ".", "--picture", "tree.gif"], ".png, .svg or .pdf"),
        (["serve", "--port", 70000], "--port must be"),
    ],
)
def test_refusals_are_one_line_and_write_nothing(words, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = refusal(capsys, *words)
    assert message in printed.err and printed.err.count("\n") == 1
    assert not printed.out and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "absent"),
    [
        (["trace", "--help"], {"numpy"}),
        (["serve", "--help"], {"numpy"}),
        (["trace", str(EXAMPLE), "--top", "0"], {"numpy"}),
        (["trace", str(EXAMPLE)], {"torch", "sklearn", "scipy", "lightgbm", "httpx2", "jinja2"}),
    ],
)
def test_commands_import_only_what_they_use(words, absent):
    command = [sys.executable, "-X", "importtime", "-m", "papertrace", *words]
    log = subprocess.run(command, capture_output=True, text=True, encoding="utf-8").stderr
    imported = {line.rpartition("| ")[2].strip() for line in log.splitlines()}
    assert "papertrace.cli" in imported and not imported & absent


def test_a_model_of_ones_own_is_calibrated_only_if_trained_so(data, capsys):
    assert "first answer right" in output(capsys, "train_tracer", "--penalty", 10)
    own = json.loads(output(capsys, "trace", EXAMPLE, "--run", "runs/tracer", "--json"))
    assert (
        own["calibrated"] and own["references"][0]["score"] != papertrace.trace(EXAMPLE).references[0].score
    )
    arrays = load_file("runs/tracer/linear.safetensors")
    save_file(arrays | {"weights": arrays["weights"][2:]}, "runs/tracer/linear.safetensors")
    assert "trained on other features" in refusal(capsys, "trace", EXAMPLE, "--run", "runs/tracer").err
    output(capsys, "train", "--solution", "rf_baseline")
    main(["trace", str(EXAMPLE), "--run", "runs/rf_baseline", "--top", "12"])
    printed = capsys.readouterr()
    assert "not calibrated" in printed.err and "%" not in printed.out and "+ cited 3 times" in printed.out


def test_lineage_prints_draws_and_exports(sample, tmp_path, capsys):
    assert output(capsys, "lineage", sample, "--top", 3).count("\n") == 4
    files = ["--picture", tmp_path / "tree.png", "--graphml", tmp_path / "tree.graphml"]
    exported = json.loads(output(capsys, "lineage", sample, "--paper", "test00", "--json", *files))
    graph = nx.read_graphml(tmp_path / "tree.graphml", node_type=int)
    assert dict(graph.nodes("title")) == {work["id"]: work["title"] for work in exported["works"]}
    assert (
        set(graph.edges(data="probability")) == {tuple(link.values()) for link in exported["links"]} != set()
    )
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")


def test_every_name_of_the_python_api_resolves():
    assert all(getattr(papertrace, name).__name__ == name for name in papertrace.__all__)


def test_workers_do_not_outlive_a_killed_command():
    command = [sys.executable, "-m", "papertrace", "trace", *[str(EXAMPLE)] * 500, "--json", "--jobs", "2"]
    tracing = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert tracing.stdout.readline()
    tracing.kill()
    tracing.communicate(timeout=60)  # it returns once no process holds the output open
