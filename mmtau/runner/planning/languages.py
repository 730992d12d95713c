"""Checks that a run's callers can speak its languages, and that no others are implied."""

from collections.abc import Iterable, Mapping

from mmtau.audio.speakers.speaker import Speaker
from mmtau.call.callers_language import language_fault
from mmtau.call.strict_loop import earlier_messages
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.personas.language import foreign_language, foreign_voice
from mmtau.personas.persona import Persona
from mmtau.records import Condition
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.config.language_setting import require_locale
from mmtau.wording import language_name, listed

_CONSEQUENCE = (
    "An English condition's speech engines and matching of fields are for English, so what is lost "
    "by voice there is not the agent's loss. Use --language for callers in another language."
)


def check_languages(config: Config) -> None:
    """Raises `InputError` for a language that has no locale, or no caller to speak it."""
    for language in config.language:
        require_locale(language)
    others = other_languages(config)
    # Beside English and a mode that has a caller, the tickets are simply run once.
    runs_tickets_beside = ENGLISH in config.language and config.mode != ("no-user",)
    if others and "no-user" in config.mode and not runs_tickets_beside:
        raise InputError(
            f"--mode no-user has no caller to speak {others}, and its tickets aren't translated; "
            "use --mode default, or leave out --language"
        )


def other_languages(config: Config) -> str:
    """The names of the run's languages other than English, or "" if it has none."""
    return listed([language_name(code) for code in config.language if code != ENGLISH])


def refuse_untranslated_openings(condition: Condition, suite: Suite) -> None:
    """A task's earlier messages are played as they are written, so the caller's must fit."""
    if condition.language == ENGLISH:
        return
    for task in suite.tasks:
        said = [each.content or "" for each in earlier_messages(task) if each.role == "user"]
        if said and (fault := language_fault(said, condition.language)):
            raise InputError(
                f"{condition.domain} task {task.id} has a message_history in which the caller "
                f"{fault}; translate it, or leave the task out"
            )


def language_warnings(
    config: Config,
    personas: Mapping[str, Persona],
    tasks_with_own_persona: Iterable[Task],
    caller_voice: str | None,
    speakers: Iterable[Speaker] = (),
) -> tuple[str, ...]:
    """Returns a warning for each persona or voice that doesn't fit a run in English.

    `caller_voice`, if given, replaces the personas' own voices.
    """
    if ENGLISH not in config.language:
        return ()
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
