"""Labelling, people's labels and the finding on the judge, in a real browser at two widths."""

import csv
import json

import pytest
from playwright.sync_api import expect

from mmtau.analysis.run_analysis import analyse
from mmtau.ingest.label_sheet_format import QUESTIONS, digest
from mmtau.ingest.label_sheets import store_label_sheets
from mmtau.report.page.document import write_report
from mmtau.store import write_run
from tests.support.runs import MANIFEST, call, store_run

pytestmark = pytest.mark.slow

LABELLED, FAILED = call(0), call(1, False)
OPEN = f"#conversations?open={LABELLED.id}"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The judge takes the top-up for confirmed. Anna doesn't."""
    folder = store_run(tmp_path_factory.mktemp("labelled"), [LABELLED, FAILED])
    sheet = folder / "anna.csv"
    sheet.write_text(
        "conversation,turn,call,label,value,rater\n"
        f"{LABELLED.id},4,0,confirmed,no,Anna\n"
        f"{LABELLED.id},1,,effort,yes,Anna\n"
        f"{LABELLED.id},,,caller_fault,minor,Anna\n"
    )
    with write_run(folder) as store:
        store_label_sheets(store, [sheet])
        write_report(store, analyse(store))
    return folder


@pytest.fixture(autouse=True, params=[1280, 390])
def _width(request, tab):
    tab.set_viewport_size({"width": request.param, "height": 800})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def mark(page):
    question = page.get_by_role("group", name=QUESTIONS["confirmed"].text)
    return question.get_by_role("button", name="no", exact=True)


def expect_marks(page, count):
    expect(page.locator("#marks")).to_contain_text(f"{count} mark")
    expect(mark(page)).to_have_attribute("aria-pressed", "true" if count else "false")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_the_finding_on_the_judge_comes_first_and_a_persons_label_overrides_it(visit, run):
    page = visit(run)
    judges = page.locator("#judges")
    expect(judges.locator(".lead")).to_contain_text("Judge rules can't be trusted on consent.")
    expect(judges).to_contain_text("Raters differ on 1 of the 1 conversation that")
    assert "Kappa" not in judges.inner_text()

    judges.get_by_role("link", name="confirmed, call 4.0").first.click()
    turns = page.locator(".turn")
    expect(turns.nth(4).locator(".remarks li")).to_contain_text(
        ["irreversible action: unconfirmed · Anna labelled it unconfirmed"]
    )
    expect(turns.nth(4)).not_to_contain_text("call: confirmed")
    expect(turns.nth(1)).to_contain_text("Labelled by Anna · effort: yes")
    expect(page.locator(".grade")).to_contain_text("Labelled by Anna: caller fault: minor")
    press(page, "Label")
    expect(page.locator("#reader")).not_to_contain_text("Anna")


def test_labelling_keeps_no_hidden_filter_and_ends_with_the_visit(visit, run):
    page = visit(run, "#conversations?outcome=failed&q=phone")
    expect(page.locator("#count")).to_have_text("1 of 2 conversations")
    press(page, "Label conversations")
    expect(page.locator("#count")).to_have_text("2 conversations")
    assert page.url.endswith("#conversations?q=phone")

    page.goto("about:blank")
    visit(run, "#conversations")
    press(page, "Label conversations")
    page.get_by_role("link", name="mmtau", exact=True).click()
    expect(page.locator("#findings")).to_be_visible()


def test_marks_stay_with_their_name_and_are_cleared_only_after_a_question(visit, run):
    page = visit(run, OPEN)
    press(page, "Label")
    mark(page).click()
    name = page.get_by_label("Labelling as")
    name.press_sequentially("Bo")
    expect_marks(page, 0)
    press(page, "Add the 1 mark with no name to mine")
    expect_marks(page, 1)

    name.fill("Chen")
    expect_marks(page, 0)
    expect(page.locator("#download")).to_be_disabled()
    mark(page).click()
    page.get_by_role("button", name="Clear my marks").dblclick()
    press(page, "Keep them")
    expect_marks(page, 1)
    press(page, "Clear my marks")
    press(page, "Delete them")
    expect_marks(page, 0)

    press(page, "Switch to Bo (1 mark)")
    expect_marks(page, 1)
    with page.expect_download() as waiting:
        press(page, "Download the sheet")
    rows = csv.DictReader(waiting.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["rater"], row["value"]) for row in rows] == [("Bo", "no")]


def test_marks_that_the_first_release_stored_are_kept(visit, run):
    answers = {f"{LABELLED.id} {digest(LABELLED)}": {'[4,0,"confirmed"]': "no"}}
    stored = json.dumps({"active": True, "rater": "Bo", "answers": answers})
    page = visit(run, OPEN)
    page.evaluate(
        "item => localStorage.setItem(...item)", [f"mmtau labels {MANIFEST.created}", stored]
    )
    page.reload()
    press(page, "Label")
    expect(page.get_by_label("Labelling as")).to_have_value("Bo")
    expect_marks(page, 1)
