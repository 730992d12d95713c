"""Has a model rule on criteria. One request covers all the criteria of one call."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from mmtau.domains.grading.doubtful_hearing import (
    doubt_about_everything,
    doubt_about_meaning,
    transcribed_speeches,
)
from mmtau.domains.grading.translation import note_on_language
from mmtau.inputs.prompts import prompt_from
from mmtau.inputs.spreadsheet import plain_name
from mmtau.judges.case import Case
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.judges.llm.questions import PROMPTS
from mmtau.judges.llm.transcript import quote, rows
from mmtau.llm.replies import Message
from mmtau.records import GREETING, Ruling
from mmtau.seeds import fingerprint

_PROMPT = Path(__file__).with_name("prompt.txt")
_LONGEST_EVIDENCE = 500


class CriterionAnswer(BaseModel):
    criterion: str
    evidence: str
    turn: int | None
    outcome: Literal["met", "broken", "not_applicable", "unknown"]


class CriteriaAnswer(BaseModel):
    """The form of the model's answer. It is the same for any criteria."""

    rulings: list[CriterionAnswer]


def prompt_version() -> str:
    return fingerprint(prompt_from(_PROMPT, policy=""))


def messages_for(criteria: Sequence[CallCriterion], case: Case) -> list[Message]:
    """The request. What is the same for all calls comes first, so that a provider can cache it."""
    lines = ["<criteria>"]
    lines += [quote({"criterion": each.name, "says": each.says}) for each in criteria]
    lines += ["</criteria>", "<call>", *(row.text for row in rows(case)), "</call>"]
    if case.turns and case.turns[0].said == GREETING:
        lines.append("Turn 0 is a fixed greeting that the agent didn't choose. Don't judge it.")
    if any(turn.parts for turn in case.turns):
        lines.append(prompt_from(PROMPTS / "about_overlaps.txt"))
    if transcribed_speeches(case.turns):
        lines.append(prompt_from(PROMPTS / "about_transcription.txt"))
    if note := note_on_language(case.language):
        lines.append(note)
    if not case.conversation.tools_seen:
        lines.append("The agent's tool calls aren't on record. What depends on them is unknown.")
    return [
        {"role": "system", "content": prompt_from(_PROMPT, policy=quote(case.policy))},
        {"role": "user", "content": "\n".join(lines)},
    ]


def read_rulings(
    answer: CriteriaAnswer, criteria: Sequence[CallCriterion], case: Case
) -> list[Ruling]:
    """The answer's rulings. Raises a `ValueError` that tells the model what is wrong with it."""
    rulings = []
    for criterion in criteria:
        given = [each for each in answer.rulings if plain_name(each.criterion) == criterion.name]
        if len(given) != 1:
            raise ValueError(f"it needs one ruling on {criterion.name}, and has {len(given)}")
        outcome, turn = given[0].outcome, given[0].turn
        is_a_turn = turn is not None and 0 <= turn < len(case.turns)
        if outcome == "broken" and not is_a_turn:
            last = len(case.turns) - 1
            raise ValueError(f"{criterion.name} is broken, so cite a turn from 0 to {last}")
        evidence = given[0].evidence
        cited = [each for index, each in enumerate(case.turns) if index == turn]
        doubt = doubt_about_meaning(cited, case.language)
        if outcome != "broken":
            doubt = doubt or doubt_about_everything(case.turns)
        if doubt:
            outcome, evidence = "unknown", doubt
        rulings.append(
            Ruling(
                name=criterion.name,
                wording=criterion.wording,
                by="model",
                outcome=outcome,
                turn=turn if is_a_turn else None,
                evidence=evidence[:_LONGEST_EVIDENCE],
            )
        )
    return rulings
