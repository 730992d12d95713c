"""Asks a model to infer a caller's profile from the latest messages."""

import json
from collections.abc import Sequence
from pathlib import Path

from mmtau.inputs.prompts import prompt_from
from mmtau.llm import Model, Structured
from mmtau.records import Party, Profile

_PROMPT = Path(__file__).with_name("profiler_prompt.md")
# The limit on a profile's `how_to_adapt`. Longer advice could distract the agent from its policy.
_MAX_ADVICE_CHARACTERS = 600


async def infer(
    model: Model, messages: Sequence[tuple[Party, str]], seed: int
) -> Structured[Profile]:
    """Returns the caller's inferred profile, and the tokens and cost of the requests."""
    # Quote each message as JSON, so that its text can't imitate another speaker or the prompt.
    lines = (f"{speaker}: {json.dumps(text, ensure_ascii=False)}" for speaker, text in messages)
    question = [
        {"role": "system", "content": prompt_from(_PROMPT)},
        {"role": "user", "content": "\n".join(lines)},
    ]
    return await model.structured(question, Profile, validate=_problem_with, seed=seed)


def _problem_with(profile: Profile) -> str | None:
    """Returns what the model must correct in a profile, or None if the profile is fine."""
    if 0 < len(profile.how_to_adapt.strip()) <= _MAX_ADVICE_CHARACTERS:
        return None
    return "how_to_adapt must be one or two short sentences"
