from importlib.util import find_spec

import pytest

from mmtau import fields
from mmtau.audio.asr.language_choice import choose_language
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.engines import find_recognizer, load_recognizer
from mmtau.audio.languages import speech_locale
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import encode, resample
from mmtau.audio.speakers.habits import Habits, with_habits
from mmtau.audio.tts import kokoro
from mmtau.audio.tts.voices import Voice, agents_english_voice, voice_of_party
from mmtau.call.voice_transport import VoiceTransport
from mmtau.errors import InputError
from mmtau.personas.persona import Persona
from mmtau.records import Turn
from mmtau.records.turns import GREETING
from tests.support.speech import COUNTER, POLYGLOT, tone, with_speech

SPANISH, ENGLISH = "Claro, puedo ayudarle con eso", "Of course, I can help you with that"


def in_a_spanish_call(use, asr=POLYGLOT):
    def call(speech):
        return use(VoiceTransport(speech, load_channel("clean"), Persona(), True, 0, language="es"))

    return with_speech(call, tts=POLYGLOT, asr=asr)


def delivered(speaker, text, asr=POLYGLOT):
    return in_a_spanish_call(
        lambda line: line(Turn(speaker=speaker, said=text, heard=text), 0), asr
    )


@pytest.mark.parametrize("language", fields.languages())
def test_a_locales_default_voices_are_made_for_its_language(language):
    for party in ("caller", "agent"):
        voice = voice_of_party(SpeechSettings(), party, None, language)
        assert voice.engine == speech_locale(language).synthesizer
        assert voice.speaks(language)
        assert kokoro.is_made_for(speech_locale(language).voices["kokoro"][party], language)


def test_a_personas_voice_serves_only_in_its_own_language():
    def voice(personas, language):
        return voice_of_party(SpeechSettings(), "caller", personas, language)

    assert voice("en_US-john-medium", "en") == Voice("piper", "en_US-john-medium")
    assert voice("en_US-john-medium", "es") == Voice("kokoro", "ef_dora")
    assert voice("es_MX-ald-medium", "es") == Voice("piper", "es_MX-ald-medium")


def test_an_agent_with_a_spanish_voice_has_an_english_one_too():
    settings = SpeechSettings(agent_voice="es_MX-ald-medium")
    assert agents_english_voice(settings, "es") == Voice("piper", "en_US-john-medium")


@pytest.mark.parametrize(
    ("speaker", "text", "language"),
    [
        ("caller", SPANISH, "es"),
        ("caller", "John Smith, 12 Main Street", "es"),
        ("agent", SPANISH, "es"),
        ("agent", ENGLISH, "en"),
        ("agent", GREETING, "en"),
    ],
)
def test_a_turn_is_spoken_and_recognised_in_its_language(speaker, text, language):
    turn = delivered(speaker, text)
    assert turn.heard == f"told {language}"
    assert turn.audio_seconds == pytest.approx(0.4 + (1 if language == "en" else 2))


def test_detection_is_a_setting_of_the_agents_recogniser_alone():
    assert delivered("caller", SPANISH, f"{POLYGLOT}+detect").heard == "told None"
    assert delivered("agent", SPANISH, f"{POLYGLOT}+detect").heard == "told es"


def test_an_engine_without_the_keyword_is_called_without_it():
    assert "samples" in delivered("caller", SPANISH, f"{COUNTER}+detect").heard


@pytest.mark.slow
def test_an_agents_own_english_is_written_down_and_not_translated(say):
    clip = say(ENGLISH)
    heard = in_a_spanish_call(lambda line: line.transcribe("agent", clip), asr="whisper:base")
    assert fields.word_errors(ENGLISH, heard)[0] == 0


def test_the_cache_keeps_languages_apart():
    def in_language(language):
        async def use(speech):
            sent = await speech.speak("No.", None, seed=0, language=language)
            heard, _ = await speech.recognize(encode(tone()), languages=(language,))
            return round(sent.seconds), heard

        return with_speech(use, tts=POLYGLOT, asr=POLYGLOT)

    assert [in_language("en"), in_language("es")] == [(1, "told en"), (2, "told es")]


@pytest.mark.parametrize(
    ("languages", "probabilities", "chosen"),
    [
        (("es",), None, "es"),
        ((), {"es": 0.3, "en": 0.2, "it": 0.5}, "it"),
        (("es", "en"), {"es": 0.1, "en": 0.3, "it": 0.6}, "es"),
        (("es", "en"), {"es": 0.01, "en": 0.9, "it": 0.09}, "en"),
        (("es", "en"), {"es": 0.01, "en": 0.01, "pt": 0.98}, "pt"),
        (("es", "en"), {"es": 0.03, "en": 0.17, "cy": 0.4, "nn": 0.4}, "es"),
    ],
)
def test_the_expected_language_gives_way_only_to_a_far_likelier_one(
    languages, probabilities, chosen
):
    assert choose_language(languages, 3, lambda: probabilities) == chosen


def test_a_word_or_two_is_too_little_to_leave_the_expected_language():
    assert choose_language(("es", "en"), 1, lambda: {"es": 0.001, "en": 0.999}) == "es"


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("Sí.", ("Sí", "")),
        ("¡No!", ("No", "")),
        ("No, quiero cancelarlo.", ("No", "quiero cancelarlo.")),
        ("No quiero cancelarlo.", None),
        ("¿Sí?", None),
        ("Nora, venga.", None),
    ],
)
def test_only_an_answer_that_stands_apart_is_spoken_apart(sentence, parts):
    assert speech_locale("es").kokoro_answers.split(sentence) == parts


def test_english_names_are_told_from_spanish_ones_by_their_spelling():
    text = "Soy Juan Jiménez, con John Smith y Emily, en Washington Street. Hoy vuelo a Chile."
    english = ["John", "Smith", "Emily", "Washington", "Street"]
    assert speech_locale("es").english_names(text) == english


@pytest.mark.parametrize("language", fields.languages())
def test_pauses_within_a_number_leave_it_the_same_number(language):
    spoken = with_habits("555-867-4410", Habits(pauses=1), seed=0, language=language)
    assert "..." in spoken
    assert spoken.replace("...", ",") == fields.spoken_form("555-867-4410", language=language)
    assert fields.mentions("phone", "555-867-4410", spoken, language=language)


def test_an_amount_gets_no_pauses():
    text = "Son 12345 dólares, o 1.234,50 al mes."
    assert with_habits(text, Habits(), seed=0, number_pauses=1, language="es") == text


@pytest.fixture(scope="module")
def spanish_clip(reference_data):
    voice = reference_data / "speech" / "kokoro-voices" / "ef_dora.bin"
    if not voice.exists():
        pytest.skip("needs Kokoro's voices")
    engine = kokoro.Kokoro(str(voice), "cpu")
    # It must last 1.5 s, or Whisper would keep to the language that it expects.
    return resample(
        *engine.synthesize("Quiero cambiar mi número de teléfono.", "", 1, language="es")
    )


@pytest.mark.slow
@pytest.mark.parametrize("languages", [("es",), ("en", "es"), ()])
def test_spanish_is_heard_whether_it_is_told_possible_or_detected(whisper, spanish_clip, languages):
    heard = whisper.transcribe(spanish_clip, languages=languages)
    assert heard.strip(".").lower() == "quiero cambiar mi número de teléfono"


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("whisper"), reason="needs the extra whisper")
def test_openais_package_detects_spanish_too(spanish_clip):
    engine = load_recognizer(find_recognizer("openai-whisper:openai/whisper-tiny", "cpu"))
    assert "cambiar" in engine.transcribe(spanish_clip, languages=())


def test_a_model_that_has_only_english_never_hears_spanish_as_english(whisper, monkeypatch):
    monkeypatch.setattr(whisper._tokenizer, "languages", {})
    with pytest.raises(InputError, match="can't recognise Spanish: its model knows only English"):
        whisper.transcribe(tone(), languages=("es", "en"))


@pytest.mark.slow
def test_babble_gives_no_spanish_words(whisper, noise):
    assert whisper.transcribe(noise("babble", 2), languages=("es",)) == ""
