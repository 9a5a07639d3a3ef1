import shutil

import bibtexparser
import pytest
from playwright.sync_api import expect, sync_playwright

from common.tei.reader import MAX_BYTES
from papertrace.sources.tracer import EXAMPLE

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A phone's screen. The test fails if a script does, or if the page asks any other host for anything."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert not faults


@pytest.fixture
def home(page, portal):
    page.goto(portal)
    expect(page.locator("#accepts")).to_contain_text("32 MiB")
    return page


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text("utf-8")


def test_tracing_by_keyboard_alone(home):
    with home.expect_file_chooser() as chooser:
        for _ in range(3):
            home.keyboard.press("Tab")
        expect(home.locator("#choose")).to_be_focused()
        home.keyboard.press("Enter")
    chooser.value.set_files(EXAMPLE)
    expect(home.locator("#traced h2")).to_be_focused()
    expect(home.locator("#traced h3").first).to_have_text("Lantern: sparse attention over weather grids")
    expect(home.locator("#traced mark").first).to_have_text("[1]")
    home.keyboard.press("Tab")
    home.keyboard.press("Enter")
    expect(home.locator("#traced mark").first).to_be_hidden()
    assert len(bibtexparser.parse_string(downloaded(home, "BibTeX")).entries) == 5
    assert "Lantern" in downloaded(home, "Report")


def test_a_dropped_paper_shows_its_markup_as_text(home, marked_up, markup):
    script = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'p.xml')); return d }"
    home.dispatch_event(
        "#drop", "drop", {"dataTransfer": home.evaluate_handle(script, marked_up.read_text("utf-8"))}
    )
    for part in "h2", "h3", "blockquote":
        expect(home.locator(f"#traced {part}").first).to_contain_text(markup.partition("\x9b")[0])
    assert home.locator("img").count() == 0


def test_loading_and_error_states(home, pdf, tmp_path):
    state, held = home.locator("#trace-tab .state"), []
    home.route("**/page/trace", lambda route: held.append(route), times=1)
    with home.expect_request("**/page/trace"):
        home.set_input_files("#file", pdf)
    expect(state).to_have_text("Tracing paper.pdf…")
    held[0].continue_()
    expect(state).to_contain_text("paper.pdf is a PDF, so it needs GROBID")
    (tmp_path / "big.xml").write_bytes(bytes(MAX_BYTES + 1))
    home.set_input_files("#file", tmp_path / "big.xml")
    expect(state).to_contain_text("big.xml is over the limit of 32 MiB")
    home.get_by_role("button", name="example").click()
    expect(home.locator("#traced h2")).to_contain_text("Tailwind")
    expect(state).to_be_empty()


def test_without_a_recommender_the_tab_says_how_to_get_one(home):
    home.get_by_role("link", name="Recommend").click()
    expect(home.get_by_text("papertrace serve --run")).to_be_visible()


def test_recommend_tick_and_export(page, recommending_portal):
    page.goto(f"{recommending_portal}/#recommend")
    page.get_by_label("Title").fill("Link prediction with attention")
    page.keyboard.press("Enter")
    bylines = page.locator("#recommended .byline")
    expect(bylines).to_have_count(10)
    ticked = bylines.first.inner_text()
    with page.expect_request("**/api/recommend") as refined:
        page.locator("#recommended input").first.press("Space")
    assert refined.value.post_data_json["cites"] == [ticked.rpartition(" ")[2]]
    expect(page.locator("#cited .byline")).to_have_text(ticked)
    expect(page.locator("#recommended input").first).to_be_focused()
    assert ticked not in bylines.all_inner_texts()
    exported = bibtexparser.parse_string(downloaded(page, "Export")).entries
    assert [entry["title"][1:-1] for entry in exported] == page.locator("#recommend-tab h3").all_inner_texts()
