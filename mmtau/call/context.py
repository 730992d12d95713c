"""The interface of agents and callers: the context that each is given, and what it returns.

A *participant* is the agent or the caller. A *stop mark* is a marker such as `###STOP###` that a
caller puts in a reply to hang up. A *ticket* is the task as a written request, which the agent gets
in the no-user mode, where there is no caller.
"""

import re
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic import JsonValue

from mmtau.domains.tasks import Action
from mmtau.domains.tools import ToolSpec
from mmtau.fields.locales import ENGLISH
from mmtau.personas.persona import Persona
from mmtau.records import Ending, Party, Profile, ToolCall, ToolRequest, Usage

# A caller hangs up by putting one of these stop marks into its reply, as in τ²-bench.
STOP = "###STOP###"
TRANSFER = "###TRANSFER###"
OUT_OF_SCOPE = "###OUT-OF-SCOPE###"
STOP_MARKS = (STOP, TRANSFER, OUT_OF_SCOPE)
_STOP_MARK = re.compile("|".join(STOP_MARKS))


def split_stop_mark(text: str) -> tuple[str, str | None]:
    """Returns a reply's words and its stop mark: "Bye. ###STOP###" gives ("Bye.", "###STOP###").

    The second item is None if the reply has no stop mark.
    """
    if not (mark := _STOP_MARK.search(text)):
        return text, None
    words = _STOP_MARK.sub("", text).strip()
    if not any(character.isalnum() for character in words):
        words = ""
    return words, mark[0]


@dataclass(frozen=True)
class Answer:
    """An agent's reply that has more than words. A plain reply is just a string."""

    text: str = ""
    audio: bytes | None = None
    """The agent's speech, as WAV, FLAC, MP3, Ogg, M4A or WebM.

    It is transcribed if `text` is empty.
    """
    heard: str | None = None
    """The agent's own transcript of the caller's audio, if it takes audio and can provide one."""
    tool_calls: Sequence[Mapping[str, Any]] | None = None
    """What the agent did on its own backend in this turn.

    Each item has a `name`, and may have `arguments`, a `result` and an `error`.
    """


class Agent(Protocol):
    """The customer-service agent in one conversation."""

    async def reply(self, heard: str) -> str | Answer:
        """Makes any tool calls, then returns the reply. `heard` is empty if nothing was understood.

        In the no-user mode it is called once, with the ticket, and returns what the customer must
        be told.
        """


class Caller(Protocol):
    """The simulated customer in one conversation."""

    async def reply(self, heard: str) -> str:
        """Makes any tool calls, then returns the reply. A stop mark in the reply hangs up."""


class ParticipantError(Exception):
    """Raised when a participant fails through its own fault. It ends only this conversation."""

    def __init__(self, detail: str, ending: Ending | None = None) -> None:
        super().__init__(detail)
        self.ending = ending


class ConversationOver(BaseException):
    """Raised when the conversation reaches its limit on steps or on failed tool calls.

    It derives from `BaseException`, so that a participant's `except Exception` doesn't catch it.
    """

    def __init__(self, ending: Ending, detail: str = "") -> None:
        super().__init__(detail)
        self.ending = ending


@dataclass(frozen=True)
class Remembered:
    """A turn from before a participant's first reply, such as the greeting.

    For the other party's turns, `text` is what was heard and `tool_calls` is empty.
    """

    speaker: Party
    text: str
    tool_calls: tuple[ToolCall, ...] = ()


@dataclass(frozen=True)
class Interruption:
    """How much of a reply was played before the other party cut it off."""

    played: str
    """What the other party heard. It is empty if they spoke again before the reply began."""
    unplayed: str


@dataclass(kw_only=True)
class ParticipantContext:
    """What a participant knows about its conversation, and the functions that call its tools."""

    domain: str
    tools: tuple[ToolSpec, ...]
    on_call: bool
    """Whether this is a voice call."""
    seed: int
    """A random seed. A given task and trial have the same seed under every condition."""
    call_all: Callable[[Sequence[ToolRequest], str], list[ToolCall]]
    """`call_all(requests, text)` runs tool calls in order, and returns their results.

    `text` is whatever the participant wrote along with the tool calls, and is recorded with them.
    Raises `ConversationOver` when the conversation reaches a limit.
    """
    language: str = ENGLISH
    """The code of the caller's language, such as "es"."""
    history: tuple[Remembered, ...] = ()
    """The turns from before this participant's first reply."""
    duplex: bool = False
    """Whether both parties can talk at once. An agent's empty reply is then silence, not an error.
    """
    interruption: Interruption | None = None
    """Set during `reply` if this participant's previous reply was cut off."""
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    waited: float = 0.0
    """Seconds spent in queues and on failed attempts, which are subtracted from a reply's latency.
    """
    cleanup: AsyncExitStack = field(default_factory=AsyncExitStack)
    """Callbacks that run when the conversation is over, however it ends."""

    def call(self, name: str, /, **arguments: JsonValue) -> ToolCall:
        """Calls one tool, and returns the call with its result."""
        return self.call_all([ToolRequest(name=name, arguments=arguments)], "")[0]


@dataclass(kw_only=True)
class AgentContext(ParticipantContext):
    """What the agent knows about its conversation."""

    policy: str
    conversation: str = field(default_factory=lambda: uuid.uuid4().hex)
    """The conversation's id, which the backend's hooks get too."""
    solo: bool = False
    """Whether there is no caller, and the agent works on a ticket."""
    plan: tuple[Action, ...] = ()
    """The steps that solve the task, in the oracle-plan mode only."""
    note: Profile | None = None
    """The caller's profile from persona injection, or None.

    It can change on any turn or tool call.
    """
    listens: bool = False
    """Whether the agent gets `audio` instead of a transcript. The agent sets this in `__init__`."""
    audio: bytes | None = None
    """The caller's last turn after the channel's effects, as 16 kHz WAV. Set only if `listens`."""


@dataclass(kw_only=True)
class CallerContext(ParticipantContext):
    """What the caller knows about its conversation."""

    instructions: str
    goal: dict[str, JsonValue] | None
    """The instructions as data, for the scripted caller."""
    persona: Persona
    heard_only_part: bool = False
    """Whether `heard` stops short, because the caller is cutting in or the agent broke off."""
    lost_at: str = ""
    """A question that the caller couldn't follow. If the caller sets it, a call that then falls
    short isn't held against the agent.
    """


MakeAgent = Callable[[AgentContext], Agent]
MakeCaller = Callable[[CallerContext], Caller]
