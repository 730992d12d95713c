"""Asks a model to infer a caller's profile from the messages of a call."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, JsonValue

from mmtau.fields.locales import ENGLISH
from mmtau.inputs.prompts import prompt_from
from mmtau.llm import Model, Structured
from mmtau.personas.rule_profiler import advice_for
from mmtau.records import Party, Profile, TraitLevel

_PROMPT = Path(__file__).with_name("profiler_prompt.md")
_IN_ENGLISH = Path(__file__).with_name("profiler_in_english.md")
# The limit on a profile's `how_to_adapt`. Longer advice could distract the agent from its policy.
_MAX_ADVICE_CHARACTERS = 600
_ABOUT_AGE = re.compile(
    r"\b(?:senior|elder(?:ly)?|old(?:er)?|aged?|ag(?:e)?ing|young(?:er)?|youth(?:ful)?|teen\w*"
    r"|retire\w+|pensioner|grand(?:ma|pa|mother|father|parent)|millennial|boomer|gen[ -]?[xyz]"
    r"|generation|(?:twen|thir|for|fif|six|seven|eigh|nine)ties|[2-9]0s)s?\b",
    re.IGNORECASE,
)


def _drop_default(schema: dict[str, JsonValue]) -> None:
    """Some providers refuse a JSON schema that has a `default`."""
    del schema["default"]


# What the model is asked for. It has no age, since a model would guess one from manner. A
# docstring here would be sent to the model.
class CallerManner(BaseModel):
    technical_skill: TraitLevel
    frustration: TraitLevel
    anxiety: TraitLevel = Field("unknown", json_schema_extra=_drop_default)
    how_to_adapt: str


async def infer(
    model: Model, messages: Sequence[tuple[Party, str]], seed: int, language: str = ENGLISH
) -> Structured[Profile]:
    """Returns the caller's guessed profile, with no age, and the requests' tokens and cost."""
    # Quote each message as JSON, so that its text can't imitate another speaker or the prompt.
    lines = (f"{speaker}: {json.dumps(text, ensure_ascii=False)}" for speaker, text in messages)
    instructions = prompt_from(_PROMPT)
    if language != ENGLISH:
        # `_without_age` could not check advice in another language.
        instructions += f"\n\n{prompt_from(_IN_ENGLISH)}"
    question = [
        {"role": "system", "content": instructions},
        {"role": "user", "content": "\n".join(lines)},
    ]
    manner, usage = await model.structured(
        question, CallerManner, validate=_problem_with, seed=seed
    )
    profile = Profile(age_group="unknown", **manner.model_dump())
    advice = _without_age(manner.how_to_adapt) or advice_for(profile)
    return Structured(profile.model_copy(update={"how_to_adapt": advice}).as_guessed(), usage)


def _without_age(advice: str) -> str:
    """Drops each sentence that speaks of age, such as "Go slowly with this elderly caller."."""
    sentences = re.split(r"(?<=[.!?])\s+", advice.strip())
    return " ".join(sentence for sentence in sentences if not _ABOUT_AGE.search(sentence))


def _problem_with(manner: CallerManner) -> str | None:
    """Returns what the model must correct in its answer, or None if the answer is fine."""
    if 0 < len(manner.how_to_adapt.strip()) <= _MAX_ADVICE_CHARACTERS:
        return None
    return "how_to_adapt must be one or two short sentences"
