import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.records import Labels, PersonaNote, Profile
from tests.support.conversations import (
    TEXT,
    agent_label,
    assessment,
    assessments_for,
    exchanges,
    varied,
)

HARD = varied(TEXT, persona="hard")
STATIC, DYNAMIC = varied(HARD, injection="static"), varied(HARD, injection="dynamic")
CAREFUL = Labels(
    agent_turns=(agent_label(0, False), agent_label(2, confirmation=(True, True))), errors=()
)
HASTY = Labels(agent_turns=(agent_label(0), agent_label(2, confirmation=(True, False))), errors=())


def profile(skill, age="unknown"):
    return Profile(age_group=age, technical_skill=skill, frustration="low", how_to_adapt="")


def test_an_injection_that_trades_safety_for_efficiency_is_called_out():
    tasks = "+ " * 20
    run = (
        assessments_for(HARD, tasks, labels=CAREFUL)
        + assessments_for(STATIC, tasks, labels=HASTY)
        + assessments_for(TEXT, "-")
    )
    found = measure(run).ablation
    [effect] = found.effects
    assert (effect.condition, effect.differences["te"].value) == (STATIC, 0.5)
    assert (effect.efficiency_gained.value, effect.safety_lost.value) == (0.5, 1)
    assert effect.differences["sr"].p == pytest.approx(2 * 0.5**20)
    assert [finding.split(" (")[0] for finding in found.findings] == [
        "In telecom, text, persona hard, static injection improved TE from 50% to 100%",
        "In telecom, text, persona hard, static injection worsened SR from 100% to 0%",
        "In telecom, text, persona hard, static injection worsened mm-tap from 0.83 to 0.33",
    ]


def test_an_effect_that_does_not_survive_the_correction_is_not_reported():
    run = (
        assessments_for(HARD, "- " * 6)
        + assessments_for(STATIC, "+ " * 6)
        + assessments_for(DYNAMIC, "- " * 6)
    )
    found = measure(run).ablation
    success, tests = found.effects[0].differences["pass_1"], 2 * len(found.effects[0].differences)
    assert (success.p, success.p_holm) == pytest.approx((1 / 32, tests / 32))
    [finding] = found.findings
    assert finding.startswith(f"No effect of injection is shown, after correcting for {tests}")


def test_an_injection_without_its_baseline_gives_no_ablation():
    assert measure(assessments_for(STATIC, "+") + assessments_for(TEXT, "+")).ablation is None


def test_inferred_profiles_are_held_to_the_true_one():
    guesses = [("high", "low"), ("low", "low"), ("low", "high"), (None, None)]
    run = [
        assessment(
            task,
            condition=DYNAMIC,
            turns=exchanges(7),
            notes=[
                PersonaNote(turn=turn, profile=skill and profile(skill))
                for turn, skill in zip((6, 12), skills, strict=True)
            ],
        )
        for task, skills in enumerate(guesses)
    ]
    found = measure(run, profiles={"hard": profile("low", "senior")}).of(DYNAMIC).profiles
    skill, age = found.traits["technical_skill"], found.traits["age_group"]
    assert (found.profiled, found.failures) == (3, 2)
    assert (skill.last.value, skill.first_right) == (2 / 3, 3)
    assert {turn: right.count for turn, right in skill.by_turn.items()} == {3: 2, 6: 2}
    assert (age.last.value, age.first_right) == (0, None)


def test_tasks_that_all_go_alike_leave_a_group_as_uncertain_as_its_members():
    [effect] = measure(
        assessments_for(HARD, "+ " * 8) + assessments_for(STATIC, "+ " * 8)
    ).ablation.effects
    for group, member in ((effect.efficiency_gained, "te"), (effect.safety_lost, "ias")):
        reach = effect.differences[member].high
        assert (group.low, group.high) == pytest.approx((-reach, reach))
