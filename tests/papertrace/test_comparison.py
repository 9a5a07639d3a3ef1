import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from common.errors import UserError
from common.files import read_json, write_json
from common.runs import Manifest
from common.validation import summarise
from papertrace.cli import main
from papertrace.comparison import compare
from papertrace.competition import validate

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-solution.md"
YEARS = [2018] * 15 + [2019] * 10 + [2020] * 20 + [2021] * 3 + [None] * 2


def save(runs, name, precisions, suffix="a", first_id=0, **config):
    rows = [
        {"id": f"p{first_id + i:03}", "title": f"Paper\x1b[2J {i}", "year": YEARS[i], "references": 20 + i}
        | {"ap": ap, "first": "A wrong one", "sources": ["The right one"]}
        for i, ap in enumerate(precisions)
    ]
    metrics = summarise(np.array(precisions), np.array(precisions) / 2)
    metrics |= {"map_alone": metrics["map"] / 4, "seconds": 9.0, "cpu_seconds": 7.0}
    details = {"name": name, "protocol": "5-fold"}
    manifest = Manifest("validation", name, {"labels": "official", **config}, "", 1, metrics, details)
    folder = runs / "validations" / f"{name}-{suffix}"
    write_json(folder / "run.json", asdict(manifest))
    write_json(folder / "papers.json", rows[::-1] if name == "close" else rows)  # folds deal papers anyhow


@pytest.fixture(autouse=True)
def no_chart(request, monkeypatch):
    if "chart" not in request.node.name:
        monkeypatch.setattr("papertrace.comparing.chart.draw_comparison", lambda *_: None)


def test_figures_worked_by_hand(tmp_path, capsys):
    best = [0.2] * 25 + [0.8] * 25
    save(tmp_path, "best", best)
    save(tmp_path, "behind", [ap - 0.05 for ap in best])  # inside the best's interval, yet always worse
    save(tmp_path, "close", [ap + (0.1 if i % 2 else -0.12) for i, ap in enumerate(best)])
    (group,) = compare(runs=str(tmp_path), out=str(tmp_path / "out.json"))
    first, close, behind = group["runs"]

    assert [run["name"] for run in group["runs"]] == ["best", "close", "behind"]
    assert (first["map"], first["mrr"], first["map_alone"]) == pytest.approx((0.5, 0.25, 0.125))
    assert first["map_interval"] == pytest.approx((0.5 - 0.083, 0.5 + 0.083), abs=0.015)
    assert close["against_best"]["p"] > 0.3 and behind["against_best"]["p"] < 0.001
    assert group["by_year"] == {"2018-2019": 25, "2020-2021": 23, "undated": 2}
    assert first["by_year"] == pytest.approx({"2018-2019": 0.2, "2020-2021": 0.8, "undated": 0.8})
    assert first["by_size"] == pytest.approx({"1-29": 0.2, "30-44": 0.2, "45-59": 0.8, "60+": 0.8})
    assert re.search(r"behind +0\.450 .* -0\.050 +<0\.001 +7 +9\n", capsys.readouterr().out)
    assert read_json(tmp_path / "out.json")[0]["runs"][1]["map"] == close["map"]


@pytest.mark.parametrize("other", [{"first_id": 1}, {"labels": "complete"}])
def test_different_papers_or_labels_are_never_mixed(other, tmp_path):
    save(tmp_path, "one", [0.5] * 4)
    save(tmp_path, "two", [0.6] * 4, **other)
    assert [len(group["runs"]) for group in compare(runs=str(tmp_path))] == [1, 1]
    with pytest.raises(UserError, match="not scored on the same papers"):
        compare("one", "two", runs=str(tmp_path))
    save(tmp_path, "two", [0.7] * 4, "b")
    (group,) = compare("one", "two", runs=str(tmp_path))
    assert [run["map"] for run in group["runs"]] == [0.7, 0.5]


def test_runs_of_one_name_show_what_sets_them_apart(tmp_path):
    save(tmp_path, "net", [0.6], "a", encoder="small", epochs=1, seed=0)
    save(tmp_path, "net", [0.5], "b", encoder="small", epochs=2, seed=0)
    assert [(run["name"], run["settings"]) for run in compare(runs=str(tmp_path))[0]["runs"]] == [
        ("net-a", {"encoder": "small", "epochs": 1}),
        ("net-b", {"encoder": "small", "epochs": 2}),
    ]


def test_the_worst_papers(tmp_path, capsys):
    save(tmp_path, "one", [0.9, 0.1, 1.0, 0.3])
    compare(runs=str(tmp_path), worst="one", top=2)
    listed = capsys.readouterr().out.partition("the worst papers")[2]
    assert re.findall(r"AP (\S+) +(\w+)", listed) == [("0.100", "p001"), ("0.300", "p003")]
    assert "ranked first of 21: A wrong one\n  right: The right one" in listed and "\x1b" not in listed


def test_the_chart_takes_dollar_signs_as_text(tmp_path):
    save(tmp_path, "$x^$", [0.5, 0.25])
    save(tmp_path, "other", [0.0], first_id=9)
    compare(runs=str(tmp_path), chart=str(tmp_path / "chart.svg"))
    assert all(text in (tmp_path / "chart.svg").read_text() for text in ("$x^$", "0.375", "other"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--runs=nowhere"], "holds no validation"),
        (["on"], "did you mean one?"),
        (["--worst=three"], "unknown validation three"),
        (["--chart=chart.doc"], "--chart takes a file that ends in"),
        (["--top=0"], "--top must be 1 or more"),
    ],
)
def test_mistakes(words, message, tmp_path, capsys):
    save(tmp_path, "one", [0.5])
    with pytest.raises(SystemExit):
        main(["compare", f"--runs={tmp_path}", *words])
    assert message in capsys.readouterr().err


def test_a_damaged_validation_is_named(tmp_path):
    save(tmp_path, "one", [0.5])
    write_json(tmp_path / "validations/one-a/papers.json", [{"id": "p"}])
    with pytest.raises(UserError, match="one-a is damaged"):
        compare(runs=str(tmp_path))


def test_the_page_on_adding_a_solution_works(sample, tmp_path):
    (folder := tmp_path / "mine" / "mention_count").mkdir(parents=True)
    for name, code in re.findall(r"```python\n# \S+/(\w+\.py)\n(.*?)```", PAGE.read_text(), re.DOTALL):
        (folder / name).write_text(code)
    place = {"data": str(sample), "runs": str(tmp_path)}
    reports = {name: validate(solution=name, **place) for name in (str(folder), "prone")}
    main(["make_submission", f"--solution={folder}", f"--data={sample}", f"--runs={tmp_path}"])

    (group,) = compare(runs=str(tmp_path))
    expected = {Path(name).name: report["map"] for name, report in reports.items()}
    assert {run["name"]: run["map"] for run in group["runs"]} == pytest.approx(expected)
    assert (tmp_path / "sample-submissions/mention_count-test.json").exists()
