import importlib.util

import pytest

from mmtau.audio.engines import check_hints, find_recognizer, load_recognizer
from mmtau.errors import InputError

HINTS = ["Zyntrel", "FlexiSaver", "Kwikpay"]
NEEDS_OPENAI = [
    pytest.mark.slow,
    pytest.mark.skipif(not importlib.util.find_spec("whisper"), reason="needs the extra whisper"),
]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["whisper", pytest.param("openai-whisper", marks=NEEDS_OPENAI)])
def test_a_hint_decides_how_a_name_is_spelled(say, name):
    recognizer = load_recognizer(find_recognizer(name, "cpu"))
    assert "Kwikpay" in recognizer.transcribe(say("I paid with quick pay."), hints=HINTS)


@pytest.mark.parametrize("kind", ["pink", pytest.param("babble", marks=pytest.mark.slow)])
def test_noise_does_not_come_back_as_the_hints(whisper, noise, kind):
    assert whisper.transcribe(noise(kind, seconds=3), hints=HINTS) == ""


def test_hints_that_do_not_fit_in_the_prompt_are_refused():
    # Each takes two tokens: the word, and the comma or full stop after it.
    check_hints("whisper", ["order"] * 111)
    with pytest.raises(InputError, match=r"take 224 tokens.*at most 223; keep about 111 of"):
        check_hints("whisper", ["order"] * 112)
