"""An experiment's settings, from a YAML file with flags on top."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from mmtau.audio.settings import SpeechSettings
from mmtau.call.strict_loop import Limits
from mmtau.errors import InputError
from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, Text, read_settings, validate
from mmtau.judges.settings import RULES, JudgeSettings
from mmtau.llm import ModelSettings
from mmtau.llm.settings import Address
from mmtau.personas.injection import InjectionSettings
from mmtau.records import Injection, Modality, Mode
from mmtau.redaction import MASK, redact_settings, register_secrets_in

T = TypeVar("T")

REFERENCE = "reference"

OPERATIONAL = {"concurrency", "max_cost", "ray"}
"""Settings that belong to one command, and say nothing about the experiment."""

MAX_TRIALS = 1000
MAX_REPEATS = 100
MAX_WORKERS = 1024
MAX_LIST = 1000
"""The most values that one list of factors may have."""

_CHOOSING_TASKS = {"domain", "tasks", "split", "task_id"}
_FILE = re.compile(r"(?P<path>.+\.(?:py|ya?ml|json|md|onnx))(?:[:@][^/]*)?")


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _split(given: Any) -> Any:
    parts = [
        part.strip() if isinstance(part, str) else part
        for item in _listed(given)
        for part in (item.split(",") if isinstance(item, str) else [item])
    ]
    _at_most(MAX_LIST, len(parts), "values")
    return parts


def _at_most(limit: int, number: int, what: str) -> None:
    if number > limit:
        raise ValueError(f"the limit is {limit:,} {what}, not {number:,}")


def _distinct(values: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(value for index, value in enumerate(values) if value not in values[:index])


def _named(given: Any) -> Any:
    return {"model": given} if isinstance(given, str) else given


Many = Annotated[tuple[T, ...], BeforeValidator(_split), AfterValidator(_distinct)]
Factor = Annotated[Many[T], Field(min_length=1)]
Word = Annotated[
    T, BeforeValidator(lambda given: given.lower() if isinstance(given, str) else given)
]
Named = Annotated[T, BeforeValidator(_named)]


class ParticipantSettings(ModelSettings):
    """`model` is a litellm name, `reference`, or a Python object's name."""

    name: Text | None = None
    """What reports call it."""


class Config(Settings):
    domain: Factor[str] = ("telecom",)
    tasks: str = "builtin"
    tau2_data: Path | None = None
    split: str | None = None
    limit: PositiveInt | None = None
    task_id: Annotated[tuple[Text, ...], BeforeValidator(_listed)] = ()
    trials: PositiveInt = 1
    seed: int = 0

    modality: Factor[Word[Modality]] = ("text", "voice")
    channel: Factor[str] = ("phone",)
    snr: Many[float] = ()
    persona: Factor[str] = ("none",)
    injection: Factor[Word[Injection]] = ("none",)
    mode: Factor[Word[Mode]] = ("default",)
    policy: Factor[str] = ("full",)
    agent: Factor[Named[ParticipantSettings]] = (ParticipantSettings(model=REFERENCE),)

    caller: Named[ParticipantSettings] | None = None
    judge: Factor[JudgeSettings] = (JudgeSettings(model=RULES),)
    grader: Named[ModelSettings] | None = None
    profiler: Named[ModelSettings] | None = None
    api_base: Address | None = None

    two_way: bool = False
    speech: SpeechSettings = SpeechSettings()
    profiling: InjectionSettings = InjectionSettings()
    limits: Limits = Limits()
    scoring: str = "default"

    concurrency: PositiveInt = 16
    max_cost: PositiveFloat | None = None
    ray: str | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        _at_most(MAX_TRIALS, self.trials, "trials")
        _at_most(MAX_WORKERS, self.speech.workers or 0, "speech workers")
        for judge in self.judge:
            _at_most(MAX_REPEATS, judge.repeats, "repeats of a judge")
        return self

    def stored(self) -> dict[str, JsonValue]:
        """What the run records of it."""
        settings = redact_settings(self.model_dump(mode="json", exclude=OPERATIONAL))
        assert isinstance(settings, dict)
        return settings


class DryRunConfig(Config):
    """A config whose plan is only counted and priced, so its tasks needn't all be generated."""


class _Written(Config):
    @field_validator("snr", mode="before")
    @classmethod
    def _no_decimal_comma(cls, given: Any) -> Any:
        for entry in map(str, _listed(given)):
            if re.fullmatch(r"-?\d+,\d+", entry):
                one, two = entry.replace(",", "."), entry.replace(",", ", ")
                raise ValueError(f"write {one} for one level, or [{two}] for two, not {entry}")
        return given


def resolve_config(
    source: str | None, flags: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Config:
    """Puts `flags` on top of the config named, or else of a run's stored one, or of the demo."""
    if source is None and stored:
        base = dict(stored)
    else:
        path = find_preset("configs", source or "demo", "config")
        written = read_settings(_Written, path).model_dump(mode="json", exclude_unset=True)
        base = {key: _beside(path.parent, value, key) for key, value in written.items()}
        if source is None and _CHOOSING_TASKS & flags.keys():
            del base["limit"]
    config = validate(Config, _overlaid(base, flags))
    settings = config.model_dump(mode="json")
    if lost := [key for key, value in settings.items() if MASK in str(value)]:
        raise InputError(f"the run doesn't store the credential in '{lost[0]}': give it again")
    register_secrets_in(settings)
    return config


def _overlaid(base: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """The sections that hold plain settings are merged; anything else is replaced."""
    merged = {**base, **flags}
    for section in ("speech", "profiling", "limits"):
        if isinstance(base.get(section), dict) and isinstance(flags.get(section), dict):
            merged[section] = base[section] | flags[section]
    return merged


def _beside(folder: Path, value: Any, key: str) -> Any:
    """A file that a config names is looked for beside the config first."""
    if isinstance(value, dict):
        return {name: _beside(folder, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_beside(folder, item, key) for item in value]
    if isinstance(value, str):
        named = _FILE.fullmatch(value)
        path = named["path"] if named else value if key == "tau2_data" else None
        if path and (folder / path).exists():
            return str(folder / value)
    return value
