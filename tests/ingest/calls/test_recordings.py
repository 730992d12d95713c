import asyncio
from pathlib import Path
from unittest.mock import AsyncMock, patch

import numpy as np
import pytest

from mmtau.audio.recordings.recognition import Recording
from mmtau.audio.recordings.segments import Segment, Voice
from mmtau.audio.recordings.tracks import STEP_MS
from mmtau.ingest.calls.call import as_case
from mmtau.ingest.calls.recordings import read_recording, timed_turns
from mmtau.ingest.calls.sources import Source
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.judges.criteria.from_record import rule_from_record
from mmtau.metrics.turn_taking import call_timing
from mmtau.records import RealCall
from mmtau.records.conversations import CHANNELS_SEEM_SWAPPED

STATEMENT = {Segment(0, 6000): "Your order left the warehouse on Monday."}
QUESTION = {Segment(0, 6000): "Shall I cancel the order?"}


def of(speaker, turns):
    return [turn for turn in turns if turn.speaker == speaker]


@pytest.mark.parametrize(
    ("agent", "start", "end", "words", "kind"),
    [
        (STATEMENT, 2000, 2800, "Mm-hmm.", "backchannel"),
        (STATEMENT, 2000, 3000, "Yeah, okay.", "backchannel"),
        (
            STATEMENT,
            2000,
            2400,
            "Thank you very much.",
            "backchannel",
        ),  # Too many words to be true.
        (STATEMENT, 2000, 2400, "Wait.", "speech"),
        (STATEMENT, 2000, 3000, "Which order?", "speech"),
        (STATEMENT, 7000, 7400, "Okay.", "speech"),
        (QUESTION, 5600, 6100, "Yes.", "speech"),
        (QUESTION, 1000, 1400, "Yes.", "backchannel"),
    ],
)
def test_a_backchannel_is_a_listeners_sound_that_answers_nothing(agent, start, end, words, kind):
    [sound] = of("caller", timed_turns({Segment(start, end): words}, agent))
    assert sound.kind == kind


@pytest.mark.parametrize(
    ("words", "abrupt", "caller_starts", "stopped"),
    [
        ("Your order left the", False, 5400, True),
        ("Your order left.", True, 5400, True),
        ("Your order left.", False, 5400, False),
        ("Your order left the", True, 6500, False),
    ],
)
def test_the_agent_was_stopped_if_it_broke_off_under_the_callers_speech(
    words, abrupt, caller_starts, stopped
):
    caller = {Segment(caller_starts, 8000): "That is the wrong order."}
    [speech] = of("agent", timed_turns(caller, {Segment(0, 6000, abrupt): words}))
    assert speech.interrupted is stopped


@pytest.mark.parametrize(("agent_starts", "sounds"), [(4000, 1), (3200, 2)])
def test_a_pause_is_part_of_a_turn_unless_the_caller_then_answers_the_agent(agent_starts, sounds):
    caller = {Segment(1000, 3000): "It is 555", Segment(4200, 5500): "0143."}
    turns = timed_turns(caller, {Segment(agent_starts, 4100): "Sorry?"})
    assert len(of("caller", turns)) == sounds


def test_a_hello_into_silence_is_a_prompt_and_one_that_opens_the_call_is_a_turn():
    turns = timed_turns(
        {Segment(0, 500): "Hello?", Segment(6000, 7500): "Hello, are you there?"}, {}
    )
    assert [turn.is_prompt for turn in turns] == [False, True]


def test_an_answer_that_cut_in_and_broke_off_is_no_backchannel():
    agent = {Segment(2000, 2400): "Thanks for", Segment(4000, 4400): "Mm-hmm."}
    turns = timed_turns({Segment(0, 6000): "My number is 555 0143."}, agent)
    assert [turn.kind for turn in of("agent", turns)] == ["speech", "backchannel"]


def test_a_backchannel_at_the_end_of_a_statement_is_no_part_of_the_next_turn():
    turns = timed_turns({Segment(5700, 6100): "Uh-huh.", Segment(7000, 9000): "Good."}, STATEMENT)
    assert [turn.kind for turn in of("caller", turns)] == ["backchannel", "speech"]


def test_a_short_sound_with_no_words_is_dropped_and_a_long_one_is_unknown_speech():
    [sound] = of("caller", timed_turns({Segment(7000, 7400): "", Segment(12_000, 15_000): ""}, {}))
    assert (sound.start_ms, sound.said_source) == (12_000, "unknown")


@pytest.mark.parametrize(
    ("end", "words", "said"), [(2200, "Bye.", ""), (2500, "Could you?", "Could you?")]
)
def test_an_agent_that_cut_in_and_gave_up_was_stopped_and_gets_no_made_up_word(end, words, said):
    turns = timed_turns({Segment(0, 6000): "My number is 555 0143."}, {Segment(2000, end): words})
    [speech] = of("agent", turns)
    assert (speech.interrupted, speech.said, speech.is_message) == (True, said, bool(said))


def test_a_short_unclear_sound_after_an_unanswered_turn_is_a_prompt():
    turns = timed_turns({Segment(0, 3000): "It is 02148.", Segment(11_000, 12_000): ""}, {})
    assert [turn.is_prompt for turn in turns] == [False, True]


def imported(caller, agent, *, has_music=False, agent_channel="right"):
    """The case that a recording of these words gives, with the caller on the left."""
    steps = 60_000 // STEP_MS
    left, right = (
        Voice(list(words), list(words), np.zeros(steps, bool), np.full(steps, sound), -26, -60)
        for words, sound in ((caller, False), (agent, has_music))
    )
    recording = Recording(Path("call.wav"), (left, right), 60_000)
    with patch.multiple(
        "mmtau.ingest.calls.recordings",
        find_speech=AsyncMock(return_value=recording),
        recognize_speech=AsyncMock(return_value=(caller, agent)),
    ):
        source = Source(recording.path, "call.wav")
        call = asyncio.run(read_recording(source, agent_channel, None, None))
    origin = RealCall(file="", file_digest="", digest="", holds_ms=call.holds_ms)
    return as_case(call, "call", origin, None)


@pytest.mark.parametrize(
    ("words", "has_music", "silences"),
    [("Please hold.", True, 0), ("Please hold.", False, 2), ("One moment.", True, 2)],
)
def test_only_an_announced_hold_with_music_is_no_dead_air(words, has_music, silences):
    agent = {
        Segment(0, 1000): words,
        Segment(20_000, 22_000): "We'll be with you soon.",
        Segment(58_000, 60_000): "Thanks for waiting.",
    }
    case = imported({Segment(1500, 2500): "All right."}, agent, has_music=has_music)
    timing = call_timing(case.conversation)
    assert len(timing.dead_air) == silences
    assert bool(timing.responses) == bool(silences)


@pytest.mark.parametrize("wait", [1000, 20_000])
def test_the_wait_after_a_sound_without_words_is_no_response_time_however_long(wait):
    case = imported({Segment(0, 3000): ""}, {Segment(3000 + wait, 30_000): "Yes?"})
    [response] = call_timing(case.conversation).responses
    assert not response.was_heard


@pytest.mark.parametrize(("words", "outcome"), [("Goodbye.", "met"), ("", "unknown")])
def test_a_forbidden_phrase_may_be_in_speech_that_was_not_made_out(words, outcome):
    agent = {Segment(0, 2000): "Welcome.", Segment(6000, 9000): words}
    case = imported({Segment(3000, 5000): "How much do I take?"}, agent)
    criterion = CallCriterion.model_validate(
        {"name": "no_dose", "says": "It gives no dose.", "must not say": "milligrams"}
    )
    assert rule_from_record(criterion, case).outcome == outcome


@pytest.mark.parametrize(("agent_channel", "is_swapped"), [("right", False), ("left", True)])
def test_a_caller_who_greets_like_an_agent_shows_swapped_channels(agent_channel, is_swapped):
    caller = {Segment(3000, 5000): "Thanks for calling me back."}
    agent = {Segment(0, 2000): "Welcome to Acme."}
    warnings = imported(caller, agent, agent_channel=agent_channel).conversation.warnings
    assert (CHANNELS_SEEM_SWAPPED in warnings) == is_swapped
