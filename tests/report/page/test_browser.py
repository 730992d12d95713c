"""The page in a real browser, opened from disk."""

import csv

import pytest
from playwright.sync_api import expect

from mmtau.ingest.label_sheet_format import COLUMNS, QUESTIONS
from mmtau.ingest.label_sheets import store_label_sheets
from mmtau.records import (
    Criterion,
    DealtSpeaker,
    Ending,
    ErrorLabel,
    Grade,
    IrreversibleCallLabel,
    PersonaNote,
    Profile,
)
from mmtau.store import write_run
from tests.support.conversations import TEXT, VOICE, agent, caller, varied
from tests.support.runs import CLIP, HOSTILE, MISHEARD, NUMBER, call, calls, paired_run, store_run

FAILED_IN_VOICE, PASSED_IN_VOICE = call(2, False, VOICE).id, call(0, True, VOICE).id


def tasks(page):
    return page.locator("#list tbody th")


def answer(page, scope, label, value):
    question = page.locator(scope).get_by_role("group", name=QUESTIONS[label].text)
    return question.get_by_role("button", name=value, exact=True)


def download(page):
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Download the sheet").click()
    return waiting.value.path()


def test_the_first_screen_has_the_verdict_its_causes_and_its_reasons(visit, paired):
    page = visit(paired)
    expect(page.locator("h1")).to_have_text("Inconclusive for voice on the phone channel.")
    for part in (".standfirst", ".causes", ".reasons", "aside"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_filters_and_search_narrow_the_list_and_survive_a_reload(visit, paired):
    page = visit(paired, "#conversations")
    expect(tasks(page)).to_have_count(8)
    page.get_by_role("combobox", name="Outcome").select_option("passed")
    page.get_by_role("combobox", name="Condition").select_option("phone")
    page.reload()
    expect(tasks(page)).to_have_text(["0", "1"])
    page.get_by_role("link", name="Clear filters").click()
    page.get_by_label("Search").fill(f'"it is" {MISHEARD}')
    expect(tasks(page)).to_have_text(["2", "3"])


def test_a_figure_leads_to_its_conversations_worst_first_and_back(visit, paired):
    page = visit(paired)
    figure = page.locator("#metrics tr", has_text="CFA ↑").get_by_role("link", name="50%")
    figure.click()
    expect(tasks(page)).to_have_text(["2", "3", "0", "1"])
    tasks(page).first.click()
    expect(page.locator(".call h3")).to_have_text(["phone", "text"])
    page.go_back()
    expect(tasks(page)).to_have_count(4)
    page.go_back()
    expect(figure).to_be_in_viewport()


@pytest.mark.slow
def test_a_point_of_a_plot_leads_to_its_conversations(visit, wide):
    page = visit(wide)
    page.locator("figure", has_text="Noise").locator("svg a").last.click()
    expect(page.locator("#list tbody tr td:nth-child(3)")).to_have_text(["phone at −5 dB"] * 14)


@pytest.mark.slow
def test_no_figure_of_a_condition_leads_to_an_empty_list(visit, wide):
    page = visit(wide)
    links = page.locator("#findings a[href^='#conversations?condition=4']")
    addresses = set(links.evaluate_all("links => links.map(link => link.getAttribute('href'))"))
    assert len(addresses) > 15
    for address in {address.partition("&open=")[0] for address in addresses}:
        page.evaluate("address => { list.replaceChildren(); location.hash = address }", address)
        expect(tasks(page).first, address).to_be_visible()


def test_a_failed_call_shows_what_was_misheard_and_why_grading_failed(visit, paired):
    voice = visit(paired, f"#conversations?open={FAILED_IN_VOICE}&turn=1").locator(".call").first
    turn = voice.locator(".cited")
    expect(turn.locator("mark.changed.field")).to_have_text(["2002", "2009"])
    expect(turn).to_contain_text(f"phone misheard · {NUMBER} → {MISHEARD}")
    voice.get_by_text("Why grading failed").click()
    expect(voice.locator(".grade td")).to_have_text(["lines.L1.extra_gb", "2", "0"])
    expect(voice.get_by_text('refuel_data {"gb":2}')).to_be_visible()


def test_a_turn_plays_and_a_call_plays_every_turn(visit, paired):
    page = visit(paired, f"#conversations?open={FAILED_IN_VOICE}")
    page.evaluate("() => { ended = 0; document.querySelector('audio').onended = () => ended++ }")
    for button, clips in (("Play turn 1", 1), ("Play the call", 5)):
        page.get_by_role("button", name=button).click()
        expect(page.locator(".play[aria-pressed=true]")).to_have_count(0)
        assert page.evaluate("ended") == clips


@pytest.mark.slow
def test_missing_audio_is_explained(visit, reported, tmp_path):
    (reported(paired_run(tmp_path)) / CLIP).unlink()
    page = visit(tmp_path, f"#conversations?open={FAILED_IN_VOICE}")
    page.get_by_role("button", name="Play turn 1").click()
    expect(page.get_by_role("alert")).to_contain_text("Keep the run's audio folder")
    page.troubles[:] = [text for text in page.troubles if "ERR_FILE_NOT_FOUND" not in text]


@pytest.mark.slow
def test_a_long_list_is_paged_and_its_last_conversation_opens(visit, reported, tmp_path):
    profile = Profile(
        age_group="senior", technical_skill="low", frustration="low", how_to_adapt="Slowly."
    )
    last = call("last", False, notes=(PersonaNote(turn=2, profile=profile),))
    page = visit(reported(store_run(tmp_path, [*calls(TEXT, "+ " * 100), last])), "#conversations")
    expect(tasks(page)).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    page.keyboard.press("Enter")
    expect(page.locator(".turn").nth(2)).to_contain_text(
        "age senior, low skill, low frustration. Slowly."
    )


def test_marks_survive_a_reload_and_download_as_the_sheet_that_agreement_reads(
    visit, reported, tmp_path
):
    page = visit(reported(paired_run(tmp_path)), f"#conversations?open={PASSED_IN_VOICE}")
    expect(page.get_by_text("Judged by rules").first).to_be_visible()
    page.get_by_role("button", name="Label", exact=True).click()
    page.get_by_label("Labelling as").fill("rater, one")
    answer(page, ".turn:nth-child(5)", "confirmed", "no").click()
    answer(page, ".turn:nth-child(2)", "effort", "yes").dblclick()
    answer(page, ".grade", "cause", "wrong decision").click()
    page.reload()
    expect(answer(page, ".grade", "cause", "wrong decision")).to_have_attribute(
        "aria-pressed", "true"
    )
    seen = page.locator("body").inner_text()
    assert not [
        word for word in ("Judged by", "passed", "needed and asked", "Metrics") if word in seen
    ]

    with write_run(tmp_path) as store:
        assert store_label_sheets(store, [download(page)]) == {"rater, one": 2}
        labels = store.labels(store.raters()[-1], PASSED_IN_VOICE)
    assert labels.irreversible_calls == (IrreversibleCallLabel(turn=4, call=0, confirmed=False),)
    assert labels.cause == "wrong_decision"


def test_hostile_text_stays_text_in_the_page_and_in_the_sheet(visit, hostile):
    page = visit(hostile, "#conversations")
    tasks(page).first.click()
    expect(page.locator(".words").first).to_have_text(f"=cmd(){HOSTILE}")
    # The emoji before it is one character to Python, and two to JavaScript.
    expect(page.locator(".call").first.locator("mark.changed")).to_have_text(["cat", "hat"])
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="Label", exact=True).click()
    answer(page, ".turn", "necessary", "yes").click()
    with download(page).open(encoding="utf-8-sig", newline="") as file:
        heading, row = csv.reader(file)
    assert tuple(heading) == COLUMNS
    assert row[COLUMNS.index("context")] == f"'=cmd(){HOSTILE}".replace("\x1b", " ")


@pytest.mark.slow
def test_a_conversation_can_be_reached_by_keyboard_alone(visit, paired):
    page = visit(paired)

    def tab_to(locator):
        for _ in range(20):
            page.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {locator}")

    tab_to(page.locator(".scoreboard").get_by_role("link", name="phone"))
    tab_to(tasks(page).get_by_role("link").first)
    expect(page.locator("#reader h2")).to_be_focused()
    tab_to(page.get_by_text("The policy"))
    expect(page.get_by_text("Ask first.")).to_be_visible()


def test_a_wrong_address_is_explained(visit, paired):
    page = visit(paired, "#conversations?open=constructor&metric=__proto__&condition=9")
    expect(page.locator("#reader h2")).to_have_text("This run has no such conversation.")


@pytest.mark.slow
def test_a_narrow_dark_screen_needs_no_sideways_scrolling_and_repaints_the_plots(visit, wide, tab):
    size = tab.viewport_size
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.emulate_media(color_scheme="dark")
    try:
        page = visit(wide)
        ink = page.locator("body").evaluate("body => getComputedStyle(body).color")
        expect(page.locator("figure .fill-ink").first).to_have_css("fill", ink)
        assert ink == "rgb(230, 228, 223)"
        for step in (page.locator("h1"), page.locator("#to-conversations"), tasks(page).first):
            step.click()
            page.wait_for_timeout(100)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    finally:
        tab.set_viewport_size(size)
        tab.emulate_media(color_scheme="light")


def test_an_unconfirmed_call_before_an_outage_can_be_opened_after_the_resume(
    visit, reported, tmp_path
):
    hasty = call(0, True, VOICE, asks=False)
    spoiled = varied(hasty, grade=None, ending=Ending.INFRASTRUCTURE_ERROR)
    store_run(tmp_path, [call(0), spoiled])
    page = visit(reported(store_run(tmp_path, [call(0, True, VOICE)])))
    expect(page.locator(".scoreboard")).to_contain_text("1 redone")
    page.get_by_role("link", name="Review these calls").click()
    expect(tasks(page)).to_have_count(1)
    tasks(page).locator("a").click()
    expect(page.locator(".eyebrow", has_text=f"{hasty.id}-a1")).to_be_visible()
    expect(page.locator(".call").first).to_contain_text("it ended in an outage")
    expect(page.locator(".call").first).to_contain_text("irreversible action: unconfirmed")


@pytest.mark.slow
def test_the_grade_shows_the_graders_reasoning_and_what_was_not_graded(visit, reported, tmp_path):
    def assertion(met, reason=""):
        return Criterion(
            part="NL_ASSERTION", description="It apologises", met=met, counts=True, reason=reason
        )

    grades = {
        "It says sorry.": Grade(success=True, criteria=(assertion(True, "It says sorry."),)),
        HOSTILE[:37]: Grade(success=False, criteria=(assertion(False, HOSTILE),)),
        "No grader decided it.": Grade(success=True, criteria=(assertion(None),)),
        "Not graded: the task has nothing to check": None,
    }
    conversations = [varied(call(task), grade=grade) for task, grade in enumerate(grades.values())]
    reported(store_run(tmp_path, conversations))
    for conversation, shown in zip(conversations, grades, strict=True):
        page = visit(tmp_path, f"#conversations?open={conversation.id}")
        expect(page.locator(".grade")).to_contain_text(shown)


@pytest.mark.slow
def test_a_text_is_marked_where_it_was_transcribed_or_is_unknown(visit, reported, tmp_path):
    turns = (
        agent("Your number?", said_source="recognizer", heard_source="recognizer"),
        caller("It is secret.", heard_source="unknown"),
        agent("Goodbye."),
    )
    conversation = varied(call(0, True, VOICE), turns=turns)
    store_run(tmp_path, [conversation])
    page = visit(reported(tmp_path), f"#conversations?open={conversation.id}")
    expect(page.locator(".words")).to_have_text(
        ["transcribedYour number?", "It is secret.", "heardunknown", "Goodbye."]
    )


@pytest.mark.slow
def test_what_was_said_aloud_is_shown_and_compared_with_what_was_heard(visit, reported, tmp_path):
    turns = (
        caller("Yes.").spoken_as("Um, yes."),
        agent("Which one?"),
        caller("The lamp.", "The lamb.", spoken="The, the lamp."),
    )
    conversation = varied(call(0, True, VOICE), turns=turns)
    store_run(tmp_path, [conversation])
    page = visit(reported(tmp_path), f"#conversations?open={conversation.id}")
    expect(page.locator(".words.spoken")).to_have_text(["spokenUm, yes.", "spokenThe, the lamp."])
    expect(page.locator(".words.heard")).to_have_text(["heardThe lamb."])
    expect(page.locator(".words mark.changed")).to_have_text(["lamp", "lamb"])


@pytest.mark.slow
def test_reply_time_has_its_unit_among_the_further_metrics(visit, paired):
    page = visit(paired)
    page.get_by_text("Further metrics").click()
    expect(page.locator("#metrics tr", has_text="Reply time ↓")).to_contain_text("0.50 s")


@pytest.mark.slow
def test_an_address_can_filter_by_any_factor(visit, wide):
    page = visit(wide, "#conversations?channel=phone&snr=-5")
    expect(page.locator("#list tbody tr td:nth-child(3)")).to_have_text(["phone at −5 dB"] * 14)


@pytest.mark.slow
def test_a_speaker_groups_figure_leads_to_its_calls_on_every_channel(visit, reported, tmp_path):
    recorded = []
    for channel in ("clean", "phone"):
        condition = varied(VOICE, channel=channel, speakers="mixed")
        for number, group in enumerate(("Indian men", "US women")):
            speaker = DealtSpeaker(name=f"voice {number}", group=group)
            recorded.append(call(number, True, condition, dealt_speaker=speaker))
    page = visit(reported(store_run(tmp_path, recorded)))
    page.locator("a[href*=speaker_group]").first.click()
    expect(tasks(page)).to_have_text(["0", "0"])
    tasks(page).first.locator("a").click()
    expect(page.locator("article.call header")).to_contain_text("Speaker: voice 0 (Indian men)")


@pytest.mark.slow
def test_each_finding_is_shown_with_its_own_evidence(visit, reported, tmp_path):
    def judge(labels):
        own = {"effort_evidence": "says it twice", "misheard_evidence": "a digit changed"}
        turn = varied(labels.caller_turns[0], effort=True, misheard=True, **own)
        invented = ErrorLabel(
            turn=2, source="agent", noticed_at=None, repaired_at=None, invented=True
        )
        return varied(labels, caller_turns=(turn,), errors=(invented,))

    only = call(0, True, TEXT)
    run = reported(store_run(tmp_path, [only], raters={"model": judge}))
    page = visit(run, f"#conversations?open={only.id}")
    for remark in ("misheard · a digit changed", "extra effort · says it twice", "invented fact"):
        expect(page.locator(".remarks li", has_text=remark)).to_have_count(1)


def test_each_turn_is_marked_with_its_language(visit, reported, tmp_path):
    turns = (agent("What can I do for you?"), caller("Quiero más datos.", "Quiero más gatos."))
    in_spanish = call(0, True, varied(VOICE, language="es"), turns=turns)
    run = reported(store_run(tmp_path, [in_spanish]))
    page = visit(run, f"#conversations?open={in_spanish.id}")
    expect(page.locator(".turns [lang=en]")).to_have_text("What can I do for you?")
    expect(page.locator(".turns [lang=es]")).to_have_text([turns[1].said, turns[1].heard])
