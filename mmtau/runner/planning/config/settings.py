"""Defines `Config`, an experiment's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_origin

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    PositiveFloat,
    PositiveInt,
    create_model,
    model_validator,
)

from mmtau.audio.settings import EngineChoice, SpeechSettings
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.endpoints.cascade.settings import CascadeSweep
from mmtau.call.participants.remote.api_settings import ApiSettings
from mmtau.call.spec import Limits
from mmtau.domains.data_versions import FIRST_DATA_VERSION, LATEST_DATA_VERSION
from mmtau.domains.scenarios.files import is_sheet
from mmtau.domains.scenarios.suite import NO_DOMAIN
from mmtau.fields.own.definitions import KindDefinitions
from mmtau.inputs.settings import Settings, Text
from mmtau.inputs.value_types import (
    AnyCase,
    ListOf,
    NameOr,
    OneOrMore,
    as_list,
    check_limit,
    path_as_text,
)
from mmtau.judges.settings import RULES, JudgeSettings
from mmtau.llm import ModelSettings
from mmtau.llm.settings import ModelAddress
from mmtau.personas.injection import InjectionSettings
from mmtau.records import FACTORS, Condition, Modality, default_of
from mmtau.records.conditions import REFERENCE
from mmtau.redaction import redact_settings
from mmtau.runner.live.platforms import is_deployed
from mmtau.runner.planning.config.criteria_setting import CriteriaSetting
from mmtau.runner.planning.config.language_setting import Language

SCRIPTED = "scripted"
"""The name of the built-in, rule-based caller."""

OPERATIONAL = {"concurrency", "max_cost", "ray"}
"""Settings that affect only how a command runs, not its results. They aren't stored."""

UNTIL_DECIDED_LIMIT = 200
"""The most tasks for each domain that `until_decided` runs, if there is no `limit`."""

MAX_TRIALS = 1000
MAX_REPEATS = 100
MAX_WORKERS = 1024

PLANTED_SETS = ("planted", "planted-hard")
"""The values of `tasks` that ask for conversations with planted faults, to test judges."""


class ParticipantSettings(ModelSettings):
    """The settings of an agent or a caller.

    `model` is a litellm name, `reference`, a Python object's name, or a remote agent's address.
    """

    name: Text | None = None
    """The name shown in reports."""
    api: ApiSettings | None = Field(default=None, exclude_if=lambda api: api is None)
    """For an agent at an address: the requests and replies of its existing text API."""
    prompt: Annotated[Text, BeforeValidator(path_as_text)] | None = Field(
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
    tasks: Annotated[str, BeforeValidator(path_as_text)] = "builtin"
    tau2_data: Path | None = None
    split: str | None = None
    limit: PositiveInt | None = None
    until_decided: bool = False
    task_id: Annotated[tuple[Text, ...], BeforeValidator(as_list)] = ()
    tag: ListOf[AnyCase[Text]] = ()
    policy_file: Annotated[Text, BeforeValidator(path_as_text)] | None = None
    trials: PositiveInt = 1
    seed: int = 0
    data_version: int = Field(LATEST_DATA_VERSION, ge=FIRST_DATA_VERSION, le=LATEST_DATA_VERSION)

    @model_validator(mode="before")
    @classmethod
    def _sheet_needs_no_domain(cls, given: Any) -> Any:
        if isinstance(given, dict) and "domain" not in given and names_a_sheet(given):
            return {**given, "domain": NO_DOMAIN.name}
        return given


def names_a_sheet(settings: Mapping[str, Any]) -> bool:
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

    # Every factor inherits a generated key. These seven override its type or default.
    modality: OneOrMore[AnyCase[Modality]] = ("text", "voice")
    channel: OneOrMore[str] = ("phone",)
    snr: ListOf[float] = ()
    agent: OneOrMore[NameOr[ParticipantSettings]] = (ParticipantSettings(model=REFERENCE),)
    asr: ListOf[EngineChoice] = ()
    """The recognisers to compare. `resolve_config` moves a single one to `speech.asr`."""
    cascade: CascadeSweep = CascadeSweep()
    language: OneOrMore[Language] = (default_of("language"),)

    caller: NameOr[ParticipantSettings] | None = None
    judge: OneOrMore[JudgeSettings] = (JudgeSettings(model=RULES),)
    grader: NameOr[ModelSettings] | None = None
    profiler: NameOr[ModelSettings] | None = None
    api_base: ModelAddress | None = None
    backend: BackendSettings | None = None

    fields: KindDefinitions = ()
    criteria: CriteriaSetting = ()

    two_way: bool = False
    asr_hints: Annotated[Text, BeforeValidator(path_as_text)] | None = None
    speech: SpeechSettings = SpeechSettings()
    profiling: InjectionSettings = InjectionSettings()
    limits: Limits = Limits()
    scoring: str = "default"

    concurrency: PositiveInt = 16
    max_cost: PositiveFloat | None = None
    ray: str | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        check_limit(MAX_TRIALS, self.trials, "trials")
        check_limit(MAX_WORKERS, self.speech.workers or 0, "speech workers")
        for judge in self.judge:
            check_limit(MAX_REPEATS, judge.repeats, "repeats of a judge")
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

    @classmethod
    def with_newer_keys(cls, stored: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
        """Stored settings, plus the default of each key that their release didn't have."""
        defaults = cls().stored()
        filled = defaults | dict(stored)
        for key, default in defaults.items():
            section = filled[key]
            if isinstance(default, dict) and isinstance(section, dict):
                filled[key] = default | section
        return filled


class DryRunConfig(Config):
    """A config for `--dry-run`. The plan is only counted and priced, so few tasks are generated."""
