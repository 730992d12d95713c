"""A bot's use of mmtau's tools, and its reports of its own."""

import asyncio

import pytest

from mmtau.call.backend.backend import Backend
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.endpoints.twilio import tool_access
from mmtau.records import Ending
from tests.support.lamp import calls
from tests.support.live import patient
from tests.support.twilio_bot import TwilioBot
from tests.support.twilio_calls import call_bot, greet, post, report, use_tool

OWN_BACKEND = Backend(BackendSettings(irreversible=["refund"]))
REFUND = {"name": "refund", "arguments": {"order": "W1"}, "result": "done"}


def call_a_bot_that(act, **others):
    """The bot acts, and then greets. Returns the transcript and what the action gave."""
    results = []

    async def behave(call):
        results.append(await act(call))
        await greet(call)

    with TwilioBot(behave=behave) as bot:
        transcript = call_bot(bot.stream, backend=OWN_BACKEND, **others)
    return transcript, results


def test_a_bot_uses_the_domains_tools():
    transcript, results = call_a_bot_that(lambda call: use_tool(call, "find_account", number=7))
    assert results == ["Ada, cut off"]
    assert [(call.name, call.reported) for call in calls(transcript)] == [("find_account", False)]
    assert transcript.tools_seen


def test_a_bot_reports_its_own_tool_calls():
    transcript, results = call_a_bot_that(lambda call: report(call, REFUND))
    (call,) = calls(transcript)
    assert results == [(200, {"ok": True})]
    assert (call.arguments, call.effect, call.reported) == ({"order": "W1"}, "irreversible", True)
    assert transcript.tools_seen


@pytest.mark.parametrize(("act", "is_seen"), [(report, True), (lambda _: asyncio.sleep(0), False)])
def test_an_empty_report_shows_that_it_did_nothing_and_no_report_shows_nothing(act, is_seen):
    transcript, _ = call_a_bot_that(act)
    assert (transcript.ending, transcript.tools_seen) == (Ending.USER_STOP, is_seen)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("refund W1", "its report is not JSON"),
        (REFUND, 'its report should be {"tool_calls": [...]}'),
        ({"tool_calls": [{"arguments": {}}]}, "tool_calls[0]"),
        (" " * (2**20 + 1), "larger than 1 MB"),
    ],
    ids=["text", "no list", "no name", "too large"],
)
def test_a_report_that_cant_be_read_fails_the_agent(body, cause):
    transcript, _ = call_a_bot_that(lambda call: post(call, "mmtau_report_url", body))
    assert transcript.ending is Ending.AGENT_ERROR
    assert cause in transcript.detail


def test_reported_calls_count_toward_the_limit_on_steps():
    act = lambda call: report(call, REFUND, REFUND)  # noqa: E731
    transcript, _ = call_a_bot_that(act, limits=patient(max_steps=3))
    assert (transcript.ending, len(calls(transcript))) == (Ending.MAX_STEPS, 2)


@pytest.mark.parametrize(
    ("late", "names", "is_seen"), [(REFUND, ["refund"], True), ("unreadable", [], False)]
)
def test_a_report_just_after_the_hang_up_is_not_lost(late, names, is_seen, monkeypatch):
    async def wait_for_the_bot(self):
        await report(bot.calls[0], late)
        await report(bot.calls[0])

    monkeypatch.setattr(tool_access.ToolAccess, "_wait_for_late_reports", wait_for_the_bot)
    with TwilioBot(behave=greet) as bot:
        transcript = call_bot(bot.stream, backend=OWN_BACKEND)
    assert bot.calls[0].events[-1] == "stop"
    assert ([call.name for call in calls(transcript)], transcript.tools_seen) == (names, is_seen)


def test_a_token_works_only_in_its_own_call():
    async def behave(call):
        if len(bot.calls) == 2:
            call.parameters["mmtau_token"] = bot.calls[0].parameters["mmtau_token"]
            statuses.append((await report(call))[0])

    statuses = []
    with TwilioBot(behave=behave) as bot:
        call_bot(bot.stream), call_bot(bot.stream)
    assert statuses == [401]
