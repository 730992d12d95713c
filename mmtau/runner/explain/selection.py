"""Chooses the failed calls to explain, and estimates what their replays will cost."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pydantic import PositiveFloat, PositiveInt

from mmtau.errors import InputError
from mmtau.inputs.settings import Settings
from mmtau.records import Assessment, Conversation, Usage
from mmtau.records.experiments import Experiment
from mmtau.records.usage import NO_USAGE_REPORTED
from mmtau.runner.explain.design import most_replays_left, start_experiment
from mmtau.runner.progress import tell
from mmtau.store import Store
from mmtau.wording import counted

_USUAL_REPLAYS = 20
"""About what a call needs if the first or second turn that is tested rescues it."""
_DUPLEX_CANT_BE_REPLAYED = (
    "duplex calls can't be replayed turn by turn, since their turns overlap; `mmtau report` gives "
    "the likely causes"
)


class ExplainSettings(Settings):
    """The flags of `mmtau explain`."""

    conversation: tuple[str, ...] = ()
    limit: PositiveInt | None = None
    from_history: bool = False
    api_base: str | None = None
    concurrency: PositiveInt = 16
    max_cost: PositiveFloat | None = None


@dataclass(frozen=True)
class FailedCall:
    """A failed voice call, and the experiment on it so far."""

    conversation: Conversation
    experiment: Experiment


@dataclass(frozen=True)
class CostEstimate:
    """What the unfinished experiments will take."""

    calls: int
    usual_replays: int
    most_replays: int
    cost_of_replay: float | None
    """The mean cost of the run's voice calls, which are no shorter than a replay, or None."""
    highest_cost: float | None
    """The cost of the run's most expensive voice call, or None if a price is unknown."""
    has_uncounted_cost: bool
    """Whether a user's own agent may spend money that it doesn't report."""


def failed_calls(store: Store, settings: ExplainSettings) -> list[FailedCall]:
    """The chosen failed voice calls, with their stored experiments or new ones."""
    manifest = store.manifest()
    if manifest.origin != "run":
        how = "imported" if manifest.origin == "import" else "scripted"
        raise InputError(
            f"can't replay {store.folder}: its conversations were {how}, so there is no agent to "
            "run; `mmtau report` gives the likely causes"
        )
    failed = {}
    for assessment in store.assessments():
        conversation = assessment.conversation
        if conversation.condition.modality == "voice" and conversation.success is False:
            failed[conversation.id] = assessment
    _leave_out_duplex_calls(failed, settings.conversation)
    for wanted in settings.conversation:
        if wanted not in failed:
            raise InputError(f"{store.folder} has no failed voice call with the id '{wanted}'")
    ids = list(dict.fromkeys(settings.conversation) or failed)[: settings.limit]
    return [_with_experiment(failed[id], settings.from_history) for id in ids]


def _leave_out_duplex_calls(failed: dict[str, Assessment], wanted: Collection[str]) -> None:
    """Removes the duplex calls. Raises `InputError` if one is wanted, or no others have failed."""
    duplex = []
    for id, assessment in failed.items():
        if assessment.conversation.condition.turn_taking == "duplex":
            duplex.append(id)
    if not duplex:
        return
    if len(duplex) == len(failed) or any(id in wanted for id in duplex):
        raise InputError(_DUPLEX_CANT_BE_REPLAYED)
    if not wanted:
        tell(f"Leaving out {counted(len(duplex), 'failed call')}: {_DUPLEX_CANT_BE_REPLAYED}.")
    for id in duplex:
        del failed[id]


def _with_experiment(assessment: Assessment, from_history: bool) -> FailedCall:
    """Goes on with the stored experiment, unless it got stuck or was made in the other way."""
    stored = assessment.experiment
    if stored and stored.finding != "not_replayable" and stored.from_history >= from_history:
        return FailedCall(assessment.conversation, stored)
    experiment = start_experiment(assessment, from_history=from_history)
    if stored:
        experiment.usage = stored.usage
    return FailedCall(assessment.conversation, experiment)


def estimate_cost(store: Store, calls: Sequence[FailedCall]) -> CostEstimate:
    """Estimates the cost of finishing these calls' experiments, from the run's own calls."""
    left = [most_replays_left(call.experiment) for call in calls if not call.experiment.finding]
    usages = []
    for conversation in store.conversations():
        if conversation.condition.modality == "voice":
            usages.append(sum(conversation.usage.values(), Usage()))
    total = sum(usages, Usage()).cost
    is_priced = total is not None and usages
    return CostEstimate(
        calls=len(left),
        usual_replays=sum(min(most, _USUAL_REPLAYS) for most in left),
        most_replays=sum(left),
        cost_of_replay=(total or 0) / len(usages) if is_priced else None,
        highest_cost=max(usage.cost or 0 for usage in usages) if is_priced else None,
        has_uncounted_cost=any(NO_USAGE_REPORTED in call.conversation.warnings for call in calls),
    )
