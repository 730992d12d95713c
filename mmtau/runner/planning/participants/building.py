"""Builds an agent or a caller from its settings.

It can be rule-based (mmtau's reference agent and scripted caller), a language model, or a user's
Python code. An agent can also be a remote server, or a deployed voice agent.
"""

from dataclasses import replace
from functools import partial

from pydantic import JsonValue

from mmtau.call.backend.backend import Backend
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.context import Agent, AgentContext, MakeAgent, MakeCaller
from mmtau.call.participants import reference
from mmtau.call.participants.model import (
    model_agent,
    model_caller,
)
from mmtau.call.participants.prompting import read_own_prompt
from mmtau.call.participants.python import python_agent, python_caller
from mmtau.call.participants.reference.behavior import CAREFUL, GIVES_UP, NO_READ_BACK
from mmtau.call.participants.remote import RemoteAgent, is_address
from mmtau.call.participants.remote.text_api import TextApiAgent
from mmtau.call.participants.scenario_caller.caller import ScenarioCaller
from mmtau.domains.scenarios.files import is_sheet
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.plugins import is_plugin, load_plugin
from mmtau.llm import Model, ModelSettings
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
from mmtau.runner.planning.model_settings import identity, with_api_base
from mmtau.runner.planning.participants.participant import Participant
from mmtau.runner.planning.participants.refusals import (
    refuse_misplaced_keys,
    require_english,
)
from mmtau.seeds import fingerprint

_BEHAVIORS = {REFERENCE: CAREFUL, REFERENCE_NO_READBACK: NO_READ_BACK, REFERENCE_GIVES_UP: GIVES_UP}


class ParticipantBuilder:
    """Builds the participants and the models of one run."""

    def __init__(self, config: Config, backend: Backend) -> None:
        self._config, self._backend = config, backend

    def agent(self, settings: ParticipantSettings) -> Participant[MakeAgent]:
        name = settings.name or redact(settings.model)
        refuse_misplaced_keys(settings, name)
        if is_deployed(settings.model):
            return self._deployed_agent(settings, name)
        if settings.model in REFERENCE_AGENTS:
            require_english(self._config, "reference agent", "--agent")
            agent = partial(reference.reference_agent, behavior=_BEHAVIORS[settings.model])
            return Participant(name, agent, settings.model)
        if is_address(settings.model):
            return self._remote_agent(settings, name)
        if is_plugin(settings.model):
            make = python_agent(load_plugin(settings.model), settings)
            return Participant(name, make, identity(settings), backend=self._backend)
        model = self.model(settings, "agent")
        if not settings.prompt:
            return Participant(name, model_agent(model), identity(settings), model)
        prompt = read_own_prompt(user_path(settings.prompt))
        with_prompt = identity(settings) | {"prompt file": fingerprint(prompt)[:12]}
        return Participant(name, model_agent(model, prompt), with_prompt, model)

    def caller(self, settings: ParticipantSettings) -> Participant[MakeCaller]:
        if settings is self._config.caller and (settings.api or settings.prompt):
            raise InputError("caller: only an agent can have an `api` or a `prompt`")
        if settings.text or is_deployed(settings.model):
            raise InputError("caller: only an agent can be a deployed one, or have a `text` side")
        if settings.model in (*REFERENCE_AGENTS, SCRIPTED):
            require_english(self._config, "scripted caller", "--caller")
            if is_sheet(self._config.tasks):
                return Participant(SCRIPTED, ScenarioCaller, SCRIPTED)
            return Participant(SCRIPTED, reference.scripted_caller, SCRIPTED)
        if is_address(settings.model):
            raise InputError("only an agent can be remote; a model's address goes in --api-base")
        name = settings.name or settings.model
        if is_plugin(settings.model):
            make = python_caller(load_plugin(settings.model), settings)
            return Participant(name, make, identity(settings))
        model = self.model(settings, "caller")
        return Participant(name, model_caller(model), identity(settings), model)

    def model(self, settings: ModelSettings, role: str) -> Model:
        return Model(with_api_base(settings, self._config.api_base), role)

    def _deployed_agent(self, settings: ParticipantSettings, name: str) -> Participant[MakeAgent]:
        deployed = load_deployed(with_api_base(settings, self._config.api_base))
        name = settings.name or redact(name)  # Its platform may have found tokens in the address.
        if settings.prompt and deployed.has_own_backend:
            raise InputError(f"{name} has its own prompt, so leave out `prompt`")
        if settings.max_concurrency:
            raise InputError(f"{name}: limit its calls with --concurrency, not `max_concurrency`")
        refuse_what_cant_work(self._config, name, deployed)
        agent = Participant(
            name,
            deployed.text_agent or _has_no_text_side,
            deployed.identity,
            metered=deployed.metered,
            backend=self._assumed_backend() if deployed.has_own_backend else None,
        )
        text_side = agent if deployed.text_agent else None
        if settings.text:
            text_side = self.agent(settings.text)
        return replace(agent, deployed=deployed, text_side=text_side)

    def _remote_agent(self, settings: ParticipantSettings, name: str) -> Participant[MakeAgent]:
        relevant: dict[str, JsonValue] = {"model": name, "listens": settings.listens}
        if not settings.api:
            remote = RemoteAgent(settings, has_backend=self._backend.is_declared)
            return Participant(name, remote, relevant, backend=self._backend)
        agent = TextApiAgent(settings, settings.api)
        # It has no way to use mmtau's tools, so whatever it does is done on its own backend.
        backend = self._assumed_backend()
        return Participant(name, agent, relevant | {"api": agent.identity}, backend=backend)

    def _assumed_backend(self) -> Backend:
        """The backend of an agent whose silence doesn't show that it did nothing."""
        return self._backend if self._backend.is_declared else Backend(BackendSettings())


def _has_no_text_side(context: AgentContext) -> Agent:
    raise AssertionError("the plan leaves out the text conditions of an agent with no text side")
