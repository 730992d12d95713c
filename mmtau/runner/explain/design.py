"""Decides which replays a failed call needs next, and what the finished ones show.

An experiment has two stages:

1. The call is replayed with every turn heard as it was said. If it never passes, no repair of a
   single turn can help.
2. Each misheard turn is tested in pairs of replays, one with the turn repaired and one with it
   unchanged, until one turn is shown to rescue the call.
"""

from dataclasses import dataclass

from mmtau.metrics.causes.suspects import changed_turns, suspect_turns
from mmtau.records import Assessment, Conversation
from mmtau.records.experiments import Experiment, TurnTest
from mmtau.stats.paired_sequential import MAX_PAIRS, Decision, decide_pairs

FALSE_ALARM_RATE = 0.05
"""The highest chance of naming a turn in a call in which no turn makes a difference."""
MAX_TURNS = 10
"""The most turns that are tested in one call."""
TRIES_HEARD_AS_SAID = 4
"""A call that fails this many replays with nothing misheard wasn't lost to a mishearing."""
_NO_TRANSCRIPT = "the agent listens to the audio itself, so there is no transcript to repair"


@dataclass(frozen=True)
class NextReplay:
    """A replay that an experiment needs."""

    turn: int
    repaired: bool
    results: list[bool]
    """The experiment's list to which this replay's result is to be added."""
    perfect_afterwards: bool = False


def start_experiment(assessment: Assessment, *, from_history: bool) -> Experiment:
    """The experiment on a failed call, before any replay."""
    conversation = assessment.conversation
    experiment = Experiment(conversation=conversation.id, from_history=from_history)
    if not conversation.hearing_known:
        experiment.finding, experiment.obstacle = "not_replayable", _NO_TRANSCRIPT
        return experiment
    turns = suspect_turns(assessment)
    experiment.tests = [TurnTest(turn=turn) for turn in turns[:MAX_TURNS]]
    experiment.untested = len(turns[MAX_TURNS:])
    conclude(experiment)
    return experiment


def next_replays(experiment: Experiment, conversation: Conversation) -> list[NextReplay]:
    """The replays that an unfinished experiment needs now. They can run at the same time."""
    if not any(experiment.heard_as_said):
        first_turn = changed_turns(conversation)[0]
        return [NextReplay(first_turn, True, experiment.heard_as_said, perfect_afterwards=True)]
    test = next(test for test in experiment.tests if _decision(experiment, test) == "go on")
    # After an interruption, one half of a pair may be there already.
    replays = []
    if len(test.repaired) <= len(test.unchanged):
        replays.append(NextReplay(test.turn, True, test.repaired))
    if len(test.unchanged) <= len(test.repaired):
        replays.append(NextReplay(test.turn, False, test.unchanged))
    return replays


def conclude(experiment: Experiment) -> None:
    """Sets the experiment's finding, if its replays are enough for one."""
    never_passes = experiment.heard_as_said == [False] * TRIES_HEARD_AS_SAID
    if never_passes or not experiment.tests:
        experiment.finding = "not_hearing"
        return
    for test in experiment.tests:
        decision = _decision(experiment, test)
        if decision == "go on":
            return
        if decision == "better":
            experiment.finding, experiment.decisive = "one_turn", test
            return
    experiment.finding = "no_single_turn"


def _decision(experiment: Experiment, test: TurnTest) -> Decision:
    # Each turn is another chance of a false alarm, so they share the rate (Bonferroni).
    alpha = FALSE_ALARM_RATE / len(experiment.tests)
    return decide_pairs(test.repaired, test.unchanged, alpha)


def most_replays_left(experiment: Experiment) -> int:
    """The most replays that an unfinished experiment can still need, if none is discarded."""
    most = TRIES_HEARD_AS_SAID + 2 * MAX_PAIRS * len(experiment.tests)
    return most - (experiment.replay_count - experiment.discarded)
