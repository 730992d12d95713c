"""Builds a run's agents and callers from their settings.

An agent or caller can be rule-based (mmtau's reference agent and scripted caller), a language
model, or a user's Python code. An agent can also be a remote server.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from pydantic import JsonValue

from mmtau.audio.recognizer_setup import RecognizerSetup
from mmtau.audio.speakers.speaker import Speaker
from mmtau.call.backend.backend import Backend
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.context import Agent, AgentContext, MakeAgent, MakeCaller
from mmtau.call.endpoints.cascade.endpoint import CANNOT_LISTEN
from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.call.live.agent import DeployedAgent
from mmtau.call.participants import reference
from mmtau.call.participants.model import (
    agent_check_request,
    caller_check_request,
    model_agent,
    model_caller,
)
from mmtau.call.participants.prompting import read_own_prompt
from mmtau.call.participants.python import python_agent, python_caller
from mmtau.call.participants.reference.behavior import CAREFUL, GIVES_UP, NO_READ_BACK
from mmtau.call.participants.remote import RemoteAgent, is_address
from mmtau.call.participants.remote.text_api import TextApiAgent
from mmtau.call.participants.scenario_caller.caller import ScenarioCaller
from mmtau.domains.domain import Suite
from mmtau.domains.scenarios.files import is_sheet
from mmtau.domains.scenarios.suite import SheetSuite
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.plugins import is_plugin, load_plugin
from mmtau.llm import Model, ModelSettings
from mmtau.llm.preflight import CheckRequest
from mmtau.llm.speech import SpeechModel
from mmtau.records import Condition
from mmtau.redaction import redact
from mmtau.runner.live.platforms import is_deployed, load_deployed, refuse_what_cant_work
from mmtau.runner.planning.config import (
    REFERENCE,
    REFERENCE_AGENTS,
    REFERENCE_GIVES_UP,
    REFERENCE_NO_READBACK,
    SCRIPTED,
    Config,
    ParticipantSettings,
)
from mmtau.runner.planning.languages import other_languages
from mmtau.runner.planning.model_checks import Service
from mmtau.runner.planning.model_settings import identity, speech_with_api_base, with_api_base
from mmtau.runner.planning.recognizers import recognizer_engines
from mmtau.seeds import fingerprint

MakeT = TypeVar("MakeT")

_BEHAVIORS = {REFERENCE: CAREFUL, REFERENCE_NO_READBACK: NO_READ_BACK, REFERENCE_GIVES_UP: GIVES_UP}


@dataclass(frozen=True)
class Participant(Generic[MakeT]):
    """An agent or a caller of a run."""

    name: str
    make: MakeT
    """Makes a fresh instance for one conversation."""
    identity: JsonValue
    """The settings that affect its behaviour, compared on resume.

    Addresses and timeouts are left out.
    """
    model: Model | None = None
    """The model behind it, if mmtau sends the requests."""
    metered: bool = False
    """Whether its model requests go through an mmtau gateway that counts them (`mmtau build`)."""
    backend: Backend | None = None
    """Set for a Python or remote agent, which may act on a backend of its own."""
    deployed: DeployedAgent | None = None
    """Set for a deployed voice agent. Its calls go to its endpoint, and not to `make`."""

    @property
    def has_unseen_usage(self) -> bool:
        """Whether it is a user's own code, whose requests to models mmtau can't count."""
        is_rule_based = self.identity in (*REFERENCE_AGENTS, SCRIPTED)
        return not (is_rule_based or self.model or self.metered)


class Participants:
    """A run's agents and callers, and the models that profile callers and grade assertions.

    `callers` and `profilers` are keyed by the agent's name, since they default to its model.
    """

    def __init__(self, config: Config, speakers: Sequence[Speaker] = ()) -> None:
        self._config = config
        self._speakers = speakers
        self.agents: dict[str, Participant[MakeAgent]] = {}
        self.text_sides: dict[str, Participant[MakeAgent]] = {}
        """What stands for each deployed voice agent in text, if anything does."""
        self.callers: dict[str, Participant[MakeCaller]] = {}
        self.profilers: dict[str, Model] = {}
        self.backend = Backend(config.backend)
        self.grader = self._model(config.grader, "grader") if config.grader else None
        for settings in config.agent:
            agent = self._agent(settings)
            if agent.name in self.agents:
                raise InputError(f"two agents are called '{agent.name}'; give each a name")
            if settings.listens and "duplex" in config.turn_taking and "voice" in config.modality:
                raise InputError(f"{agent.name}: {CANNOT_LISTEN}")
            self.agents[agent.name] = agent
            if config.mode != ("no-user",):
                self._add_caller(agent, settings)
            if "dynamic" in config.injection:
                self._add_profiler(agent, settings)
        if config.backend and not any(agent.backend for agent in self.all_agents):
            raise InputError("backend: only a Python or remote agent can have a backend of its own")

    @property
    def all_agents(self) -> list[Participant[MakeAgent]]:
        """The agents, and the text sides that the run uses."""
        in_text = self.text_sides.values() if "text" in self._config.modality else ()
        return [*self.agents.values(), *in_text]

    def can_take(self, condition: Condition) -> bool:
        """False only in text, for a deployed voice agent that has no text side."""
        return condition.modality == "voice" or not self.agent_in(condition).deployed

    def agent_in(self, condition: Condition) -> Participant[MakeAgent]:
        if condition.modality == "text" and condition.agent in self.text_sides:
            return self.text_sides[condition.agent]
        return self.agents[condition.agent]

    def realtime_model_in(self, condition: Condition) -> RealtimeModel | None:
        """The agent's model in this condition, if it is a realtime one."""
        deployed = self.agents[condition.agent].deployed
        if deployed is None or self.agent_in(condition).make is not deployed.text_agent:
            return None
        return next((each for each in deployed.services if isinstance(each, RealtimeModel)), None)

    def caller_in(self, condition: Condition) -> Participant[MakeCaller] | None:
        """The condition's caller. `no-user` mode has none."""
        return None if condition.mode == "no-user" else self.callers[condition.agent]

    def prepare_for(self, condition: Condition, suite: Suite) -> None:
        """Raises `InputError` if a rule-based agent or caller can't handle the condition.

        For a model, the only way to know is to send a test request. This method prepares that
        request, and `check_models` sends it later.
        """
        self._prepare_check_requests(condition, suite)
        if realtime := self.realtime_model_in(condition):
            realtime.prepare_for(condition)
        agent = self.agent_in(condition)
        if agent.model or (agent.deployed and not agent.deployed.has_own_backend):
            _refuse_required_tools_that_are_missing(suite)
        caller = self.caller_in(condition)
        if agent.identity in REFERENCE_AGENTS:
            if isinstance(suite, SheetSuite):
                raise InputError(
                    "the reference agent can't follow a sheet; name yours with --agent"
                )
            who, flag = "reference agent", "--agent"
            unsupported = _unsupported_tasks(condition, suite) or _unsupported_factor(condition)
        elif caller and caller.make is reference.scripted_caller:
            who, flag = "scripted caller", "--caller"
            unsupported = _unsupported_tasks(condition, suite)
        else:
            return
        if unsupported:
            raise InputError(
                f"a model is needed for {unsupported}, as the {who} is rule-based; "
                f"name one with {flag}"
            )

    def models(self) -> list[Service]:
        """Everything that conversations reach over a network. Remote agents come first."""
        everyone: list[Participant[Any]] = [*self.all_agents, *self.callers.values()]
        makers = [each.make for each in everyone]
        remote = [make for make in makers if isinstance(make, RemoteAgent | TextApiAgent)]
        models = [each.model for each in everyone if each.model]
        models += self.profilers.values()
        if self.grader:
            models.append(self.grader)
        for agent in self.agents.values():
            remote += agent.deployed.services if agent.deployed else ()
        return [*remote, *models, *self._hosted_speech()]

    def _hosted_speech(self) -> list[SpeechModel]:
        """The run's synthesisers and recognisers that a provider serves, if it uses speech."""
        if "voice" not in self._config.modality or not self.callers:
            return []
        engines = [("tts", speech_with_api_base(self._config).tts)]
        for speaker in self._speakers:
            if speaker.tts and ("tts", speaker.tts) not in engines:
                engines.append(("tts", speaker.tts))
        for engine in recognizer_engines(self._config).values():
            engines.append(("asr", RecognizerSetup.named(engine).engine))
        models = []
        for role, engine in engines:
            if isinstance(engine, ModelSettings):
                models.append(SpeechModel(engine, role))
        return models

    def _add_caller(self, agent: Participant[MakeAgent], settings: ParticipantSettings) -> None:
        """Adds the caller for an agent. Without `--caller`, it uses the agent's model settings."""
        if self._config.caller or agent.model or settings.model in REFERENCE_AGENTS:
            self.callers[agent.name] = self._caller(self._config.caller or settings)
        elif is_sheet(self._config.tasks):
            self.callers[agent.name] = self._caller(ParticipantSettings(model=SCRIPTED))
        else:
            raise InputError(f"name a model with --caller, to talk to {agent.name}")

    def _add_profiler(self, agent: Participant[MakeAgent], settings: ParticipantSettings) -> None:
        """Adds the model that profiles the caller for dynamic injection, if there is one."""
        if settings.listens and "voice" in self._config.modality:
            raise InputError(
                f"dynamic injection needs the words that were heard, and {agent.name} listens "
                "for itself; use static injection, or leave out `listens`"
            )
        if self._config.profiler or agent.model:
            self.profilers[agent.name] = self._model(self._config.profiler or settings, "profiler")
        else:
            self._require_english("rule-based profiler", "--profiler")

    def _require_english(self, who: str, flag: str) -> None:
        """Refuses a run in another language, for a participant whose rules are English."""
        if others := other_languages(self._config):
            raise InputError(
                f"the {who} knows only English; for {others}, name a model with {flag}"
            )

    def _prepare_check_requests(self, condition: Condition, suite: Suite) -> None:
        solo = condition.mode == "no-user"
        if agent_model := self.agent_in(condition).model:
            policy = suite.solo_policy if solo and suite.solo_policy else suite.policy
            policy_text = policy.markdown() if condition.policy == "full" else ""
            _keep_larger_request(
                agent_model, agent_check_request(suite.domain, policy_text, solo=solo)
            )
        caller = self.caller_in(condition)
        if caller and caller.model:
            _keep_larger_request(caller.model, caller_check_request(suite.domain))

    def _agent(self, settings: ParticipantSettings) -> Participant[MakeAgent]:
        name = settings.name or redact(settings.model)
        _refuse_misplaced_keys(settings, name)
        if is_deployed(settings.model):
            return self._deployed_agent(settings, name)
        if settings.model in REFERENCE_AGENTS:
            self._require_english("reference agent", "--agent")
            agent = partial(reference.reference_agent, behavior=_BEHAVIORS[settings.model])
            return Participant(name, agent, settings.model)
        if is_address(settings.model):
            return self._remote_agent(settings, name)
        if is_plugin(settings.model):
            make = python_agent(load_plugin(settings.model), settings)
            return Participant(name, make, identity(settings), backend=self.backend)
        model = self._model(settings, "agent")
        if not settings.prompt:
            return Participant(name, model_agent(model), identity(settings), model)
        prompt = read_own_prompt(user_path(settings.prompt))
        with_prompt = identity(settings) | {"prompt file": fingerprint(prompt)[:12]}
        return Participant(name, model_agent(model, prompt), with_prompt, model)

    def _deployed_agent(self, settings: ParticipantSettings, name: str) -> Participant[MakeAgent]:
        deployed = load_deployed(with_api_base(settings, self._config.api_base))
        name = settings.name or redact(name)  # Its platform may have found tokens in the address.
        if settings.prompt and deployed.has_own_backend:
            raise InputError(f"{name} has its own prompt, so leave out `prompt`")
        refuse_what_cant_work(self._config, name, deployed)
        agent = Participant(
            name,
            deployed.text_agent or _has_no_text_side,
            deployed.identity,
            metered=deployed.metered,
            backend=self._assumed_backend() if deployed.has_own_backend else None,
        )
        if settings.text:
            self.text_sides[name] = self._agent(settings.text)
        elif deployed.text_agent:
            self.text_sides[name] = agent
        return replace(agent, deployed=deployed)

    def _remote_agent(self, settings: ParticipantSettings, name: str) -> Participant[MakeAgent]:
        relevant: dict[str, JsonValue] = {"model": name, "listens": settings.listens}
        if not settings.api:
            remote = RemoteAgent(settings, has_backend=self.backend.is_declared)
            return Participant(name, remote, relevant, backend=self.backend)
        agent = TextApiAgent(settings, settings.api)
        # It has no way to use mmtau's tools, so whatever it does is done on its own backend.
        backend = self._assumed_backend()
        return Participant(name, agent, relevant | {"api": agent.identity}, backend=backend)

    def _assumed_backend(self) -> Backend:
        """The backend of an agent whose silence doesn't show that it did nothing."""
        return self.backend if self.backend.is_declared else Backend(BackendSettings())

    def _caller(self, settings: ParticipantSettings) -> Participant[MakeCaller]:
        if settings is self._config.caller and (settings.api or settings.prompt):
            raise InputError("caller: only an agent can have an `api` or a `prompt`")
        if settings.text or is_deployed(settings.model):
            raise InputError("caller: only an agent can be a deployed one, or have a `text` side")
        if settings.model in (*REFERENCE_AGENTS, SCRIPTED):
            self._require_english("scripted caller", "--caller")
            if is_sheet(self._config.tasks):
                return Participant(SCRIPTED, ScenarioCaller, SCRIPTED)
            return Participant(SCRIPTED, reference.scripted_caller, SCRIPTED)
        if is_address(settings.model):
            raise InputError("only an agent can be remote; a model's address goes in --api-base")
        name = settings.name or settings.model
        if is_plugin(settings.model):
            make = python_caller(load_plugin(settings.model), settings)
            return Participant(name, make, identity(settings))
        model = self._model(settings, "caller")
        return Participant(name, model_caller(model), identity(settings), model)

    def _model(self, settings: ModelSettings, role: str) -> Model:
        return Model(with_api_base(settings, self._config.api_base), role)


def _has_no_text_side(context: AgentContext) -> Agent:
    raise AssertionError("the plan leaves out the text conditions of an agent with no text side")


def _refuse_required_tools_that_are_missing(suite: Suite) -> None:
    """A model has only the domain's tools, so it would be failed for not calling another."""
    for task in suite.tasks:
        for item in task.sheet_row.expectations if task.sheet_row else ():
            if item.column == "must call" and item.tool not in suite.domain.agent_tools:
                raise InputError(
                    f"scenario {task.id} must call {item.tool}, but a model agent has no such "
                    "tool; give a --domain that has it"
                )


def _refuse_misplaced_keys(settings: ParticipantSettings, name: str) -> None:
    spec = settings.model
    if settings.text and (not is_deployed(spec) or is_deployed(settings.text.model)):
        raise InputError(f"{name}: `text` is for a deployed voice agent, and names a text agent")
    if is_deployed(spec) and settings.listens:
        raise InputError(f"{name} always listens to the audio itself, so leave out `listens`")
    if settings.api and not is_address(spec):
        raise InputError(f"{name}: `api` needs the API's address as the agent's `model`")
    has_no_prompt = is_address(spec) or is_plugin(spec) or spec in REFERENCE_AGENTS
    if settings.prompt and has_no_prompt and not is_deployed(spec):
        raise InputError(f"{name}: `prompt` needs a language model as the agent's `model`")


def _unsupported_tasks(condition: Condition, suite: Suite) -> str | None:
    """Describes the tasks if the rule-based agent and caller can't run them, or returns None."""
    if condition.domain not in reference.DOMAINS:
        return f"the {condition.domain} domain"
    for task in suite.tasks:
        instructions = str(task.user_scenario.instructions)
        if not reference.can_follow(condition.domain, task.goal, instructions):
            return "official or prose tasks"
    return None


def _unsupported_factor(condition: Condition) -> str | None:
    """Names the flag, if any, that the reference agent can't follow."""
    if condition.mode != "default":
        return f"--mode {condition.mode}"
    if condition.policy != "full":
        return f"--policy {condition.policy}"
    return None


def _keep_larger_request(model: Model, request: CheckRequest) -> None:
    """Makes this the model's test request, if it is the largest so far. A model is tested once."""
    if request.size > model.check_request.size:
        model.check_request = request
