import pytest

from mmtau.records import Checks, FieldHearing, FieldValue
from mmtau.records.event_log import EventWriter
from tests.support.conversations import varied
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


def counts(name, *turns, **more):
    found = metric_of(name, timed_call(*turns, **more))
    return found.count, found.n


@pytest.mark.parametrize(
    ("speech", "yields"),
    [
        ([stopped(0, 3.4)], (1, 1)),
        ([stopped(0, 5)], (1, 1)),
        ([stopped(0, 5.1)], (0, 1)),
        ([agent(0, 9)], (0, 1)),
        # It was about to finish anyway.
        ([agent(0, 4)], (0, 0)),
        # A pause at a comma is no stop.
        ([agent(0, 3.5), agent(4.1, 9)], (0, 1)),
        ([agent(0, 2.8), agent(3.3, 9)], (0, 1)),
    ],
)
def test_the_agent_yields_if_it_stops_within_two_seconds_with_more_to_say(speech, yields):
    assert counts("yield_rate", *speech, caller(3, 7)) == yields


def test_yield_time_is_that_of_the_yields():
    turns = (stopped(0, 3.4), caller(3, 5), stopped(6, 8.8), caller(8, 10))
    call = timed_call(*turns, agent(11, 20), caller(12, 13))
    assert metric_of("yield_p50", call).value == pytest.approx(0.6)


def test_speech_that_only_the_end_of_the_call_stopped_is_no_yield():
    assert counts("yield_rate", stopped(0, 4), caller(3, 4, "Bye."), end=4) == (0, 0)


def test_a_quick_answer_to_an_interruption_does_not_undo_the_yield():
    assert counts("yield_rate", stopped(0, 3.2), caller(3, 3.4), agent(3.7, 9)) == (1, 1)


@pytest.mark.parametrize(
    ("turns", "false_stops"),
    [
        ([stopped(0, 3.2), uh_huh(3)], (1, 1)),
        ([agent(0, 9), uh_huh(3)], (0, 1)),
        ([stopped(0, 9), uh_huh(3), caller(8.5, 10)], (0, 1)),
        ([stopped(0, 4.2), uh_huh(3), cough(4)], (1, 2)),
        # The interruption could be what stopped it.
        ([stopped(0, 4.2), uh_huh(3), caller(3.8, 6)], (0, 0)),
        ([GREETING, cough(3), agent(4.5, 6, "Sorry?")], (1, 1)),
        ([GREETING, cough(3), caller(6, 7), agent(8, 9)], (0, 1)),
        # The caller left it no time to answer the cough.
        ([GREETING, cough(3), caller(3.5, 5), agent(6, 7)], (0, 0)),
        # It answers the turn, and not the cough.
        ([GREETING, caller(3, 5), cough(5.2), agent(6.5, 8)], (0, 0)),
        ([cough(0.2), agent(1, 3)], (0, 0)),
    ],
)
def test_a_false_stop_is_a_stop_or_an_answer_that_no_real_turn_explains(turns, false_stops):
    assert counts("false_stop_rate", *turns) == false_stops


def test_asides_are_left_out_of_the_false_stops_at_backchannels():
    aside = caller(8, 9, "Shut the door.", kind="aside")
    turns = (stopped(0, 8.5), uh_huh(1), cough(3), aside)
    assert counts("false_stop_rate", *turns) == (1, 3)
    assert counts("backchannel_stop_rate", *turns) == (0, 2)


def test_a_turn_that_arrives_in_pieces_was_ended_early_though_the_agent_kept_quiet():
    writer = EventWriter()
    for turn in (GREETING, caller(3, 8, "202 555", heard="202"), agent(9, 10)):
        writer.add_turn(turn)
    writer.add("transcript_received", speech=2, text="555")
    call = timed_call(GREETING)
    call = varied(call, conversation=varied(call.conversation, events=writer.in_order_of_time()))
    assert (metric_of("early_end_rate", call).value, metric_of("cut_in_rate", call).value) == (1, 0)


def test_a_turn_that_is_cut_into_twice_counts_once():
    cut = (caller(3, 12), stopped(5, 5.5), stopped(8, 8.5), agent(13, 14))
    assert counts("cut_in_rate", GREETING, *cut, caller(15, 16), agent(17, 18)) == (1, 2)


def test_being_interrupted_and_colliding_with_a_prompt_are_no_cut_ins():
    assert counts("cut_in_rate", agent(0, 9), caller(3, 5), prompt(14), agent(14.2, 16)) == (0, 1)


def test_cut_ins_at_values_count_only_the_turns_that_have_one():
    call = timed_call(GREETING, caller(3, 5), agent(6, 7), caller(8, 12), stopped(10, 10.5))
    number = FieldValue(kind="zip", value="02139")
    hearing = FieldHearing(turn=3, field=number, right=True, heard_as=None)
    found = metric_of("field_cut_in_rate", varied(call, checks=Checks(hearings=(hearing,))))
    assert (found.count, found.n) == (1, 1)
