import json

import pytest

from mmtau.call.endpoints.realtime.agent import deployed_agent
from mmtau.call.endpoints.realtime.responses import CUT_OFF
from mmtau.errors import InputError
from mmtau.records import GREETING, Ending
from tests.support import lamp
from tests.support.lamp import NoteOnceIdentified, Script, run_conversation
from tests.support.model_server import CUT, HANG, failure
from tests.support.realtime_server import Raw, RealtimeServer, calls, fails, says, stops

KEY = "an-unusual-key-of-this-test"
RATE_LIMIT = fails("tokens", "rate_limit_exceeded", "Rate limit reached. Try again in 1ms.")


def converse(server, spec=None, **settings):
    agent = deployed_agent("gpt-realtime", server.agent_settings(**settings)).text_agent
    return run_conversation(agent, Script("I'm account 7.", "###STOP###"), **spec or {})


def test_the_model_gets_the_policy_and_tools_and_its_calls_are_run():
    both = [says("One moment."), calls("find_account", number=7), calls("restore_power")]
    with RealtimeServer([both, "The power is back."]) as server:
        transcript = converse(server, params={"max_output_tokens": 500, "voice": "marin"})
    [session] = server.sessions
    assert lamp.POLICY in session.settings["instructions"]
    assert [tool["name"] for tool in session.settings["tools"]] == ["find_account", "restore_power"]
    assert session.settings["output_modalities"] == ["text"]
    assert session.settings["max_output_tokens"] == 500
    assert session.dialogue == [
        ("assistant", GREETING),
        ("user", "I'm account 7."),
        ("assistant", "One moment."),
        ("function_call", "find_account"),
        ("function_call", "restore_power"),
        ("function_call_output", "Ada, cut off"),
        ("function_call_output", "restored"),
        ("assistant", "The power is back."),
    ]
    assert lamp.dialogue(transcript)[2] == ("agent", "The power is back.")
    assert [call.aside for call in lamp.calls(transcript)] == ["One moment.", ""]
    used = transcript.usage["agent"]
    assert (used.calls, used.cost) == (2, pytest.approx(2 * (1000 * 4 + 100 * 16) / 1e6))


def test_a_note_on_the_caller_comes_before_the_next_response():
    with RealtimeServer([calls("find_account", number=7), "Hello, Ada."]) as server:
        converse(server, {"injector": NoteOnceIdentified()})
    result, note, reply = server.sessions[0].dialogue[-3:]
    assert (result[0], note[0], reply[0]) == ("function_call_output", "system", "assistant")
    assert "Go slowly." in note[1]


def test_without_a_caller_it_works_until_it_calls_done():
    with RealtimeServer([calls("restore_power"), calls("done", answer="Fixed.")]) as server:
        transcript = converse(server, {"mode": "no-user"})
    assert (transcript.ending, transcript.turns[-1].said) == (Ending.AGENT_STOP, "Fixed.")


def test_broken_arguments_are_a_tool_error_that_the_model_is_told():
    with RealtimeServer([calls("find_account", '{"number": '), "Sorry."]) as server:
        [call] = lamp.calls(converse(server))
    assert call.error
    assert ("function_call_output", call.result) in server.sessions[0].dialogue


@pytest.mark.parametrize("fault", [CUT, RATE_LIMIT, Raw("<html>")])
def test_after_a_passing_failure_it_goes_on_in_a_new_session_and_runs_no_tool_twice(fault):
    answers = iter([calls("restore_power"), fault, "Done."])
    with RealtimeServer(lambda _: next(answers), rejections=[failure(429)]) as server:
        transcript = converse(server)
    first, second = server.sessions
    assert second.dialogue == [*first.dialogue, ("assistant", "Done.")]
    assert (transcript.ending, len(lamp.calls(transcript))) == (Ending.USER_STOP, 1)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (CUT, "the connection was dropped"),
        (HANG, "no answer within 0.2 s"),
        (RATE_LIMIT, "rate_limit_exceeded"),
        (fails("server_error", message=f"Oops, {KEY}"), "server_error: Oops, [redacted]"),
        (stops("content_filter"), "content filter"),
        (Raw(b"\xff"), "a frame that isn't JSON"),
        (Raw("[]"), "a frame that has no type"),
        (Raw('{"type": "response.done"}'), "a bad response.done: 'response' is missing"),
        (Raw('{"type": "response.text.delta"}'), "the beta of the protocol"),
    ],
)
def test_a_providers_lasting_fault_is_an_outage(fault, cause, monkeypatch):
    monkeypatch.setenv("SHOP", KEY)
    timeout = 0.2 if fault is HANG else 60
    with RealtimeServer([fault]) as server:
        transcript = converse(server, retries=0, timeout=timeout, api_key_env="SHOP")
    assert transcript.ending is Ending.INFRASTRUCTURE_ERROR
    assert cause in transcript.detail


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        ("", Ending.AGENT_ERROR),
        (stops("max_output_tokens"), Ending.AGENT_ERROR),
        (says("a" * 20_001), Ending.AGENT_ERROR),
        (fails("invalid_request_error", "context_length_exceeded"), Ending.CONTEXT_WINDOW_EXCEEDED),
    ],
    ids=["empty", "out of tokens", "too long", "context"],
)
def test_the_models_own_fault_fails_it(answer, ending):
    with RealtimeServer([answer]) as server:
        assert converse(server).ending is ending


def test_a_reply_that_was_cut_off_is_given_with_a_warning():
    with RealtimeServer([stops("max_output_tokens", says("Your bill is"))]) as server:
        transcript = converse(server)
    assert (transcript.turns[2].said, transcript.warnings) == ("Your bill is", (CUT_OFF,))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"rejections": [failure(401)]}, "needs a key .* name its variable in api_key_env"),
        ({"rejections": [failure(404)]}, "was not found .* check model and api_base"),
        ({"answers": [fails("insufficient_quota", "insufficient_quota")]}, "is out of credit"),
    ],
)
def test_what_every_conversation_would_meet_stops_the_run(script, message):
    with RealtimeServer(**script) as server, pytest.raises(InputError, match=message):
        converse(server)


def test_a_setting_that_the_server_refuses_stops_the_run():
    with RealtimeServer() as server:
        with pytest.raises(InputError, match=r"Unknown parameter: 'temperature'.*check params"):
            converse(server, params={"temperature": 0.6})
        assert server.refusals.pop()


def test_a_tool_call_that_only_the_finished_response_names_is_run():
    item = {"type": "function_call", "call_id": "c", "name": "restore_power", "arguments": "{}"}

    def answer(session):
        if session.responses > 1:
            return "Done."
        session.items.append(item | {"id": "i"})
        return Raw(json.dumps({"type": "response.done", "response": {"output": [item]}}))

    with RealtimeServer(answer) as server:
        assert [call.result for call in lamp.calls(converse(server))] == ["restored"]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("connection._MAX_EVENTS", 20, "a flood of events"),
        ("connection._MAX_UNREAD_BYTES", 4000, "a flood of events"),
        ("responses._MAX_ITEMS", 20, "over 20 items"),
    ],
)
def test_a_flood_of_events_is_an_outage(limit, value, cause, monkeypatch):
    monkeypatch.setattr(f"mmtau.call.endpoints.realtime.{limit}", value)
    with RealtimeServer([[says("Hi.")] * 30 + [says("a" * 5000)]]) as server:
        transcript = converse(server, retries=0)
    assert transcript.ending is Ending.INFRASTRUCTURE_ERROR
    assert cause in transcript.detail


def test_the_deltas_of_a_long_reply_are_no_flood(monkeypatch):
    monkeypatch.setattr("mmtau.call.endpoints.realtime.connection._MAX_EVENTS", 20)
    with RealtimeServer(["word " * 30]) as server:
        assert converse(server).ending is Ending.USER_STOP
