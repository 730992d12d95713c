"""A run's agents and callers, and which of them take part in each condition."""

from collections.abc import Sequence
from typing import Any

from mmtau.audio.recognizer_setup import RecognizerSetup
from mmtau.audio.speakers.speaker import Speaker
from mmtau.call.backend.backend import Backend
from mmtau.call.context import MakeAgent, MakeCaller
from mmtau.call.endpoints.cascade.endpoint import CANNOT_LISTEN
from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.call.participants.model import (
    agent_check_request,
    caller_check_request,
)
from mmtau.call.participants.remote import RemoteAgent
from mmtau.call.participants.remote.text_api import TextApiAgent
from mmtau.domains.domain import Suite
from mmtau.domains.scenarios.files import is_sheet
from mmtau.errors import InputError
from mmtau.llm import Model, ModelSettings
from mmtau.llm.preflight import CheckRequest
from mmtau.llm.speech import SpeechModel
from mmtau.records import Condition
from mmtau.runner.planning.config import (
    REFERENCE_AGENTS,
    SCRIPTED,
    Config,
    ParticipantSettings,
)
from mmtau.runner.planning.model_checks import Service
from mmtau.runner.planning.model_settings import speech_with_api_base
from mmtau.runner.planning.participants.building import ParticipantBuilder
from mmtau.runner.planning.participants.participant import Participant
from mmtau.runner.planning.participants.refusals import (
    refuse_what_they_cant_follow,
    require_english,
)
from mmtau.runner.planning.recognizers import recognizer_engines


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
        self._builder = ParticipantBuilder(config, self.backend)
        self.grader = self._builder.model(config.grader, "grader") if config.grader else None
        for settings in config.agent:
            agent = self._builder.agent(settings)
            if agent.name in self.agents:
                raise InputError(f"two agents are called '{agent.name}'; give each a name")
            if settings.listens and "duplex" in config.turn_taking and "voice" in config.modality:
                raise InputError(f"{agent.name}: {CANNOT_LISTEN}")
            self.agents[agent.name] = agent
            if agent.text_side:
                self.text_sides[agent.name] = agent.text_side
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
        refuse_what_they_cant_follow(
            self.agent_in(condition), self.caller_in(condition), condition, suite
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
            self.callers[agent.name] = self._builder.caller(self._config.caller or settings)
        elif is_sheet(self._config.tasks):
            self.callers[agent.name] = self._builder.caller(ParticipantSettings(model=SCRIPTED))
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
            self.profilers[agent.name] = self._builder.model(
                self._config.profiler or settings, "profiler"
            )
        else:
            require_english(self._config, "rule-based profiler", "--profiler")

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


def _keep_larger_request(model: Model, request: CheckRequest) -> None:
    """Makes this the model's test request, if it is the largest so far. A model is tested once."""
    if request.size > model.check_request.size:
        model.check_request = request
