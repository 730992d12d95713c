import io

import numpy as np
import pytest
import soundfile

from mmtau.call.context import STOP, TRANSFER, ParticipantError
from mmtau.call.spec import Limits
from mmtau.errors import OutageError
from mmtau.records import Ending
from tests.support.duplex import (
    PLANTED,
    duplex_call,
    duplex_call_with_audio,
    says,
    timetabled_call,
    turns_of,
)
from tests.support.lamp import Script, calls, raising

SHORT = Limits(max_call_seconds=20)
ENDLESS = "and so on " * 50


def test_a_silent_agent_fails_once_the_caller_gives_up_prompting():
    call = duplex_call(Script(""), Script("My lamp is dark."))
    assert call.ending is Ending.TIMEOUT
    assert call.detail.startswith("the agent stayed silent")
    assert any(turn.is_prompt for turn in call.events.sounds)
    assert [e.speaker for e in call.events.root if e.type == "hung_up"] == ["caller"]


def test_when_both_wait_for_ever_the_call_ends_at_its_limit():
    call = timetabled_call(Script("Yes?"), hang_up_ms=10**9, limits=SHORT)
    assert (call.ending, call.detail) == (Ending.TIMEOUT, "the call reached its limit of 20 s")


def test_when_both_talk_for_ever_the_agent_fails_and_only_what_was_played_is_recorded():
    lines = says(2500, "Help."), says(4000, ENDLESS)
    stubborn = PLANTED["never yields"]
    call = timetabled_call(
        Script(ENDLESS), *lines, cascade=stubborn, hang_up_ms=10**9, limits=SHORT
    )
    assert (call.ending, call.detail) == (Ending.TIMEOUT, "the call reached its limit of 20 s")
    for turn in call.turns[-2:]:
        assert (turn.end_ms, turn.interrupted) == (20_000, True)
        assert f"{turn.said} {turn.unplayed}" == ENDLESS.strip()


def test_a_caller_that_fills_the_call_is_no_failure_of_the_agent():
    call = duplex_call(Script("Yes?"), Script(ENDLESS), limits=SHORT)
    assert call.ending is Ending.USER_ERROR
    assert call.detail == "caller: it talked until the call reached its limit of 20 s"


@pytest.mark.parametrize(
    ("agent", "caller", "ending", "detail"),
    [
        (raising(ParticipantError("broke")), "Help.", Ending.AGENT_ERROR, "agent: broke"),
        ("Yes?", raising(ParticipantError("broke")), Ending.USER_ERROR, "caller: broke"),
        ("Yes?", "", Ending.USER_ERROR, "caller: the reply was empty"),
        (raising(OutageError("down")), "Help.", Ending.INFRASTRUCTURE_ERROR, "down"),
        ("Yes?", "Help.", Ending.MAX_STEPS, "the limit is 3 steps"),
    ],
)
def test_a_call_ends_as_a_strict_one_would(agent, caller, ending, detail):
    call = duplex_call(Script(agent), Script(caller), limits=Limits(max_steps=3))
    assert (call.ending, call.detail) == (ending, detail)
    assert call.recording


@pytest.mark.parametrize(("stop_at_once", "tool_calls"), [(False, 1), (True, 0)])
def test_the_agent_may_act_on_the_callers_last_words(stop_at_once, tool_calls):
    agent = Script(lambda context: context.call("restore_power").result)
    call = duplex_call(agent, Script(f"Do it. {STOP}"), limits=Limits(stop_at_once=stop_at_once))
    assert (call.ending, call.detail, len(calls(call))) == (Ending.USER_STOP, STOP, tool_calls)


def test_the_recording_has_the_caller_on_the_left_and_the_agent_on_the_right():
    call, recordings = duplex_call_with_audio(Script("Yes?"), Script("Help.", TRANSFER))
    samples, rate = soundfile.read(io.BytesIO(recordings[call.recording]))
    for side, speaker in enumerate(["caller", "agent"]):
        loud_ms = np.flatnonzero(np.abs(samples[:, side]) > 0.01) * 1000 / rate
        turns = turns_of(call, speaker)
        assert loud_ms[[0, -1]] == pytest.approx([turns[0].start_ms, turns[-1].end_ms], abs=20)
    assert len(samples) * 1000 / rate == call.events.root[-1].at_ms


def voiced_ms(samples, rate):
    """The times of the 10 ms blocks that are within 35 dB of the loudest, and above the noise."""
    power = np.square(samples[: len(samples) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    floor = max(power.max() / 10**3.5, 4 * np.percentile(power, 50))
    return np.flatnonzero(power > floor) * 160_000 / rate


@pytest.mark.slow
@pytest.mark.parametrize("channel", ["clean", "phone"])
def test_with_a_real_detector_the_recorded_wait_is_the_wait_in_the_audio(channel):
    call, recordings = duplex_call_with_audio(
        Script("I can do that."),
        Script("I need a lamp today.", STOP),
        channel=channel,
        cascade=PLANTED["answers after 0.8 s"],
        speech={"tts": "piper"},
    )
    samples, rate = soundfile.read(io.BytesIO(recordings[call.recording]))
    caller_ends = voiced_ms(samples[:, 0], rate)[-1] + 10
    agent_starts = next(ms for ms in voiced_ms(samples[:, 1], rate) if ms > caller_ends)
    request, answer = call.turns[1:3]
    assert answer.start_ms - request.end_ms == pytest.approx(agent_starts - caller_ends, abs=40)
    assert 800 <= agent_starts - caller_ends <= 1000


def test_with_two_way_the_caller_gets_the_recognisers_words():
    caller = Script(STOP)
    call = duplex_call(Script("Yes?"), caller, channel="phone", transport={"two_way": True})
    greeting = call.turns[0]
    assert caller.heard == [greeting.heard]
    assert greeting.heard.startswith(f"{16 * greeting.end_ms} samples")
