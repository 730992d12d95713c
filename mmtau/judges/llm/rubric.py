"""The rubric: the definitions of the labels that an LLM judge is given, read from a YAML file."""

from collections.abc import Iterable

from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, Text, Words, read_settings
from mmtau.judges.settings import DEFAULT_RUBRIC, FIRST_RUBRIC_NAME
from mmtau.records import CURRENT_RUBRIC, ErrorSource
from mmtau.seeds import fingerprint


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

    @property
    def id(self) -> str:
        """The version that its labels record.

        A rubric that differs from the built-in ones gets a digest of its text too, because an
        edited copy often keeps the original's `version`.
        """
        if self in (load_rubric(FIRST_RUBRIC_NAME), load_rubric(DEFAULT_RUBRIC)):
            return self.version
        return f"{self.version}-{fingerprint(self.model_dump())[:8]}"

    @property
    def error_sources(self) -> tuple[ErrorSource, ...]:
        """The sources that an error may have. "caller" is one only if `errors` quotes it."""
        if '"caller"' in self.errors:
            return "asr", "tool", "agent", "caller"
        return "asr", "tool", "agent"

    @property
    def defines_invented(self) -> bool:
        """Whether `errors` tells the judge when to mark an error as an invented fact."""
        return "set invented" in " ".join(self.errors.lower().split())

    def definitions(self, labels: Iterable[str]) -> str:
        """The definitions of these labels, as sections of the prompt."""
        return "\n\n".join(f"## {label}\n{getattr(self, label)}" for label in labels)


def load_rubric(name_or_path: str) -> Rubric:
    """Reads a built-in rubric by its name, such as `v1`, or a user's rubric by its path."""
    if name_or_path.lower() == f"v{CURRENT_RUBRIC}":
        name_or_path = DEFAULT_RUBRIC
    return read_settings(Rubric, find_preset("judges", name_or_path, "rubric"))
