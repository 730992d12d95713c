"""A channel: the list of effects between a speaker's mouth and the recogniser."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import field_serializer, field_validator, model_validator

from mmtau.audio.effects.noise import MAX_SNR, AddedSound, Bursts, Noise
from mmtau.audio.effects.signal import G711, Band, Clip, Effect, Gain, Loss, Muffle, Opus, Reverb
from mmtau.audio.file_formats import FORMATS
from mmtau.audio.hub import digest
from mmtau.audio.sound import Samples, active_level, amplitude, read_audio
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, describe_unknown_name, read_settings, validate
from mmtau.seeds import derive_seed

Step = Effect | AddedSound
"""One item of a channel's `effects`: it either changes the signal or adds a sound to it."""

# Every kind of step. A channel file names one by its class name in lower case.
_STEPS_BY_NAME: dict[str, type[Step]] = {
    step.__name__.lower(): step
    for step in (Reverb, Noise, Bursts, Muffle, Gain, Clip, Band, G711, Opus, Loss)
}
_AUDIO_SUFFIXES = {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".webm"}


class Channel(Settings):
    """The contents of a channel file, such as audio/phone.yaml. Its effects apply in order."""

    description: str = ""
    perfect: bool = False
    """If true, speech is synthesised but recognition is skipped: the listener gets the text."""
    effects: tuple[Step, ...] = ()

    @field_validator("effects", mode="plain")
    @classmethod
    def _read_steps(cls, written: Any) -> tuple[Step, ...]:
        if not isinstance(written, list | tuple | None):
            raise ValueError("should be a list, with a dash before each effect")
        return tuple(_read_step(step) for step in written or ())

    @field_serializer("effects")
    def _write_steps(self, steps: tuple[Step, ...]) -> list[dict[str, Any]]:
        return [{_name(step): step.model_dump(exclude_none=True)} for step in steps]

    @model_validator(mode="after")
    def _check_perfect_has_no_effects(self) -> Self:
        if self.perfect and self.effects:
            raise ValueError("a perfect channel can't have effects")
        return self

    @property
    def recordings(self) -> list[str]:
        """The names of the recordings that `apply` needs."""
        return sorted({noise.recording for noise in self._noises if noise.recording})

    @property
    def _noises(self) -> list[Noise]:
        return [step for step in self.effects if isinstance(step, Noise)]

    def with_snr(self, snr: float) -> "Channel":
        """Returns a copy whose background noise has this signal-to-noise ratio (SNR), in dB.

        Several noises keep their proportions. A channel with none gets pink noise.
        """
        if not -MAX_SNR <= snr <= MAX_SNR:
            raise InputError(f"the SNR should be from -{MAX_SNR} to {MAX_SNR} dB, not {snr:g}")
        if self.perfect:
            raise InputError("a perfect channel mishears nothing, so it has no SNR; use 'clean'")
        steps = list(self.effects)
        if not self._noises:
            # Noise joins the speech in the room: after its echo, and before the phone line.
            position = 1 if steps and isinstance(steps[0], Reverb) else 0
            steps.insert(position, Noise(kind="pink", snr=snr))
            return self.model_copy(update={"effects": tuple(steps)})
        noise_power = sum(10 ** (-noise.snr / 10) for noise in self._noises)
        combined_snr = -10 * math.log10(noise_power)
        for index, step in enumerate(steps):
            if isinstance(step, Noise):
                new_snr = round(step.snr - combined_snr + snr, 6)
                steps[index] = step.model_copy(update={"snr": new_snr, "spread": 0.0})
        return self.model_copy(update={"effects": tuple(steps)})

    def apply(
        self, speech: Samples, seed: int, recordings: Mapping[str, Samples], level: float = 0
    ) -> Samples:
        """Returns the speech after all the effects. `recordings` has the noise audio by name.

        `level` makes the speaker louder by so many decibels. The noise stays as it was.
        """
        mixed = speech * amplitude(level)
        for index, (step, step_seed) in enumerate(self.seeded_steps(seed)):
            rng = np.random.default_rng(step_seed)
            if isinstance(step, AddedSound):
                mixed = mixed + active_level(speech) * step.render(len(mixed), rng, recordings)
                continue
            mixed = step.apply(mixed, rng)
            # A later noise sets its level from the speech alone, so apply the effect to that too.
            if any(isinstance(later, AddedSound) for later in self.effects[index:]):
                speech = step.apply(speech, np.random.default_rng(step_seed))
        return mixed

    def seeded_steps(self, seed: int) -> Iterator[tuple[Step, int]]:
        """Yields each effect with its own seed."""
        seen = Counter[str]()
        for step in self.effects:
            # Seed by the effect's name, so that it makes the same random draws in any channel.
            seen[_name(step)] += 1
            yield step, derive_seed(seed, _name(step), seen[_name(step)])


def load_channel(name_or_path: str, snr: float | None = None) -> Channel:
    """Loads a preset or a user's channel file. `snr` replaces the level of its noise."""
    path = find_preset("audio", name_or_path, "channel")
    channel = read_settings(Channel, path)
    steps = tuple(_resolve_noise_file(step, path) for step in channel.effects)
    channel = channel.model_copy(update={"effects": steps})
    return channel if snr is None else channel.with_snr(snr)


def read_noise(path: Path) -> Samples:
    """Reads a noise recording, or joins all the recordings in a folder."""
    samples = np.concatenate([read_audio(file) for file in _audio_files(path)])
    if not samples.any():
        raise InputError(f"{path}: the noise is silent")
    return samples


def _audio_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = sorted(path.glob("[!.]*"))
    files = [file for file in visible if file.suffix.lower() in _AUDIO_SUFFIXES]
    if not files:
        raise InputError(f"{path}: no {FORMATS} files in the folder")
    return files


def _resolve_noise_file(step: Step, channel_file: Path) -> Step:
    """Gives a noise step the absolute path of its recording, and a hash of the contents."""
    if not isinstance(step, Noise) or step.file is None:
        return step
    path = (channel_file.parent / user_path(step.file)).resolve()
    if not path.exists():
        raise InputError(f"{channel_file}: the noise file {path} doesn't exist")
    return step.model_copy(update={"file": str(path), "digest": digest(_audio_files(path))})


def _read_step(written: Any) -> Step:
    """Reads one item of `effects`: a name, as in `band`, or a name with its settings."""
    if isinstance(written, Step):
        return written
    if isinstance(written, str):
        written = {written: None}
    if not isinstance(written, dict) or len(written) != 1:
        raise ValueError("each should be one name with its settings, like '- gain: {db: -6}'")
    [(name, settings)] = written.items()
    step = _STEPS_BY_NAME.get(str(name).lower())
    if step is None:
        raise ValueError(describe_unknown_name("effect", str(name), _STEPS_BY_NAME))
    try:
        return validate(step, {} if settings is None else settings, name)
    except InputError as error:
        raise ValueError(str(error)) from error


def _name(step: Step) -> str:
    return type(step).__name__.lower()
