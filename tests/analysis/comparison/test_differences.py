import pytest

from mmtau.analysis.comparison.differences import compare
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.results.measuring import measure
from mmtau.errors import InputError
from mmtau.records import Labels
from tests.support.conversations import (
    TEXT,
    VOICE,
    assessments_for,
    call_label,
    caller_label,
    exchanges,
    varied,
)


def test_a_regression_names_its_metrics_and_tasks():
    after = assessments_for(varied(TEXT, agent="new"), "- " * 9 + "+ " * 11 + ". +")
    [pairing] = compare(assessments_for(TEXT, "+ " * 19 + "- +"), after).pairings
    assert pairing.name == "telecom, text, agent reference → telecom, text, agent new"
    assert (pairing.tasks, pairing.regressed, pairing.improved) == (20, ("pass_1",), ())
    assert pairing.differences["pass_1"].value == pytest.approx(-8 / 20)
    assert [task.task_id for task in pairing.worse_tasks] == list("012345678")
    assert pairing.worse_tasks[0].failures == (after[0].conversation.id,)
    assert [(t.task_id, t.before, t.after) for t in pairing.better_tasks] == [("19", 0, 1)]


def test_a_run_does_not_differ_from_itself():
    run = assessments_for(TEXT, "++ +- --") + assessments_for(VOICE, "+- -- ++")
    cells = [
        cell for pairing in compare(run, run).pairings for cell in pairing.differences.values()
    ]
    assert {(cell.value, cell.p) for cell in cells} == {(0, 1)}
    assert all(cell.low < 0 < cell.high for cell in cells)


def test_runs_with_nothing_in_common_are_refused():
    with pytest.raises(InputError, match="no scored task in common"):
        compare(assessments_for(TEXT, "+ !"), assessments_for(TEXT, ". +"))
    with pytest.raises(InputError, match="no conditions that can be paired"):
        compare(assessments_for(TEXT, "+"), assessments_for(varied(TEXT, domain="retail"), "+"))


def both_ways(text_turns=10, voice_turns=10, text="+ " * 30, voice="+ " * 30, **more):
    spoken = assessments_for(VOICE, voice, turns=exchanges(voice_turns), **more)
    return assessments_for(TEXT, text, turns=exchanges(text_turns)) + spoken


HALF = "+ - " * 15
TRYING = Labels(caller_turns=(caller_label(1, effort=True),))
RASH = Labels(irreversible_calls=(call_label(False),))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "moved", "counted"),
    [
        ({"voice_turns": 7}, {}, "to", False),
        ({"voice_turns": 7}, {"voice_turns": 15}, "to", True),
        ({}, {"voice_turns": 15}, "to", True),
        ({}, {"text_turns": 5, "voice_turns": 9}, "to", False),
        ({"voice": HALF}, {"voice_turns": 15}, "to", False),
        ({}, {"labels": TRYING}, "ues", True),
        ({"voice": HALF}, {"labels": TRYING}, "ues", False),
        ({"voice": HALF}, {"labels": RASH}, "ias", True),
        ({}, {"voice": HALF}, "mrs", True),
        ({"text": HALF}, {}, "mrs", False),
        ({}, {"voice": HALF}, "mm_tap", True),
        (
            {"text": HALF * 4, "voice": HALF * 4},
            {"text": "+ " * 120, "voice": HALF * 4},
            "mm_tap",
            False,
        ),
    ],
)
def test_a_side_effect_of_a_gain_is_no_regression_nor_that_of_a_loss_an_improvement(
    before, after, moved, counted
):
    before, after = both_ways(**before), both_ways(**after)
    forth, back = compare(before, after).pairings[1], compare(after, before).pairings[1]
    assert forth.differences[moved].supported
    assert forth.differences[moved].worse
    assert (moved in forth.regressed, moved in back.improved) == (counted, counted)


def test_an_agent_that_stops_failing_early_passes_the_gate_and_is_told_what_that_cost():
    before, after = both_ways(voice_turns=7, voice="+ - - - - - " * 5), both_ways()
    found = gate(measure(after), [], compare(before, after))
    assert found.passed
    assert "Side effects, not counted: TO from -30% to 0%" in found.checks[1].reason
