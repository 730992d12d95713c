"""The page's first screen in a real browser, opened from disk, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.commands import mmtau
from tests.support.runs import MISHEARD, noisy_run, paired_run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    folder = noisy_run(tmp_path_factory.mktemp("noisy"))
    mmtau("report", folder)
    return folder


@pytest.fixture(params=[(1280, 720), (390, 844)], ids=["laptop", "phone"])
def page(request, tab, visit, noisy):
    width, height = request.param
    tab.set_viewport_size({"width": width, "height": height})
    return visit(noisy)


def test_the_worst_condition_its_cause_and_the_advice_need_no_scrolling(page):
    expect(page.locator("h1")).to_have_text("Not ready for voice in loud noise (phone at 0 dB).")
    expect(page.locator(".standfirst")).to_contain_text("as loud as the voice")
    for part in (".standfirst", ".causes li"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Not tested").locator("visible=true").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_bad_conditions_reasons_show_and_the_good_ones_are_folded(page):
    expect(page.get_by_text("which is below the required 70%")).to_be_visible()
    expect(page.locator(".others > li")).to_contain_text("(light noise): ready; finished 12 of 12")
    ticked = page.get_by_text("which clears 70%")
    expect(ticked).to_be_hidden()
    page.locator(".others summary").click()
    expect(ticked).to_be_visible()


def test_a_cause_leads_to_its_calls_and_its_example_to_the_turn(page):
    page.locator(".causes").get_by_role("link", name="9 calls").click()
    expect(page.locator("#list tbody th")).to_have_count(9)
    page.go_back()
    page.get_by_role("link", name="Open this turn").click()
    turn = page.locator("li.turn").nth(1)
    expect(turn).to_contain_text(MISHEARD)
    expect(turn).to_be_in_viewport()


def test_a_command_is_set_as_code_without_backticks(visit, reported, tmp_path):
    page = visit(reported(paired_run(tmp_path, raters={})))
    expect(page.locator(".alert code")).to_have_text("mmtau judge")
    expect(page.locator("#summary")).not_to_contain_text("`")
