"""Finds the *scope* of some of a run's conditions: what they were tested on, and what they weren't.

It reads only the stored run, and claims nothing that the run doesn't record.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from mmtau.analysis.scope import stored_settings as stored
from mmtau.analysis.scope.stored_settings import TaskKind
from mmtau.fields.locales import ENGLISH
from mmtau.records import Condition
from mmtau.store.manifest import RunManifest

T = TypeVar("T")

Untested = Literal[
    "voice",
    "hard_tasks",
    "mishearing",
    "varied_speakers",
    "real_accents",
    "noise",
    "real_lines",
    "other_recognizers",
    "interruptions",
    "other_languages",
    "real_people",
]

_EASY_KINDS = ("builtin", "tau2")
_ENGLISH_KINDS = (*_EASY_KINDS, "hard")


class TaskSet(BaseModel, frozen=True):
    """The tasks of one domain."""

    domain: str
    kind: TaskKind
    count: int
    """The most tasks that finished in any one condition."""


class Recognizer(BaseModel, frozen=True):
    """A speech recogniser, as a run used it."""

    name: str
    hints: int
    """How many words and phrases it was told to expect."""


class Scope(BaseModel, frozen=True):
    """What some results were tested on. A part that played no role, or isn't recorded, is empty."""

    tasks: tuple[TaskSet, ...] = ()
    languages: tuple[str, ...] = ()
    """The callers' languages. Empty if none was chosen and the tasks may be in any language."""
    voice: bool = False
    speakers: tuple[str, ...] = ()
    """The sets of synthetic speakers, such as `mixed`."""
    channels: tuple[str, ...] = ()
    recognizers: tuple[Recognizer, ...] = ()
    agents_given_audio: tuple[str, ...] = ()
    """The agents that got the caller's audio in place of a transcript."""
    interruptions: int = 0
    """How many times a caller interrupted an agent that had more to say."""
    not_tested: tuple[Untested, ...] = ()
    real_calls: int = Field(default=0, exclude_if=lambda calls: not calls)
    """How many calls came from recordings or transcripts."""


def find_scope(
    task_counts: Mapping[Condition, int], manifest: RunManifest, interruptions: int = 0
) -> Scope:
    """The scope of these conditions together. Each is given with its number of finished tasks."""
    conditions = [condition for condition, count in task_counts.items() if count]
    if not conditions or manifest.origin == "planted":
        return Scope()
    tasks = _task_sets(task_counts, manifest)
    calls = [condition for condition in conditions if condition.modality == "voice"]
    languages = _distinct(each.language for each in conditions)
    are_english = {each.kind for each in tasks}.issubset(_ENGLISH_KINDS)
    if languages == (ENGLISH,) and (manifest.origin == "import" or not are_english):
        languages = ()
    if manifest.call_import:
        return Scope(
            tasks=tasks,
            languages=languages,
            voice=bool(calls),
            interruptions=interruptions,
            real_calls=sum(task_counts.values()),
        )
    if manifest.origin == "import":
        # Nothing says who spoke in imported calls, or how.
        not_tested: tuple[Untested, ...] = () if calls else ("voice",)
        return Scope(
            tasks=tasks,
            languages=languages,
            voice=bool(calls),
            interruptions=interruptions,
            not_tested=not_tested,
        )

    recognized = [each for each in calls if stored.uses_recognizer(manifest, each)]
    given_audio = [each for each in calls if stored.gets_audio(manifest, each)]
    heard = [each for each in calls if stored.is_heard(manifest, each)]
    recognizers = [_recognizer(each, manifest) for each in recognized]
    kinds = {each.kind for each in tasks}
    speakers = _distinct(each.speakers for each in heard)
    has_hesitation = any(stored.hesitates(manifest, each.speakers) for each in calls)
    has_noise = any(stored.has_effects(manifest, each) for each in calls)
    untested: dict[Untested, bool] = {
        "voice": not calls,
        "hard_tasks": kinds.issubset(_EASY_KINDS),
        "mishearing": bool(calls) and not heard,
        "varied_speakers": bool(calls) and not has_hesitation,
        "real_accents": has_hesitation,
        "noise": bool(calls) and not has_noise,
        "real_lines": bool(calls),
        "other_recognizers": bool(recognized),
        "interruptions": bool(calls) and not interruptions,
        "other_languages": True,
        "real_people": True,
    }
    return Scope(
        tasks=tasks,
        languages=languages,
        voice=bool(calls),
        speakers=speakers,
        channels=_distinct(map(stored.channel_with_level, calls)),
        recognizers=_distinct(each for each in recognizers if each.name),
        agents_given_audio=_distinct(each.agent for each in given_audio),
        interruptions=interruptions,
        not_tested=tuple(topic for topic, applies in untested.items() if applies),
    )


def _task_sets(task_counts: Mapping[Condition, int], manifest: RunManifest) -> tuple[TaskSet, ...]:
    largest: dict[str, TaskSet] = {}
    for condition, count in task_counts.items():
        domain = condition.domain
        if count > (largest[domain].count if domain in largest else 0):
            kind = stored.task_kind(manifest, condition)
            largest[domain] = TaskSet(domain=domain, kind=kind, count=count)
    return tuple(largest.values())


def _recognizer(condition: Condition, manifest: RunManifest) -> Recognizer:
    name = condition.asr or stored.engine_name(manifest, "asr")
    return Recognizer(name=name, hints=stored.hint_count(manifest, condition))


def _distinct(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))
