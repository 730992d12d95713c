import json
from pathlib import Path

import pytest

from mmtau.audio.languages import speech_locale
from mmtau.errors import InputError
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.resume_keys import changed_keys, resume_keys
from tests.support.speech import COUNTER, HUMMER, POLYGLOT


@pytest.fixture(autouse=True)
def _with_blank_voices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MMTAU_KOKORO_VOICES", str(tmp_path))
    for name in ("af_heart", "am_michael", "ef_dora", "em_alex"):
        Path(f"{name}.bin").write_bytes(bytes(510 * 256 * 4))
    for name, dialect in (("mexican", "es-419"), ("british", "en-gb-x-rp")):
        Path(f"{name}.onnx").touch()
        Path(f"{name}.onnx.json").write_text(json.dumps({"espeak": {"voice": dialect}}))
    Path("slow.yaml").write_text("speakers: [{name: ana, pace: 0.8, habits: {pauses: 0.5}}]")
    Path("unsure.yaml").write_text("speakers: [{name: ana, habits: {fillers: 3, zero: oh}}]")


def plan(config=None, **flags):
    usual = {"agent": "openai/gpt-4.1", "language": "es", "limit": 1, "modality": "voice"}
    return make_plan(resolve_config(config, usual | flags))


def synthesizers(plan):
    setups = plan.setups.items()
    return {(each.modality, each.language): setup.synthesizer for each, setup in setups}


def test_each_language_gets_its_own_engines_and_the_run_records_them():
    both = plan(language="en,es", modality="text,voice", persona="hard")
    assert synthesizers(both) == {
        ("text", "en"): None,
        ("voice", "en"): "piper",
        ("text", "es"): None,
        ("voice", "es"): "kokoro",
    }
    recognizers = {setup.recognizer for setup in both.setups.values()}
    assert recognizers == {None, "whisper:base", f"whisper:{speech_locale('es').whisper_size}"}


def test_one_synthesiser_can_speak_both_languages():
    both = plan(language="en,es", speech={"tts": "kokoro"})
    assert set(synthesizers(both).values()) == {"kokoro"}


@pytest.mark.parametrize(
    ("flags", "engine"),
    [
        ({"speech": {"caller_voice": "em_alex"}}, "kokoro"),
        ({"speech": {"caller_voice": "default"}}, "kokoro"),
        ({"speech": {"tts": "piper", "caller_voice": "mexican.onnx"}}, "piper"),
        ({"speech": {"tts": POLYGLOT}, "asr": f"{POLYGLOT},{COUNTER}+detect"}, POLYGLOT),
        ({"speakers": "slow.yaml"}, "kokoro"),
    ],
)
def test_engines_and_voices_that_have_the_language_are_accepted(flags, engine):
    assert synthesizers(plan(**flags)) == {("voice", "es"): engine}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"speech": {"tts": "piper"}}, "no default voice for Spanish; .* --tts kokoro"),
        ({"speech": {"tts": "pyttsx3"}}, "pyttsx3 can't speak Spanish; use kokoro's ef_dora"),
        ({"speech": {"tts": "kokoro:af_heart"}}, "af_heart can't speak Spanish"),
        ({"speech": {"agent_voice": "en_US-john-medium"}}, "john-medium can't speak Spanish"),
        ({"speech": {"caller_voice": "british.onnx"}}, "british.onnx can't speak Spanish"),
        ({"speech": {"tts": HUMMER}}, "give its `synthesize` a keyword parameter `language`"),
        ({"speakers": "mixed"}, "of mixed: .* can't speak Spanish.* --speakers studio"),
        ({"speakers": "unsure.yaml"}, "only pauses works in Spanish; remove fillers and zero"),
        ({"asr": "whisper:base.en"}, "knows only English; use --asr whisper"),
        ({"asr": "whisper,openai/whisper-tiny.en+detect"}, "tiny.en can't recognise Spanish"),
        ({"asr": "groq/distil-whisper-large-v3-en"}, "knows only English"),
        ({"asr": [{"model": "openai/whisper-1", "params": {"language": "en"}}]}, "language to en"),
        ({"asr": COUNTER}, r"parameter `language`, or name it .*Counter\+detect"),
    ],
)
def test_what_lacks_the_language_stops_the_run_and_says_what_to_use(flags, message):
    with pytest.raises(InputError, match=message):
        plan(**flags)


def test_text_needs_no_voice_for_the_language():
    assert plan(modality="text", asr="whisper:base.en", speech={"tts": "piper"}).setups


def test_the_readiness_preset_does_without_its_english_speakers():
    assert list(plan("voice-readiness").speaker_sets) == ["studio"]


def test_detection_is_compared_like_a_recogniser():
    compared = plan(asr="whisper,whisper+detect")
    assert {name: each.detects for name, each in compared.recognizers.items()} == {
        "whisper": False,
        "whisper+detect": True,
    }


@pytest.mark.parametrize("engine", ["whisper", POLYGLOT, "openai/whisper-1"])
def test_a_run_is_not_resumed_with_detection_turned_on(engine):
    stored = resume_keys(plan(asr=engine))
    [change] = changed_keys(stored, plan(asr=f"{engine}+detect"))
    assert change.startswith("speech: asr")
