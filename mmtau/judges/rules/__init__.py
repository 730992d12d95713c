"""The rules judge: labels from the record and from cues in English, with no model."""

from collections import defaultdict
from functools import cached_property

from mmtau.judges.case import Case, Judgement
from mmtau.judges.rules import turns
from mmtau.judges.rules.consent import consent
from mmtau.judges.rules.outcome import outcome
from mmtau.judges.rules.reading import Reading
from mmtau.judges.rules.recovery import errors
from mmtau.judges.rules.version import fingerprint_files, source_files
from mmtau.records import IrreversibleCallLabel, Labels


def label(case: Case) -> Labels:
    reading = Reading(case)
    calls = []
    requests: dict[int, list[bool | None]] = defaultdict(list)
    for placed in case.irreversible_calls:
        found = consent(reading, placed)
        calls.append(
            IrreversibleCallLabel(
                turn=placed.turn,
                call=placed.position,
                confirmed=found.confirmed,
                evidence=found.evidence,
            )
        )
        # A yes that was asked for and given needn't be asked for again in a later turn.
        last_turn = max((i for i in case.agent_turns if i < placed.turn), default=-1)
        requests[last_turn if found.asked_at is None else found.asked_at].append(found.asked)
    callers = tuple(turns.caller_turn(reading, index) for index in case.caller_turns)
    mishaps = errors(reading, callers)
    return outcome(reading, mishaps).model_copy(
        update={
            "agent_turns": tuple(
                turns.agent_turn(reading, index, requests.get(index, []))
                for index in case.agent_turns
            ),
            "caller_turns": callers,
            "irreversible_calls": tuple(calls),
            "field_uses": reading.field_uses,
            "errors": mishaps,
        }
    )


class RulesJudge:
    def __init__(self, name: str = "rules") -> None:
        self.name = name

    @cached_property
    def version(self) -> str:
        """The rules are code, so their version is a fingerprint of their files."""
        return fingerprint_files(source_files())

    async def judge(self, case: Case, seed: int = 0) -> Judgement:
        return Judgement(label(case))
