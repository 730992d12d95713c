import numpy as np
import pytest

from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import resample
from mmtau.audio.tts import kokoro
from mmtau.audio.tts.voices import Voice, voice_of_party
from mmtau.errors import InputError


def test_the_voice_after_the_engine_is_the_callers_alone():
    settings = SpeechSettings(tts="kokoro:hf_alpha")
    assert voice_of_party(settings, "caller", "en_US-john-medium") == Voice("kokoro", "hf_alpha")
    assert voice_of_party(settings, "agent", None) == Voice("kokoro", "am_michael")


def test_a_missing_or_damaged_voice_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("MMTAU_KOKORO_VOICES", str(tmp_path))
    (tmp_path / "hf_alpha.bin").write_bytes(b"cut short")
    with pytest.raises(InputError, match="voice 'hf_alfa'; did you mean 'hf_alpha'"):
        kokoro.fetch_voice("hf_alfa")
    with pytest.raises(InputError, match=r"hf_alpha\.bin is not a Kokoro voice"):
        kokoro.fetch_voice("hf_alpha")


@pytest.mark.slow
@pytest.mark.usefixtures("kokoro_voices")
def test_a_hindi_voice_speaks_english_the_same_way_every_time(whisper):
    engine = kokoro.Kokoro("hf_alpha", "cpu")
    samples, rate = engine.synthesize("My phone is broken.", "", 1)
    assert whisper.transcribe(resample(samples, rate)).strip(" .").lower() == "my phone is broken"
    assert np.array_equal(samples, engine.synthesize("My phone is broken.", "", 1)[0])
    assert not len(engine.synthesize("...", "", 1)[0])


@pytest.mark.slow
@pytest.mark.usefixtures("kokoro_voices")
def test_a_text_too_long_for_the_model_is_spoken_whole_in_parts(monkeypatch):
    engine, parts = kokoro.Kokoro("af_heart", "cpu"), []
    # Speaking it would take a minute, so only what the model is given is checked.
    monkeypatch.setattr(engine, "_speak", lambda part, rate: parts.append(part) or np.ones(1))
    # A sentence has at most 400 characters, but spelled letters have many more phonemes.
    engine.synthesize("X, " * 130, "", 1)
    assert len(parts) > 1
    assert max(map(len, parts)) < 510
    assert " ".join(parts).split() == ["ˈɛks,"] * 130


@pytest.mark.slow
@pytest.mark.usefixtures("kokoro_voices")
def test_a_spanish_yes_is_not_run_into_the_next_word(whisper):
    sound = kokoro.Kokoro("ef_dora", "cpu").synthesize("Sí, adelante.", "", 1, language="es")
    heard = whisper.transcribe(resample(*sound), languages=("es",))
    assert heard.strip(".").lower() == "sí, adelante"


@pytest.mark.slow
@pytest.mark.usefixtures("kokoro_voices")
def test_an_english_name_keeps_its_sound_in_a_spanish_sentence(monkeypatch):
    engine, parts = kokoro.Kokoro("ef_dora", "cpu"), []
    monkeypatch.setattr(engine, "_speak", lambda part, rate: parts.append(part) or np.ones(1))
    engine.synthesize("Soy Juan, no John Smith.", "", 1, language="es")
    _, juan, _, john, smith = parts[0].replace("ˈ", "").split()
    assert (juan, john[:2], smith) == ("xwan,", "dʒ", "smɪθ.")
