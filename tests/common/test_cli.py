import re
import signal
from dataclasses import dataclass

import pytest

from common.cli import run


@dataclass
class Config:
    """Args:
    epochs: How many passes.
    """

    epochs: int = 1
    members: tuple[str, ...] = ()


def call(*words):
    calls = []

    def command(*files: str, title: str = "", json: bool = False, top: int | None = None, **flags):
        calls.append({"files": files, "title": title, "json": json, "top": top} | flags)

    try:
        run(command, words, Config)
    except SystemExit as stop:
        assert stop.code != 0 and not calls
        return None
    return calls[0] if calls else {}


@pytest.mark.parametrize(
    "text", ["1984", "a, b", "1e5", "0001001", "None", "[1]", 'it\'s "so"', "-", "a=b", "é\\n"]
)
def test_text_stays_text(text):
    called = call(text, "--title", text)
    assert called["files"] == (text,) and called["title"] == text


def test_flags_get_their_types():
    called = call("--json", "a.xml", "--top=3", "-e", "2", "--members", "a,b")
    assert called == {
        "files": ("a.xml",),
        "title": "",
        "json": True,
        "top": 3,
        "epochs": 2,
        "members": ("a", "b"),
    }
    assert call("--no-json")["json"] is call("--json", "False")["json"] is False


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--epohcs", "1"], "--epohcs; did you mean --epochs?"),
        (["--top", "x"], "whole number"),
        (["--title"], "value"),
    ],
)
def test_a_bad_flag_stops_the_command_before_it_runs(words, cause, capsys):
    assert call(*words) is None
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_help_lists_the_configs_flags_and_runs_nothing(capsys):
    assert call("--help") == {}
    shown = capsys.readouterr().out
    assert "--epochs" in shown and "How many passes." in shown


def test_words_after_two_dashes_are_not_flags():
    assert call("--json", "--", "--top")["files"] == ("--top",)


def test_help_shows_whole_defaults_and_only_letters_that_work(capsys):
    def command(folder: str, *, forward: bool = False, html: str = "", model: str = "long/" * 30): ...

    run(command, ["--help"])
    shown = capsys.readouterr().out
    assert re.findall(r"(-\w), --", shown) == ["-m"] and f"Default: {'long/' * 30}\n" in shown


def test_being_told_to_stop_is_one_line(capsys):
    with pytest.raises(SystemExit, match="130"):
        run(lambda: signal.raise_signal(signal.SIGTERM), [])
    assert capsys.readouterr().err == "error: interrupted\n"
