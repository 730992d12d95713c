import asyncio

import numpy as np
import pytest

from mmtau.audio.recordings.recognition import find_speech, recognize_speech
from mmtau.audio.sound import RATE, decode
from tests.support.commands import mmtau
from tests.support.recordings import ANSWER, GREETING, speech, stereo, write_call
from tests.support.speech import COUNTER

pytestmark = pytest.mark.slow


def test_a_long_speech_reaches_the_recogniser_whole_in_clips_that_fit_its_window(tmp_path):
    step = len(speech(ANSWER, "agent")) / RATE + 0.3
    script = [("agent", 1 + step * n, ANSWER) for n in range(int(36 / step))]
    file = write_call(tmp_path / "call.wav", stereo([*script, ("caller", 38, GREETING)], 41))

    async def seconds_of(audio):
        return str(len(decode(audio)) / RATE)

    async def words():
        return await recognize_speech(await find_speech(file), seconds_of)

    [(segment, lengths)] = asyncio.run(words())[1].items()
    clips = np.array(lengths.split(), float)
    assert len(clips) == 2
    assert clips.max() < 30
    assert clips.sum() == pytest.approx((segment.end_ms - segment.start_ms) / 1000 + 0.4, abs=0.05)


def test_transcribe_keeps_two_channels_apart_in_the_order_of_time(tmp_path, inline_speech):
    outcome = mmtau("transcribe", write_call(tmp_path / "call.wav"), "--asr", COUNTER)
    [line] = outcome.out.splitlines()
    marks = [word for word in line.split() if word.startswith("[")]
    assert marks == ["[right]", "[left]", "[right]", "[left]"]
