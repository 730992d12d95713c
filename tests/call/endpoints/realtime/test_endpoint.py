"""Whole calls over a real socket. The clock waits for the server, so the times are exact."""

import asyncio
import base64
import json
from functools import partial
from unittest.mock import patch

import pytest

from mmtau.call.endpoints.realtime.agent import deployed_agent
from mmtau.call.endpoints.realtime.connection import Connection
from mmtau.call.endpoints.realtime.notes import NO_TRANSCRIPTS
from mmtau.call.endpoints.realtime.responses import USAGE_LOST
from mmtau.errors import InputError
from mmtau.personas.injection import DynamicInjector, InjectionSettings
from mmtau.records import GREETING, Ending
from tests.support import duplex, lamp
from tests.support.lamp import NoteOnceIdentified, Script
from tests.support.live import SteppedClock, live_call, patient
from tests.support.model_server import CUT, HANG, failure
from tests.support.realtime_server import Answer, Raw, RealtimeServer, calls, fails, says, stops

HELLO = says("Hello.", 200)
TERMS = "one two three four five six seven eight nine ten"
FAST_TURNS = {"turn_detection": {"silence_duration_ms": 200}}


class CountingConnection(Connection):
    latest = None
    sent = arrived = 0

    def send(self, event):
        CountingConnection.latest = self
        self.sent += 1
        super().send(event)

    def _on_message(self, frame):
        self.arrived += 1
        super()._on_message(frame)


class LockstepClock(SteppedClock):
    """A frame ends only once both ends have dealt with all that the other has sent."""

    def __init__(self, server, max_lag_ms):
        super().__init__(max_lag_ms)
        self._server = server

    async def finish_frame(self):
        client, session = CountingConnection.latest, self._server.sessions[-1]
        while (client.sent, client.arrived) != (session.handled, session.sent):
            if client._reading.done():
                break
            await asyncio.sleep(0.0002)
        await super().finish_frame()


def call(server, *timetable, hang_up_ms=2000, params=None, caller=None, habits=None, **spec):
    """Unless there is a `caller`, the caller only says the timetable's (ms, seconds) tones."""
    settings = server.agent_settings(params=FAST_TURNS | (params or {}), retries=1)
    make_endpoint = deployed_agent("gpt-realtime", settings).endpoint

    async def do(action, argument):
        action(argument)

    def with_timetable(live):
        for at_ms, seconds in timetable:
            _, utterance = duplex.says(at_ms, "Wait.", seconds)
            live.clock.at(at_ms, partial(do, live.caller.play, utterance))
        if not caller:
            live.clock.at(hang_up_ms, partial(do, live.hang_up, "caller"))
        return make_endpoint(live)

    habits = habits if caller else {"reply_after_ms": 30_000, "prompt_after_ms": 30_000}
    with (
        patch("mmtau.call.live.call.WallClock", partial(LockstepClock, server)),
        patch("mmtau.call.endpoints.realtime.model.Connection", CountingConnection),
    ):
        return asyncio.run(live_call(with_timetable, caller or Script(""), habits=habits, **spec))


def about(ms):
    """The codec and the server's answer each take up to a frame or two."""
    return pytest.approx(ms, abs=60)


@pytest.mark.parametrize("audio_format", ["pcm", "pcmu"])
def test_it_greets_hears_the_caller_uses_tools_and_answers(audio_format):
    tools = [calls("find_account", number=7), calls("restore_power")]
    params = {"audio_format": audio_format, "Voice": "cedar", "transcription": "whisper-1"}
    with RealtimeServer([HELLO, tools, "It is back."], transcripts=["I am a cow."]) as server:
        transcript = call(server, caller=Script("Account 7.", "###STOP###"), params=params)
    [session] = server.sessions
    assert lamp.POLICY in session.settings["instructions"]
    assert session.settings["audio"]["output"]["voice"] == "cedar"
    assert GREETING in session.received[1]["response"]["instructions"]
    assert [event["type"] for event in session.received[2:]] == [
        "conversation.item.create",
        "conversation.item.create",
        "response.create",
    ]
    assert transcript.ending is Ending.USER_STOP
    assert lamp.dialogue(transcript) == [
        ("agent", "Hello."),
        ("caller", "Account 7."),
        ("agent", "It is back."),
    ]
    assert [each.result for each in lamp.calls(transcript)] == ["Ada, cut off", "restored"]
    _, asked, answer = transcript.turns
    assert session.loud_ms == about(asked.end_ms - asked.start_ms)
    assert (answer.start_ms - asked.end_ms, answer.end_ms - answer.start_ms) == about((220, 300))
    assert asked.heard_source == "unknown"
    assert "cow" not in repr(transcript)
    # Three responses, and 2 s of whisper-1 at $0.006 a minute.
    assert transcript.usage["agent"].cost == pytest.approx(3 * 0.0056 + 0.0002)


def test_a_response_that_is_long_done_is_truncated_to_what_was_played():
    with RealtimeServer([says(TERMS, 2000), HANG]) as server:
        transcript = call(server, (1000, 0.3))
    [cut] = duplex.turns_of(transcript, "agent")
    assert server.sessions[0].truncations == [(TERMS, about(cut.end_ms - cut.start_ms))]
    assert (cut.end_ms, cut.interrupted) == (about(1020), True)
    assert cut.said in ("one two three", "one two three four", "one two three four five")


def test_each_item_is_truncated_by_its_own_time_and_a_played_one_is_left_alone():
    items = [says("First.", 400), says(TERMS, 1000), says("Third.", 400)]
    with RealtimeServer([items, HANG]) as server:
        transcript = call(server, (900, 0.3))
    [cut] = duplex.turns_of(transcript, "agent")
    played_ms = cut.end_ms - cut.start_ms
    assert server.sessions[0].truncations == [(TERMS, about(played_ms - 400)), ("Third.", 0)]
    assert cut.said.startswith("First. one two")
    assert "seven" not in cut.said
    assert "Third" not in cut.said


@pytest.mark.parametrize(("sent_ms", "played_ms"), [(200, 200), (2000, 600)])
def test_an_unfinished_response_loses_its_late_audio_and_its_unspoken_words(sent_ms, played_ms):
    with RealtimeServer([Answer([says(TERMS, sent_ms)], stays_open=True), HANG]) as server:
        transcript = call(server, (600, 0.3))
    [cut] = duplex.turns_of(transcript, "agent")
    assert server.sessions[0].truncations == [(TERMS, about(played_ms))]
    assert cut.end_ms - cut.start_ms == about(played_ms)
    assert (cut.said, cut.said_source) == ("How can I help?", "recognizer")


def test_an_agent_that_is_set_not_to_yield_talks_on():
    params = {"turn_detection": {"interrupt_response": False}}
    with RealtimeServer([says(TERMS, 1000), HANG]) as server:
        transcript = call(server, (400, 0.3), params=params)
    assert [turn.said for turn in duplex.turns_of(transcript, "agent")] == [TERMS]
    assert server.sessions[0].truncations == []


def test_an_interruption_drops_a_half_written_tool_call_and_keeps_a_whole_one():
    tools = [calls("find_account", number=7), calls("restore_power", "")]
    with RealtimeServer([Answer(tools, stays_open=True), "Hello, Ada."]) as server:
        transcript = call(server, (200, 0.4))
    assert [(each.name, each.error) for each in lamp.calls(transcript)] == [("find_account", False)]
    # The answer waits for the caller to finish, and there is only one.
    assert [role for role, _ in server.sessions[0].dialogue[2:]] == [
        "function_call_output",
        "user",
        "assistant",
    ]


def test_a_static_note_comes_between_the_look_up_and_the_answer():
    with RealtimeServer([calls("find_account", number=7), "Hello, Ada."]) as server:
        transcript = call(server, hang_up_ms=600, injector=NoteOnceIdentified())
    [session] = server.sessions
    assert [role for role, _ in session.dialogue[1:]] == [
        "function_call_output",
        "system",
        "assistant",
    ]
    assert "Go slowly." in session.dialogue[2][1]
    assert len(transcript.notes) == 1
    assert "transcription" not in session.settings["audio"]["input"]


def dynamic_call(transcripts):
    injector = DynamicInjector(InjectionSettings(interval=2), None, 0)
    with RealtimeServer([HELLO], transcripts=transcripts) as server:
        turns = [(300, 0.1), (900, 0.1), (1500, 0.1), (2100, 0.1)]
        transcript = call(server, *turns, hang_up_ms=2700, injector=injector)
    return transcript, server.sessions[0].dialogue


def test_a_dynamic_note_is_inferred_from_the_input_transcription_of_turns_with_words():
    transcript, dialogue = dynamic_call(["I'm 72 years old.", "", "What does that mean?", "Oh."])
    [note] = [index for index, (role, _) in enumerate(dialogue) if role == "system"]
    assert "senior" in dialogue[note][1]
    assert [role for role, _ in dialogue[:note]].count("user") == 3
    assert [each.profile.age_group for each in transcript.notes] == ["senior"]


@pytest.mark.parametrize(("language", "told"), [("en", None), ("es", "es")])
def test_the_input_transcription_is_told_a_language_other_than_english(language, told):
    with RealtimeServer([HELLO]) as server:
        call(server, hang_up_ms=100, params={"transcription": "whisper-1"}, language=language)
    settings = server.sessions[0].settings["audio"]["input"]["transcription"]
    assert settings.get("language") == told


def test_dynamic_injection_warns_if_the_server_transcribes_nothing():
    assert NO_TRANSCRIPTS in dynamic_call([])[0].warnings


def test_a_response_that_the_call_ends_in_is_paid_for():
    with RealtimeServer([Answer([HELLO], stays_open=True)]) as server:
        transcript = call(server, hang_up_ms=100)
    assert transcript.usage["agent"].cost == pytest.approx(0.0056)
    assert USAGE_LOST not in transcript.warnings


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (CUT, "the connection was dropped"),
        (fails("tokens", "rate_limit_exceeded", "Slow down."), "rate_limit_exceeded: Slow down."),
        (fails("server_error"), "is unavailable (server_error"),
        (stops("content_filter"), "by the provider's content filter"),
        (Raw('{"type": "error", "error": {"code": "session_expired"}}'), "session_expired"),
        (Raw("{"), "a frame that isn't JSON"),
        (
            Raw('{"type": "response.output_audio.delta", "item_id": "a", "delta": "?"}'),
            "a bad response.output_audio.delta",
        ),
    ],
)
def test_a_providers_fault_in_mid_call_is_an_outage(fault, cause):
    with RealtimeServer([HELLO, fault]) as server:
        transcript = call(server, (300, 0.1))
    assert transcript.ending is Ending.INFRASTRUCTURE_ERROR
    assert cause in transcript.detail
    assert transcript.usage["agent"].cost > 0


def test_a_server_that_stalls_is_an_outage_and_no_silent_agent(monkeypatch):
    monkeypatch.setattr("mmtau.call.endpoints.realtime.endpoint._STALL_MS", 1000)
    with RealtimeServer([calls("restore_power"), HANG]) as server:
        transcript = call(server)
    assert transcript.ending is Ending.INFRASTRUCTURE_ERROR
    assert "sent nothing for 1 s" in transcript.detail


def test_a_server_that_keeps_to_another_audio_format_stops_the_run():
    with RealtimeServer() as server:
        server.fixed_settings = {"audio": {"output": {"format": {"type": "audio/pcma"}}}}
        with pytest.raises(InputError, match="keeps to audio/pcma in place of audio/pcm"):
            call(server)


def test_a_connection_that_is_refused_each_time_is_an_outage():
    with RealtimeServer(rejections=[failure(429), failure(503)]) as server:
        transcript = call(server)
    assert (transcript.ending, server.rejections) == (Ending.INFRASTRUCTURE_ERROR, [])
    assert "status 503" in transcript.detail


def test_a_request_that_met_another_response_is_made_again():
    error = {"code": "conversation_already_has_active_response", "event_id": "mmtau_response"}
    crossed = Raw(json.dumps({"type": "error", "error": error}))
    with RealtimeServer([calls("restore_power"), crossed, "Done."]) as server:
        transcript = call(server, hang_up_ms=600)
    assert (transcript.ending, transcript.turns[-1].said) == (Ending.USER_STOP, "Done.")


@pytest.mark.parametrize("stays_open", [True, False])
def test_a_response_that_crossed_the_callers_start_is_never_played(stays_open):
    crossed = Answer([says(TERMS)], stays_open=stays_open, crosses_caller=True)
    with RealtimeServer([calls("restore_power"), crossed, "Done."]) as server:
        transcript = call(server, hang_up_ms=800)
    assert server.sessions[0].truncations == [(TERMS, 0)]
    assert [turn.said for turn in transcript.turns] == ["Done."]


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        (calls("find_account", number=1), Ending.TOO_MANY_ERRORS),
        (says("On and on.", 3000), Ending.TIMEOUT),
        ("", Ending.TIMEOUT),
    ],
    ids=["failing tools", "endless talk", "silence"],
)
def test_the_models_own_fault_fails_it(answer, ending):
    habits = {"prompt_after_ms": 300, "prompts": 1}
    with RealtimeServer([answer]) as server:
        limits = patient(max_speech_seconds=1, max_errors=3)
        assert call(server, caller=Script("Hi."), habits=habits, limits=limits).ending is ending


def test_a_flood_of_audio_fails_the_model(monkeypatch):
    monkeypatch.setattr("mmtau.call.live.playback_queue.MAX_QUEUED_MINUTES", 0.02)
    with RealtimeServer([says("On and on.", 2000)]) as server:
        transcript = call(server)
    assert transcript.ending is Ending.AGENT_ERROR
    assert "flooded the call" in transcript.detail


def test_audio_of_a_truncated_item_is_not_played_even_after_its_response():
    def answer(session):
        if session.responses == 1:
            return says(TERMS, 1000)
        delta = base64.b64encode((b"\x00\x20" * 30 + b"\x00\xe0" * 30) * 200).decode()
        late = {"type": "response.output_audio.delta", "item_id": session.items[0]["id"]}
        return Raw(json.dumps(late | {"delta": delta}))

    with RealtimeServer(answer) as server:
        transcript = call(server, (400, 0.1), hang_up_ms=1400)
    [cut] = duplex.turns_of(transcript, "agent")
    assert cut.end_ms == about(420)
