"""Who plays each role: the reference pair, a model, or a user's own code."""

import asyncio
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import JsonValue

from mmtau.dialogue import reference
from mmtau.dialogue.model_participants import model_agent, model_caller
from mmtau.dialogue.seats import MakeAgent, MakeCaller
from mmtau.domains.domain import Suite
from mmtau.errors import InputError, OutageError
from mmtau.experiment.config import REFERENCE, Config, ParticipantSettings
from mmtau.experiment.progress import tell
from mmtau.llm import Model, ModelSettings
from mmtau.records import Condition
from mmtau.redaction import is_secret_name, redact

MakeT = TypeVar("MakeT")
SettingsT = TypeVar("SettingsT", bound=ModelSettings)

SCRIPTED = "scripted"


@dataclass(frozen=True)
class Part(Generic[MakeT]):
    name: str
    make: MakeT
    identity: JsonValue
    """All that shapes how it acts. Where it is served, and how patiently it is called, don't."""
    model: Model | None = None


class Cast:
    """Callers and profilers default to the agent's model, so they are kept by the agent's name."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.agents: dict[str, Part[MakeAgent]] = {}
        self.callers: dict[str, Part[MakeCaller]] = {}
        self.profilers: dict[str, Model] = {}
        self.grader = self._model(config.grader, "grader") if config.grader else None
        for settings in config.agent:
            agent = self._agent(settings)
            if agent.name in self.agents:
                raise InputError(f"two agents are called '{agent.name}'; give each a name")
            self.agents[agent.name] = agent
            if config.mode != ("no-user",):
                self.callers[agent.name] = self._caller(config.caller or settings)
            profiler = config.profiler or (settings if agent.model else None)
            if profiler and "dynamic" in config.injection:
                self.profilers[agent.name] = self._model(profiler, "profiler")

    def check_fit(self, condition: Condition, suite: Suite) -> None:
        """The reference pair works from built-in rules and from tasks' structured goals."""
        is_reference = self.agents[condition.agent].make is reference.reference_agent
        caller = None if condition.mode == "no-user" else self.callers[condition.agent]
        if not is_reference and not (caller and caller.make is reference.scripted_caller):
            return
        who, flag = (
            ("reference agent", "--agent") if is_reference else ("scripted caller", "--caller")
        )
        beyond = {
            f"the {condition.domain} domain": condition.domain not in reference.DOMAINS,
            "official or prose tasks": any(task.goal is None for task in suite.tasks),
            f"--mode {condition.mode}": is_reference and condition.mode != "default",
            f"--policy {condition.policy}": is_reference and condition.policy != "full",
        }
        if what := next((what for what, applies in beyond.items() if applies), None):
            raise InputError(
                f"a model is needed for {what}, as the {who} is rule-based; name one with {flag}"
            )

    def models(self) -> list[Model]:
        parts = [*self.agents.values(), *self.callers.values()]
        models = [*(part.model for part in parts), *self.profilers.values(), self.grader]
        return [model for model in models if model]

    def _agent(self, settings: ParticipantSettings) -> Part[MakeAgent]:
        name = settings.name or redact(settings.model)
        if settings.model == REFERENCE:
            return Part(name, reference.reference_agent, REFERENCE)
        model = self._model(settings, "agent")
        return Part(name, model_agent(model), identity(model), model)

    def _caller(self, settings: ParticipantSettings) -> Part[MakeCaller]:
        if settings.model in (REFERENCE, SCRIPTED):
            return Part(SCRIPTED, reference.scripted_caller, SCRIPTED)
        model = self._model(settings, "caller")
        return Part(settings.name or settings.model, model_caller(model), identity(model), model)

    def _model(self, settings: ModelSettings, role: str) -> Model:
        return Model(addressed(settings, self._config.api_base), role)


def addressed(settings: SettingsT, api_base: str | None) -> SettingsT:
    """`api_base` serves every role that has no address of its own."""
    return settings.model_copy(update={"api_base": settings.api_base or api_base})


def identity(model: Model) -> JsonValue:
    params = {k: v for k, v in model.settings.params.items() if not is_secret_name(k)}
    return {"model": model.settings.model} | params


async def check_models(models: list[Model], max_cost: float | None) -> None:
    """Finds a wrong name, key or address before anything is paid for."""
    for model in models:
        if max_cost and model.price(0) is None:
            raise InputError(
                f"--max-cost can't be kept: {model.role} {model.settings.model} has no known "
                "price; give its `price` in a config"
            )
    # Reversed, so that an error names the first role that has these settings.
    distinct = {model.settings.model_dump_json(exclude={"name"}): model for model in models[::-1]}
    checks = (model.check() for model in reversed(distinct.values()))
    for outcome in await asyncio.gather(*checks, return_exceptions=True):
        if isinstance(outcome, OutageError):
            tell(f"warning: {outcome}")
        elif outcome:
            raise outcome
