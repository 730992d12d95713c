import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from mmtau.records import EventLog, Latency, ToolCall, Turn


def log(*events):
    return EventLog.model_validate([{"seq": seq, **event} for seq, event in enumerate(events)])


def started(speaker, at_ms, **more):
    return {"type": "speech_started", "speaker": speaker, "at_ms": at_ms, **more}


def ended(speech, at_ms, text):
    return {"type": "speech_ended", "speech": speech, "at_ms": at_ms, "text": text}


def called(speaker, name):
    return {"type": "tool_called", "speaker": speaker, "request": {"name": name}}


def test_overlapping_speech_gives_turns_in_the_order_in_which_they_began():
    turns = log(
        started("agent", 0),
        started("caller", 900, kind="backchannel"),
        ended(1, 1200, "Uh-huh."),
        started("caller", 2000),
        {"type": "playback_cleared", "speech": 0, "at_ms": 2400},
        ended(0, 2400, "Your order is"),
        ended(3, 3500, "No, the other one."),
        {"type": "transcript_received", "speech": 3, "at_ms": 3700, "text": "Know the other one."},
        {
            "type": "keys_pressed",
            "speaker": "caller",
            "at_ms": 5000,
            "keys": "42#",
            "duration_ms": 600,
        },
        {"type": "hung_up", "speaker": "caller", "at_ms": 6000},
    ).sounds
    assert [(t.kind, t.start_ms, t.end_ms, t.interrupted, t.heard) for t in turns] == [
        ("speech", 0, 2400, True, "Your order is"),
        ("backchannel", 900, 1200, False, "Uh-huh."),
        ("speech", 2000, 3500, False, "Know the other one."),
        ("keys", 5000, 5600, False, "42#"),
    ]
    assert [turn.heard_source for turn in turns] == ["speaker", "speaker", "recognizer", "speaker"]


def test_a_tool_call_joins_its_partys_next_turn_even_past_a_backchannel():
    backchannel, answer = log(
        called("agent", "look_up"),
        started("caller", 100, kind="backchannel"),
        ended(1, 300, "Okay."),
        {"type": "tool_returned", "call": 0, "result": "found"},
        started("agent", 900),
        ended(4, 1500, "Found you."),
    ).sounds
    assert backchannel.tool_calls == ()
    assert answer.tool_calls == (ToolCall(name="look_up", result="found"),)


def test_a_tool_call_stays_before_a_yes_that_came_after_it():
    turns = log(
        called("agent", "charge"),
        started("caller", 100),
        ended(1, 300, "Yes."),
        started("agent", 900),
        ended(3, 1500, "Done."),
    ).turns
    assert [(turn.said, len(turn.tool_calls)) for turn in turns] == [
        ("", 1),
        ("Yes.", 0),
        ("Done.", 0),
    ]


def test_the_transcripts_of_one_speech_are_joined():
    (turn,) = log(
        started("caller", 0),
        {"type": "transcript_received", "speech": 0, "text": "Five five"},
        ended(0, 3000, "Five five, one two."),
        {"type": "transcript_received", "speech": 0, "text": ""},
        {"type": "transcript_received", "speech": 0, "text": "one too."},
    ).turns
    assert turn.heard == "Five five one too."


def test_a_tool_call_that_never_returned_is_kept_as_a_failed_one():
    (turn,) = log(called("agent", "charge")).turns
    assert (turn.said, turn.tool_calls[0].name, turn.tool_calls[0].error) == ("", "charge", True)


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([ended(7, 0, "Hello.")], "event 0 can't refer to event 7"),
        ([called("agent", "charge"), ended(0, 0, "Hi.")], "event 1 can't refer to event 0"),
        ([started("agent", 0, seq=3)], "event 0 has the sequence number 3"),
    ],
)
def test_events_that_do_not_fit_together_are_refused(events, cause):
    with pytest.raises(ValidationError, match=cause):
        log(*events)


seconds = st.none() | st.floats(0, 10)
sources = st.sampled_from(["speaker", "recognizer", "unknown"])
words = st.sampled_from(["", "Yes.", "No."])
calls = st.builds(ToolCall, name=words, result=words, error=st.booleans(), aside=words)
turns = st.builds(
    Turn,
    said=words,
    spoken=st.none() | words,
    heard=words,
    tool_calls=st.lists(calls, max_size=2),
    latency=st.builds(Latency, reply=seconds, tts=seconds, asr=seconds),
    kind=st.sampled_from(["speech", "backchannel", "aside"]),
    start_ms=st.none() | st.integers(0, 1000),
    end_ms=st.none() | st.integers(1000, 2000),
    interrupted=st.booleans(),
    said_source=sources,
    heard_source=sources,
)


@given(st.lists(turns, max_size=5))
def test_any_turns_survive_being_stored_as_events(turns):
    stored = EventLog.from_turns(turns).model_dump_json()
    sounds = EventLog.model_validate_json(stored).sounds
    assert [sound.model_copy(update={"overlaps": False}) for sound in sounds] == turns
