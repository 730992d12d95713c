"""One conversation between an agent and a caller who each have tools on a shared world."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from pydantic import PositiveFloat, PositiveInt

from mmtau.dialogue.seats import (
    STOP_MARKS,
    Agent,
    AgentSeat,
    Caller,
    CallerSeat,
    MakeAgent,
    MakeCaller,
    ParticipantError,
    Remembered,
)
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import SPEAKERS, PastMessage, Task
from mmtau.domains.world import World
from mmtau.errors import OutageError
from mmtau.inputs.settings import Settings
from mmtau.personas.persona import Persona
from mmtau.records import (
    Ending,
    Latency,
    Mode,
    PersonaNote,
    Speaker,
    ToolCall,
    ToolRequest,
    Turn,
    Usage,
)

GREETING = "Hello, how can I help you today?"

Carry = Callable[[Turn, int], Awaitable[Turn]]
"""Takes a turn and its index through speech, and fills in what was heard."""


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
class Setting:
    """Everything that one conversation needs."""

    suite: Suite
    task: Task
    policy: str
    agent: MakeAgent
    caller: MakeCaller | None
    persona: Persona = field(default_factory=Persona)
    mode: Mode = "default"
    carry: Carry | None = None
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


async def converse(setting: Setting) -> Transcript:
    return await _Call(setting).run()


class _Over(BaseException):
    """Unwinds a participant's tool loop. Like cancellation, it passes `except Exception`."""

    def __init__(self, ending: Ending, detail: str = "") -> None:
        self.ending, self.detail = ending, detail


class _Call:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        solo = setting.mode == "no-user"
        self._world = World(setting.suite, setting.task, solo=solo)
        self._turns: list[Turn] = []
        self._notes: list[PersonaNote] = []
        self._speaker: Speaker = "agent"
        self._calls: list[ToolCall] = []
        self._steps = self._errors = 0
        self._identified = False
        self._agent_seat = AgentSeat(
            **self._seat("agent"),
            policy=setting.policy,
            solo=solo,
            plan=setting.task.actions if setting.mode == "oracle-plan" else (),
        )
        self._caller_seat = CallerSeat(
            **self._seat("caller"),
            instructions=str(setting.task.user_scenario.instructions),
            goal=setting.task.goal,
            persona=setting.persona,
        )

    async def run(self) -> Transcript:
        deadline = asyncio.timeout(self._setting.limits.timeout)
        try:
            async with deadline:
                ending, detail = await (self._work() if self._agent_seat.solo else self._talk())
        except _Over as over:
            ending, detail = over.ending, over.detail
        except ParticipantError as error:
            blamed = Ending.AGENT_ERROR if self._speaker == "agent" else Ending.USER_ERROR
            ending, detail = error.ending or blamed, f"{self._speaker}: {error}"
        except OutageError as error:
            ending, detail = Ending.INFRASTRUCTURE_ERROR, str(error)
        except TimeoutError:
            if not deadline.expired():
                raise
            ending, detail = Ending.TIMEOUT, ""
        await self._say("")
        usage = {"agent": self._agent_seat.usage, "caller": self._caller_seat.usage}
        if self._setting.injector:
            usage["profiler"] = self._setting.injector.usage
        return Transcript(
            tuple(self._turns),
            ending,
            detail,
            tuple(self._notes),
            {role: used for role, used in usage.items() if used.calls},
            tuple(dict.fromkeys(self._agent_seat.warnings + self._caller_seat.warnings)),
        )

    async def _work(self) -> tuple[Ending, str]:
        await self._setting.agent(self._agent_seat).reply(self._setting.task.ticket or "")
        self._step()
        return Ending.AGENT_STOP, ""

    async def _talk(self) -> tuple[Ending, str]:
        assert self._setting.caller is not None
        await self._open()
        agent = self._setting.agent(self._agent_seat)
        caller = self._setting.caller(self._caller_seat)
        if self._speaker == "agent":
            await self._agent_turn(agent)
            self._step()
        while not (mark := await self._caller_turn(caller)):
            self._step()
            await self._agent_turn(agent)
            self._step()
        self._step()
        last = self._turns[-1]
        if last.speaker == "caller" and last.said and not self._setting.limits.stop_at_once:
            await self._agent_turn(agent, may_be_silent=True)
        return Ending.USER_STOP, mark

    async def _open(self) -> None:
        """Plays the greeting, or the task's own history, and leaves the floor to who is next."""
        initial = self._setting.task.initial_state
        history = initial and initial.message_history
        for message in history or [PastMessage(role="assistant", content=GREETING)]:
            if message.role not in ("assistant", "user"):
                continue
            self._speaker = SPEAKERS[message.role]
            for past in message.tool_calls or ():
                self._execute(ToolRequest(**past.model_dump()))
            if not message.tool_calls:
                await self._say(message.content or "")
                self._speaker = "caller" if self._speaker == "agent" else "agent"
        self._agent_seat.history = self._remembered("agent")
        self._caller_seat.history = self._remembered("caller")

    async def _agent_turn(self, agent: Agent, *, may_be_silent: bool = False) -> None:
        self._speaker = "agent"
        if injector := self._setting.injector:
            known = [(t.speaker, t.said if t.speaker == "agent" else t.heard) for t in self._turns]
            self._inject(await injector.before_reply(known))
        text, seconds = await self._ask(agent)
        if not text and not may_be_silent:
            raise ParticipantError("the reply was empty")
        await self._say(text, seconds)

    async def _caller_turn(self, caller: Caller) -> str | None:
        """Returns the stop mark, if the caller hung up."""
        self._speaker = "caller"
        text, seconds = await self._ask(caller)
        if not text:
            raise ParticipantError("the reply was empty")
        marks = [mark for mark in STOP_MARKS if mark in text]
        for mark in marks:
            text = text.replace(mark, "").strip()
        await self._say(text if not marks or any(map(str.isalnum, text)) else "", seconds)
        return marks[0] if marks else None

    async def _ask(self, participant: Agent | Caller) -> tuple[str, float]:
        started = time.perf_counter()
        text = await participant.reply(self._turns[-1].heard if self._turns else "")
        return text.strip(), time.perf_counter() - started

    async def _say(self, text: str, seconds: float | None = None) -> None:
        if not text and not self._calls:
            return
        turn = Turn(
            speaker=self._speaker,
            said=text,
            heard=text,
            tool_calls=tuple(self._calls),
            latency=Latency(reply=seconds),
        )
        if text and self._setting.carry:
            turn = await self._setting.carry(turn, len(self._turns))
        self._turns.append(turn)
        self._calls = []

    def _call_all(
        self, speaker: Speaker, requests: Sequence[ToolRequest], aside: str
    ) -> list[ToolCall]:
        if speaker != self._speaker:
            raise ParticipantError(f"the {speaker} used a tool out of turn")
        calls = [self._execute(r, "" if index else aside) for index, r in enumerate(requests)]
        self._errors += sum(call.error for call in calls)
        self._step(2)
        return calls

    def _execute(self, request: ToolRequest, aside: str = "") -> ToolCall:
        call_id = request.id or f"call_{len(self._turns)}_{len(self._calls)}"
        call = self._world.call(self._speaker, request)
        self._calls.append(call.model_copy(update={"id": call_id, "aside": aside}))
        if call.identifies and not self._identified and self._setting.injector:
            self._identified = True
            self._inject(self._setting.injector.on_identified(len(self._turns)))
        return self._calls[-1]

    def _step(self, count: int = 1) -> None:
        limits = self._setting.limits
        self._steps += count
        if self._errors >= limits.max_errors:
            raise _Over(Ending.TOO_MANY_ERRORS, f"{self._errors} tool calls failed")
        if self._steps >= limits.max_steps:
            raise _Over(Ending.MAX_STEPS, f"the limit is {limits.max_steps} steps")

    def _inject(self, note: PersonaNote | None) -> None:
        if note:
            self._notes.append(note)
            self._agent_seat.note = note.profile or self._agent_seat.note

    def _seat(self, speaker: Speaker) -> dict[str, Any]:
        return {
            "domain": self._setting.suite.domain.name,
            "tools": tuple(tool.spec for tool in self._world.tools[speaker].values()),
            "on_call": self._setting.carry is not None,
            "seed": self._setting.seed,
            "call_all": partial(self._call_all, speaker),
        }

    def _remembered(self, speaker: Speaker) -> tuple[Remembered, ...]:
        """The other party's last turn is left out: it comes as the first thing heard."""
        turns = self._turns
        if turns and turns[-1].speaker != speaker and self._speaker == speaker:
            turns = turns[:-1]
        return tuple(
            Remembered(speaker, turn.said, turn.tool_calls)
            if turn.speaker == speaker
            else Remembered(turn.speaker, turn.heard)
            for turn in turns
        )
