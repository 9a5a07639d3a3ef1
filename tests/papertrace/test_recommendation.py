import csv
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from common.errors import UserError
from common.files import fingerprint, read_json, write_json
from common.graph.metrics import mean_figures
from common.runs import open_run
from papertrace.cli import main
from papertrace.queries import Query, read_queries
from papertrace.recommendation import load_recommender
from solutions.tgn_trec import trained
from solutions.tgn_trec.memory import Memory

EXAMPLE = Path(__file__).parents[2] / "examples" / "graph"
PAPERS = {
    paper["id"]: paper for paper in map(json.loads, (EXAMPLE / "papers.jsonl").read_text().splitlines())
}
CITATIONS = list(csv.DictReader((EXAMPLE / "citations.csv").read_text().splitlines()))
LATE, NEW = ["p050", "p200"], [f"p{i}" for i in range(350, 400)]
KNOWN = [id for id in PAPERS if id not in LATE + NEW]
TITLE = "Link prediction with attention"


def write_graph(path, ids):
    records = [PAPERS[id] for id in ids] + [row for row in CITATIONS if row["citing"] in ids]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="module")
def flags(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("recommendation")
    graph = write_graph(folder / "known.jsonl", KNOWN)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAPERTRACE_CACHE", str(folder / "cache"))
        yield [
            f"--runs={folder}", f"--graph={graph}", f"--encoder={tiny_encoder}", "--max-length=32",
            "--width=16", "--epochs=2", "--valid-from=2021-06", "--test-from=2022-10",
        ]  # fmt: skip


@pytest.fixture(scope="module")
def run(flags):
    main(["train", "--solution", "tgn_trec", *flags])
    return Path(flags[0].removeprefix("--runs=")) / "tgn_trec"


@pytest.fixture(scope="module")
def recommender(run):
    return load_recommender(run)


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run, tmp_path / "copy")


def test_it_learns_though_the_encoder_is_random(run):
    test = open_run(run).metrics["test"]
    assert test["whole"]["recall@20"] > 2 * test["popularity"]["recall@20"]
    assert {file.suffix for file in run.rglob("*.*")} <= {".json", ".safetensors", ".png", ".txt"}


def test_a_loaded_run_ranks_exactly_as_the_evaluation_did(run, recommender):
    papers = [PAPERS[id] for id in KNOWN if PAPERS[id]["date"] >= "2022-10"]
    queries = [Query.of(paper["title"], paper["abstract"], date=paper["date"]) for paper in papers]
    rankings = []
    for paper, results in zip(papers, recommender.recommend_many(queries[::-1], 999)[::-1], strict=True):
        assert {result.id for result in results} == {id for id in KNOWN if id < paper["id"]}
        cited = {row["cited"] for row in CITATIONS if row["citing"] == paper["id"]}
        rankings.append((np.flatnonzero([result.id in cited for result in results]) + 1, len(results)))
    # A text embedded alone differs in its last digits from one in a batch, which can swap a near tie.
    assert mean_figures(rankings) == pytest.approx(open_run(run).metrics["test"]["whole"], abs=2e-4)


def test_cites_and_authors_are_used_and_reasons_are_true(recommender):
    bare = recommender.recommend(TITLE, top=999)
    cites = [result.id for result in bare[:2]]
    results = recommender.recommend(TITLE, cites=cites, top=999)
    assert sorted(r.id for r in results) == sorted(r.id for r in bare[2:])
    assert [r.id for r in results] != [r.id for r in bare[2:]]
    assert all(result.reasons for result in results)
    cited_by_first = {row["cited"] for row in CITATIONS if row["citing"] == "p300"} - set(LATE)
    results = recommender.recommend(TITLE, cites=["p300"], top=999)
    assert {r.id for r in results if "cited by 1 of your references" in r.reasons} == cited_by_first
    for result in recommender.recommend(TITLE, authors="Graphs, Ada;", top=999):
        assert any("author" in reason for reason in result.reasons) == ("A. Graphs" in result.authors)


def test_threads_that_ask_about_different_dates_get_their_own_answers(recommender):
    def ask(date):
        return recommender.recommend(TITLE, date=date)

    dates = ["2019", None, "2021-05-05"]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, dates * 2)) == list(map(ask, dates)) * 2


@pytest.mark.parametrize("title", ["1984", "a, b", "the", "\x1b[2J <b>"])
def test_the_command_prints_what_the_api_returns(run, recommender, capsys, title):
    main(["recommend", "--run", str(run), "--title", title, "--cites", "p001, p002", "--top", "3", "--json"])
    printed = json.loads(capsys.readouterr().out)["recommendations"]
    assert printed == [vars(result) for result in recommender.recommend(title, cites=["p001", "p002"], top=3)]


def test_query_files(run, recommender, tmp_path, capsys):
    (lines := tmp_path / "q.jsonl").write_text(
        '{"id": "007", "title": "A, b", "cites": ["p001"]}\n{"title": "C"}'
    )
    (table := tmp_path / "q.csv").write_text("ID;Title;Cites\n007;A, b;p001\n\n;C;\n")
    assert read_queries(lines) == read_queries(table)
    (tei := tmp_path / "draft.tei.xml").write_text(
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>{TITLE}</title>'
        '</titleStmt></fileDesc></teiHeader><text><back><div><listBibl><biblStruct xml:id="b0"><analytic>'
        f"<title>{PAPERS['p349']['title'].upper()}</title></analytic></biblStruct></listBibl></div></back></text></TEI>"
    )
    main(["recommend", "--run", str(run), "--queries", str(tei), "--json"])
    printed = json.loads(capsys.readouterr().out)
    expected = [vars(result) for result in recommender.recommend(TITLE, cites=["p349"])]
    assert printed == {"id": "draft", "recommendations": expected}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--title", " "], "title is empty"),
        (["--title", "T", "--cites", "p001,0001001"], "not in the graph: 0001001"),
        (["--title", "T", "--date", "1999"], "no paper before 1999"),
        (["--title", "T", "--top", "0"], "--top must be above 0"),
        (["--abstract", "A"], "either --title or --queries"),
    ],
)
def test_a_bad_query_gets_one_line(run, capsys, words, message):
    with pytest.raises(SystemExit, match="1"):
        main(["recommend", "--run", str(run), *words])
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_damaged_run_or_one_of_another_kind_is_refused(copy):
    (copy / "corpus.safetensors").write_bytes(b"cut short")
    with pytest.raises(UserError, match="is damaged"):
        load_recommender(copy)
    write_json(copy / "run.json", read_json(copy / "run.json") | {"kind": "source-tracing"})
    with pytest.raises(UserError, match="is a source-tracing run"):
        load_recommender(copy)


@pytest.mark.parametrize("steps", [[LATE, NEW[:7], NEW[7:]], [NEW[::2], LATE, NEW[1::2]]])
def test_updates_in_any_order_give_the_state_of_one_replay(run, copy, tmp_path, steps):
    for ids in steps:
        assert load_recommender(copy).update(write_graph(tmp_path / "more.jsonl", ids))[0] == len(ids)
    updated = trained.Trained.load(copy)
    whole = shutil.copytree(run, tmp_path / "whole")
    load_recommender(whole).update(EXAMPLE)
    replayed = trained.Trained.load(whole)
    replayed.replay.rewind()
    replayed.replay.seek(updated.replay.closed)
    assert updated.graph.references.nnz == len(CITATIONS)
    assert updated.graph.fingerprint() == replayed.graph.fingerprint()
    np.testing.assert_allclose(updated.replay.memory.states, replayed.replay.memory.states, atol=1e-5)
    ours, theirs = (load_file(folder / "corpus.safetensors") for folder in (copy, whole))
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-5)


def test_new_papers_need_no_replay_and_adding_them_again_changes_nothing(copy, tmp_path, monkeypatch):
    absorb, periods = Memory.absorb, []
    monkeypatch.setattr(Memory, "absorb", lambda *arguments: periods.append(absorb(*arguments)))
    recommender, more = load_recommender(copy), write_graph(tmp_path / "more.jsonl", NEW)
    recommender.update(more)
    assert len(periods) == 398 // 32 - 348 // 32
    before = fingerprint([copy])
    assert recommender.update(more) == (0, 0)
    assert fingerprint([copy]) == before
    assert recommender.recommend(TITLE, top=999) == load_recommender(copy).recommend(TITLE, top=999)


def test_an_update_that_fails_leaves_the_run_as_it_was(copy, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    before, recommender = fingerprint([copy]), load_recommender(copy)
    monkeypatch.setattr(trained, "save_parts", interrupt)
    with pytest.raises(KeyboardInterrupt):
        recommender.update(EXAMPLE)
    assert fingerprint([copy]) == before
    assert recommender.summary.startswith("348 papers")


def test_an_update_through_a_link_keeps_the_link_and_the_users_files(copy, tmp_path):
    (tmp_path / "latest").symlink_to(copy)
    (copy / "exports").mkdir()
    week = write_graph(copy / "exports" / "week.jsonl", NEW)
    assert load_recommender(tmp_path / "latest").update(week)[0] == len(NEW)
    assert (tmp_path / "latest").is_symlink() and week.exists() and (copy / "curves.png").exists()
    assert load_recommender(copy).update(week) == (0, 0)


def test_an_update_that_adds_nothing_says_why(copy, tmp_path, capsys):
    write_json(tmp_path / "week.json", [{"id": "new", "title": "No date"}])
    main(["update", f"--run={copy}", f"--graph={tmp_path}"])  # the run lies in that folder, and is not read
    assert "1 undated papers" in capsys.readouterr().err


def test_an_odd_newcomer_does_not_upset_trending(copy, tmp_path):
    recommender = load_recommender(copy)
    before = recommender.trending(top=1)[0]
    odd = {"id": "odd", "title": "Unrelated cooking", "date": "2030-01-01", "authors": ["Q. Newcomer"]}
    write_json(tmp_path / "odd.json", [odd, *({"citing": "odd", "cited": id} for id in KNOWN[:5])])
    recommender.update(tmp_path / "odd.json")
    leaders = {forecast.id: forecast for forecast in recommender.trending(top=5)}
    after = leaders[before.id]
    assert next(iter(leaders)) != "odd" and after.expected == pytest.approx(before.expected, rel=0.2)
    assert after.last_year == pytest.approx(before.last_year, abs=1)


def test_one_update_does_not_undo_another(copy, tmp_path):
    first, second = load_recommender(copy), load_recommender(copy)
    first.update(write_graph(tmp_path / "new.jsonl", NEW))
    with pytest.raises(UserError, match="another command changed"):
        second.update(write_graph(tmp_path / "late.jsonl", LATE))


def test_trending_lists_papers_with_their_true_counts(run, capsys):
    main(["trending", "--run", str(run), "--top", "5", "--json"])
    listed = list(map(json.loads, capsys.readouterr().out.splitlines()))
    expected = [paper["expected"] for paper in listed]
    assert len(listed) == 5
    assert expected == sorted(expected, reverse=True)
    last_year = [row["cited"] for row in CITATIONS if "p283" <= row["citing"] <= "p349"]
    assert [paper["last_year"] for paper in listed] == [last_year.count(paper["id"]) for paper in listed]


def test_the_ablation_repeats_the_training_runs_rows(run, flags, capsys):
    main(["ablate", *flags, "--variants", "text-learned-mean,gin"])
    rows, trained_rows = (
        open_run(folder).metrics["test"] for folder in (run.with_name("tgn_trec-ablation"), run)
    )
    assert rows["text-learned-mean"] == trained_rows["TGN alone"] != rows["gin"]
    assert "nearest neighbours" in capsys.readouterr().out


def test_help_needs_no_heavy_library():
    code = "import sys, papertrace.recommendation, solutions.tgn_trec.train; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
