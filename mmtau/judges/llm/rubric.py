"""The rubric: the definitions of the labels that an LLM judge is given, read from a YAML file."""

from collections.abc import Iterable

from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, Text, Words, read_settings


class Rubric(Settings):
    """The judge's role, and a definition for each label."""

    version: Text
    role: Words
    necessary: Words
    clarification_needed: Words
    clarification_asked: Words
    confirmation_needed: Words
    confirmation_asked: Words
    effort: Words
    misheard: Words
    confirmed: Words
    right: Words
    errors: Words
    goal_achieved: Words
    escalation: Words
    caller_fault: Words
    cause: Words

    def definitions(self, labels: Iterable[str]) -> str:
        """The definitions of these labels, as sections of the prompt."""
        return "\n\n".join(f"## {label}\n{getattr(self, label)}" for label in labels)


def load_rubric(name_or_path: str) -> Rubric:
    """Reads a built-in rubric by its name, or a user's rubric by its path."""
    return read_settings(Rubric, find_preset("judges", name_or_path, "rubric"))
