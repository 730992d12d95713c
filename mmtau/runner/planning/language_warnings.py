"""Warnings for voice runs whose callers don't speak English."""

from collections.abc import Iterable, Mapping

from mmtau.audio.speakers.speaker import Speaker
from mmtau.domains.tasks import Task
from mmtau.personas.language import foreign_language, foreign_voice
from mmtau.personas.persona import Persona

_CONSEQUENCE = (
    "mmtau's default speech engines and its matching of fields are for English, so what is lost "
    "by voice there is not the agent's loss."
)


def language_warnings(
    personas: Mapping[str, Persona],
    tasks_with_own_persona: Iterable[Task],
    caller_voice: str | None,
    speakers: Iterable[Speaker] = (),
) -> tuple[str, ...]:
    """Returns a warning for each persona or voice that doesn't seem to be English.

    `caller_voice`, if given, replaces the personas' own voices.
    """
    findings = []
    if foreign_voice(caller_voice):
        findings.append(f"The callers' voice, {caller_voice}, is not an English one")
    for name, persona in personas.items():
        remarks = " ".join(persona.traits.remarks)
        if evidence := foreign_language(persona.description) or foreign_language(remarks):
            findings.append(f"The persona '{name}' {evidence}")
        elif not caller_voice and foreign_voice(persona.voice):
            findings.append(f"The persona '{name}' has {persona.voice}, not an English voice")
    for speaker in speakers:
        if foreign_voice(speaker.voice):
            findings.append(f"The speaker '{speaker.name}' doesn't have an English voice")
    for task in tasks_with_own_persona:
        if evidence := foreign_language(task.user_scenario.persona or ""):
            findings.append(f"At least one task's persona (task {task.id}) {evidence}")
            break
    return tuple(f"{finding}. {_CONSEQUENCE}" for finding in findings)
