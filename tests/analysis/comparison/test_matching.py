import pytest

from mmtau.analysis.comparison.matching import match_conditions
from tests.support.conversations import TEXT, VOICE, varied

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
