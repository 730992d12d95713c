"""What an LLM judge is told of each label, read from a file that users can replace."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field, StringConstraints

from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, read_settings

Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Rubric(Settings):
    version: Annotated[str, Field(coerce_numbers_to_str=True)]
    role: Prose
    necessary: Prose
    clarification_needed: Prose
    clarification_asked: Prose
    confirmation_needed: Prose
    confirmation_asked: Prose
    effort: Prose
    misheard: Prose
    confirmed: Prose
    right: Prose
    errors: Prose
    goal_achieved: Prose
    escalation: Prose
    caller_fault: Prose
    cause: Prose

    def definitions(self, labels: Iterable[str]) -> str:
        return "\n\n".join(f"## {label}\n{getattr(self, label)}" for label in labels)


def load_rubric(name_or_path: str) -> Rubric:
    return read_settings(Rubric, find_preset("judges", name_or_path, "rubric"))
