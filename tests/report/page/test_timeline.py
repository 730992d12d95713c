"""The timeline of a timed call, in a real browser."""

import re

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from mmtau.records import ToolCall
from mmtau.report.page.document import write_report
from mmtau.store import read_run
from tests.support.runs import HOSTILE, analysed, store_run
from tests.support.timed_calls import GREETING, agent, caller, stopped, timed_call, uh_huh

pytestmark = pytest.mark.slow

RECORDING = "audio/call.flac"
SOUNDS = (
    GREETING,
    caller(3, 5, HOSTILE),
    stopped(6, 12, "Your total", unplayed=HOSTILE),
    uh_huh(8),
    caller(11, 13, "Wait."),
    caller(13, 14, "42#", kind="keys"),
    agent(18, 18.5, "Done.", tool_calls=(ToolCall(name=HOSTILE, at_ms=15_000),)),
)
SHORT = timed_call(*SOUNDS, task=0, end=20, recording=RECORDING).conversation
LONG = timed_call(*SOUNDS, caller(1190, 1195, "Bye."), task=1, end=1200).conversation


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    calls = [each.model_copy(update={"id": f"c{each.task_id}"}) for each in (SHORT, LONG)]
    folder = store_run(tmp_path_factory.mktemp("timed") / "run", calls)
    soundfile.write(folder / RECORDING, np.zeros((20 * 8000, 2)), 8000)
    with read_run(folder) as store:
        write_report(store, analysed(folder))
    return folder


def seconds_at(page, mark, edge=0):
    """Where a mark of the short call starts, or with an `edge` of 1, where it ends."""
    strip, box = (page.locator(each).bounding_box() for each in (".strip", f".strip {mark}"))
    return pytest.approx(
        20 * (box["x"] + edge * box["width"] - strip["x"]) / strip["width"], abs=0.2
    )


def test_marks_stand_at_their_times_and_words_stay_text(visit, folder):
    page = visit(folder, "#conversations?open=c0")
    assert (seconds_at(page, ".overlap"), seconds_at(page, ".overlap", 1)) == (11, 12)
    assert (seconds_at(page, ".silence"), seconds_at(page, ".silence", 1)) == (14, 18)
    starts = [seconds_at(page, mark) for mark in (".cut", ".minor", ".keys", ".tool-mark")]
    assert starts == [6, 8, 13, 15]
    turn = page.locator(".turn").nth(2)
    expect(turn.locator(".when")).to_have_text(
        ["0:06.0–0:12.0 · cut off", "0:08.0–0:08.4 · caller · backchannel · over the agent"]
    )
    expect(turn.locator(".unplayed s")).to_have_text(HOSTILE)
    expect(page.locator("#reader :is(img, script)")).to_have_count(0)


def test_a_click_seeks_the_recording_and_a_turn_plays_only_its_span(visit, folder):
    page = visit(folder, "#conversations?open=c0")
    width = page.locator(".strip").bounding_box()["width"]
    page.locator(".strip").click(position={"x": width * 12.5 / 20, "y": 5})
    expect(page.locator(".clock")).to_have_text("0:12 / 0:20")
    page.locator("audio").evaluate("a => { a.onseeked = () => (a.dataset.from ??= a.currentTime) }")
    page.get_by_role("button", name="Play the call").click()
    expect(page.locator(".clock")).to_have_text(re.compile(r"^0:(1[3-9]|20) "))
    assert float(page.locator("audio").get_attribute("data-from")) > 12

    button = page.get_by_role("button", name="Play turn 4")
    button.click()
    expect(page.locator(".clock")).to_have_text("0:18 / 0:20")
    expect(button).to_have_attribute("aria-pressed", "false")
    assert seconds_at(page, ".playhead") == 18.5
    expect(page.locator(".turn.current")).to_contain_text("Done.")


def test_a_long_call_with_no_recording_is_sought_by_keyboard_on_a_phone(visit, folder, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    page = visit(folder, "#conversations?open=c1")
    expect(page.locator("#reader .play")).to_have_count(0)
    page.get_by_role("slider").press("End")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator(".clock")).to_have_text("19:59 / 20:00")
    expect(page.locator(".strip .sound", has_text="Bye.")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
