"""Collects what `mmtau explain` found about a run's failed calls."""

from collections.abc import Sequence

from pydantic import BaseModel

from mmtau.analysis.causes import CauseShare
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.causes.names import CauseName, Mishearing
from mmtau.records import Conversation, Usage
from mmtau.records.experiments import Experiment, Finding
from mmtau.store import Store


class Passes(BaseModel, frozen=True):
    """How many of some replays passed."""

    passed: int
    replays: int

    @classmethod
    def of(cls, results: Sequence[bool]) -> "Passes":
        return cls(passed=sum(results), replays=len(results))


class Rescue(Mishearing, frozen=True):
    """The turn whose repair rescues a call, and how often it does."""

    repaired: Passes
    unchanged: Passes


class ExplainedCall(BaseModel, frozen=True):
    """What the replays of one failed call showed."""

    conversation: str
    task_id: str
    condition: str
    finding: Finding | None
    """None if the call needs more replays."""
    rescue: Rescue | None
    heard_as_said: Passes
    """The replays in which no turn was misheard."""
    turns_misheard: int
    turns_tested: int
    obstacle: str
    """Why the call can't be replayed, if it can't."""
    cause: CauseName
    title: str
    advice: str


class Explanation(BaseModel, frozen=True):
    """The explained calls of a run, and what their replays took."""

    calls: tuple[ExplainedCall, ...]
    complete: bool
    replays: int
    usage: Usage


def explanation_of(store: Store, analysis: Analysis, ids: Sequence[str]) -> Explanation:
    """The findings on these failed calls, each of which has a stored experiment."""
    stored = store.experiments()
    experiments = [stored[id] for id in ids]
    calls = []
    for experiment in experiments:
        conversation = store.conversation(experiment.conversation)
        result = analysis.of(conversation.condition)
        cause = _cause_of_failure(result.causes, conversation.id)
        calls.append(_explained(conversation, result.name, experiment, cause))
    return Explanation(
        calls=tuple(calls),
        complete=all(call.finding for call in calls),
        replays=sum(experiment.replay_count for experiment in experiments),
        usage=sum((experiment.usage for experiment in experiments), Usage()),
    )


def _cause_of_failure(causes: Sequence[CauseShare], conversation_id: str) -> CauseShare:
    of_failures = [cause for cause in causes if cause.cause != "no_consent"]
    return next(cause for cause in of_failures if conversation_id in cause.conversations)


def _explained(
    conversation: Conversation, condition: str, experiment: Experiment, cause: CauseShare
) -> ExplainedCall:
    rescue = None
    if test := experiment.decisive:
        rescue = Rescue(
            **dict(cause.mishearings[conversation.id]),
            repaired=Passes.of(test.repaired),
            unchanged=Passes.of(test.unchanged),
        )
    return ExplainedCall(
        conversation=conversation.id,
        task_id=conversation.task_id,
        condition=condition,
        finding=experiment.finding,
        rescue=rescue,
        heard_as_said=Passes.of(experiment.heard_as_said),
        turns_misheard=len(experiment.tests) + experiment.untested,
        turns_tested=sum(bool(test.repaired) for test in experiment.tests),
        obstacle=experiment.obstacle,
        cause=cause.cause,
        title=cause.title,
        advice=cause.advice,
    )
