import importlib.util

import pytest

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE, encode
from mmtau.audio.tts.system_voice import SystemVoice
from mmtau.errors import InputError, OutageError
from tests.support.speech import tone, with_speech

needs_pyttsx3 = pytest.mark.skipif(
    not importlib.util.find_spec("pyttsx3"), reason="needs the extra pyttsx3"
)


@pytest.fixture
def faulty_pyttsx3(tmp_path, monkeypatch):
    """Puts a pyttsx3 first on the path whose `runAndWait` is the given line."""

    def install(line):
        (tmp_path / "pyttsx3.py").write_text(
            "import pathlib, threading, time, types\n"
            f"WAV = {encode(tone(seconds=0.1), 'WAV')!r}\n"
            "class init:\n"
            "    def getProperty(self, name): return [types.SimpleNamespace(id='v', name='v')]\n"
            "    def setProperty(self, name, value): pass\n"
            "    def save_to_file(self, text, name): self.save = pathlib.Path(name).write_bytes\n"
            f"    def runAndWait(self): {line}\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return install


@needs_pyttsx3
@pytest.mark.slow
def test_the_real_engine_is_understood_call_after_call_in_two_voices():
    async def talk(speech):
        text, clean = "Thank you very much for your help.", load_channel("clean")
        caller = await speech.transmit(text, clean, seed=0, voice="en_US-john-medium")
        return caller, await speech.transmit(text, None, seed=0, speaker="agent")

    caller, agent = with_speech(talk, tts="pyttsx3")
    assert "thank you very much" in caller.heard.lower()
    assert agent.audio != caller.audio


@needs_pyttsx3
def test_a_voice_that_the_system_lacks_is_named():
    with pytest.raises(InputError, match="no voice 'nobody'"):
        SystemVoice().check("nobody")


def test_a_file_that_comes_after_pyttsx3_returns_is_waited_for(faulty_pyttsx3):
    faulty_pyttsx3("t = threading.Timer(0.3, self.save, [WAV]); t.daemon = True; t.start()")
    samples, rate = SystemVoice().synthesize("Hello.", "v", 1)
    assert (len(samples), rate) == (RATE // 10, RATE)


@pytest.mark.parametrize(
    ("line", "time_limit", "cause"),
    [
        ("time.sleep(60)", 0.3, "didn't finish within 0.3 s"),
        pytest.param("pass", 30, "wrote no audio", marks=pytest.mark.slow),
        ("self.save(WAV[:44])", 30, "wrote no audio"),
        ("self.save(WAV[:44] + bytes(len(WAV) - 44))", 30, "wrote only silence"),
    ],
)
def test_a_hang_or_missing_speech_is_an_outage(faulty_pyttsx3, line, time_limit, cause):
    faulty_pyttsx3(line)
    with pytest.raises(OutageError, match=cause):
        SystemVoice(time_limit).synthesize("Hello.", "v", 1)


def test_an_engine_that_cannot_start_says_why(faulty_pyttsx3):
    faulty_pyttsx3("raise OSError('no libespeak')")
    with pytest.raises(InputError, match="pyttsx3 failed: OSError: no libespeak"):
        SystemVoice().check("v")
