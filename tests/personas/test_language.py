import pytest

from mmtau.inputs.presets import preset_names
from mmtau.personas.language import foreign_language, foreign_voice
from mmtau.personas.persona import load_persona


@pytest.mark.parametrize(
    "description",
    [
        "You speak only Spanish.",
        "You only know Spanish.",
        "You prefer Spanish.",
        "Do the whole call in Spanish.",
        "Habla español.",
        "You are most at ease with Polish.",
        "You have a Greek accent, and mostly use Greek.",
        "A Spanish-speaking caller.",
        "Always answer the agent in French.",
        "Your first language is Vietnamese, and you often switch to it.",
        "You don’t speak English.",
        "Eres una señora mayor y no entiendes de teléfonos.",
        "Sie sind in Eile und sprechen sehr schnell.",
        "Você está com muita pressa hoje.",
        "आप बहुत जल्दी में हैं",
        "你很着急",
    ],
)
def test_another_language_is_noticed(description):
    assert foreign_language(description)


@pytest.mark.parametrize(
    "description",
    [
        "",
        "Impatient.",
        "Angry, rude, elderly, impatient, curt",
        "Busy nurse on a night shift",
        "An elderly man in a hurry.",
        "You speak with a Spanish accent.",
        "You call from a French café, and polish your shoes as you talk.",
        "You don't speak Spanish.",
        "Your accent is Italian.",
        "You have a strong French-Canadian accent.",
    ],
)
def test_english_is_not_taken_for_another_language(description):
    assert foreign_language(description) is None


@pytest.mark.parametrize("name", preset_names("personas"))
def test_the_presets_speak_english(name):
    persona = load_persona(name)
    assert not foreign_language(persona.description)
    assert not foreign_language(" ".join(persona.traits.remarks))
    assert not foreign_voice(persona.voice)


def test_a_voice_is_known_by_its_locale():
    voices = ["es_ES-davefx-medium", "mine/de_DE-eva.onnx", "fr-FR-DeniseNeural", "alloy", None]
    assert [foreign_voice(voice) for voice in voices] == [True, True, True, False, False]
