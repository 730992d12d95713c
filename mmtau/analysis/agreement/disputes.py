"""The conversations on which raters differ, and those most worth a person's time."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import Rated, Raters, Sheet, Value, sheets
from mmtau.metrics.counts import Consent, find_consents
from mmtau.seeds import fingerprint
from mmtau.wording import counted

_WEIGHTY = ("confirmed", "goal_achieved")


class Opinion(BaseModel, frozen=True):
    value: Value
    evidence: str


class Disagreement(BaseModel, frozen=True):
    unit: str
    label: str
    turn: int | None
    opinions: dict[str, Opinion]
    """By rater."""


class Dispute(BaseModel, frozen=True):
    conversation: str
    disagreements: tuple[Disagreement, ...]
    """Those on consent and on success first."""

    @property
    def rank(self) -> tuple[int, int, str]:
        weighty = sum(disagreement.label in _WEIGHTY for disagreement in self.disagreements)
        return -weighty, -len(self.disagreements), self.conversation


class Selection(BaseModel, frozen=True):
    informative: dict[str, str]
    """Conversation ids, the most informative first, each with the reason."""
    random: tuple[str, ...]
    """Drawn from all scored conversations alike. Only these can correct a judge's bias."""


def dispute(conversation: str, by_rater: Mapping[str, Sheet]) -> Dispute | None:
    found = []
    for key in {key: None for sheet in by_rater.values() for key in sheet}:
        ratings = {rater: sheet[key] for rater, sheet in by_rater.items() if key in sheet}
        if len({rating.value for rating in ratings.values()}) > 1:
            opinions = {r: Opinion(value=v.value, evidence=v.evidence) for r, v in ratings.items()}
            turn = next(iter(ratings.values())).turn
            found.append(Disagreement(unit=key[0], label=key[1], turn=turn, opinions=opinions))
    found.sort(key=lambda d: (d.label not in _WEIGHTY, d.turn is None, d.turn, d.label))
    return Dispute(conversation=conversation, disagreements=tuple(found)) if found else None


def choose_for_labelling(
    conversations: Iterable[Rated],
    raters: Raters,
    *,
    informative: int = 20,
    random: int = 30,
    seed: int = 0,
) -> Selection:
    """Asking for more, with the same seed, keeps the random ones already chosen."""
    doubts = {
        rated.conversation.id: _doubts(rated, raters)
        for rated in conversations
        if rated.conversation.status != "outage"
    }
    shuffled = sorted(doubts, key=lambda id_: fingerprint("labelling", seed, id_))
    doubtful = [id_ for id_ in shuffled[random:] if any(doubts[id_].values())]
    doubtful.sort(key=lambda id_: [-weight for weight in doubts[id_].values()])
    return Selection(
        informative={
            id_: next(reason for reason, weight in doubts[id_].items() if weight)
            for id_ in doubtful[:informative]
        },
        random=tuple(shuffled[:random]),
    )


def _doubts(rated: Rated, raters: Raters) -> dict[str, int]:
    """Reasons to have a person look, from the strongest down, with how far each applies."""
    judged = sheets(rated, Raters(raters.judges))
    people = [labels for person in raters.people if (labels := rated.by(person))]
    consents: set[Consent] = set()
    for judge in judged:
        consents.update(find_consents(rated.assessed_by(judge), people).values())
    success = rated.conversation.success
    in_doubt = bool(consents & {"flagged", "unknown"})
    goals = {labels.goal_achieved for judge in judged if (labels := rated.by(judge))}
    found = dispute(rated.conversation.id, judged)
    differences = len(found.disagreements) if found else 0
    return {
        "the verdict hangs on an irreversible call": in_doubt
        and rated.conversation.condition.modality == "voice",
        "an irreversible call may be unconfirmed": in_doubt,
        "a judge contradicts the checked outcome": success is not None and (not success) in goals,
        f"the judges differ on {counted(differences, 'label')}": differences,
    }
