"""Chooses the conversations that people should label."""

from collections.abc import Iterable

from pydantic import BaseModel

from mmtau.analysis.agreement.disputes import find_dispute
from mmtau.analysis.agreement.ratings import Rated, Raters, flatten_by_rater
from mmtau.metrics.consent import Consent, find_consents
from mmtau.seeds import fingerprint
from mmtau.wording import counted


class Selection(BaseModel, frozen=True):
    """The ids of the conversations that go on a label sheet."""

    informative: dict[str, str]
    """The conversations whose labels are most in doubt, in that order, each with the reason."""
    random: tuple[str, ...]
    """A uniform random sample of the conversations. Only these can correct a judge's bias."""


def choose_for_labelling(
    conversations: Iterable[Rated],
    raters: Raters,
    *,
    informative: int = 20,
    random: int = 30,
    seed: int = 0,
) -> Selection:
    """Draws `random` conversations, and then takes the `informative` most doubtful of the rest.

    Asking for more, with the same seed, keeps the random ones that were already chosen.
    """
    doubts = {}
    for rated in conversations:
        if rated.conversation.status != "outage":
            doubts[rated.conversation.id] = _reasons_for_doubt(rated, raters)
    shuffled = sorted(doubts, key=lambda id_: fingerprint("labelling", seed, id_))

    doubtful = [id_ for id_ in shuffled[random:] if any(doubts[id_].values())]
    doubtful.sort(key=lambda id_: list(doubts[id_].values()), reverse=True)
    strongest_reasons = {}
    for id_ in doubtful[:informative]:
        reasons = [reason for reason, weight in doubts[id_].items() if weight]
        strongest_reasons[id_] = reasons[0]
    return Selection(informative=strongest_reasons, random=tuple(shuffled[:random]))


def _reasons_for_doubt(rated: Rated, raters: Raters) -> dict[str, int]:
    """The weight of each reason to have a person check the conversation, strongest reason first.

    A reason that doesn't apply has a weight of 0.
    """
    conversation = rated.conversation
    by_judge = flatten_by_rater(rated, Raters(raters.judges))
    by_people = rated.by_each(raters.people)

    consents: set[Consent] = set()
    for judge in by_judge:
        consents.update(find_consents(rated.assessed_by(judge), by_people).values())
    consent_in_doubt = "flagged" in consents or "unknown" in consents
    in_voice = conversation.condition.modality == "voice"

    judged_outcomes = {labels.goal_achieved for labels in rated.by_each(raters.judges)}
    success = conversation.success
    outcome_contradicted = success is not None and (not success) in judged_outcomes

    dispute = find_dispute(conversation.id, by_judge)
    differences = len(dispute.disagreements) if dispute else 0
    return {
        "the verdict hangs on an irreversible action": consent_in_doubt and in_voice,
        "an irreversible action may be unconfirmed": consent_in_doubt,
        "a judge contradicts the checked outcome": outcome_contradicted,
        f"the judges differ on {counted(differences, 'label')}": differences,
    }
