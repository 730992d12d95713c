"""What a participant is given, and all that it is given: the contract of agents and callers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import JsonValue

from mmtau.domains.tasks import Action
from mmtau.domains.tools import ToolSpec
from mmtau.personas.persona import Persona
from mmtau.records import Ending, Profile, Speaker, ToolCall, ToolRequest, Usage

STOP, TRANSFER, OUT_OF_SCOPE = STOP_MARKS = ("###STOP###", "###TRANSFER###", "###OUT-OF-SCOPE###")


class Agent(Protocol):
    async def reply(self, heard: str) -> str:
        """Uses any tools, then answers. `heard` is empty if nothing was understood.

        With no caller it is called once, with the ticket, and returns when the work is done.
        """


class Caller(Protocol):
    async def reply(self, heard: str) -> str:
        """Uses any tools, then answers. A stop mark in the answer hangs up."""


class ParticipantError(Exception):
    """A participant can't go on, through its own fault. It ends this conversation alone."""

    def __init__(self, detail: str, ending: Ending | None = None) -> None:
        super().__init__(detail)
        self.ending = ending


@dataclass(frozen=True)
class Remembered:
    """A turn from before a participant's first reply, as that participant knows it."""

    speaker: Speaker
    text: str
    tool_calls: tuple[ToolCall, ...] = ()


@dataclass(kw_only=True)
class Seat:
    domain: str
    tools: tuple[ToolSpec, ...]
    on_call: bool
    seed: int
    """The same for this task and trial under every condition."""
    call_all: Callable[[Sequence[ToolRequest], str], list[ToolCall]]
    """Runs one message's requests in order, and records the text that came with them.

    Past the conversation's limits it raises an exception that the participant must let through.
    """
    history: tuple[Remembered, ...] = ()
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)

    def call(self, name: str, /, **arguments: JsonValue) -> ToolCall:
        return self.call_all([ToolRequest(name=name, arguments=arguments)], "")[0]


@dataclass(kw_only=True)
class AgentSeat(Seat):
    policy: str
    solo: bool = False
    plan: tuple[Action, ...] = ()
    """The steps that solve the task, in the oracle-plan mode only."""
    note: Profile | None = None
    """What is known of the caller just now. It can change with any turn or tool call."""


@dataclass(kw_only=True)
class CallerSeat(Seat):
    instructions: str
    goal: dict[str, JsonValue] | None
    persona: Persona


MakeAgent = Callable[[AgentSeat], Agent]
MakeCaller = Callable[[CallerSeat], Caller]
