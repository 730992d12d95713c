import asyncio

import pytest

from mmtau.audio.sound import encode
from mmtau.call.context import Answer, Interruption
from mmtau.call.participants.model import model_agent
from mmtau.errors import InputError
from mmtau.llm import Model
from mmtau.records import WORDS_TRANSCRIBED
from tests.support.duplex import PLANTED, says, timetabled_call, turns_of
from tests.support.lamp import NoteOnceIdentified, Script
from tests.support.model_server import ModelServer, together, tool_call
from tests.support.speech import tone

ASKS = says(3000, "My lamp is dark.")
ASKS_END_MS = 4200
QUICK = PLANTED["answers after 0.8 s"]
# With `QUICK` it plays from 5.0 s: 1.2 s for the first sentence, a gap of 0.2 s, and 4 s more.
LONG = "I can restore power. It will cost you eighty dollars for this month and for the next one."


def watching(agent):
    """The interruption that the agent is told of at each reply."""
    told = []

    def reply(context):
        told.append(context.interruption)
        return agent

    return Script(reply), told


def restores(context):
    context.call("find_account", number=7)
    context.call("restore_power")
    return "It is on."


@pytest.mark.parametrize(
    ("name", "delay_ms"),
    [("answers after 0.8 s", 800), ("answers after 3 s", 3000), ("ends a turn after 200 ms", 200)],
)
def test_a_planted_delay_is_the_gap_in_the_record(name, delay_ms):
    call = timetabled_call(Script("Yes?"), ASKS, cascade=PLANTED[name], hang_up_ms=8000)
    _, asked, answer = call.turns
    assert (asked.start_ms, asked.end_ms) == (3000, ASKS_END_MS)
    assert answer.start_ms - asked.end_ms == delay_ms
    assert (call.delays, answer.latency.reply) == ("set", None)


def test_each_stage_and_batch_of_tool_calls_adds_its_delay_and_rounding_does_not_add_up():
    stages = {"asr_delay_ms": 101, "reply_delay_ms": 301, "tool_delay_ms": 251, "tts_delay_ms": 41}
    call = timetabled_call(Script(restores), ASKS, cascade=stages, hang_up_ms=7000)
    assert 0 <= call.turns[-1].start_ms - (ASKS_END_MS + 700 + 101 + 301 + 2 * 251 + 41) < 20


def test_a_measured_delay_is_the_agents_real_time():
    async def slowly(context):
        await asyncio.sleep(0.1)
        return "Yes?"

    measured = QUICK | {"reply_delay_ms": "measured"}
    call = timetabled_call(Script(slowly), ASKS, cascade=measured, hang_up_ms=60_000)
    answer = call.turns[-1]
    assert call.delays == "measured"
    assert answer.latency.reply >= 0.1
    assert answer.start_ms - ASKS_END_MS - 700 == pytest.approx(answer.latency.reply * 1000, abs=21)


def test_a_barge_in_stops_the_agent_which_is_told_what_was_played():
    agent, told = watching(LONG)
    call = timetabled_call(agent, ASKS, says(5800, "No wait please."), cascade=QUICK)
    cut = turns_of(call, "agent")[1]
    played, unplayed = LONG.split(". ")
    assert (cut.said, cut.unplayed, cut.interrupted) == (f"{played}.", unplayed, True)
    assert [e.at_ms for e in call.events.root if e.type == "playback_cleared"] == [5800 + 500]
    assert told == [None, Interruption(f"{played}.", unplayed)]
    assert agent.heard == ["My lamp is dark.", "No wait please."]


@pytest.mark.parametrize(
    ("name", "sound", "stops_after_ms"),
    [
        ("answers after 0.8 s", says(7000, "Uh-huh.", kind="backchannel"), None),
        ("yields to everything", says(7000, "Uh-huh.", kind="backchannel"), 20),
        ("answers after 0.8 s", says(7000, "No wait, stop there please."), 500),
        ("never yields", says(7000, "No wait, stop there please."), None),
    ],
)
def test_what_stops_a_planted_agent_and_how_soon(name, sound, stops_after_ms):
    call = timetabled_call(Script(LONG), ASKS, sound, cascade=PLANTED[name], hang_up_ms=16_000)
    _, _, answer, over, *_ = call.events.sounds
    if stops_after_ms:
        assert (answer.end_ms - over.start_ms, over.heard) == (stops_after_ms, over.said)
    else:
        assert (answer.said, over.heard, len(call.events.sounds)) == (LONG, "", 4)


def test_a_hasty_agent_talks_into_a_pause_and_a_patient_one_gets_the_whole_number():
    number = says(3000, "Five five five"), says(4500, "one two three.")
    hasty, patient = Script("Say that again."), Script("Say that again.")
    call = timetabled_call(hasty, *number, cascade=PLANTED["ends a turn after 200 ms"])
    timetabled_call(patient, *number, cascade=QUICK)
    assert turns_of(call, "agent")[1].start_ms == 4100
    assert hasty.heard == ["Five five five", "one two three."]
    assert patient.heard == ["Five five five one two three."]


def test_a_caller_who_goes_on_before_the_agent_is_asked_is_heard_as_one_turn():
    agent = Script("Yes?")
    slow = QUICK | {"reply_delay_ms": 2000}
    call = timetabled_call(agent, ASKS, says(5500, "And so is the hall."), cascade=slow)
    assert agent.heard == ["My lamp is dark. And so is the hall."]
    assert call.turns[-1].start_ms == 7000 + 700 + 2000


def test_tool_calls_stand_in_their_place_when_the_caller_goes_on_before_the_reply_is_played():
    told = []
    agent = Script(restores, lambda context: told.append(context.interruption) or "Too late.")
    slow = QUICK | {"tool_delay_ms": 1000}
    injector = NoteOnceIdentified()
    call = timetabled_call(agent, ASKS, says(5500, "But don't."), cascade=slow, injector=injector)
    assert [(turn.said, len(turn.tool_calls)) for turn in call.turns[2:]] == [
        ("", 2),
        ("But don't.", 0),
        ("Too late.", 0),
    ]
    assert told == [Interruption("", "It is on.")]
    assert [note.turn for note in call.notes] == [2]
    assert injector.seen[-1][2:] == [("agent", ""), ("caller", "But don't.")]


def test_an_agent_stopped_by_a_sound_with_no_words_is_asked_to_go_on():
    agent, told = watching(LONG)
    timetabled_call(agent, ASKS, says(7000, "", 0.6, kind="aside"), cascade=QUICK)
    assert (agent.heard[1], told[1].played.split()[0]) == ("", "I")


def test_an_agents_own_audio_is_played_and_transcribed():
    reply = Answer(audio=encode(tone(seconds=1), "WAV"))
    call = timetabled_call(Script(lambda context: reply), ASKS, cascade=QUICK, hang_up_ms=7000)
    answer = call.turns[-1]
    assert (answer.start_ms, answer.end_ms, answer.said_source) == (5000, 6000, "recognizer")
    assert answer.said.startswith("16000 samples")
    assert WORDS_TRANSCRIBED in call.warnings


def test_an_agent_that_starts_to_listen_for_itself_stops_the_run():
    agent = Script(lambda context: setattr(context, "listens", True) or "Yes?")
    with pytest.raises(InputError, match="can't listen to the audio itself"):
        timetabled_call(agent, ASKS)


def requests_when_cut_off(script):
    with ModelServer(script) as server:
        agent = model_agent(Model(server.settings(retries=0), "agent"))
        timetabled_call(agent, ASKS, says(5800, "No wait please."), cascade=QUICK)
    return [request["messages"] for request in server.requests]


@pytest.mark.slow
def test_a_model_is_sent_only_what_was_played_and_nothing_that_it_was_sent_changes():
    thinking = [{"type": "thinking", "thinking": "eighty dollars", "signature": "s"}]
    first, second = requests_when_cut_off([{"content": LONG, "thinking_blocks": thinking}, "Yes?"])
    assert second == [
        *first,
        {"role": "assistant", "content": "I can restore power."},
        {"role": "user", "content": "No wait please."},
    ]


@pytest.mark.slow
def test_a_model_that_wrote_its_reply_beside_a_tool_call_is_told_what_was_heard():
    script = [together(tool_call("restore_power"), text=LONG), "", "Yes?"]
    _, second, third = requests_when_cut_off(script)
    assert third[: len(second)] == second
    assert 'heard only this: "I can restore power."' in third[-1]["content"]
