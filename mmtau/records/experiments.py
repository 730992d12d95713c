"""The record of the replays that `mmtau explain` made of one failed call.

A *replay* repeats a call up to one misheard turn, and lets it go on freely from there. The turn is
either *repaired*, which means delivered as it was said, or left *unchanged* as the control.
"""

from typing import Literal

from pydantic import BaseModel

from mmtau.records.usage import Usage

Finding = Literal["one_turn", "no_single_turn", "not_hearing", "not_replayable"]
"""What the replays of a call showed.

- "one_turn": repairing one turn rescues the call.
- "no_single_turn": the call can pass, but no one turn was shown to make the difference.
- "not_hearing": nothing was misheard, or the call also fails when every turn is heard as said.
- "not_replayable": the call couldn't be repeated up to the misheard turn.
"""


class TurnTest(BaseModel):
    """Whether each replay from one turn passed, with the turn repaired and with it unchanged."""

    turn: int
    repaired: list[bool] = []
    unchanged: list[bool] = []


class Experiment(BaseModel):
    """The replays of one failed call so far, and what they showed."""

    conversation: str
    from_history: bool = False
    """Whether a user's own agent and caller were started from the call's history."""
    heard_as_said: list[bool] = []
    """Whether each replay in which no turn was misheard passed."""
    tests: list[TurnTest] = []
    """A test for each misheard turn, in the order in which they are tried."""
    untested: int = 0
    """How many more turns were misheard, beyond the limit on tests."""
    discarded: int = 0
    """How many replays were lost to an outage, or didn't repeat the start of the call."""
    finding: Finding | None = None
    """None while more replays are needed."""
    decisive: TurnTest | None = None
    """The test of the turn whose repair rescues the call."""
    obstacle: str = ""
    """Why the call can't be replayed."""
    usage: Usage = Usage()
    """What the replays cost. It is no part of the run's own spending."""

    @property
    def replay_count(self) -> int:
        from_turns = sum(len(test.repaired) + len(test.unchanged) for test in self.tests)
        return len(self.heard_as_said) + from_turns + self.discarded
