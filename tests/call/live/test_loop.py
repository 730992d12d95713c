"""Live calls on a clock that the tests step, so that every time is exact."""

from functools import partial

import pytest

from mmtau.records import Ending
from tests.support.duplex import turns_of
from tests.support.lamp import Script
from tests.support.live import PITCH_READER, Bot, sound, stepped_call

BYE = "###STOP###"


def call(script, caller, sending="burst", **others):
    return stepped_call(
        partial(Bot, script, sending=sending), caller, speech={"asr": PITCH_READER}, **others
    )


@pytest.mark.parametrize("sending", ["burst", "real time", "with silence"])
def test_the_agents_audio_becomes_turns_however_it_is_sent(sending):
    async def script(bot):
        bot.say(sound("Hello."), 600, sound("Who is calling?"))
        await bot.until_caller_ends()
        await bot.wait(800)
        bot.say(sound("Thank you."))

    caller = Script("It is Ann.", BYE)
    transcript = call(script, caller, sending)

    greeting, answer, thanks = transcript.turns
    assert caller.heard == ["Hello. Who is calling?", "Thank you."]
    assert (greeting.said, greeting.said_source) == ("Hello. Who is calling?", "recognizer")
    assert len(turns_of(transcript, "agent")) == 2
    assert answer.heard_source == "unknown"
    assert 800 <= thanks.start_ms - answer.end_ms <= 840
    assert transcript.ending is Ending.USER_STOP
