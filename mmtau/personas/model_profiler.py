"""Asks a model to infer a caller's profile from the latest messages."""

import json
from collections.abc import Sequence
from pathlib import Path

from mmtau.inputs.prompts import prompt_from
from mmtau.llm import Model, Structured
from mmtau.records import Profile, Speaker

_PROMPT = Path(__file__).with_name("profiler_prompt.md")
# The agent is given the advice, and a long one could distract it from the policy.
_MOST_ADVICE_CHARACTERS = 600


async def infer(
    model: Model, messages: Sequence[tuple[Speaker, str]], seed: int
) -> Structured[Profile]:
    """The caller's profile, and what it cost to get it."""
    # As JSON strings, a caller's words can't pass for another speaker's or for the prompt's.
    lines = (f"{speaker}: {json.dumps(text, ensure_ascii=False)}" for speaker, text in messages)
    question = [
        {"role": "system", "content": prompt_from(_PROMPT)},
        {"role": "user", "content": "\n".join(lines)},
    ]
    return await model.structured(question, Profile, validate=_objection_to, seed=seed)


def _objection_to(profile: Profile) -> str | None:
    """What the model must correct in a profile, if anything."""
    if 0 < len(profile.how_to_adapt.strip()) <= _MOST_ADVICE_CHARACTERS:
        return None
    return "how_to_adapt must be one or two short sentences"
