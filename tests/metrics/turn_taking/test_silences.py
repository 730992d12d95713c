import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.metrics.definitions import TIMING
from mmtau.metrics.turn_taking import call_timing
from mmtau.records import Ending
from tests.support.conversations import VOICE, assessment
from tests.support.timed_calls import (
    GREETING,
    agent,
    caller,
    cough,
    metric_of,
    prompt,
    stopped,
    timed_call,
    uh_huh,
)


def waits(*turns, **more):
    """Each response's seconds, and whether it came before a prompt."""
    timing = call_timing(timed_call(GREETING, *turns, **more).conversation)
    return [(each.wait_ms / 1000, each.in_time) for each in timing.responses]


def silences(*turns, **more):
    timing = call_timing(timed_call(*turns, **more).conversation)
    return [(each.start / 1000, each.end / 1000) for each in timing.dead_air]


def test_response_time_runs_from_the_end_of_a_turn_to_the_first_sound_even_if_ungraded():
    turns = (
        caller(3, 5),
        agent(5.5, 7),
        caller(8, 9),
        agent(10, 12),
        caller(13, 14),
        agent(17, 18),
    )
    call = timed_call(GREETING, *turns, success=None)
    assert metric_of("response_p50", call).value == 1
    assert metric_of("response_p90", call).value == pytest.approx(1 + 0.8 * 2)


def test_a_prompt_does_not_restart_the_clock():
    assert waits(caller(3, 5), prompt(10), agent(11, 13)) == [(6, False)]


def test_speaking_again_after_a_long_wait_is_a_prompt_even_if_the_record_does_not_say_so():
    assert waits(caller(3, 5), caller(10, 11), agent(12, 13)) == [(7, False)]


def test_a_caller_who_goes_on_after_a_breath_was_not_waiting():
    assert waits(caller(3, 5), caller(5.8, 7), agent(8, 9)) == [(1, True)]


@pytest.mark.parametrize(
    ("more_turns", "how_it_ends"),
    [
        ([prompt(10)], {"end": 15}),
        ([], {"end": 11}),
        ([], {"end": 7, "ending": Ending.TIMEOUT}),
        ([], {"end": 5.5, "ending": Ending.AGENT_ERROR}),
    ],
)
def test_a_turn_that_is_never_answered_counts_as_a_very_long_wait(more_turns, how_it_ends):
    assert waits(caller(3, 5), *more_turns, **how_it_ends) == [(30, False)]


def test_an_agent_that_answers_one_call_in_three_at_once_is_not_quick():
    quick = timed_call(GREETING, caller(3, 5), agent(5.2, 6), task="a")
    mute = [timed_call(GREETING, caller(3, 5), prompt(10), task=task) for task in "bc"]
    assert metric_of("response_p50", quick, *mute).value == 30
    assert metric_of("response_rate", quick, *mute).value == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "turns",
    [
        [caller(3, 4, "Goodbye.")],
        [uh_huh(3), agent(4, 5)],
        [caller(3, 8), agent(5, 10)],
    ],
)
def test_a_goodbye_a_backchannel_and_a_turn_that_was_talked_over_wait_for_no_answer(turns):
    assert waits(*turns) == []


def test_a_short_interruption_is_timed_though_the_agent_stopped_only_after_it():
    assert waits(stopped(3, 5.6), caller(5, 5.4, "Yes."), agent(6.2, 8)) == [(0.8, True)]


def test_keys_wait_for_an_answer_as_words_do():
    assert waits(caller(3, 5, "1234", kind="keys"), agent(6, 7)) == [(1, True)]


def test_dead_air_is_one_silence_however_often_the_caller_prompts():
    assert silences(GREETING, caller(3, 5), prompt(8), prompt(12), agent(14, 15)) == [(5, 14)]
    assert silences(GREETING, caller(3, 5), agent(10, 11)) == []


def test_a_silence_after_one_moment_is_the_agents_and_one_after_a_question_is_not():
    assert silences(agent(0, 2, "One moment."), agent(9, 10)) == [(2, 9)]
    assert silences(GREETING, agent(9, 10, "Are you there?")) == []
    assert silences(agent(0, 2, "Please restart it."), caller(20, 21), agent(22, 23)) == []


def test_an_agent_that_never_speaks_leaves_dead_air_and_answers_nothing():
    mute = timed_call(prompt(5), prompt(10), end=15)
    assert metric_of("dead_air", mute).value == 1
    assert metric_of("response_rate", mute).value == 0


@pytest.mark.parametrize("name", TIMING)
def test_timing_is_undefined_in_strict_calls(name):
    assert metric_of(name, assessment(condition=VOICE)).value is None


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([agent, stopped, caller]), st.integers(0, 40), st.integers(1, 8)),
        min_size=1,
        max_size=8,
    ),
    st.lists(st.integers(0, 40), max_size=3),
)
def test_coughs_change_no_wait_and_no_time_is_negative(sounds, coughs):
    turns = [make(start, start + length) for make, start, length in sounds]
    quiet = call_timing(timed_call(*turns, end=50).conversation)
    noisy = call_timing(timed_call(*turns, *map(cough, coughs), end=50).conversation)
    assert [each.wait_ms for each in noisy.responses] == [each.wait_ms for each in quiet.responses]
    assert all(each.wait_ms >= 0 for each in noisy.responses)
    assert all(each.talked_on_ms > 0 for each in noisy.interruptions)
