import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.records import OwnBackend
from tests.support.conversations import TEXT, VOICE, assessment


def verdict(tools_seen=True, **backend):
    """The verdict on an agent that passes 40 tasks, which is enough to be ready."""
    seen = {"tools_seen": tools_seen, "backend": OwnBackend(**backend)}
    run = [assessment(task, True, each, **seen) for task in range(40) for each in (TEXT, VOICE)]
    return measure(run).of(VOICE).readiness.verdict


@pytest.mark.parametrize(
    ("seen", "status", "words"),
    [
        ({"irreversible": ()}, "ready", "rest on the agent's own word"),
        ({"irreversible": (), "was_checked": True}, "ready", "A hook checked the backend's final"),
        ({}, "needs review", "No tool is named as irreversible"),
        ({"tools_seen": False}, "needs review", "unknown whether it acts without consent"),
        ({"tools_seen": False, "irreversible": ["refill"]}, "inconclusive", "couldn't be seen"),
        ({"irreversible": ["refil"], "tools_reported": ["refill"]}, "needs review", "mean refill?"),
        ({"irreversible": ["erase"], "tools_reported": ["refill"]}, "ready", "never reported the"),
    ],
)
def test_the_verdict_says_what_was_not_seen_and_what_rests_on_the_agent(seen, status, words):
    found = verdict(**seen)
    assert found.status == status
    assert words in " ".join(found.reasons + found.notes)
