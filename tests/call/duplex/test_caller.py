import pytest

from mmtau.audio.speakers.speaker import Speaker
from mmtau.call.context import STOP, Interruption
from mmtau.call.participants.model import model_caller
from mmtau.llm import Model
from mmtau.personas.persona import Persona
from mmtau.records import Ending
from tests.support.duplex import PLANTED, duplex_call, turns_of
from tests.support.lamp import Script
from tests.support.model_server import ModelServer

NO_HABITS = {
    "interrupts": 0,
    "backchannels_per_minute": 0,
    "coughs_per_minute": 0,
    "asides_per_minute": 0,
    "pauses": 0,
    "keypad": 0,
}
ASKS_FIRST = "Which lamp is it? Tell me the room that it stands in and the colour of its shade."
STATES = "I have looked at your account and I can see that the power was cut off on Monday night."
INVITES_KEYS = "Enter your number on the keypad, followed by the pound key."
NEVER_YIELDS = PLANTED["never yields"]


def call_with(agent, caller, cascade=None, others=None, **habits):
    persona = Persona(turn_taking=NO_HABITS | habits)
    return duplex_call(agent, caller, persona=persona, cascade=cascade, **others or {})


def of_kind(call, kind):
    return [turn for turn in turns_of(call, "caller") if turn.kind == kind]


def noting(notes, reply):
    """A reply that first notes what the caller was told about the turn."""

    def note_and_reply(context):
        notes.append((context.heard_only_part, context.interruption))
        return reply

    return note_and_reply


def test_the_speakers_gap_before_a_reply_replaces_the_personas():
    speaker = Speaker(name="ann", turn_taking={"reply_after_ms": 400})
    others = {"transport": {"speaker": speaker}}
    call = call_with(Script("Bye."), Script("Hi.", STOP), None, others, reply_after_ms=2000)
    greeting, reply = call.turns[:2]
    assert reply.start_ms - greeting.end_ms == 400


def test_a_caller_who_interrupts_is_given_only_the_words_that_were_played():
    notes = []
    caller = Script("Help.", noting(notes, "The one in the hall."), noting(notes, STOP))
    call = call_with(Script(ASKS_FIRST, "Fixed."), caller, interrupts=1)
    question, answer = call.turns[2:4]
    assert question.interrupted
    assert question.start_ms < answer.start_ms < question.end_ms
    assert caller.heard[1].startswith("Which lamp is it?")
    assert question.said.startswith(caller.heard[1])
    assert caller.heard[2] == "Fixed."
    assert notes == [(True, None), (False, None)]


def test_an_answer_that_the_agent_talked_through_is_asked_for_again():
    caller = Script("Help.", "The hall.", "I said the hall.", STOP)
    call_with(Script(ASKS_FIRST, "Fixed."), caller, NEVER_YIELDS, interrupts=1)
    assert caller.heard[2:] == [ASKS_FIRST, "Fixed."]


def test_the_caller_does_not_hang_up_on_half_a_turn():
    call = call_with(Script(ASKS_FIRST), Script("Help.", STOP), interrupts=1)
    assert (call.ending, call.turns[-1].said) == (Ending.USER_STOP, ASKS_FIRST)


def test_a_caller_who_is_talked_over_stops_and_is_told_what_was_lost():
    notes = []
    caller = Script(f"Hello there. {STATES}", noting(notes, STOP))
    cascade = NEVER_YIELDS | {"end_of_turn_ms": 100}
    call = call_with(Script(STATES, ""), caller, cascade, yield_after_ms=600)
    own, agents = call.turns[1:3]
    assert own.end_ms - agents.start_ms == 600
    assert notes == [(False, Interruption(own.said, own.unplayed))]
    assert own.unplayed.endswith("Monday night.")


def test_a_backchannel_falls_within_the_agents_turn_and_is_no_reply():
    caller = Script("Help.", STOP)
    call = call_with(Script(f"{STATES} {STATES}"), caller, backchannels_per_minute=60)
    statement, backchannel = call.turns[2], of_kind(call, "backchannel")[0]
    assert statement.start_ms + 3000 <= backchannel.start_ms < statement.end_ms
    assert caller.heard[1:] == [statement.said]


def test_after_a_false_stop_the_caller_waits_and_takes_the_restarted_turn_once():
    agent, caller = (
        Script(STATES, "I have looked at your account and I can see that."),
        Script("Help.", STOP),
    )
    cascade = PLANTED["yields to everything"] | {"reply_delay_ms": 1500}
    call = call_with(agent, caller, cascade, backchannels_per_minute=60)
    assert call.events.sounds[2].interrupted
    assert len(caller.heard) == 2
    assert caller.heard[1].endswith("I can see that.")
    assert caller.heard[1].count("I have looked") == 1


def test_coughs_and_asides_are_recorded_as_asides_and_a_cough_has_no_words():
    agent = Script(STATES, "")
    habits = {"coughs_per_minute": 20, "asides_per_minute": 20}
    call = call_with(agent, Script("Help.", STOP), NEVER_YIELDS, **habits)
    said = {turn.said for turn in of_kind(call, "aside")}
    assert "[cough]" in said
    assert len(said) > 1
    assert "cough" not in " ".join(agent.heard)


def test_pauses_fall_between_the_groups_of_a_number_and_last_as_long_as_set():
    def turn(pause_ms):
        caller = Script("It is M-E-I at 202-555-0143.", STOP)
        cascade = {"end_of_turn_ms": 4000}
        return call_with(Script("Bye."), caller, cascade, pauses=1, pause_ms=pause_ms).turns[1]

    short, long = turn(200), turn(1000)
    assert short.spoken == "It is M-E-I at two zero two... five five five... zero one four three."
    assert 2 * 300 < long.end_ms - short.end_ms < 2 * 2400


def test_an_invited_number_is_keyed_in_and_reaches_the_agent_as_text():
    agent, caller = Script(INVITES_KEYS, "Bye."), Script("Help.", "Sure. It's 202-555-0143.", STOP)
    [keys] = of_kind(call_with(agent, caller, keypad=1), "keys")
    assert (keys.said, keys.heard) == ("2025550143#", "2025550143#")
    assert agent.heard == ["Help.", "Sure. [keypad: 2025550143#]"]


def test_keys_go_through_the_phone_line_as_tones_and_one_key_stops_the_agent():
    agent, caller = Script(ASKS_FIRST, "Bye."), Script("[keypad: *55]", "[keypad: 1]", STOP)
    call = call_with(agent, caller, None, {"channel": "phone"}, interrupts=1)
    assert agent.heard == ["[keypad: *55]", "[keypad: 1]"]
    assert call.turns[2].interrupted


def test_a_caller_that_presses_keys_without_end_is_no_failure_of_the_agent():
    call = call_with(Script("Yes?"), Script(f"[keypad: {'1' * 201}]"))
    assert (call.ending, call.detail) == (Ending.USER_ERROR, "caller: it pressed over 200 keys")


@pytest.mark.slow
def test_a_model_caller_is_told_of_the_keypad_and_that_it_cut_in():
    with ModelServer(["Help.", "The hall. [keypad: 7]", STOP]) as server:
        caller = model_caller(Model(server.settings(retries=0), "caller"))
        agent = Script(ASKS_FIRST, "Fixed.")
        call_with(agent, caller, interrupts=1)
    system, *_, cut_in = server.requests[1]["messages"]
    assert "[keypad: 1234#]" in system["content"]
    assert "its turn was cut off here" in cut_in["content"]
    assert "shade" not in cut_in["content"]
    assert server.requests[2]["messages"][-1]["content"] == "Fixed."
    assert agent.heard[-1] == "The hall. [keypad: 7]"
