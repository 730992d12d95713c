"""One page in a real browser, opened from disk, at a desktop's width and at a phone's."""

import itertools
import math

import pytest
from playwright.sync_api import expect

from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.analysis.run_analysis import analyse
from mmtau.records import Criterion, DealtSpeaker, Grade
from mmtau.records.experiments import Experiment, TurnTest
from mmtau.report.exports.tables_and_figures import write_excerpts
from mmtau.report.page.document import write_report
from mmtau.store import read_run, write_run
from tests.support.conversations import TEXT, VOICE, agent, caller, varied
from tests.support.runs import call, calls, store_run

pytestmark = pytest.mark.slow

MIXED = varied(VOICE, speakers="mixed")
PROVEN, LIKELY, REPLAYED_IN_VAIN = (call(task, False, MIXED).id for task in (1, 2, 10))
UNTOLD = call("untold", False).id
HASTY = call("hasty").id


def conversations():
    """Four tasks in text and on four lines, three odd calls, and six injections to no effect."""
    for task in (0, 1, 2, 10):
        speaker = DealtSpeaker(name="Asha", group=("Indian English", "US women")[task % 2])
        yield call(task)
        yield call(task, task == 0, MIXED, dealt_speaker=speaker)
        for line in ({"channel": "clean"}, {"snr": 20.0}, {"snr": 10.0}):
            yield call(task, True, varied(MIXED, **line), dealt_speaker=speaker)
    untold = Criterion(part="COMMUNICATE", description="4", met=False, counts=True)
    yield varied(call("untold", False), grade=Grade(success=False, criteria=(untold,)))
    yield call("hasty", asks=False)
    turns = (agent("I’m sorry, Zoë."), caller("It's a well-known fault."), agent())
    yield call("quotes", turns=turns, warnings=("See `mmtau judge`.",))
    for persona in ("none", "easy", "hard"):
        for injection in ("none", "static", "dynamic"):
            if (persona, injection) != ("none", "none"):
                yield from calls(varied(TEXT, persona=persona, injection=injection), "+ +")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = store_run(tmp_path_factory.mktemp("run"), list(conversations()))
    rescue = TurnTest(turn=1, repaired=[True] * 3, unchanged=[False] * 3)
    with write_run(folder) as store:
        store.set_experiment(
            Experiment(conversation=PROVEN, finding="one_turn", tests=[rescue], decisive=rescue)
        )
        store.set_experiment(
            Experiment(
                conversation=REPLAYED_IN_VAIN, finding="not_hearing", heard_as_said=[False] * 4
            )
        )
    with read_run(folder) as store:
        write_report(store, analyse(store))
    return folder


@pytest.fixture(scope="module", params=[1280, 390])
def loaded(request, tab, run):
    """The page is loaded once for each width, since loading costs more than the tests."""
    tab.set_viewport_size({"width": request.param, "height": 800})
    tab.goto("about:blank")
    tab.goto((run / "report.html").as_uri())
    tab.locator("#filters select").first.wait_for(state="attached")
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return tab


@pytest.fixture
def page(loaded):
    go(loaded, "#summary")
    yield loaded
    troubles, loaded.troubles[:] = list(loaded.troubles), []
    assert troubles == []


def go(page, address):
    page.evaluate("address => location.hash = address", address)
    view = "#listing" if address.startswith("#conversations") else "#findings"
    expect(page.locator("#reader h2" if "open=" in address else view)).to_be_visible()


def table(page, title):
    return page.locator(f'.scroller[aria-label="{title}"]')


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tasks(page):
    return page.locator("#list tbody th")


def test_every_section_can_be_reached_from_the_navigation(page):
    menu, links = page.locator("nav button"), page.locator("nav a")
    if menu.is_visible():
        menu.click()
    expect(links).to_have_count(page.locator("#findings > section").count())
    for link in links.all():
        expect(link).to_be_in_viewport(ratio=1)
    links.get_by_text("Failures").click()
    expect(page.locator("#failures h2")).to_be_in_viewport()
    expect(page.locator(":popover-open")).to_have_count(0)


def test_no_table_is_cut_off(page):
    cut_off = """() => [...document.querySelectorAll('.scroller, html')]
        .filter(each => each.scrollWidth > each.clientWidth).map(each => each.ariaLabel)"""
    for title in ("Success by speaker group", "The turn that lost each call"):
        expect(table(page, title)).to_be_visible()
    assert page.evaluate(cut_off) == []
    for address in ("#conversations", f"#conversations?open={PROVEN}"):
        go(page, address)
        assert page.evaluate(cut_off) == []


def test_the_text_in_plots_is_legible_and_within_its_plot(page):
    texts = page.locator("figure svg text").evaluate_all(
        """texts => texts.map(text => {
            const [box, plot] = [text, text.closest('svg')].map(e => e.getBoundingClientRect());
            const {a, b} = text.getScreenCTM();
            const pixels = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
            return [pixels, box.left >= plot.left - 2 && box.right <= plot.right + 2];
        })"""
    )
    titles = page.locator("figure h3").all_text_contents()
    assert {title.split()[0] for title in titles} == {"Steps", "Noise:", "Efficiency"}
    assert min(pixels for pixels, _ in texts) >= 11
    assert all(within for _, within in texts)


def test_six_equal_points_do_not_hide_one_another(page):
    points = page.locator("#personas figure svg a").all()
    boxes = [point.bounding_box() for point in points]
    assert len(boxes) == 6
    for one, other in itertools.combinations(boxes, 2):
        distance = math.dist(centre(one), centre(other))
        assert distance > (one["width"] + other["width"]) / 2


def test_a_turn_link_is_underlined_and_leaves_the_audio_playing(page):
    go(page, f"#conversations?open={PROVEN}")
    voice, text = page.locator(".call").all()
    page.evaluate("document.querySelector('audio').loop = true")
    play = voice.get_by_role("button", name="Play the call")
    play.click()
    for its_call in (voice, text):
        link = its_call.get_by_role("link", name="caller 3")
        expect(link).to_have_css("text-decoration-line", "underline")
        link.click()
        expect(its_call.locator(".cited .turn-link")).to_have_text("caller 3")
        expect(play).to_have_attribute("aria-pressed", "true")
        assert not page.evaluate("document.querySelector('audio').paused")


def test_a_confusion_opens_each_of_its_calls_at_its_turn(page):
    page.get_by_role("link", name="2 → 9 (3)").click()
    for task in ("1", "2"):
        expect(page.locator("#reader h2")).to_have_text(f"Task {task}")
        expect(page.locator(".cited")).to_contain_text("555-123-2009")
        expect(page.locator(".cited")).to_be_in_viewport()
        page.get_by_role("link", name="Next").click()


def test_a_failed_call_shows_its_cause_its_turn_and_its_replays(page):
    cause = page.locator(".cause")
    go(page, f"#conversations?open={PROVEN}")
    expect(cause).to_contain_text("proven cause It gave up after one mishearing.")
    expect(cause).to_contain_text("passed 3 of 3 replays. Unchanged, it passed 0 of 3.")
    expect(cause).to_contain_text("Try: Have it ask again")
    cause.get_by_role("link", name="turn 1").click()
    expect(page.locator(".cited .cause-mark")).to_have_text("Lost the call here (proven)")

    go(page, f"#conversations?open={LIKELY}")
    expect(cause).to_contain_text("likely cause It gave up after one mishearing.")
    expect(cause).not_to_contain_text("Replays")

    go(page, f"#conversations?open={REPLAYED_IN_VAIN}")
    expect(cause).to_contain_text("passed 0 of 4 replays. It wasn't lost to a mishearing.")
    expect(page.locator(".cause-mark")).to_have_count(0)

    go(page, f"#conversations?open={HASTY}")
    expect(page.locator(".turn").nth(2)).to_contain_text("Acted without a yes here")


def test_the_cause_filter_and_the_table_use_plain_titles(page):
    title = "It gave up after one mishearing"
    expect(table(page, "Causes of failure").locator("tr", has_text=title)).to_contain_text("1 of 2")
    go(page, "#conversations")
    page.get_by_role("combobox", name="Cause").select_option(title)
    expect(page.locator("#list td[data-label=Cause]")).to_have_text([title] * 2)


def test_a_mean_is_not_shown_as_a_count_out_of_a_total(page):
    mean = table(page, "Further metrics").locator("a[href$='metric=turns']").first
    expect(mean.locator("..")).not_to_contain_text(" of ")
    mean.click()
    # The longest call has three turns of the agent's.
    expect(page.locator("#list td.number").first).to_have_text("3")


def test_an_untold_value_is_put_in_words(page):
    go(page, f"#conversations?open={UNTOLD}")
    expect(page.locator(".grade li")).to_have_text("✕ The agent never told the caller “4”")


def test_commands_are_shown_as_code_without_backticks(page):
    assert "`" not in page.locator("#findings").text_content()
    go(page, f"#conversations?open={call('quotes').id}")
    expect(page.locator(".grade code")).to_have_text("mmtau judge")
    assert "`" not in page.locator("#reader").text_content()


def test_a_search_ignores_the_style_of_quotes_dashes_and_accents(page):
    go(page, "#conversations")
    for search in ("“it’s a well–known”", "i'm zoe", "‘sorry’"):
        page.get_by_label("Search").fill("nowhere")
        expect(tasks(page)).to_have_count(0)
        page.get_by_label("Search").fill(search)
        expect(tasks(page)).to_have_text(["quotes"])


def test_the_list_sorts_both_ways_and_next_follows_its_order(page):
    go(page, "#conversations?channel=clean")
    for order in (["0", "1", "2", "10"], ["10", "2", "1", "0"]):
        with page.expect_navigation():
            page.locator("#list").get_by_role("button", name="Sort by Task").click()
        expect(page.locator("#list [aria-sort$=ending]")).to_have_count(1)
        expect(tasks(page)).to_have_text(order)
    tasks(page).first.click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#reader h2")).to_have_text("Task 2")


def test_a_table_sorts_by_value_keeps_each_rows_group_and_goes_back(page):
    by_intent = table(page, "By intent")
    before = by_intent.locator("tbody").inner_text().split()
    sort = by_intent.get_by_role("button", name="Sort by pass^1")
    sort.click()
    values = by_intent.locator("td[data-label='pass^1'] a").all_inner_texts()
    assert values[:4] == ["0%", "33%", "83%", "100%"]
    expect(by_intent.locator("tbody th").first).to_contain_text("phone")
    sort.click()
    expect(by_intent.locator("td[data-label='pass^1'] a").last).to_have_text("0%")
    sort.click()
    assert by_intent.locator("tbody").inner_text().split() == before


@pytest.fixture(scope="module")
def from_command_line(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("excerpts")
    with read_run(run) as store:
        analysis, agreement = analyse(store), assess_agreement(store)
        for name, figures in (("csv", folder), ("markdown", None), ("latex", None)):
            list(write_excerpts(store, analysis, agreement, folder, figures, name))
    return folder


def test_tables_and_figures_are_saved_as_the_command_line_writes_them(page, from_command_line):
    offered = page.locator("a[download]").evaluate_all("links => links.map(link => link.download)")
    # The page shows success as a table, so only the command line has that figure.
    assert {*offered, "success.svg"} == {path.name for path in from_command_line.iterdir()}
    buttons = page.get_by_role("group", name="Save Critical fields").get_by_role("link").all()
    for button in [*buttons, page.get_by_role("link", name="SVG").first]:
        with page.expect_download() as waiting:
            button.click()
        saved = waiting.value
        written = from_command_line / saved.suggested_filename
        assert saved.path().read_bytes() == written.read_bytes()
