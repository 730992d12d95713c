"""A locale's `real_calls.yaml`: the words by which a real call is read.

The English file explains each key.
"""

import re
from functools import cache

from pydantic import BaseModel

from mmtau.fields.locales import ENGLISH, locale_named
from mmtau.fields.locales.cue_types import AnyOf


class CallCues(BaseModel, frozen=True, extra="forbid"):
    agent_labels: AnyOf
    caller_labels: AnyOf
    listening: AnyOf
    wants_the_turn: AnyOf
    prompts: AnyOf
    agents_greetings: AnyOf
    hold_announcements: AnyOf


@cache
def call_cues(*languages: str) -> CallCues:
    """The cues of these languages, and the English ones, since either party may slip into it."""
    patterns: dict[str, list[str]] = {name: [] for name in CallCues.model_fields}
    for language in dict.fromkeys([ENGLISH, *languages]):
        for name, cue in locale_named(language).settings("real_calls.yaml", CallCues):
            patterns[name].append(cue.pattern)
    return CallCues.model_validate(patterns)


def has_words(text: str, cue: re.Pattern[str]) -> bool:
    """Whether the text has the cue as whole words."""
    return bool(re.search(rf"\b{cue.pattern}\b", text, re.IGNORECASE))
