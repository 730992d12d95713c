"""The interface of agents and callers: the context that each is given, and what it returns."""

import re
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import JsonValue

from mmtau.domains.tasks import Action
from mmtau.domains.tools import ToolSpec
from mmtau.personas.persona import Persona
from mmtau.records import Ending, Profile, Speaker, ToolCall, ToolRequest, Usage

# A caller hangs up by putting one of these stop marks into its reply, as in τ²-bench.
STOP = "###STOP###"
TRANSFER = "###TRANSFER###"
OUT_OF_SCOPE = "###OUT-OF-SCOPE###"
STOP_MARKS = (STOP, TRANSFER, OUT_OF_SCOPE)
_STOP_MARK = re.compile("|".join(STOP_MARKS))


def split_stop_mark(text: str) -> tuple[str, str | None]:
    """Splits a reply into its words and its stop mark, if it has one."""
    if not (mark := _STOP_MARK.search(text)):
        return text, None
    words = _STOP_MARK.sub("", text).strip()
    if not any(character.isalnum() for character in words):
        words = ""
    return words, mark[0]


@dataclass(frozen=True)
class Answer:
    """An agent's reply, where it is more than text."""

    text: str = ""
    audio: bytes | None = None
    """Its own voice, as WAV, FLAC, MP3, Ogg, M4A or WebM. Without text, it is transcribed."""
    heard: str | None = None
    """What an agent that listens made of the caller's audio, if it can tell."""


class Agent(Protocol):
    async def reply(self, heard: str) -> str | Answer:
        """Uses any tools, then answers. `heard` is empty if nothing was understood.

        With no caller it is called once, with the ticket, and returns any answer to it.
        """


class Caller(Protocol):
    async def reply(self, heard: str) -> str:
        """Uses any tools, then answers. A stop mark in the answer hangs up."""


class ParticipantError(Exception):
    """A participant can't go on, through its own fault. It ends this conversation alone."""

    def __init__(self, detail: str, ending: Ending | None = None) -> None:
        super().__init__(detail)
        self.ending = ending


class ConversationOver(BaseException):
    """Raised by a tool call that reaches a limit. Like cancellation, it is no `Exception`."""

    def __init__(self, ending: Ending, detail: str = "") -> None:
        super().__init__(detail)
        self.ending = ending


@dataclass(frozen=True)
class Remembered:
    """A turn from before a participant's first reply, as that participant knows it."""

    speaker: Speaker
    text: str
    tool_calls: tuple[ToolCall, ...] = ()


@dataclass(kw_only=True)
class ParticipantContext:
    """All that a participant knows of its conversation, and its way to use tools."""

    domain: str
    tools: tuple[ToolSpec, ...]
    on_call: bool
    """Whether this is a voice call."""
    seed: int
    """The same for this task and trial under every condition."""
    call_all: Callable[[Sequence[ToolRequest], str], list[ToolCall]]
    """Runs one message's requests in order, and records the text that came with them.

    Past the conversation's limits it raises `ConversationOver`.
    """
    history: tuple[Remembered, ...] = ()
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    waited: float = 0.0
    """Seconds spent in queues and on failed attempts, which are no part of a reply's latency."""
    cleanup: AsyncExitStack = field(default_factory=AsyncExitStack)
    """Holds callbacks that run when the conversation is over, however it ends."""

    def call(self, name: str, /, **arguments: JsonValue) -> ToolCall:
        """Uses one tool."""
        return self.call_all([ToolRequest(name=name, arguments=arguments)], "")[0]


@dataclass(kw_only=True)
class AgentContext(ParticipantContext):
    """The agent's context."""

    policy: str
    solo: bool = False
    """Whether there is no caller, and the agent works on a ticket."""
    plan: tuple[Action, ...] = ()
    """The steps that solve the task, in the oracle-plan mode only."""
    note: Profile | None = None
    """What is known of the caller just now. It can change with any turn or tool call."""
    listens: bool = False
    """Set by an agent, as it is made, to get `audio` in place of the words that were heard."""
    audio: bytes | None = None
    """The caller's last turn as it came off the line, as 16 kHz WAV."""


@dataclass(kw_only=True)
class CallerContext(ParticipantContext):
    """The caller's context."""

    instructions: str
    goal: dict[str, JsonValue] | None
    """The instructions as data, for the scripted caller."""
    persona: Persona


MakeAgent = Callable[[AgentContext], Agent]
MakeCaller = Callable[[CallerContext], Caller]
