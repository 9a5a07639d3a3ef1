import csv
import io

import bibtexparser
import lxml.html
import pytest

from papertrace.reports import page
from papertrace.reports.bibtex import Bibliography
from papertrace.reports.spreadsheet import HEADER, csv_rows
from papertrace.reports.terminal import listing
from papertrace.sources.tracer import EXAMPLE


@pytest.fixture
def trace(tracer, marked_up):
    return tracer.trace(marked_up)


@pytest.fixture
def safe(markup):
    return markup.replace("\x9b", " ").replace("\u202e", " ")


def entries(text):
    library = bibtexparser.parse_string(text)
    assert not library.failed_blocks
    return library.entries


def test_the_terminal_gets_no_control_character(trace, safe):
    text = listing(trace, 5, 2, 200)
    assert text.count(safe) == 3 and text.replace("\n", "").isprintable()


def test_the_listing_fits_a_narrow_terminal(tracer):
    _, _, *lines = listing(tracer.trace(EXAMPLE), 5, 2, 70).splitlines()
    assert 60 < max(map(len, lines)) <= 70


def test_csv_holds_no_formula(trace, safe):
    first, second = csv.DictReader(io.StringIO(HEADER + csv_rows(trace)))
    assert first["title"] == first["paper"] == f"'{safe}"
    assert (second["rank"], second["title"], second["mentions"]) == ("2", "A plain title", "0")
    assert float(first["score"]) == trace.references[0].score


def test_bibtex_escapes_markup(trace):
    first, second = entries(Bibliography().entries(trace.references))
    tail = (
        r"\textbraceright{} \textbackslash{}input\textbraceleft{}x\textbraceright{} \$a\textasciicircum{}\$"
    )
    assert f"{tail} \\& 5\\%" in first["title"] and second["title"] == "{A plain title}"


def test_bibtex_gives_each_work_one_entry_and_its_own_key():
    bibliography, authors = Bibliography(), ["Åda Älder", "Wind and String Group"]
    titles = ["Kites at dusk", "Kites at Dusk.", "Kites at dawn"]
    text = "".join(bibliography.entry(t, authors, 2019, "Proc. of Flight", "10.1/a_b}") for t in titles)
    dusk, dawn = entries(text)
    assert (dusk.key, dawn.key, dusk.entry_type) == ("alder2019kites", "alder2019kites-2", "inproceedings")
    assert (dusk["author"], dusk["doi"]) == ("Åda Älder and {Wind and String Group}", "10.1/a_b")


def test_the_report_stands_alone_and_shows_markup_as_text(trace, safe, tmp_path):
    with page.report(tmp_path / "report.html", trace.title, "A caveat.") as report:
        report.write(page.section(trace, 5))
    document = lxml.html.parse(tmp_path / "report.html")
    assert document.xpath("//main//h2/text() | //main//h3/text()") == [safe, safe, "A plain title"]
    assert document.xpath("//mark/text()") == ["[1]"]
    assert not document.xpath("//img | //script | //link | //*[@src]")


def test_an_interrupted_report_leaves_the_old_one(tmp_path):
    (tmp_path / "report.html").write_text("old")
    with pytest.raises(KeyboardInterrupt), page.report(tmp_path / "report.html", "New", ""):
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
