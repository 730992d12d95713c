"""Defines `Config`, an experiment's settings, and builds one from a YAML file and flags."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar, get_origin

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    PositiveFloat,
    PositiveInt,
    create_model,
    field_validator,
    model_validator,
)

from mmtau.audio.settings import EngineChoice, SpeechSettings
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.endpoints.cascade.settings import CascadeSweep
from mmtau.call.participants.remote.api_settings import ApiSettings
from mmtau.call.spec import Limits
from mmtau.domains.catalog import GENERATED
from mmtau.domains.data_versions import FIRST_DATA_VERSION, LATEST_DATA_VERSION
from mmtau.domains.scenarios.files import is_sheet
from mmtau.domains.scenarios.suite import NO_DOMAIN
from mmtau.errors import InputError
from mmtau.fields.own.definitions import KindDefinitions
from mmtau.inputs.presets import find_preset, preset_names
from mmtau.inputs.settings import Settings, Text, read_settings, validate
from mmtau.judges.settings import RULES, JudgeSettings
from mmtau.llm import ModelSettings
from mmtau.llm.settings import ModelAddress
from mmtau.personas.injection import InjectionSettings
from mmtau.records import FACTORS, Condition, Modality, default_of
from mmtau.redaction import MASK, redact_settings, register_secrets_in
from mmtau.runner.criteria_setting import CriteriaSetting, criteria_in
from mmtau.runner.live.platforms import is_deployed
from mmtau.runner.planning import demo, readiness_preset

T = TypeVar("T")

REFERENCE = "reference"
"""The name of the built-in, rule-based agent."""
REFERENCE_NO_READBACK = "reference-no-readback"
"""The name of the same agent when it never reads a value back or asks for a spelling."""
REFERENCE_GIVES_UP = "reference-gives-up"
"""The name of the same agent when it transfers the call at the first mishearing."""
REFERENCE_AGENTS = (REFERENCE, REFERENCE_NO_READBACK, REFERENCE_GIVES_UP)

OPERATIONAL = {"concurrency", "max_cost", "ray"}
"""Settings that affect only how a command runs, not its results. They aren't stored."""

DEFAULT_LIMIT = 24
"""The number of tasks in a run that has no config and doesn't choose its tasks."""

UNTIL_DECIDED_LIMIT = 200
"""The most tasks for each domain that `until_decided` runs, if there is no `limit`."""

MAX_TRIALS = 1000
MAX_REPEATS = 100
MAX_WORKERS = 1024
MAX_LIST = 1000
"""The most values that one list may have."""

PLANTED_SETS = ("planted", "planted-hard")
"""The values of `tasks` that ask for conversations with planted faults, to test judges."""

_KEYS_THAT_CHOOSE_TASKS = {"domain", "tasks", "split", "task_id", "tag"}
_MERGED_SECTIONS = ("speech", "profiling", "limits")

# Matches a file's path with an optional suffix, as in `agent.py:Agent` or `street.yaml@5`.
_FILE = re.compile(r"(?P<path>.+\.(?:py|ya?ml|json|csv|tsv|xlsx|md|txt|onnx|bin))(?:[:@][^/]*)?")


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _split_at_commas(given: Any) -> list[Any]:
    values = []
    for item in _as_list(given):
        if isinstance(item, str):
            values += [part.strip() for part in item.split(",")]
        else:
            values.append(item)
    _check_limit(MAX_LIST, len(values), "values")
    return values


def _check_limit(limit: int, number: int, what: str) -> None:
    if number > limit:
        raise ValueError(f"the limit is {limit:,} {what}, not {number:,}")


def _without_repeats(values: tuple[T, ...]) -> tuple[T, ...]:
    # A set can't be used here, because a model's settings aren't hashable.
    return tuple(value for index, value in enumerate(values) if value not in values[:index])


def _in_lower_case(given: Any) -> Any:
    return given.lower() if isinstance(given, str) else given


def _path_as_text(given: Any) -> Any:
    return str(given) if isinstance(given, Path) else given


def _name_as_settings(given: Any) -> Any:
    return {"model": given} if isinstance(given, str) else given


ListOf = Annotated[
    tuple[T, ...], BeforeValidator(_split_at_commas), AfterValidator(_without_repeats)
]
"""A list without duplicates, written as `[easy, hard]`, as `easy,hard` or as a single value."""

OneOrMore = Annotated[ListOf[T], Field(min_length=1)]
AnyCase = Annotated[T, BeforeValidator(_in_lower_case)]

NameOr = Annotated[T, BeforeValidator(_name_as_settings)]
"""A model's settings. A plain string such as `gpt-4.1` is short for `{model: gpt-4.1}`."""


class ParticipantSettings(ModelSettings):
    """The settings of an agent or a caller.

    `model` is a litellm name, `reference`, a Python object's name, or a remote agent's address.
    """

    name: Text | None = None
    """The name shown in reports."""
    api: ApiSettings | None = Field(default=None, exclude_if=lambda api: api is None)
    """For an agent at an address: the requests and replies of its existing text API."""
    prompt: Annotated[Text, BeforeValidator(_path_as_text)] | None = Field(
        default=None, exclude_if=lambda prompt: prompt is None
    )
    """For an agent that is a model: a file with its system prompt."""
    text: "NameOr[ParticipantSettings] | None" = Field(
        default=None, exclude_if=lambda text: text is None
    )
    """For a deployed voice agent: the same agent in text, which its voice is compared with."""


class _TaskKeys(Settings):
    """The keys that say which tasks are run, and how often."""

    domain: OneOrMore[str] = ("telecom",)
    tasks: Annotated[str, BeforeValidator(_path_as_text)] = "builtin"
    tau2_data: Path | None = None
    split: str | None = None
    limit: PositiveInt | None = None
    until_decided: bool = False
    task_id: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = ()
    tag: ListOf[AnyCase[Text]] = ()
    policy_file: Annotated[Text, BeforeValidator(_path_as_text)] | None = None
    trials: PositiveInt = 1
    seed: int = 0
    data_version: int = Field(LATEST_DATA_VERSION, ge=FIRST_DATA_VERSION, le=LATEST_DATA_VERSION)

    @model_validator(mode="before")
    @classmethod
    def _sheet_needs_no_domain(cls, given: Any) -> Any:
        if isinstance(given, dict) and "domain" not in given and _names_a_sheet(given):
            return {**given, "domain": NO_DOMAIN.name}
        return given


def _names_a_sheet(settings: Mapping[str, Any]) -> bool:
    return is_sheet(str(settings.get("tasks", "")))


def _keys_of_factors() -> dict[str, Any]:
    """Returns the type and default of a config key for each factor.

    A *factor* is a setting that an experiment can vary. Its key takes a list of values to try.
    """
    keys = {}
    for name in FACTORS:
        if name in _TaskKeys.model_fields:
            continue
        value_type: Any = Condition.model_fields[name].annotation
        if get_origin(value_type) is Literal:
            value_type = AnyCase[value_type]  # type: ignore[misc]
        keys[name] = (OneOrMore[value_type], (default_of(name),))
    return keys


if TYPE_CHECKING:
    # A type checker can't see generated keys, so it is told that each is a tuple.
    class _FactorKeys(_TaskKeys):
        def __getattr__(self, factor: str) -> tuple[Any, ...]: ...

else:
    _FactorKeys = create_model("_FactorKeys", __base__=_TaskKeys, **_keys_of_factors())


class Config(_FactorKeys):
    """All the settings of an experiment. docs/configuration.md describes each key."""

    # Every factor inherits a generated key. These six override its type or default.
    modality: OneOrMore[AnyCase[Modality]] = ("text", "voice")
    channel: OneOrMore[str] = ("phone",)
    snr: ListOf[float] = ()
    agent: OneOrMore[NameOr[ParticipantSettings]] = (ParticipantSettings(model=REFERENCE),)
    asr: ListOf[EngineChoice] = ()
    """The recognisers to compare. `resolve_config` moves a single one to `speech.asr`."""
    cascade: CascadeSweep = CascadeSweep()

    caller: NameOr[ParticipantSettings] | None = None
    judge: OneOrMore[JudgeSettings] = (JudgeSettings(model=RULES),)
    grader: NameOr[ModelSettings] | None = None
    profiler: NameOr[ModelSettings] | None = None
    api_base: ModelAddress | None = None
    backend: BackendSettings | None = None

    fields: KindDefinitions = ()
    criteria: CriteriaSetting = ()

    two_way: bool = False
    asr_hints: Annotated[Text, BeforeValidator(_path_as_text)] | None = None
    speech: SpeechSettings = SpeechSettings()
    profiling: InjectionSettings = InjectionSettings()
    limits: Limits = Limits()
    scoring: str = "default"

    concurrency: PositiveInt = 16
    max_cost: PositiveFloat | None = None
    ray: str | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        _check_limit(MAX_TRIALS, self.trials, "trials")
        _check_limit(MAX_WORKERS, self.speech.workers or 0, "speech workers")
        for judge in self.judge:
            _check_limit(MAX_REPEATS, judge.repeats, "repeats of a judge")
        return self

    @model_validator(mode="after")
    def _can_be_decided(self) -> Self:
        if not self.until_decided:
            return self
        if self.tasks in PLANTED_SETS:
            raise ValueError("--until-decided needs a verdict, and planted conversations get none")
        needs_text = not all(is_deployed(agent.model) for agent in self.agent)
        lacks_text = needs_text and "text" not in self.modality
        if lacks_text or "voice" not in self.modality or self.mode == ("no-user",):
            raise ValueError(
                "--until-decided needs a verdict, which compares a caller's voice with text: "
                "use --modality text,voice, in a mode that has a caller"
            )
        return self

    @model_validator(mode="after")
    def _criteria_have_an_agent(self) -> Self:
        if self.criteria and self.tasks in PLANTED_SETS:
            raise ValueError("criteria are about an agent, and planted conversations have none")
        return self

    @model_validator(mode="after")
    def _cascade_is_used(self) -> Self:
        is_implied = any(is_deployed(agent.model) for agent in self.agent)
        if self.cascade.root and "duplex" not in self.turn_taking and not is_implied:
            raise ValueError("the cascade's settings need --turn-taking duplex")
        return self

    def concurrency_within(self, wanted: int) -> int:
        """How many conversations may run at once, given that they may share the agent's backend."""
        return 1 if self.backend and self.backend.needs_one_call_at_a_time else wanted

    @property
    def most_tasks(self) -> int | None:
        """The most tasks for each domain, or None for all of them."""
        return self.limit or (UNTIL_DECIDED_LIMIT if self.until_decided else None)

    def stored(self) -> dict[str, JsonValue]:
        """The settings as a run stores them: without credentials or `OPERATIONAL` keys."""
        settings = redact_settings(self.model_dump(mode="json", exclude=OPERATIONAL))
        assert isinstance(settings, dict)
        return settings


class DryRunConfig(Config):
    """A config for `--dry-run`. The plan is only counted and priced, so few tasks are generated."""


class _ConfigFile(Config):
    """A config read from a file. It refuses `snr: 7,5`, which could mean 7.5 or both 7 and 5."""

    @field_validator("snr", mode="before")
    @classmethod
    def _refuse_decimal_comma(cls, given: Any) -> Any:
        for entry in map(str, _as_list(given)):
            if re.fullmatch(r"-?\d+,\d+", entry):
                one, two = entry.replace(",", "."), entry.replace(",", ", ")
                raise ValueError(f"write {one} for one level, or [{two}] for two, not {entry}")
        return given


def resolve_config(
    source: str | None, flags: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Config:
    """Builds the config for a command, with `flags` overriding a base config.

    `source` names a file or a preset, and `stored` is the settings of the run being resumed.
    """
    base = _base_settings(source, flags, stored)
    if source and _is_preset(source, readiness_preset.NAME) and _names_a_sheet(flags):
        # The preset's domain and number of tasks are for its own tasks.
        del base["domain"], base["limit"]
    is_shipped = source and any(_is_preset(source, name) for name in preset_names("configs"))
    if stored and (is_shipped or "data_version" not in base):
        # A run goes on with the data that it began with. One that names no version has the first.
        base["data_version"] = stored.get("data_version", FIRST_DATA_VERSION)
    elif source and flags.get("tasks", base.get("tasks", "builtin")) in GENERATED:
        # So has a config file, which may have been written when there was no other.
        base.setdefault("data_version", FIRST_DATA_VERSION)
    config = _with_single_recognizer_in_speech(validate(Config, _with_flags(base, flags)))
    config = _with_files_read(_with_duplex_if_implied(config))
    settings = config.model_dump(mode="json")
    if source and _is_preset(source, readiness_preset.NAME):
        changes = readiness_preset.fallbacks(settings, flags, stored)
        config = config.model_copy(update=changes)
    for key, value in settings.items():
        if MASK in str(value):
            raise InputError(f"the run doesn't store the credential in '{key}': give it again")
    register_secrets_in(settings)
    return config


def _with_files_read(config: Config) -> Config:
    """Replaces files of lists and criteria by their contents, so that a run doesn't need them."""
    fields = tuple(kind.with_file_read() for kind in config.fields)
    return config.model_copy(update={"fields": fields, "criteria": criteria_in(config.criteria)})


def has_the_demos_agents(config: Config) -> bool:
    """Whether the run compares the demo's two agents, so that the demo's words describe it."""
    return config.agent == resolve_config(demo.NAME, {}).agent


def _base_settings(
    source: str | None, flags: Mapping[str, Any], stored: Mapping[str, Any] | None
) -> dict[str, Any]:
    """The settings that `flags` override: a config's, a stored run's, the demo's or defaults."""
    if source or (not stored and demo.accepts(flags)):
        return _read_config(find_preset("configs", source or demo.NAME, "config"))
    if stored:
        base = _without_default_synthesizer(stored)
    elif _KEYS_THAT_CHOOSE_TASKS & flags.keys():
        base = {}
    else:
        base = {"limit": DEFAULT_LIMIT}
    if flags.get("until_decided") and not base.get("until_decided"):
        # The default size, or that of a stored run that is now to grow, is no limit for it.
        base.pop("limit", None)
    return base


def _without_default_synthesizer(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A run stores its defaults too. A default `tts` mustn't then look like the user's choice."""
    speech = dict(stored.get("speech", {}))
    if speech.get("tts") == SpeechSettings().tts:
        del speech["tts"]
    return {**stored, "speech": speech}


def _is_preset(source: str, name: str) -> bool:
    """Whether `source` is the shipped config of this name, given by its name or by its path."""
    return find_preset("configs", source, "config").samefile(find_preset("configs", name, "config"))


def _read_config(path: Path) -> dict[str, Any]:
    """The keys that a config file sets."""
    written = read_settings(_ConfigFile, path).model_dump(mode="json", exclude_unset=True)
    return {key: _prefer_files_in(path.parent, value, key) for key, value in written.items()}


def _with_flags(base: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """Each flag replaces its key, except that a section such as `speech` is merged."""
    merged = {**base, **flags}
    for section in _MERGED_SECTIONS:
        if isinstance(base.get(section), dict) and isinstance(flags.get(section), dict):
            merged[section] = base[section] | flags[section]
    if "cascade" in base and "cascade" in flags:
        given = validate(CascadeSweep, flags["cascade"], "cascade")
        merged["cascade"] = base["cascade"] | given.root
    if text := merged.pop("agent_text", None):
        merged["agent"] = _with_text_side(merged.get("agent", ()), text)
    speech = flags.get("speech")
    if isinstance(speech, dict) and "asr" in speech and "asr" not in flags:
        merged.pop("asr", None)
    return merged


def _with_text_side(agents: Any, text: Any) -> list[Any]:
    """Gives `--agent-text` to the run's deployed voice agent."""
    listed = [_name_as_settings(agent) for agent in _split_at_commas(agents)]
    named = [each for each in listed if isinstance(each, dict)]
    deployed = [each for each in named if is_deployed(str(each.get("model")))]
    if len(deployed) != 1:
        raise InputError(
            "--agent-text needs exactly one deployed voice agent; with several, give each its "
            "`text` in a config"
        )
    return [each | {"text": text} if each is deployed[0] else each for each in listed]


def _with_duplex_if_implied(config: Config) -> Config:
    """A deployed voice agent makes `duplex` the default turn-taking."""
    is_implied = any(is_deployed(agent.model) for agent in config.agent)
    if is_implied and "turn_taking" not in config.model_fields_set:
        return config.model_copy(update={"turn_taking": ("duplex",)})
    return config


def _with_single_recognizer_in_speech(config: Config) -> Config:
    """Rewrites `asr: X` as `speech: {asr: X}`, so that both give the same conditions."""
    if len(config.asr) != 1:
        return config
    speech = config.speech.model_copy(update={"asr": config.asr[0]})
    return config.model_copy(update={"asr": (), "speech": speech})


def _prefer_files_in(folder: Path, value: Any, key: str) -> Any:
    """Rewrites each path in `value` to point into `folder`, if the file exists there."""
    if key in ("api", "body", "headers"):
        return value
    if isinstance(value, dict):
        return {name: _prefer_files_in(folder, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_prefer_files_in(folder, item, key) for item in value]
    if not isinstance(value, str):
        return value
    if key == "command" and not Path(value).suffix and "/" not in value:
        return value
    if key in ("tau2_data", "asr_hints", "file", "criteria", "prompt", "command"):
        path = value
    elif match := _FILE.fullmatch(value):
        path = match["path"]
    else:
        return value
    # Unlike `Path.exists`, this doesn't raise an error for a command's long argument.
    return str(folder / value) if os.path.exists(folder / path) else value  # noqa: PTH110
