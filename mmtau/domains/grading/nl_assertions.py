"""Asks a model, the grader, whether a conversation meets a task's natural-language assertions."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from mmtau.domains.grading.doubtful_hearing import (
    IN_DOUBT,
    as_first_heard,
    doubt_about_everything,
    transcribed_speeches,
)
from mmtau.domains.grading.translation import note_on_language
from mmtau.domains.tasks import Criteria, Task
from mmtau.errors import OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.prompts import prompt_from
from mmtau.llm import Model, UnusableReplyError
from mmtau.records import Turn, Usage

_PROMPT = Path(__file__).parent / "prompts" / "nl_assertions.txt"
_ABOUT_OVERLAPS = _PROMPT.with_name("about_overlaps.txt")
_ABOUT_TRANSCRIPTION = _PROMPT.with_name("about_transcription.txt")


class _Verdict(BaseModel):
    number: int
    reasoning: str
    met: bool


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


@dataclass(frozen=True)
class GraderVerdicts:
    """The grader's verdict and reason for each assertion, by the assertion's text."""

    met: dict[str, bool]
    reasons: dict[str, str]
    usage: Usage


async def judge_assertions(
    model: Model,
    task: Task,
    turns: Sequence[Turn],
    language: str = ENGLISH,
    more: Sequence[str] = (),
) -> GraderVerdicts:
    """Asks the model for one verdict on each of the task's assertions, and on those in `more`.

    Raises `OutageError` if any verdict is missing, so that a missing verdict is never a pass.
    An assertion that depends on a doubtful hearing of the agent gets only a reason.
    """
    stated = (task.evaluation_criteria or Criteria()).nl_assertions or ()
    assertions = [*stated, *more]
    verdicts = await _ask(model, assertions, turns, language)
    doubtful, usage = [], verdicts.usage
    if doubt := doubt_about_everything(turns):
        doubtful = list(verdicts.met)
    elif any(speech.said != speech.heard for speech in transcribed_speeches(turns)):
        other = await _ask(model, assertions, as_first_heard(turns), language)
        doubtful = [text for text, met in verdicts.met.items() if met != other.met[text]]
        doubt = f"{IN_DOUBT}: the grader's verdict differs between its two hearings"
        usage += other.usage
    met = {text: met for text, met in verdicts.met.items() if text not in doubtful}
    return GraderVerdicts(met, verdicts.reasons | dict.fromkeys(doubtful, doubt), usage)


async def _ask(
    model: Model, stated: Sequence[str], turns: Sequence[Turn], language: str
) -> GraderVerdicts:
    distinct = dict.fromkeys(stated)  # Drops duplicates, and keeps the order.
    assertions = dict(enumerate(distinct, start=1))
    if not assertions:
        return GraderVerdicts({}, {}, Usage())

    def check_one_verdict_each(answer: _Verdicts) -> None:
        if sorted(verdict.number for verdict in answer.verdicts) != list(assertions):
            raise ValueError(f"it needs exactly one verdict for each of {list(assertions)}")

    case = {"conversation": list(_transcript(turns)), "assertions": assertions}
    instructions = prompt_from(_PROMPT)
    if any(turn.parts for turn in turns):
        instructions += f"\n\n{prompt_from(_ABOUT_OVERLAPS)}"
    if transcribed_speeches(turns):
        instructions += f"\n\n{prompt_from(_ABOUT_TRANSCRIPTION)}"
    if note := note_on_language(language):
        instructions += f"\n\n{note}"
    messages = [
        {"role": "system", "content": instructions},
        {"role": "user", "content": json.dumps(case, ensure_ascii=False)},
    ]
    try:
        answer, usage = await model.structured(messages, _Verdicts, validate=check_one_verdict_each)
    except UnusableReplyError as error:
        raise OutageError(str(error)) from error
    return GraderVerdicts(
        met={assertions[verdict.number]: verdict.met for verdict in answer.verdicts},
        reasons={assertions[verdict.number]: verdict.reasoning for verdict in answer.verdicts},
        usage=usage,
    )


def _transcript(turns: Sequence[Turn]) -> Iterator[dict[str, Any]]:
    """The conversation as the grader reads it: each tool call, and what each party said."""
    for turn in turns:
        for sound in turn.sounds:
            for call in sound.tool_calls:
                used = {"tool": call.name, "arguments": call.arguments, "result": call.result}
                when = {} if call.at_ms is None else {"at": call.at_ms / 1000}
                yield {"party": sound.speaker, **when, **used}
            if sound.said:
                yield {"party": sound.speaker, **sound.circumstances, "said": sound.said}
