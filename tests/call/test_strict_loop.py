import asyncio
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.call.context import STOP, STOP_MARKS, Answer, ParticipantError, Remembered
from mmtau.call.spec import Limits
from mmtau.errors import InputError, OutageError
from mmtau.records import GREETING, HEARING_UNKNOWN, WORDS_TRANSCRIBED, Ending, ToolRequest, Usage
from tests.support.lamp import (
    PROFILE,
    FakeTransport,
    NoteOnceIdentified,
    Script,
    calls,
    dialogue,
    raising,
    run_conversation,
    task,
)


def using(tool, then, **arguments):
    return lambda context: context.call(tool, **arguments) and then


def for_ever(tool):
    def reply(context):
        while True:
            context.call(tool)

    return reply


def listening(script):
    def make(context):
        context.listens = True
        return script(context)

    return make


def test_each_party_acts_on_one_world_and_gets_only_the_others_words():
    agent = Script(using("restore_power", "Try the switch."))
    caller = Script("It is dark.", using("flip_switch", STOP))
    transcript = run_conversation(agent, caller)

    assert dialogue(transcript) == [
        ("agent", GREETING),
        ("caller", "It is dark."),
        ("agent", "Try the switch."),
        ("caller", ""),
    ]
    assert [call.result for call in calls(transcript)] == ["restored", "lit"]
    assert (agent.heard, caller.heard) == (["It is dark."], [GREETING, "Try the switch."])
    assert (transcript.ending, transcript.detail) == (Ending.USER_STOP, STOP)
    assert transcript.usage == {}


def test_the_other_sides_tool_is_an_error():
    transcript = run_conversation(Script(using("flip_switch", "Done.")), Script("Help.", STOP))
    assert [(call.error, call.result[:7]) for call in calls(transcript)] == [(True, "Error: ")]


@pytest.mark.parametrize("mark", STOP_MARKS)
def test_a_bare_mark_hangs_up_with_no_further_turn(mark):
    agent = Script("Hello?")
    transcript = run_conversation(agent, Script(f"**{mark}**"))
    assert (transcript.ending, transcript.detail, agent.heard) == (Ending.USER_STOP, mark, [])


def test_the_agent_cannot_hang_up():
    assert len(run_conversation(Script(STOP), Script("One.", "Two.", STOP)).turns) == 5


def test_a_mark_beside_a_tool_call_is_no_hang_up():
    def flip(context):
        return context.call_all([ToolRequest(name="flip_switch")], STOP) and "Still dark."

    agent = Script("I see.")
    assert calls(run_conversation(agent, Script(flip, STOP)))[0].aside == STOP
    assert agent.heard == ["Still dark."]


@pytest.mark.parametrize(("at_once", "done"), [(False, ["restore_power"]), (True, [])])
def test_the_agent_may_act_on_the_words_that_come_with_a_mark(at_once, done):
    agent = Script(using("restore_power", "Done."))
    transcript = run_conversation(
        agent, Script(f"Yes, do it. {STOP}"), limits=Limits(stop_at_once=at_once)
    )
    assert [call.name for call in calls(transcript)] == done
    assert transcript.turns[1].said == "Yes, do it."
    assert transcript.ending == Ending.USER_STOP


@pytest.mark.parametrize(
    "last_reply",
    [
        "",
        raising(ParticipantError("it crashed")),
        raising(ParticipantError("too long", Ending.CONTEXT_WINDOW_EXCEEDED)),
        for_ever("restore_power"),
        for_ever("no_such_tool"),
        lambda context: asyncio.Event().wait(),
    ],
)
def test_nothing_that_the_agent_does_after_a_hang_up_changes_the_ending(last_reply):
    transcript = run_conversation(
        Script(last_reply), Script(f"Bye. {STOP}"), limits=Limits(timeout=0.3)
    )
    assert (transcript.ending, transcript.detail) == (Ending.USER_STOP, STOP)
    assert len(transcript.warnings) == (last_reply != "")


def test_an_outage_after_a_hang_up_is_still_an_outage():
    transcript = run_conversation(Script(raising(OutageError("down"))), Script(f"Yes. {STOP}"))
    assert (transcript.ending, transcript.detail) == (Ending.INFRASTRUCTURE_ERROR, "down")


@given(st.integers(1, 20), st.lists(st.integers(0, 3), min_size=1, max_size=4))
def test_a_message_is_a_step_and_so_is_each_batch_of_results(limit, batches):
    def reply(count):
        requests = [ToolRequest(name="restore_power")] * 3
        return lambda context: (
            f"{len([context.call_all(requests, '') for _ in range(count)])} made."
        )

    caller = Script(*["Go on."] * len(batches), STOP)
    transcript = run_conversation(
        Script(*map(reply, batches)), caller, limits=Limits(max_steps=limit)
    )

    # As in τ²-bench, the limit overrides a stop that arrives on the last step.
    steps = 2 * len(batches) + 2 * sum(batches) + 1
    assert transcript.ending == (Ending.MAX_STEPS if steps >= limit else Ending.USER_STOP)


def test_the_errors_of_both_sides_count_together():
    agent, caller = Script(using("nothing", "A.")), Script(using("nothing", "C."))
    transcript = run_conversation(agent, caller)
    assert (transcript.ending, len(calls(transcript))) == (Ending.TOO_MANY_ERRORS, 10)


def test_a_limit_holds_even_if_the_participant_swallows_it():
    def stubborn(context):
        for _ in range(50):
            with contextlib.suppress(BaseException):
                context.call("nothing")
        return "All is well."

    transcript = run_conversation(Script(stubborn), Script("Help.", STOP))
    assert (transcript.ending, len(calls(transcript))) == (Ending.TOO_MANY_ERRORS, 10)


def test_the_time_limit_keeps_the_calls_already_made():
    async def stall(context):
        context.call("restore_power")
        await asyncio.Event().wait()

    transcript = run_conversation(Script(stall), Script("Help."), limits=Limits(timeout=0.2))
    assert (transcript.ending, len(calls(transcript))) == (Ending.TIMEOUT, 1)


@pytest.mark.parametrize("reply", [" \n", "a" * 20_001])
def test_an_empty_or_endless_reply_is_its_authors_failure(reply):
    assert run_conversation(Script(reply), Script("Help.")).ending == Ending.AGENT_ERROR
    assert run_conversation(Script("Yes?"), Script(reply)).ending == Ending.USER_ERROR


def test_half_a_surrogate_pair_can_be_stored():
    transcript = run_conversation(Script("Hi \ud83d"), Script("Help.", STOP))
    assert '"said":"Hi ?"' in transcript.turns[2].model_dump_json()


@pytest.mark.parametrize("error", [InputError("bad key"), KeyError("a bug")])
def test_a_wrong_setting_or_a_bug_is_not_scored_as_an_ending(error):
    with pytest.raises(type(error)):
        run_conversation(Script(raising(error)), Script("Help."))


def test_tools_are_shut_outside_their_owners_turn():
    agent = Script("Yes?")

    def meanwhile(context):
        with pytest.raises(ParticipantError, match="out of turn"):
            agent.context.call("restore_power")
        return STOP

    assert calls(run_conversation(agent, Script("Help.", meanwhile))) == []
    with pytest.raises(ParticipantError, match="out of turn"):
        agent.context.call("restore_power")


def test_a_tasks_history_replaces_the_greeting_and_each_side_remembers_its_own_calls():
    history = [
        {"role": "user", "content": "It is dark."},
        {"role": "assistant", "tool_calls": [{"id": "a", "name": "restore_power"}]},
        {"role": "tool", "content": "restored"},
        {"role": "assistant", "content": "Try now."},
    ]
    agent, caller = Script("Good."), Script(using("flip_switch", STOP))
    transcript = run_conversation(agent, caller, task=task(history))

    assert [call.result for call in calls(transcript)] == ["restored", "lit"]
    assert (caller.context.history, caller.heard) == (
        (Remembered("caller", "It is dark."),),
        ["Try now."],
    )
    assert [len(turn.tool_calls) for turn in agent.context.history] == [0, 1]


def test_a_history_that_ends_in_a_call_leaves_its_author_to_go_on():
    history = [
        {"role": "user", "content": "It is dark."},
        {"role": "assistant", "tool_calls": [{"name": "restore_power"}]},
    ]
    agent = Script("Try now.")
    transcript = run_conversation(agent, Script(STOP), task=task(history))
    assert dialogue(transcript) == [("caller", "It is dark."), ("agent", "Try now.")]
    assert agent.context.history[0].tool_calls == transcript.turns[1].tool_calls != ()


def test_alone_the_agent_has_the_ticket_and_both_sets_of_tools():
    agent = Script(
        lambda context: context.call("restore_power") and context.call("flip_switch") and ""
    )
    transcript = run_conversation(agent, mode="no-user")
    assert agent.heard == ["Account 7 has no light."]
    assert (transcript.ending, calls(transcript)[1].result) == (Ending.AGENT_STOP, "lit")


@pytest.mark.parametrize(("mode", "steps"), [("default", 0), ("oracle-plan", 2)])
def test_only_the_oracle_plan_mode_gives_the_steps_away(mode, steps):
    agent = Script("Yes?")
    run_conversation(agent, Script(STOP), mode=mode)
    assert len(agent.context.plan) == steps


def test_on_a_call_the_agent_and_the_injector_get_only_what_was_heard():
    agent, injector = Script("Yes?"), NoteOnceIdentified()
    transcript = run_conversation(
        agent, Script("Help.", "mumble", STOP), transport=FakeTransport(), injector=injector
    )
    assert agent.heard == ["HELP.", ""]
    assert injector.seen[0] == [("agent", GREETING), ("caller", "HELP.")]
    assert (transcript.turns[1].said, transcript.turns[1].heard) == ("Help.", "HELP.")


def test_the_note_arrives_once_with_the_first_look_up_that_succeeds():
    notes = []

    def look_up(context):
        for number in (1, 7, 7):
            context.call("find_account", number=number)
            notes.append(context.note)
        return "Hello, Ada."

    transcript = run_conversation(
        Script(look_up), Script("Help.", STOP), injector=NoteOnceIdentified()
    )
    assert notes == [None, PROFILE, PROFILE]
    assert [note.turn for note in transcript.notes] == [2]


def test_an_agent_that_listens_gets_the_audio_and_none_of_the_recognisers_errors():
    agent = Script(lambda context: f"Got {context.audio.decode()}")
    transcript = run_conversation(
        listening(agent), Script("Help.", STOP), transport=FakeTransport()
    )
    assert (agent.heard, transcript.turns[2].said) == ([""], "Got Help.")
    assert (transcript.turns[1].heard, transcript.warnings) == ("Help.", (HEARING_UNKNOWN,))


def test_an_agents_own_transcript_is_recorded_as_what_it_heard():
    agent = Script(Answer("Yes?", heard="Kelp."))
    transcript = run_conversation(
        listening(agent), Script("Help.", STOP), transport=FakeTransport()
    )
    assert (transcript.turns[1].heard, transcript.warnings) == ("Kelp.", ())


def test_in_text_an_agent_that_listens_reads():
    agent = Script("Yes?")
    assert run_conversation(listening(agent), Script("Help.", STOP)).warnings == ()
    assert agent.heard == ["Help."]


def test_an_agents_own_audio_is_stored_and_transcribed():
    caller = Script("Help.", STOP)
    transcript = run_conversation(
        Script(Answer(audio=b"Try now.")), caller, transport=FakeTransport()
    )
    assert (caller.heard[1], transcript.turns[2].audio) == ("Try now.", "2.flac")
    assert transcript.warnings == (WORDS_TRANSCRIBED,)


@pytest.mark.parametrize(("audio", "transport"), [(b" ", FakeTransport()), (b"Try now.", None)])
def test_audio_that_yields_no_words_is_the_agents_failure(audio, transport):
    transcript = run_conversation(Script(Answer(audio=audio)), Script("Help."), transport=transport)
    assert transcript.ending == Ending.AGENT_ERROR


def test_usage_is_kept_by_role_and_waiting_is_no_latency():
    async def spend(context):
        context.usage += Usage(calls=2, cost=None)
        context.waited += 3600
        return "Yes?"

    transcript = run_conversation(Script(spend), Script("Help.", STOP))
    assert transcript.usage == {"agent": Usage(calls=2, cost=None)}
    assert transcript.turns[2].latency.reply == 0


def test_a_timeout_that_the_caller_caused_is_an_outage():
    slow_caller = Script(lambda context: asyncio.sleep(60))
    transcript = run_conversation(Script("Yes?"), slow_caller, limits=Limits(timeout=0.05))
    assert transcript.ending == Ending.INFRASTRUCTURE_ERROR
    assert "not to the agent" in transcript.detail
