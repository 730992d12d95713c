import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.personas.injection import InjectionSettings, make_injector
from mmtau.personas.persona import load_persona
from mmtau.personas.rule_profiler import infer
from tests.support.reference_calls import call, suite_of


@pytest.mark.parametrize(
    ("said", "field", "value"),
    [
        ("Where do I find that? I’m not very technical.", "technical_skill", "low"),
        ("What's an APN?", "technical_skill", "low"),
        ("I already power-cycled it, and the latency on LTE is fine.", "technical_skill", "high"),
        ("The speed is not good enough.", "technical_skill", "unknown"),
        ("I'm sick of this, get me your supervisor.", "frustration", "high"),
        ("How much longer will it take?", "frustration", "medium"),
        ("It still fails, but thanks for trying.", "frustration", "low"),
        ("It is 202-555-0143.", "frustration", "unknown"),
        ("There's no hurry.", "frustration", "low"),
        ("Is that safe?", "anxiety", "medium"),
        ("I'm so nervous. Will I lose my photos?", "anxiety", "high"),
        ("I'm so nervous. Will I lose my photos?", "technical_skill", "unknown"),
        ("I'm not worried.", "anxiety", "low"),
        ("I'm afraid it still fails.", "anxiety", "unknown"),
    ],
)
def test_cues_are_everyday_english_that_the_scripted_caller_never_says(said, field, value):
    assert getattr(infer([said]), field) == value


@given(st.lists(st.text()))
def test_any_text_gives_advice_and_silence_changes_nothing(messages):
    assert infer(messages).how_to_adapt
    assert infer([*messages, ""]) == infer(messages)


@pytest.mark.parametrize(
    ("name", "skill", "is_frustrated"),
    [("none", "unknown", False), ("hard", "low", False), ("frustrated", "unknown", True)],
)
def test_it_tells_scripted_callers_apart_by_their_words_alone(name, skill, is_frustrated):
    suite, persona = suite_of("telecom"), load_persona(name)
    injector = make_injector("dynamic", persona, InjectionSettings(), None, 0)
    notes = call(suite, suite.tasks[6], persona=persona, injector=injector).transcript.notes
    # The second note is the last whose window holds the whole call.
    profile = notes[1].profile
    assert (profile.technical_skill, profile.frustration == "high") == (skill, is_frustrated)
