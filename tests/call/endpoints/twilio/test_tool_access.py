"""A bot's use of mmtau's tools, and its reports of its own."""

import asyncio
from types import SimpleNamespace

import pytest

from mmtau.call.backend.backend import Backend
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.endpoints.twilio import endpoint
from mmtau.records import Ending
from tests.support.lamp import Script, calls
from tests.support.live import live_call, patient
from tests.support.twilio_bot import TwilioBot
from tests.support.twilio_calls import call_bot, endpoint_for, post, report, use_tool

OWN_BACKEND = Backend(BackendSettings(irreversible=["refund"]))
REFUND = {"name": "refund", "arguments": {"order": "W1"}, "result": "done"}


def call_a_bot_that(act, backend=OWN_BACKEND, **others):
    """The bot acts, and the caller then hangs up. Returns the transcript and what the act gave."""
    results = []

    async def behave(call):
        results.append(await act(call))
        await asyncio.Future()

    def make_endpoint(live):
        async def hang_up_after_the_act():
            while not results:
                await live.clock.sleep(20)
            await live.clock.sleep(20)  # A limit that the act reached ends the call first.
            live.hang_up("caller")

        live.clock.at(0, hang_up_after_the_act)
        return endpoint_for(bot.stream)(live)

    with TwilioBot(behave=behave) as bot:
        calling = live_call(make_endpoint, Script("###STOP###"), backend=backend, **others)
        return asyncio.run(calling), results


@pytest.mark.parametrize(("irreversible", "is_seen"), [("restore_power", True), ("refund", False)])
def test_using_the_domains_tools_shows_all_unless_it_has_others_too(irreversible, is_seen):
    backend = Backend(BackendSettings(irreversible=[irreversible]))
    transcript, results = call_a_bot_that(
        lambda call: use_tool(call, "find_account", number=7), backend
    )
    assert results == ["Ada, cut off"]
    assert [(call.name, call.reported) for call in calls(transcript)] == [("find_account", False)]
    assert transcript.tools_seen is is_seen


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
    ("late", "names", "ending"),
    [(REFUND, ["refund"], Ending.USER_STOP), ("unreadable", [], Ending.AGENT_ERROR)],
)
def test_a_report_or_a_tool_call_just_after_the_hang_up_is_not_lost(
    late, names, ending, monkeypatch
):
    async def let_the_bot_finish(seconds):
        await use_tool(bot_calls[0], "find_account", number=7)
        await report(bot_calls[0], late)
        await report(bot_calls[0])

    async def act(call):
        bot_calls.append(call)

    bot_calls = []
    monkeypatch.setattr(endpoint, "asyncio", SimpleNamespace(sleep=let_the_bot_finish))
    transcript, _ = call_a_bot_that(act)
    assert [call.name for call in calls(transcript)] == ["find_account", *names]
    assert transcript.ending is ending


def test_a_tool_call_that_is_reported_again_with_its_id_counts_once():
    async def act(call):
        first, second = REFUND | {"id": "a"}, REFUND | {"id": "b"}
        for tool_calls in [first], [first], [first, second], [REFUND], [REFUND]:
            await report(call, *tool_calls)

    assert len(calls(call_a_bot_that(act)[0])) == 4


def test_a_token_works_only_in_its_own_call():
    async def behave(call):
        if len(bot.calls) == 2:
            call.parameters["mmtau_token"] = bot.calls[0].parameters["mmtau_token"]
            statuses.append((await report(call))[0])

    statuses = []
    with TwilioBot(behave=behave) as bot:
        call_bot(bot.stream), call_bot(bot.stream)
    assert statuses == [401]
