import pytest

from mmtau.audio.languages import speech_locale
from mmtau.audio.tts.piper import is_voice
from mmtau.errors import InputError
from mmtau.inputs.presets import preset_names
from mmtau.personas.persona import Persona, load_persona

OTHERS = ["easy", "frustrated", "hard", "rambling", "terse"]
PROFILE = "age_group: senior, technical_skill: low, frustration: high, how_to_adapt: Be kind."


def test_none_is_no_persona_at_all():
    assert load_persona("none") == Persona()


def test_the_others_each_have_a_manner_a_profile_and_a_voice_of_their_own():
    assert preset_names("personas") == sorted([*OTHERS, "none"])
    personas = [load_persona(name) for name in OTHERS]
    assert all(p.description and p.profile and is_voice(p.voice) for p in personas)
    assert len({(p.voice, p.rate) for p in personas}) == len({p.traits for p in personas}) == 5


def test_no_persona_sounds_like_the_agent_or_has_a_voice_that_is_slow_to_synthesise():
    voices = {load_persona(name).voice for name in OTHERS}
    assert speech_locale("en").voices["piper"]["agent"] not in voices
    assert all(voice.endswith("-medium") for voice in voices)


def test_a_users_own_file_works_by_path(tmp_path):
    path = tmp_path / "nervous.yaml"
    profile = PROFILE.replace("age_group: senior", "Age Group: Senior")
    path.write_text(f"traits: {{worries: yes, steps-at-once: 2}}\nprofile: {{{profile}}}")
    persona = load_persona(str(path))
    assert (persona.traits.worries, persona.traits.steps_at_once) == (True, 2)
    assert persona.profile.age_group == "senior"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("descripton: x", "unknown key 'descripton'; did you mean 'description'?"),
        ("traits: {pateince: 2}", "traits: unknown key 'pateince'; did you mean 'patience'?"),
        (
            f"profile: {{{PROFILE.replace('frustration', 'frustation')}}}",
            "profile: unknown key 'frustation'; did you mean 'frustration'?",
        ),
        ("profile: {age_group: old}", "profile.age_group: should be 'young'"),
        ("traits: {confusion: 60}", "traits.confusion: should be less than or equal to 1, not 60"),
        ("traits: {terse: very}", "traits.terse: should be a valid boolean"),
        ("rate: 0", "rate: should be greater than or equal to 0.5, not 0"),
    ],
)
def test_a_mistake_is_refused_with_the_file_and_the_key(tmp_path, text, message):
    path = tmp_path / "mine.yaml"
    path.write_text(text)
    with pytest.raises(InputError) as refusal:
        load_persona(str(path))
    assert str(refusal.value).startswith(f"{path}: {message}")


def test_a_mistyped_name_is_answered_with_the_nearest():
    with pytest.raises(InputError, match="did you mean 'rambling'"):
        load_persona("rambeling")


def test_a_partial_profile_is_completed_but_is_no_truth_to_score_against(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("profile: {age_group: senior, Technical Skill: low}")
    persona = load_persona(str(path))
    assert (persona.profile.age_group, persona.profile.technical_skill) == ("senior", "low")
    assert "plain words" in persona.profile.how_to_adapt
    assert persona.true_profile is None
    assert load_persona("hard").true_profile.age_group == "senior"


def test_a_persona_saved_as_windows_1252_is_read(tmp_path):
    (tmp_path / "mine.yaml").write_bytes("description: You’re in a café".encode("cp1252"))
    assert load_persona(str(tmp_path / "mine.yaml")).description == "You’re in a café"
