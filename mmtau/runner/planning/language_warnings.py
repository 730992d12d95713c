"""Warnings for voice runs whose callers don't speak English."""

from collections.abc import Iterable, Mapping

from mmtau.domains.tasks import Task
from mmtau.personas.language import foreign_language, foreign_voice
from mmtau.personas.persona import Persona

_CONSEQUENCE = (
    "mmtau's default speech engines and its matching of fields are for English, so what is lost "
    "by voice there is not the agent's loss."
)


def language_warnings(
    personas: Mapping[str, Persona], own_personas: Iterable[Task], caller_voice: str | None
) -> tuple[str, ...]:
    """`own_personas` are the tasks whose own persona is used. `caller_voice` replaces any other."""
    findings = []
    if foreign_voice(caller_voice):
        findings.append(f"The callers' voice, {caller_voice}, is not an English one")
    for name, persona in personas.items():
        texts = (persona.description, " ".join(persona.traits.remarks))
        if sign := foreign_language(texts[0]) or foreign_language(texts[1]):
            findings.append(f"The persona '{name}' {sign}")
        elif not caller_voice and foreign_voice(persona.voice):
            findings.append(f"The persona '{name}' has {persona.voice}, not an English voice")
    for task in own_personas:
        if sign := foreign_language(task.user_scenario.persona or ""):
            findings.append(f"At least one task's persona (task {task.id}) {sign}")
            break
    return tuple(f"{finding}. {_CONSEQUENCE}" for finding in findings)
