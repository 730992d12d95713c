"""A speaker, which is how one caller sounds, and how a set of speakers is read from a YAML file."""

import unicodedata
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from mmtau.audio.settings import EngineChoice
from mmtau.audio.speakers.habits import Habits
from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.inputs.paths import user_path
from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, Text, read_settings
from mmtau.inputs.value_types import in_lower_case
from mmtau.redaction import register_secrets_in

STUDIO = "studio"
"""The set without speakers, in which a caller has the voice and pace of their persona."""

MAX_SPEAKERS = 200
VOICE_FILE_SUFFIXES = (".onnx", ".bin")

_MAX_LABEL_CHARACTERS = 60


def _tidy_label(written: str) -> str:
    label = " ".join(unicodedata.normalize("NFC", written).split())
    if not 0 < len(label) <= _MAX_LABEL_CHARACTERS:
        raise ValueError(f"should have from 1 to {_MAX_LABEL_CHARACTERS} characters")
    return label


Label = Annotated[Text, AfterValidator(_tidy_label)]


class SpeakerDefaults(Settings):
    """The keys of a speaker that a file can also give once for all, under `defaults`."""

    group: Label = "all"
    """The label by which results are broken down."""
    tts: EngineChoice | None = None
    """The synthesiser. None means the run's."""
    voice: Annotated[Text, Field(min_length=1)] | None = None
    """One of the synthesiser's voices. None means its default voice for callers."""
    pace: float = Field(default=1.0, ge=0.5, le=2)
    """The speed of speech, as a multiple of the voice's own."""
    pitch: float = Field(default=0.0, ge=-12, le=12)
    """Semitones above the voice's own pitch."""
    level: float = Field(default=0.0, ge=-30, le=8)
    """Decibels above the standard level of speech. Any louder, and its peaks would be cut off."""
    habits: Habits = Habits()
    turn_taking: TurnTaking = TurnTaking()
    """For duplex calls. The keys that are given replace the persona's."""

    @field_validator("habits", mode="before")
    @classmethod
    def _in_any_case(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        return {key: in_lower_case(value) for key, value in given.items()}


class Speaker(SpeakerDefaults):
    """How one caller sounds."""

    name: Label


class _SpeakersFile(Settings):
    """The contents of a speakers file, such as audio/speakers/mixed.yaml."""

    description: Text | None = None
    defaults: SpeakerDefaults = SpeakerDefaults()
    speakers: tuple[Speaker, ...]

    @field_validator("speakers", mode="before")
    @classmethod
    def _check_count(cls, given: Any) -> Any:
        if not given or not isinstance(given, list):
            raise ValueError("should be a list, with a dash before each speaker")
        if len(given) > MAX_SPEAKERS:
            raise ValueError(f"the limit is {MAX_SPEAKERS} speakers, not {len(given):,}")
        return given

    @model_validator(mode="after")
    def _check_names_differ(self) -> Self:
        [(name, count)] = Counter(each.name.casefold() for each in self.speakers).most_common(1)
        if count > 1:
            raise ValueError(f"{count} speakers are called '{name}'")
        return self


def load_speakers(name_or_path: str) -> tuple[Speaker, ...]:
    """Reads a built-in set of speakers by its name, or a speakers file by its path."""
    if name_or_path.lower() == STUDIO:
        return ()
    path = find_preset("audio/speakers", name_or_path, "speaker set", also_known=[STUDIO])
    file = read_settings(_SpeakersFile, path)
    register_secrets_in(file.model_dump(mode="json"))
    groups: dict[str, str] = {}
    speakers = []
    for written in file.speakers:
        speaker = _with_defaults(written, file.defaults)
        update = _absolute_paths(speaker, path.parent)
        # "Women" and "women" are one group, spelled as it first was.
        update["group"] = groups.setdefault(speaker.group.casefold(), speaker.group)
        speakers.append(speaker.model_copy(update=update))
    return tuple(speakers)


def _with_defaults(speaker: Speaker, defaults: SpeakerDefaults) -> Speaker:
    """Fills in the keys, and the single habits, that the speaker leaves out."""
    merged = defaults.model_dump(exclude_unset=True) | speaker.model_dump(exclude_unset=True)
    merged["habits"] = defaults.habits.model_dump() | speaker.habits.model_dump(exclude_unset=True)
    merged["turn_taking"] = defaults.turn_taking.overridden_by(speaker.turn_taking)
    return Speaker.model_validate(merged)


def _absolute_paths(speaker: Speaker, folder: Path) -> dict[str, str]:
    """The speaker's keys that name a file, with the path taken as relative to `folder`."""
    paths = {}
    if speaker.voice and speaker.voice.endswith(VOICE_FILE_SUFFIXES):
        paths["voice"] = str((folder / user_path(speaker.voice)).absolute())
    if isinstance(speaker.tts, str):
        source, _, name = speaker.tts.rpartition(":")
        if source.endswith(".py"):
            paths["tts"] = f"{(folder / user_path(source)).absolute()}:{name}"
    return paths
