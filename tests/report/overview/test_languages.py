"""What a report says about a run in several languages. The Spanish turns are model-written."""

import pytest

from mmtau.domains.grading.replay import LOOSE_MATCH
from mmtau.records import Grade
from mmtau.report.languages import tables
from mmtau.report.overview.first_screen import first_screen
from tests.support.commands import mmtau
from tests.support.conversations import TEXT, VOICE, agent, caller, varied
from tests.support.runs import analysed, calls, store_run

IN_SPANISH = (caller("¿Cuándo abren?"), agent("Abrimos todos los días a las nueve."))
IN_ENGLISH = (caller("¿Cuándo abren?"), agent("We are open every day from nine."))
UNTOLD = (caller("¿Cuándo abren?"), agent("9."))


def passing(count):
    return "+ " * count + "- " * (14 - count)


def spanish(condition, outcomes, turns=IN_SPANISH, language="es"):
    return calls(varied(condition, language=language), outcomes, turns=turns)


def english():
    return calls(TEXT, passing(14)) + calls(VOICE, passing(14))


def screen_of(folder, conversations):
    store_run(folder, conversations)
    return first_screen(analysed(folder), folder, None)


def test_the_language_and_voice_each_get_their_cost_and_each_language_its_verdict(tmp_path):
    in_spanish = spanish(TEXT, passing(7)) + spanish(VOICE, passing(0))
    screen = screen_of(tmp_path, english() + in_spanish)
    verdict, cost = screen.findings
    assert verdict.headline == "Not ready for voice on the phone channel, in Spanish."
    assert "0 of 14 calls, against 7 in text" in verdict.story
    assert [(each.name, each.outcome[:5]) for each in screen.others] == [
        ("phone · English", "ready")
    ]
    assert cost.headline == "Spanish costs 50 points in text, and voice costs 50 points on top."
    assert cost.story.count("95% interval") == 2
    assert "in English and Spanish;" in screen.tested[0]

    [figures] = mmtau("report", tmp_path, "--json").json["language_costs"]
    changes = [figures[name]["value"] for name in ("in_text", "voice_on_top", "in_voice")]
    assert changes == pytest.approx([-0.5, -0.5, -1])
    # McNemar's exact test on 7 changes in one direction.
    assert figures["in_text"]["p"] == pytest.approx(2 / 2**7)
    assert len(tables.costs(analysed(tmp_path)).rows) == 1


def test_the_costs_use_the_tasks_that_every_step_has_and_say_that_calls_are_missing(tmp_path):
    in_spanish = spanish(TEXT, "+ + - -") + spanish(VOICE, "+ - - !")
    screen = screen_of(tmp_path, calls(TEXT, "+ + + +") + in_spanish)
    [cost] = analysed(tmp_path).language_costs
    assert (cost.in_text.value, cost.voice_on_top.value) == pytest.approx((-1 / 3, -1 / 3))
    assert cost.in_voice is None
    assert screen.findings[1].headline == (
        "Spanish may cost 33 points in text, and voice may cost 33 points on top. "
        "Some calls are missing."
    )


@pytest.mark.parametrize(
    ("turns", "headline"),
    [
        (IN_SPANISH, "Ready for voice on both conditions, in English and Spanish."),
        (IN_ENGLISH, "Not ready for voice on the phone channel, in Spanish."),
        (UNTOLD, "Needs review before voice on the phone channel, in Spanish."),
    ],
)
def test_an_agent_is_ready_for_a_language_only_if_it_answers_in_it(tmp_path, turns, headline):
    in_spanish = spanish(TEXT, passing(14), turns) + spanish(VOICE, passing(14), turns)
    headlines = [each.headline for each in screen_of(tmp_path, english() + in_spanish).findings]
    assert headlines[0] == headline
    is_told = "The agent answered in Spanish in none of its turns." in headlines
    assert is_told == (turns is IN_ENGLISH)


def test_a_cost_is_said_to_be_blurred_if_english_calls_passed_by_the_loose_rule(tmp_path):
    grade = Grade(success=True, flags=(f"'4' {LOOSE_MATCH}",))
    in_english = [each.model_copy(update={"grade": grade}) for each in calls(TEXT, "+ +")]
    screen = screen_of(tmp_path, in_english + spanish(TEXT, "- -"))
    assert any(each.startswith("In 2 cases, a required value") for each in screen.cautions)


def test_a_run_in_one_language_names_it_and_opens_without_its_locale(tmp_path):
    in_zulu = spanish(TEXT, "+ +", language="zu") + spanish(VOICE, "+ -", language="zu")
    screen = screen_of(tmp_path, in_zulu)
    assert screen.findings[0].headline.endswith("on the phone channel, in Zulu.")
    assert screen.cautions[0].startswith("What Zulu costs is unknown")
    assert "Zulu" in mmtau("report", tmp_path, "--details").out
    assert {row["language"] for row in mmtau("export", tmp_path).rows} == {"zu"}


def test_a_run_in_another_language_never_passes_the_gate_as_its_baselines_equal(tmp_path):
    baseline = store_run(tmp_path / "en", calls(TEXT, "+ +"))
    run = store_run(tmp_path / "es", spanish(TEXT, "+ +"))
    outcome = mmtau("gate", run, "--baseline", baseline)
    assert outcome.status != 0
    assert "language is en in the baseline and es in the run" in " ".join(outcome.out.split())
