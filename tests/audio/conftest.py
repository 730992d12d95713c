from functools import cache

import pytest

from mmtau.audio.effects.channel import Channel
from mmtau.audio.engines import find_recognizer, load_recognizer
from mmtau.audio.sound import decode, encode
from tests.support.speech import tone, with_speech


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("MMTAU_NO_CACHE", raising=False)
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def say():
    """Text as Piper's samples."""

    @cache
    def samples(text):
        return decode(with_speech(lambda s: s.speak(text, None, seed=0), cache=False).audio)

    return samples


@pytest.fixture(scope="session")
def noise():
    """Loud noise of a kind. A channel sets noise against speech, so it gets a faint hum."""

    @cache
    def samples(kind, seconds):
        hum = tone(seconds=seconds, peak=0.0002)
        channel = Channel(effects=[{"noise": {"kind": kind, "snr": -60}}])
        return decode(
            with_speech(lambda s: s.pass_through(encode(hum), len(hum), channel, 0), cache=False)
        )

    return samples


@pytest.fixture
def whisper():
    return load_recognizer(find_recognizer("whisper", "cpu"))
