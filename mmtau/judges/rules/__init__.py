"""The rules judge, which labels a conversation without a model.

It uses the conversation's record and cues, which are common English phrases such as "shall I" or
"say that again". A label is None (unknown) where the rules can't tell. A conversation in another
language gets only the few labels of `other_languages`.
"""

from collections import defaultdict

from mmtau.fields.locales import ENGLISH
from mmtau.judges.case import Case, Judgement
from mmtau.judges.rules.agent_turns import label_agent_turn
from mmtau.judges.rules.caller_turns import label_caller_turn
from mmtau.judges.rules.consent import consent
from mmtau.judges.rules.errors import find_errors
from mmtau.judges.rules.observations import Observations
from mmtau.judges.rules.other_languages import label_other_language
from mmtau.judges.rules.outcome import label_outcome
from mmtau.judges.rules.version import rules_version
from mmtau.records import CURRENT_RUBRIC, IrreversibleCallLabel, Labels


def reads(language: str) -> bool:
    """Whether the rules know the cues of a language."""
    return language == ENGLISH


def label(case: Case) -> Labels:
    """All the labels of one conversation, by the rules."""
    if not reads(case.language):
        return label_other_language(case)
    observed = Observations(case)
    call_labels = []
    # For each agent turn that had to ask for consent: whether it asked, for each action.
    consents_asked: dict[int, list[bool | None]] = defaultdict(list)
    for placed in case.irreversible_calls:
        found = consent(observed, placed)
        call_labels.append(
            IrreversibleCallLabel(
                turn=placed.turn,
                call=placed.position,
                confirmed=found.confirmed,
                evidence=found.evidence,
            )
        )
        # If no turn asked for consent, the agent's last turn before the tool call should have.
        asking_turn = found.asked_at
        if asking_turn is None:
            asking_turn = max((i for i in case.agent_turns if i < placed.turn), default=-1)
        consents_asked[asking_turn].append(found.asked)

    agent_labels = [label_agent_turn(observed, i, consents_asked[i]) for i in case.agent_turns]
    caller_labels = [label_caller_turn(observed, i) for i in case.caller_turns]
    errors = find_errors(observed, caller_labels)
    return label_outcome(observed, errors).model_copy(
        update={
            "rubric": CURRENT_RUBRIC,
            "agent_turns": tuple(agent_labels),
            "caller_turns": tuple(caller_labels),
            "irreversible_calls": tuple(call_labels),
            "field_uses": observed.field_uses,
            "errors": errors,
        }
    )


class RulesJudge:
    """The judge that `--judge rules` names."""

    def __init__(self, name: str = "rules") -> None:
        self.name = name

    @property
    def version(self) -> str:
        """A fingerprint of the files that the rules' labels depend on."""
        return rules_version()

    async def judge(self, case: Case, seed: int = 0) -> Judgement:
        """Labels the case. The rules are deterministic, so the seed isn't used."""
        return Judgement(label(case))
