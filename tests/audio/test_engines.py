from dataclasses import replace
from importlib import metadata

import pytest

from mmtau.audio.engines import find_recognizer, find_synthesizer, is_local
from mmtau.audio.sound import encode
from mmtau.audio.workers.jobs import RecognitionJob, SynthesisJob, run_job
from mmtau.errors import InputError
from tests.support.speech import HUMMER, tone


@pytest.mark.parametrize(
    ("spec", "local"),
    [
        ("whisper", True),
        ("whisper:Systran/faster-whisper-small", True),
        ("openai-whisper:openai/whisper-base", True),
        ("openai/whisper-small", True),
        ("./models/ears", True),
        ("engines/ears.py:Ears", True),
        ("openai/whisper-1", False),
        ("groq/whisper-large-v3", False),
        ("openai/tts-1", False),
    ],
)
def test_a_name_says_whether_the_engine_is_local_or_hosted(spec, local):
    assert is_local(spec) is local


def test_every_name_of_the_default_model_gives_the_same_weights():
    names = ("whisper", "whisper:base", "whisper:openai/whisper-base", "openai/whisper-base")
    assert len({find_recognizer(name, "cpu").weights for name in names}) == 1


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("wisper", "did you mean 'whisper'"),
        ("whisper:enormous", "no such folder, Whisper size or hub repository"),
        ("./nowhere", "no such folder"),
        (HUMMER, "a method `transcribe`"),
    ],
)
def test_a_wrong_recogniser_is_named(spec, cause):
    with pytest.raises(InputError, match=cause):
        find_recognizer(spec, "cpu")


@pytest.mark.parametrize(
    ("spec", "voice", "cause"),
    [
        ("pyper", "any", "did you mean 'piper'"),
        ("piper", "alloy", "not a Piper voice"),
        ("piper", "mine.onnx", r"mine\.onnx: no such file"),
    ],
)
def test_a_wrong_synthesiser_or_voice_is_named(spec, voice, cause):
    with pytest.raises(InputError, match=cause):
        find_synthesizer(spec, voice, "cpu")


def test_an_engine_that_is_not_installed_says_how_to_install_it(monkeypatch):
    def missing(package):
        raise metadata.PackageNotFoundError(package)

    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(InputError, match=r"pip install '\.\[whisper\]'"):
        find_recognizer("openai-whisper", "cpu")
    with pytest.raises(InputError, match=r"pip install '\.\[pyttsx3\]'"):
        find_synthesizer("pyttsx3", "caller", "cpu")


def test_a_worker_refuses_weights_other_than_those_of_the_run():
    engine = replace(find_recognizer("whisper", "cpu"), weights="0123")
    with pytest.raises(InputError, match=r"the run uses .*0123.* but a speech worker has"):
        run_job(RecognitionJob(engine, encode(tone())))


def test_a_plugin_that_breaks_its_protocol_is_named(tmp_path):
    (tmp_path / "odd.py").write_text(
        "class Odd:\n"
        "    def transcribe(self, samples): return None\n"
        "    def synthesize(self, text, voice, rate): return [[0.0, 0.0]], 8000\n"
        "odd = Odd()\n"
    )
    spec = f"{tmp_path}/odd.py:odd"
    with pytest.raises(InputError, match="odd should give text, not NoneType"):
        run_job(RecognitionJob(find_recognizer(spec, "cpu"), encode(tone())))
    with pytest.raises(InputError, match="odd should give one channel"):
        run_job(SynthesisJob(find_synthesizer(spec, "any", "cpu"), "Hello.", "any", 1))
