from functools import cache

import pytest

from mmtau.audio.engines import find_recognizer, load_recognizer
from mmtau.audio.sound import decode
from tests.support.speech import with_speech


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


@pytest.fixture
def whisper():
    return load_recognizer(find_recognizer("whisper", "cpu"))
