"""Who plays each role: the reference pair, a model, or a user's own code."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import JsonValue

from mmtau.audio.engines import is_local
from mmtau.audio.settings import SpeechSettings
from mmtau.call.context import MakeAgent, MakeCaller
from mmtau.call.participants import reference
from mmtau.call.participants.model import agent_trial, caller_trial, model_agent, model_caller
from mmtau.call.participants.python import python_agent, python_caller
from mmtau.call.participants.remote import RemoteAgent, is_address
from mmtau.domains.domain import Suite
from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin, load_plugin, source_digest
from mmtau.llm import Model, ModelSettings
from mmtau.llm.preflight import TrialRequest
from mmtau.llm.speech import SpeechModel
from mmtau.records import Condition
from mmtau.redaction import is_secret_name, redact
from mmtau.runner.planning.config import REFERENCE, Config, ParticipantSettings
from mmtau.runner.planning.model_checks import check_models as check_models  # OLD NAME
from mmtau.runner.planning.model_checks import warn_about as warn_about  # OLD NAME

MakeT = TypeVar("MakeT")
SettingsT = TypeVar("SettingsT", bound=ModelSettings)

SCRIPTED = "scripted"


@dataclass(frozen=True)
class Participant(Generic[MakeT]):
    name: str
    make: MakeT
    identity: JsonValue
    """All that shapes how it acts. Where it is served, and how patiently it is called, don't."""
    model: Model | None = None
    metered: bool = False
    """Whether its model calls go through a gateway of mmtau's."""

    @property
    def is_foreign(self) -> bool:
        """Whether it is a user's own code, whose model calls mmtau can't see."""
        return not (self.model or self.metered) and self.identity not in (REFERENCE, SCRIPTED)


class Participants:
    """Callers and profilers default to the agent's model, so they are kept by the agent's name."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.agents: dict[str, Participant[MakeAgent]] = {}
        self.callers: dict[str, Participant[MakeCaller]] = {}
        self.profilers: dict[str, Model] = {}
        self.grader = self._model(config.grader, "grader") if config.grader else None
        for settings in config.agent:
            agent = self._agent(settings)
            if agent.name in self.agents:
                raise InputError(f"two agents are called '{agent.name}'; give each a name")
            self.agents[agent.name] = agent
            if config.mode != ("no-user",):
                if not (config.caller or agent.model or settings.model == REFERENCE):
                    raise InputError(f"name a model with --caller, to talk to {agent.name}")
                self.callers[agent.name] = self._caller(config.caller or settings)
            if settings.listens and "dynamic" in config.injection and "voice" in config.modality:
                raise InputError(
                    f"dynamic injection needs the words that were heard, and {agent.name} listens "
                    "for itself; use static injection, or leave out `listens`"
                )
            profiler = config.profiler or (settings if agent.model else None)
            if profiler and "dynamic" in config.injection:
                self.profilers[agent.name] = self._model(profiler, "profiler")

    def check_fit(self, condition: Condition, suite: Suite) -> None:
        """Refuses a condition that is beyond the rule-based reference pair.

        Whether a model fits takes a request, which is prepared here and sent by `check_models`.
        """
        self._prepare_trials(condition, suite)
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

    def models(self) -> list[Model | RemoteAgent]:
        """All that is called over a network."""
        parts: list[Participant[Any]] = [*self.agents.values(), *self.callers.values()]
        models = [*(part.model for part in parts), *self.profilers.values(), self.grader]
        remote = [part.make for part in parts if isinstance(part.make, RemoteAgent)]
        return [*remote, *filter(None, models), *self._hosted_speech()]

    def _hosted_speech(self) -> list[SpeechModel]:
        """The synthesiser and the recogniser, if the run uses speech and a provider serves them."""
        if "voice" not in self._config.modality or not self.callers:
            return []
        speech = served_speech(self._config)
        models = []
        for role, engine in (("tts", speech.tts), ("asr", speech.asr)):
            if isinstance(engine, ModelSettings):
                models.append(SpeechModel(engine, role))
        return models

    def _prepare_trials(self, condition: Condition, suite: Suite) -> None:
        solo = condition.mode == "no-user"
        if agent := self.agents[condition.agent].model:
            policy = suite.solo_policy if solo and suite.solo_policy else suite.policy
            text = policy.markdown() if condition.policy == "full" else ""
            _keep_larger_trial(agent, agent_trial(suite.domain, text, solo=solo))
        if not solo and (caller := self.callers[condition.agent].model):
            _keep_larger_trial(caller, caller_trial(suite.domain))

    def _agent(self, settings: ParticipantSettings) -> Participant[MakeAgent]:
        name = settings.name or redact(settings.model)
        if settings.model == REFERENCE:
            return Participant(name, reference.reference_agent, REFERENCE)
        if is_address(settings.model):
            return Participant(
                name, RemoteAgent(settings), {"model": name, "listens": settings.listens}
            )
        if is_plugin(settings.model):
            make = python_agent(load_plugin(settings.model), settings)
            return Participant(name, make, identity(settings))
        model = self._model(settings, "agent")
        return Participant(name, model_agent(model), identity(settings), model)

    def _caller(self, settings: ParticipantSettings) -> Participant[MakeCaller]:
        if settings.model in (REFERENCE, SCRIPTED):
            return Participant(SCRIPTED, reference.scripted_caller, SCRIPTED)
        if is_address(settings.model):
            raise InputError("only an agent can be remote; a model's address goes in --api-base")
        if is_plugin(settings.model):
            make = python_caller(load_plugin(settings.model), settings)
            return Participant(settings.name or settings.model, make, identity(settings))
        model = self._model(settings, "caller")
        return Participant(
            settings.name or settings.model, model_caller(model), identity(settings), model
        )

    def _model(self, settings: ModelSettings, role: str) -> Model:
        return Model(addressed(settings, self._config.api_base), role)


def _keep_larger_trial(model: Model, trial: TrialRequest) -> None:
    if trial.size > model.trial.size:
        model.trial = trial


def addressed(settings: SettingsT, api_base: str | None) -> SettingsT:
    """`api_base` serves every role that has no address of its own."""
    return settings.model_copy(update={"api_base": settings.api_base or api_base})


def served_speech(config: Config) -> SpeechSettings:
    """The speech settings, in which each hosted engine is a model with its address."""

    def served(choice: str | ModelSettings) -> str | ModelSettings:
        if isinstance(choice, ModelSettings):
            return addressed(choice, config.api_base)
        return choice if is_local(choice) else served(ModelSettings(model=choice))

    speech = config.speech
    return speech.model_copy(update={"tts": served(speech.tts), "asr": served(speech.asr)})


def identity(settings: ModelSettings) -> JsonValue:
    """Code that was edited is another participant, whose results must not be mixed in."""
    shaping: dict[str, JsonValue] = {"model": settings.model}
    if settings.listens:
        shaping["listens"] = True
    if is_plugin(settings.model):
        shaping["source"] = source_digest(settings.model)
    return shaping | {k: v for k, v in settings.params.items() if not is_secret_name(k)}
