"""One conversation between an agent and a caller who each have tools on a shared world."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from pydantic import PositiveFloat, PositiveInt

from mmtau.call.context import (
    Agent,
    AgentContext,
    Answer,
    Caller,
    CallerContext,
    ConversationOver,
    MakeAgent,
    MakeCaller,
    ParticipantContext,
    ParticipantError,
    split_stop_mark,
)
from mmtau.call.turn_recorder import TurnRecorder
from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.tasks import SPEAKERS, PastMessage, Task
from mmtau.errors import OutageError
from mmtau.inputs.settings import Settings
from mmtau.personas.persona import Persona
from mmtau.records import (
    HEARING_UNKNOWN,
    WORDS_TRANSCRIBED,
    Ending,
    Mode,
    PersonaNote,
    Speaker,
    ToolCall,
    ToolRequest,
    Turn,
    Usage,
)
from mmtau.redaction import redact

GREETING = "Hello, how can I help you today?"
LONGEST_REPLY = 20_000
"""Characters: over twenty minutes of speech."""


Transport = Callable[[Turn, int], Awaitable[Turn]]
"""Takes a turn and its index through speech, and fills in what was heard."""


@runtime_checkable
class AudioTransport(Protocol):
    """A `Carry` that also serves agents with ears or a voice of their own."""

    async def play(self, turn: Turn, index: int) -> tuple[Turn, bytes | None]:
        """The caller's turn, with `heard` left alone, and its WAV as it came off the line."""

    async def receive(self, turn: Turn, index: int, audio: bytes) -> Turn:
        """The agent's turn with this audio, which is transcribed if the turn has no words."""


class Limits(Settings):
    max_steps: PositiveInt = 200
    """A message is a step, and so is each batch of tool results."""
    max_errors: PositiveInt = 10
    timeout: PositiveFloat | None = None
    stop_at_once: bool = False
    """τ²-bench's rule: the agent never gets the words that come with a stop mark."""


class Injector(Protocol):
    """Decides what the agent is told of its caller, and when."""

    usage: Usage

    async def before_reply(self, heard: Sequence[tuple[Speaker, str]]) -> PersonaNote | None:
        """Given the spoken messages so far, as the agent knows them."""

    def on_identified(self, turn: int) -> PersonaNote | None:
        """Called once, when a tool first tells the agent who is calling."""


@dataclass(frozen=True, kw_only=True)
class ConversationSpec:
    """Everything that one conversation needs."""

    suite: Suite
    task: Task
    policy: str
    agent: MakeAgent
    caller: MakeCaller | None
    persona: Persona = field(default_factory=Persona)
    mode: Mode = "default"
    transport: Transport | None = None
    """None in text."""
    injector: Injector | None = None
    limits: Limits = field(default_factory=Limits)
    seed: int = 0


@dataclass(frozen=True)
class Transcript:
    turns: tuple[Turn, ...]
    ending: Ending
    detail: str
    notes: tuple[PersonaNote, ...]
    usage: dict[str, Usage]
    warnings: tuple[str, ...]


async def converse(setting: ConversationSpec) -> Transcript:
    return await _Call(setting).run()


class _Call:
    def __init__(self, setting: ConversationSpec) -> None:
        self._setting = setting
        solo, limits = setting.mode == "no-user", setting.limits
        environment = Environment(setting.suite, setting.task, solo=solo)
        self._floor = TurnRecorder(
            environment, limits.max_steps, limits.max_errors, self._identified
        )
        self._audio = setting.transport if isinstance(setting.transport, AudioTransport) else None
        self._notes: list[PersonaNote] = []
        self._warnings: list[str] = []
        self._mark: str | None = None
        self._agent_context = AgentContext(
            **self._context(environment, "agent"),
            policy=setting.policy,
            solo=solo,
            plan=setting.task.actions if setting.mode == "oracle-plan" else (),
        )
        self._caller_context = CallerContext(
            **self._context(environment, "caller"),
            instructions=str(setting.task.user_scenario.instructions),
            goal=setting.task.goal,
            persona=setting.persona,
        )

    async def run(self) -> Transcript:
        async with self._agent_context.cleanup, self._caller_context.cleanup:
            ending, detail = await self._hold()
        # Once the caller has hung up, the state decides: no last word is owed.
        if self._mark and ending is not Ending.INFRASTRUCTURE_ERROR:
            if ending is not Ending.USER_STOP:
                self._warnings.append(f"the turn after the caller hung up failed: {detail}")
            ending, detail = Ending.USER_STOP, self._mark
        self._floor.keep(self._floor.draft(""))
        usage = {"agent": self._agent_context.usage, "caller": self._caller_context.usage}
        if self._setting.injector:
            usage["profiler"] = self._setting.injector.usage
        warnings = self._agent_context.warnings + self._caller_context.warnings + self._warnings
        return Transcript(
            tuple(self._floor.turns),
            ending,
            detail and redact(detail),
            tuple(self._notes),
            {role: used for role, used in usage.items() if used != Usage()},
            tuple(map(redact, dict.fromkeys(warnings))),
        )

    async def _hold(self) -> tuple[Ending, str]:
        seconds = self._setting.limits.timeout
        deadline = asyncio.timeout(seconds)
        try:
            async with deadline:
                return await (self._work() if self._agent_context.solo else self._talk()), ""
        except ConversationOver as over:
            return over.ending, str(over)
        except ParticipantError as error:
            if self._floor.speaker == "caller":
                return Ending.USER_ERROR, f"caller: {error}"
            return error.ending or Ending.AGENT_ERROR, f"agent: {error}"
        except OutageError as error:
            return Ending.INFRASTRUCTURE_ERROR, str(error)
        except TimeoutError:
            if not deadline.expired():
                raise
            return Ending.TIMEOUT, f"the limit is {seconds:g} s"

    async def _work(self) -> Ending:
        agent = self._setting.agent(self._agent_context)
        _, turn = await self._ask(agent, self._agent_context, self._setting.task.ticket or "")
        self._floor.keep(turn)
        self._floor.step()
        return Ending.AGENT_STOP

    async def _talk(self) -> Ending:
        assert self._setting.caller is not None
        floor = self._floor
        await self._open()
        agent = self._setting.agent(self._agent_context)
        caller = self._setting.caller(self._caller_context)
        if floor.speaker == "agent":
            await self._agent_turn(agent)
            floor.step()
        while not (mark := await self._caller_turn(caller)):
            floor.step()
            await self._agent_turn(agent)
            floor.step()
        floor.step()
        self._mark, last = mark, floor.turns[-1] if floor.turns else floor.draft("")
        if last.speaker == "caller" and last.said and not self._setting.limits.stop_at_once:
            await self._agent_turn(agent)
        return Ending.USER_STOP

    async def _open(self) -> None:
        """Plays the greeting, or the task's own history, and leaves the floor to who is next."""
        initial = self._setting.task.initial_state
        history = [m for m in (initial and initial.message_history) or () if m.role in SPEAKERS]
        for message in history or [PastMessage(role="assistant", content=GREETING)]:
            self._floor.give("agent" if message.role == "assistant" else "caller")
            if message.tool_calls:
                requests = [ToolRequest(**past.model_dump()) for past in message.tool_calls]
                self._floor.execute(requests, message.content or "")
            else:
                await self._say(self._floor.draft(message.content or ""))
                self._floor.give("caller" if message.role == "assistant" else "agent")
        self._agent_context.history = self._floor.remembered("agent")
        self._caller_context.history = self._floor.remembered("caller")

    async def _agent_turn(self, agent: Agent) -> None:
        floor, context = self._floor, self._agent_context
        floor.give("agent")
        if injector := self._setting.injector:
            known = [(t.speaker, t.said if t.speaker == "agent" else t.heard) for t in floor.turns]
            self._inject(await injector.before_reply(known))
        answer = None
        try:
            answer, turn = await self._ask(
                agent, context, "" if context.audio else self._last_heard()
            )
        finally:
            if context.audio:
                self._note_hearing(answer.heard if answer else None)
        if answer.audio and self._audio:
            if not turn.said:
                self._warnings.append(WORDS_TRANSCRIBED)
            turn = await self._audio.receive(turn, len(floor.turns), answer.audio)
            floor.keep(turn)
        else:
            await self._say(turn)
        if not turn.said and not self._mark:
            raise ParticipantError(
                "the reply had no words" if answer.audio else "the reply was empty"
            )

    async def _caller_turn(self, caller: Caller) -> str | None:
        """Returns the stop mark, if the caller hung up."""
        self._floor.give("caller")
        _, turn = await self._ask(caller, self._caller_context, self._last_heard())
        if not turn.said:
            raise ParticipantError("the reply was empty")
        words, mark = split_stop_mark(turn.said)
        if mark:
            turn = self._floor.draft(words, turn.latency.reply)
        if turn.said and self._agent_context.listens and self._audio:
            turn, self._agent_context.audio = await self._audio.play(turn, len(self._floor.turns))
            self._floor.keep(
                turn if self._agent_context.audio else turn.model_copy(update={"heard": ""})
            )
        else:
            await self._say(turn)
        return mark

    async def _ask(
        self, party: Agent | Caller, context: ParticipantContext, heard: str
    ) -> tuple[Answer, Turn]:
        started, context.waited = time.perf_counter(), 0.0
        with self._floor.opened():
            reply = await party.reply(heard)
        seconds = max(0.0, time.perf_counter() - started - context.waited)
        answer = Answer(reply) if isinstance(reply, str) else reply
        if max(len(answer.text), len(answer.heard or "")) > LONGEST_REPLY:
            raise ParticipantError(f"the reply was longer than {LONGEST_REPLY:,} characters")
        # Half a surrogate pair is valid JSON, but can be neither spoken nor stored.
        text = answer.text.encode(errors="replace").decode().strip()
        return answer, self._floor.draft(text, seconds)

    async def _say(self, turn: Turn) -> None:
        if turn.said and self._setting.transport:
            turn = await self._setting.transport(turn, len(self._floor.turns))
        self._floor.keep(turn)

    def _last_heard(self) -> str:
        return self._floor.turns[-1].heard if self._floor.turns else ""

    def _note_hearing(self, heard: str | None) -> None:
        """An agent that listens answers for its own transcript, and never for mmtau's."""
        update = {"heard": heard, "heard_source": "recognizer"}
        if heard is None:
            self._warnings.append(HEARING_UNKNOWN)
            update = {"heard_source": "unknown"}
        self._floor.turns[-1] = self._floor.turns[-1].model_copy(update=update)

    def _identified(self) -> None:
        if injector := self._setting.injector:
            self._inject(injector.on_identified(len(self._floor.turns)))

    def _inject(self, note: PersonaNote | None) -> None:
        if note:
            self._notes.append(note)
            self._agent_context.note = note.profile or self._agent_context.note

    def _context(self, environment: Environment, speaker: Speaker) -> dict[str, Any]:
        # Unlike a bound method, a closure has no attribute that leads to the task or the turns.
        def call_all(requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
            return self._floor.call_all(speaker, requests, aside)

        return {
            "domain": self._setting.suite.domain.name,
            "tools": tuple(tool.spec for tool in environment.tools[speaker].values()),
            "on_call": self._setting.transport is not None,
            "seed": self._setting.seed,
            "call_all": call_all,
        }
