"""Computes an LLM judge's version. Stored labels are reused for as long as it stays the same."""

import json
from collections.abc import Sequence
from pathlib import Path

from mmtau.judges.llm.questions import PROMPTS
from mmtau.judges.llm.rubric import Rubric
from mmtau.judges.settings import JudgeSettings
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint

# The prompts of the first release. They are never sent, and must never be edited.
_FIRST_PROMPTS = Path(__file__).with_name("first_prompts.json")


def version_of(settings: JudgeSettings, rubric: Rubric) -> str:
    """A fingerprint of the rubric, the prompts, and the settings that change labels."""
    prompts = [path.read_text(encoding="utf-8") for path in sorted(PROMPTS.iterdir())]
    return fingerprint(_fingerprint(settings, rubric, prompts), settings.separate_outcome)


def first_release_version_of(settings: JudgeSettings, rubric: Rubric) -> str:
    """The version that the first release gave this judge, by which its stored labels are found."""
    return _fingerprint(settings, rubric, json.loads(_FIRST_PROMPTS.read_text(encoding="utf-8")))


def _fingerprint(settings: JudgeSettings, rubric: Rubric, prompts: Sequence[str]) -> str:
    return fingerprint(
        rubric.model_dump(),
        prompts,
        settings.model,
        redact_settings(dict(settings.params)),
        settings.per_turn,
        settings.context_size,
    )
