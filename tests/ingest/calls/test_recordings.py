import pytest

from mmtau.audio.recordings.segments import Segment
from mmtau.ingest.calls.recordings import timed_turns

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
