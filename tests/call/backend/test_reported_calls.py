from datetime import date

import pytest

from mmtau import Answer
from mmtau.call.backend.backend import Backend
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.context import STOP
from mmtau.call.spec import Limits
from mmtau.records import TRANSFER_TOOL, Ending, FieldValue
from tests.support.duplex import says, timetabled_call
from tests.support.lamp import NoteOnceIdentified, Script, calls, run_conversation


def backend(**settings):
    return Backend(BackendSettings(**settings))


def reporting(*tool_calls, text="Done.", **others):
    agent = Script(Answer(text, tool_calls=list(tool_calls)))
    return run_conversation(agent, Script("Help.", STOP), **others)


def test_a_reported_call_is_recorded_and_leaves_mmtaus_state_alone():
    caller = Script("Help.", lambda context: context.call("flip_switch").result + STOP)
    agent = Script(Answer("Done.", tool_calls=[{"name": "restore_power", "result": "ok"}]), "Bye.")
    transcript = run_conversation(agent, caller)
    restore, flip = calls(transcript)
    assert (restore.reported, restore.effect, restore.result) == (True, "write", "ok")
    assert (flip.reported, flip.result) == (False, "dark")
    assert transcript.events.turns == transcript.turns


def test_the_config_says_what_a_tool_does_and_which_arguments_are_critical():
    arguments = {"Zip": "02139", "who": {"tel": "202-555-0143"}, "on": date(2031, 1, 2)}
    transcript = reporting(
        {"name": "findPatient", "arguments": arguments, "result": {"id": 1}},
        {"function": {"name": "refill", "arguments": '{"count": 2}'}, "error": "out of stock"},
        backend=backend(
            irreversible="refill, cancel", identifies="find_patient", arguments={"tel": "phone"}
        ),
        injector=NoteOnceIdentified(),
    )
    find, refill = calls(transcript)
    assert find.critical == (
        FieldValue(kind="zip", value="02139"),
        FieldValue(kind="phone", value="202-555-0143"),
    )
    assert (find.result, find.arguments["on"], len(transcript.notes)) == (
        '{"id":1}',
        "2031-01-02",
        1,
    )
    assert (refill.effect, refill.arguments) == ("irreversible", {"count": 2})
    assert (refill.error, refill.result) == (True, "Error: out of stock")


def test_reported_calls_count_toward_the_limits_and_none_is_lost_at_one():
    failed = [{"name": "look", "error": True}] * 3
    transcript = reporting(*failed, {"name": "refill"}, limits=Limits(max_errors=2))
    assert (transcript.ending, len(calls(transcript))) == (Ending.TOO_MANY_ERRORS, 4)
    looks = [{"name": "look"}] * 3
    assert reporting(*looks, limits=Limits(max_steps=7)).ending is Ending.MAX_STEPS


@pytest.mark.parametrize(
    ("reported", "failed"),
    [
        ({"result": {"error": "no funds"}}, True),
        ({"result": '{"success": false}'}, True),
        ({"result": "Error: no such account"}, True),
        ({"result": {"success": False}, "error": False}, False),
        ({"result": {"error": None, "status": "failed"}}, False),
        ({"result": "Errors on the bill: none"}, False),
    ],
)
def test_a_result_can_say_that_the_tool_failed(reported, failed):
    [call] = calls(reporting({"name": "pay"} | reported))
    assert call.error is failed


def test_a_reported_transfer_ends_the_call():
    agent = Script(Answer("One moment.", tool_calls=[{"name": TRANSFER_TOOL}]))
    assert run_conversation(agent, Script("Help.")).detail == "###TRANSFER###"


def test_the_calls_of_a_reply_without_words_are_kept():
    transcript = reporting({"name": "refill"}, text="")
    assert (transcript.ending, len(calls(transcript))) == (Ending.AGENT_ERROR, 1)


def test_an_agent_that_lists_its_use_of_mmtaus_tools_is_not_counted_twice():
    def reply(context):
        context.call("restore_power")
        return Answer("Done.", tool_calls=[{"name": "restore_power"}])

    transcript = run_conversation(Script(reply), Script("Help.", STOP))
    assert ([call.reported for call in calls(transcript)], transcript.backend) == ([False], None)


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        ({"name": "refill"}, "tool_calls should be a list, not one object"),
        ([{"arguments": {}}], "tool_calls[0]: 'name' is missing"),
        ([{"name": "a"}, "refill"], "tool_calls[1]: should be keys and values"),
        ([{"name": "a", "arguments": "{oops"}], "the arguments are not valid JSON"),
        ([{"name": "a", "arguments": [1]}], "arguments: should be a valid dictionary"),
        ([{"name": "a", "args": {"rx": 1}}], "'args' should be called 'arguments'"),
        ([{"name": "a", "result": object()}], "can't be written as JSON"),
        ([{"name": "a", "result": "\ud800"}], "can't be written as JSON"),
        ([{"name": "a", "result": "x" * 300_000}], "larger than 256 kB"),
        ([{"name": "a", "arguments": nested(30)}], "nested more than 20 deep"),
        ([{"name": "a"}] * 101, "the limit is 100"),
    ],
)
def test_a_malformed_report_ends_the_call_with_its_cause(report, cause):
    transcript = run_conversation(Script(Answer("Done.", tool_calls=report)), Script("Help.", STOP))
    assert transcript.ending is Ending.AGENT_ERROR
    assert cause in transcript.detail


def test_tool_calls_are_unseen_until_a_reply_has_a_list_even_an_empty_one():
    silent = run_conversation(Script("Done."), Script("Help.", STOP), backend=backend())
    assert (silent.tools_seen, reporting(backend=backend()).tools_seen) == (False, True)


def test_tool_calls_are_unseen_if_the_turn_after_the_callers_last_word_is_lost():
    agent = Script(Answer("Shall I?", tool_calls=[]), Answer("Done.", tool_calls="broken"))
    transcript = run_conversation(agent, Script("Help.", f"No. {STOP}"), backend=backend())
    assert transcript.ending is Ending.USER_STOP
    assert (transcript.tools_seen, transcript.may_be_silent) == (False, False)


def test_a_duplex_call_records_reported_calls_too():
    agent = Script(Answer("Done.", tool_calls=[{"name": "refill"}]))
    transcript = timetabled_call(
        agent, says(2600, "Refill it."), hang_up_ms=6000, backend=backend(irreversible="refill")
    )
    [call] = calls(transcript)
    assert (call.reported, call.effect, transcript.tools_seen) == (True, "irreversible", True)


def test_no_call_begins_if_the_reset_fails():
    agent, broken = Script("Hello."), backend(reset={"command": "false"})
    strict = run_conversation(agent, Script("Help.", STOP), backend=broken)
    duplex = timetabled_call(agent, says(2600, "Help."), backend=broken)
    assert {strict.ending, duplex.ending} == {Ending.INFRASTRUCTURE_ERROR}
    assert (agent.heard, duplex.detail) == ([], "the reset hook ended with status 1")
