import dataclasses
import hashlib
import importlib.util

import numpy as np
import pytest

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.engines import find_recognizer, load_recognizer
from mmtau.audio.sound import RATE
from mmtau.errors import InputError
from tests.support.speech import with_speech

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not importlib.util.find_spec("whisper"), reason="needs the extra whisper"),
]

SENTENCE = "My mobile data has not been working since this morning."


def recognizer(model):
    return load_recognizer(find_recognizer(f"openai-whisper:{model}", "cpu"))


def test_it_hears_what_the_default_hears_with_the_same_hub_weights():
    def send(speech):
        return speech.transmit(SENTENCE, load_channel("clean"), seed=0)

    assert with_speech(send, asr="openai-whisper").heard == with_speech(send).heard == SENTENCE


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_noise_are_empty_transcripts(level):
    noise = np.random.default_rng(0).normal(0, level, 2 * RATE)
    assert recognizer("openai/whisper-base").transcribe(noise) == ""


def test_it_loads_its_own_checkpoints_by_path_and_by_name(tmp_path, monkeypatch, say):
    import torch
    import whisper

    network, file = recognizer("openai/whisper-tiny")._network, tmp_path / "mine.pt"
    dimensions = dataclasses.asdict(network.dims)
    torch.save({"dims": dimensions, "model_state_dict": network.state_dict()}, file)
    # A name stands for an address whose folder is the file's checksum.
    published = tmp_path / hashlib.sha256(file.read_bytes()).hexdigest() / "mine.pt"
    published.parent.mkdir()
    published.hardlink_to(file)
    monkeypatch.setitem(whisper._MODELS, "mine", published.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert recognizer(file).transcribe(say(SENTENCE)) == SENTENCE
    assert recognizer("mine").transcribe(say(SENTENCE)) == SENTENCE


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match="did you mean 'small'"):
        recognizer("smal")
