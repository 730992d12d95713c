"""Says why one call went wrong, for the HTML report's view of that call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mmtau.analysis.causes import CauseShare
from mmtau.metrics.consent import UNCONFIRMED, Consent, Place
from mmtau.records import Assessment
from mmtau.records.experiments import Experiment
from mmtau.wording import capitalised, counted


@dataclass(frozen=True)
class CallCause:
    """One cause of what went wrong in one call."""

    cause: str
    title: str
    advice: str
    proven: bool
    """Whether replays or the record prove it. If not, it is only likely."""
    turn: int | None
    """The turn at which it happened, if that is known."""
    replays: str
    """What the replays of `mmtau explain` showed, or "" if there were none."""


def call_cause(
    cause: CauseShare, assessment: Assessment, consents: Mapping[Place, Consent]
) -> CallCause:
    """The cause as it applies to this call, which must be one of the cause's conversations."""
    conversation_id = assessment.conversation.id
    turn, replays = None, ""
    if cause.cause == "no_consent":
        unconfirmed = [place[0] for place, consent in consents.items() if consent in UNCONFIRMED]
        turn = min(unconfirmed, default=None)
    else:
        if mishearing := cause.mishearings.get(conversation_id):
            turn = mishearing.turn
        if assessment.experiment:
            replays = _replays_in_words(assessment.experiment)
    proven = conversation_id in cause.proven_in
    return CallCause(cause.cause, capitalised(cause.title), cause.advice, proven, turn, replays)


def _replays_in_words(experiment: Experiment) -> str:
    if test := experiment.decisive:
        return (
            f"With turn {test.turn} heard as it was said, the call passed "
            f"{_passes(test.repaired)} replays. Unchanged, it passed {_passes(test.unchanged)}."
        )
    if experiment.obstacle:
        return f"It can't be replayed: {experiment.obstacle}."
    sentences = []
    if experiment.heard_as_said:
        passes = _passes(experiment.heard_as_said)
        sentences.append(f"With nothing misheard, the call passed {passes} replays.")
    if experiment.finding == "not_hearing":
        sentences.append("It wasn't lost to a mishearing.")
    elif experiment.finding == "no_single_turn":
        tested = counted(sum(bool(test.repaired) for test in experiment.tests), "turn")
        sentences.append(f"Repairing {tested}, one at a time, made no clear difference.")
    else:
        sentences.append("The replays aren't finished: run `mmtau explain RUN` again.")
    return " ".join(sentences)


def _passes(results: Sequence[bool]) -> str:
    return f"{sum(results)} of {len(results)}"
