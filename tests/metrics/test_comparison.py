import pytest

from mmtau.errors import InputError
from mmtau.metrics.comparison import compare, match_conditions
from tests.support.conversations import TEXT, VOICE, arm, varied

CAFE, STREET = varied(VOICE, channel="cafe"), varied(VOICE, channel="street")


def by(agent, *conditions):
    return [varied(condition, agent=agent) for condition in conditions]


@pytest.mark.parametrize(
    ("before", "after", "pairs"),
    [
        ([TEXT, VOICE], [VOICE, TEXT], [(0, 1), (1, 0)]),
        (by("a", TEXT, VOICE), by("b", TEXT, VOICE), [(0, 0), (1, 1)]),
        (by("a", TEXT, VOICE), by("b", TEXT, CAFE), [(0, 0), (1, 1)]),
        ([TEXT, VOICE], [TEXT, CAFE, STREET], [(0, 0), (1, 1), (1, 2)]),
        ([VOICE, CAFE], [VOICE, STREET], [(0, 0)]),
        ([TEXT], [TEXT, VOICE], [(0, 0)]),
        ([TEXT], [VOICE], [(0, 0)]),
        ([TEXT, VOICE], [TEXT, varied(VOICE, snr=5.0)], [(0, 0), (1, 1)]),
        (by("a", TEXT) + by("b", TEXT), by("c", TEXT) + by("d", TEXT), []),
        ([TEXT], [varied(TEXT, domain="retail")], []),
    ],
)
def test_conditions_are_matched_on_all_but_what_was_changed(before, after, pairs):
    assert match_conditions(before, after) == [(before[a], after[b]) for a, b in pairs]


def test_a_regression_names_its_metrics_and_tasks():
    after = arm(varied(TEXT, agent="new"), "- " * 9 + "+ " * 11 + ". +")
    [pairing] = compare(arm(TEXT, "+ " * 19 + "- +"), after).pairings
    assert pairing.name == "telecom, text, agent reference → telecom, text, agent new"
    assert (pairing.tasks, pairing.regressed, pairing.improved) == (20, ("pass_1",), ())
    assert pairing.differences["pass_1"].value == pytest.approx(-8 / 20)
    assert [task.task_id for task in pairing.worse_tasks] == list("012345678")
    assert pairing.worse_tasks[0].failures == (after[0].conversation.id,)
    assert [(t.task_id, t.before, t.after) for t in pairing.better_tasks] == [("19", 0, 1)]


def test_a_run_does_not_differ_from_itself():
    run = arm(TEXT, "++ +- --") + arm(VOICE, "+- -- ++")
    cells = [
        cell for pairing in compare(run, run).pairings for cell in pairing.differences.values()
    ]
    assert {(cell.value, cell.p) for cell in cells} == {(0, 1)}
    assert all(cell.low < 0 < cell.high for cell in cells)


def test_runs_with_nothing_in_common_are_refused():
    with pytest.raises(InputError, match="no scored task in common"):
        compare(arm(TEXT, "+ !"), arm(TEXT, ". +"))
    with pytest.raises(InputError, match="no conditions that can be paired"):
        compare(arm(TEXT, "+"), arm(varied(TEXT, domain="retail"), "+"))
