"""A metric is one object: adding it to `METRICS` is all that it takes."""

import pytest

from mmtau.metrics.definitions import METRICS
from mmtau.metrics.kinds.pooled import Share
from mmtau.metrics.shares import share
from tests.support.commands import mmtau
from tests.support.conversations import TEXT, agent, caller
from tests.support.runs import calls, store_run

BRIEF_TURNS = Share(
    name="brief_turns",
    title="Brief Turns",
    short="Brief",
    meaning="Agent turns of at most 40 words",
    better="high",
    source="checked",
    count=lambda facts: share(
        len(facts.conversation.turns[index].said.split()) <= 40 for index in facts.agent_turns
    ),
)


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """A run with brief turns, and one in which every second turn has 41 words."""
    monkeypatch.setitem(METRICS, BRIEF_TURNS.name, BRIEF_TURNS)

    def run(words):
        turns = (agent("Hello."), caller("Hi."), agent("word " * words))
        return store_run(tmp_path / str(words), calls(TEXT, "+ " * 12, turns=turns))

    return run(40), run(41)


def test_a_new_metric_is_reported_compared_and_gated(runs):
    brief, wordy = runs
    [condition] = mmtau("report", wordy, "--json").json["conditions"]
    assert condition["metrics"]["brief_turns"].items() >= {"value": 0.5, "n": 24}.items()

    [pairing] = mmtau("compare", brief, wordy, "--json").json["pairings"]
    assert pairing["differences"]["brief_turns"]["value"] == -0.5
    assert pairing["regressed"] == ["brief_turns"]

    assert [mmtau("gate", run, "--require", "brief_turns>=90%").status for run in runs] == [0, 1]
    gated = mmtau("gate", wordy, "--baseline", brief)
    assert gated.status == 1
    assert "Brief from 100% to 50%" in " ".join(gated.out.split())
