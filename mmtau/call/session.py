"""What every conversation has, however its turns are taken: participants, tools, limits, an ending.

The caller hangs up by putting a *stop mark*, such as `###STOP###`, in a reply. A *note* is what
persona injection tells the agent about the caller.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from mmtau.call.backend.backend import Backend, BackendUse
from mmtau.call.callers_language import language_fault
from mmtau.call.context import (
    Agent,
    AgentContext,
    Answer,
    Caller,
    CallerContext,
    ConversationOver,
    ParticipantContext,
    ParticipantError,
)
from mmtau.call.spec import ConversationSpec, Recorder, Transcript
from mmtau.call.tool_executor import ToolExecutor
from mmtau.domains.environment import Environment
from mmtau.errors import OutageError
from mmtau.inputs.characters import storable
from mmtau.records import Ending, Party, PersonaNote, ToolCall, ToolRequest, Turn, Usage
from mmtau.redaction import redact

MAX_REPLY_CHARACTERS = 20_000  # Over twenty minutes of speech.


@dataclass(frozen=True)
class TimedReply:
    """A participant's reply, with its text ready to be spoken and stored."""

    text: str
    seconds: float
    """The real time that it took, without queues and failed attempts."""
    audio: bytes | None = None
    heard: str | None = None


class Session:
    """One conversation between an agent and a caller, whose tools act on the same state."""

    def __init__(self, spec: ConversationSpec, recorder: Recorder) -> None:
        self.spec = spec
        solo = spec.mode == "no-user"
        environment = Environment(spec.suite, spec.task, solo=solo)
        self._recorder = recorder
        self.tools = ToolExecutor(environment, recorder, spec.limits, self._on_identified)
        self.warnings: list[str] = []
        self.stop_mark: str | None = None
        """The mark with which the caller is hanging up."""
        self.outcome: tuple[Ending, str] | None = None
        """The ending and its cause, from the moment that they are known."""
        self._notes: list[PersonaNote] = []
        self._callers_replies: list[str] = []
        self._agent_seconds = 0.0
        self.agent_context = AgentContext(
            **self._shared_context(environment, "agent"),
            policy=spec.policy,
            solo=solo,
            plan=spec.task.actions if spec.mode == "oracle-plan" else (),
        )
        self.caller_context = CallerContext(
            **self._shared_context(environment, "caller"),
            instructions=str(spec.task.user_scenario.instructions),
            goal=spec.task.goal,
            persona=spec.persona,
        )
        backend = spec.backend or Backend()
        self._backend = BackendUse(backend, spec.suite.domain, spec.task, self.agent_context)

    @property
    def ends_by_transfer(self) -> bool:
        """Whether a person has the call now, so that it ends after the caller's last word."""
        return self.tools.has_transferred and not self.spec.limits.stop_at_once

    async def run(self, converse: Callable[[], Awaitable[Ending]]) -> tuple[Ending, str]:
        """Runs `converse` and the participants' cleanup. Returns the ending and its cause."""
        try:
            await self._backend.reset()
        except OutageError as error:
            return Ending.INFRASTRUCTURE_ERROR, str(error)
        async with self.agent_context.cleanup, self.caller_context.cleanup:
            ending, detail = await self._run_until_it_ends(converse)
            # Once the caller has hung up, a failure in the closing turn doesn't fail the task.
            if self.stop_mark and ending is not Ending.INFRASTRUCTURE_ERROR:
                if ending is not Ending.USER_STOP:
                    self.warnings.append(f"the turn after the caller hung up failed: {detail}")
                ending, detail = Ending.USER_STOP, self.stop_mark
            self.outcome = (ending, detail)
            # Before the cleanup, at which an agent may drop the conversation's state.
            if ending.is_finished:
                await self._backend.check()
        return ending, detail

    def transcript(self, turns: Sequence[Turn], ending: Ending, detail: str) -> Transcript:
        """Returns a transcript of these turns, with the notes, usage and warnings so far."""
        usage = {"agent": self.agent_context.usage, "caller": self.caller_context.usage}
        if self.spec.injector:
            usage["profiler"] = self.spec.injector.usage
        warnings = self.agent_context.warnings + self.caller_context.warnings + self.warnings
        transcript = Transcript(
            turns=tuple(turns),
            ending=ending,
            detail=redact(detail),
            notes=tuple(self._notes),
            usage={role: used for role, used in usage.items() if used != Usage()},
            # `dict.fromkeys` drops duplicates and keeps the order.
            warnings=tuple(redact(warning) for warning in dict.fromkeys(warnings)),
            caller_lost_at=self.caller_context.lost_at,
        )
        if self.spec.backend is None and not self._backend.has_reported:
            return transcript
        return self._backend.added_to(transcript, used_mmtaus_tools=bool(self.tools.used_by_agent))

    def make_agent(self) -> Agent:
        return self.spec.agent(self.agent_context)

    def make_caller(self) -> Caller:
        assert self.spec.caller is not None
        with _blaming_the_caller():
            return self.spec.caller(self.caller_context)

    async def agent_reply(self, agent: Agent, heard: str) -> TimedReply:
        """Lets the agent use its tools and reply."""
        self._backend.awaits_report = True
        return await self._reply("agent", agent, self.agent_context, heard)

    async def caller_reply(self, caller: Caller, heard: str) -> TimedReply:
        """Lets the caller use its tools and reply. The text may hold a stop mark."""
        with _blaming_the_caller():
            reply = await self._reply("caller", caller, self.caller_context, heard)
            if not reply.text:
                raise ParticipantError("the reply was empty")
            self._callers_replies.append(reply.text)
            if fault := language_fault(self._callers_replies, self.spec.language):
                raise ParticipantError(f"the reply {fault}")
        return reply

    def add_agent_time(self, seconds: float) -> None:
        """Counts time as the agent's, which decides whose fault a timeout is."""
        self._agent_seconds += seconds

    def add_report(self, tool_calls: object) -> None:
        """Records what the agent says it did on its own backend. None stands for no report."""
        self.tools.add_reported(self._backend.read(tool_calls, self.tools.used_by_agent))

    def lose_report(self, error: ParticipantError) -> None:
        """Fails the agent for a report that can't be read, and so may hide a wrong action."""
        self._backend.has_lost_a_report = True
        self.tools.end_with(error)

    async def update_note(self, known_to_agent: Sequence[tuple[Party, str]]) -> None:
        """Lets persona injection revise what the agent is told, given the messages so far."""
        if self.spec.injector:
            self._add_note(await self.spec.injector.before_reply(known_to_agent))

    async def _run_until_it_ends(
        self, converse: Callable[[], Awaitable[Ending]]
    ) -> tuple[Ending, str]:
        seconds = self.spec.limits.timeout
        deadline = asyncio.timeout(seconds)
        try:
            async with deadline:
                return await converse(), ""
        except ConversationOver as over:
            return over.ending, str(over)
        except ParticipantError as error:
            return error.ending or Ending.AGENT_ERROR, f"agent: {error}"
        except OutageError as error:
            return Ending.INFRASTRUCTURE_ERROR, str(error)
        except TimeoutError:
            if not deadline.expired():
                raise
            assert seconds is not None
            return self._timed_out(seconds)

    def _timed_out(self, limit: float) -> tuple[Ending, str]:
        """A timeout is the agent's failure only if the agent used most of the time."""
        if self._agent_seconds > limit / 2:
            return Ending.TIMEOUT, f"the limit is {limit:g} s"
        return Ending.INFRASTRUCTURE_ERROR, (
            f"the limit of {limit:g} s went mostly to the caller, speech and queues, not to the "
            "agent; raise limits.timeout, or lower --concurrency"
        )

    async def _reply(
        self, speaker: Party, party: Agent | Caller, context: ParticipantContext, heard: str
    ) -> TimedReply:
        context.waited = 0.0
        started = time.perf_counter()
        try:
            with self.tools.enabled(speaker):
                reply = await party.reply(heard)
        finally:
            seconds = max(0.0, time.perf_counter() - started - context.waited)
            if speaker == "agent":
                self.add_agent_time(seconds)
        context.interruption = None
        answer = Answer(reply) if isinstance(reply, str) else reply
        if speaker == "agent":
            self.add_report(answer.tool_calls)
        if max(len(answer.text), len(answer.heard or "")) > MAX_REPLY_CHARACTERS:
            raise ParticipantError(f"the reply was longer than {MAX_REPLY_CHARACTERS:,} characters")
        text = storable(answer.text).strip()
        return TimedReply(text, seconds, answer.audio, answer.heard)

    def _on_identified(self) -> None:
        if self.spec.injector:
            self._add_note(self.spec.injector.on_identified(self._recorder.turn_index))

    def _add_note(self, note: PersonaNote | None) -> None:
        if note:
            self._notes.append(note.model_copy(update={"turn": self._recorder.turn_index}))
            self.agent_context.note = note.profile or self.agent_context.note

    def _shared_context(self, environment: Environment, speaker: Party) -> dict[str, Any]:
        """The fields that the agent's and the caller's contexts both have."""

        # A closure, because a bound method's `__self__` would expose the task to the participant.
        def call_all(requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
            return self.tools.call_all(speaker, requests, aside)

        return {
            "domain": self.spec.suite.domain.name,
            "tools": tuple(tool.spec for tool in environment.tools[speaker].values()),
            "on_call": self.spec.transport is not None,
            "language": self.spec.language,
            "seed": self.spec.seed,
            "call_all": call_all,
        }


@contextmanager
def _blaming_the_caller() -> Iterator[None]:
    """Makes a `ParticipantError` the caller's. Anywhere else, it is the agent's."""
    try:
        yield
    except ParticipantError as error:
        raise ConversationOver(Ending.USER_ERROR, f"caller: {error}") from error
