"""The input of one conversation (`ConversationSpec`) and its output (`Transcript`)."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Protocol, runtime_checkable

from pydantic import Field, PositiveFloat, PositiveInt

from mmtau.call.backend.backend import Backend
from mmtau.call.backend.hooks import StateCheck
from mmtau.call.context import MakeAgent, MakeCaller
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.errors import OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.settings import Settings
from mmtau.personas.persona import Persona
from mmtau.records import (
    Delays,
    Ending,
    EventLog,
    FrameLag,
    Mode,
    OwnBackend,
    Party,
    PersonaNote,
    ToolCall,
    Turn,
    Usage,
)

Transport = Callable[[Turn, int], Awaitable[Turn]]
"""Sends a turn through speech. Takes the turn and its index, and returns it with `heard` set."""


@runtime_checkable
class AudioTransport(Protocol):
    """A `Transport` that also supports agents that take audio as input or reply with audio."""

    async def play(self, turn: Turn, index: int) -> tuple[Turn, bytes | None]:
        """Speaks the caller's turn without transcribing it. Returns the turn and its WAV."""

    async def receive(self, turn: Turn, index: int, audio: bytes) -> Turn:
        """Attaches the agent's own audio to its turn, and transcribes it if there is no text."""


class Injector(Protocol):
    """Persona injection: decides what the agent is told about its caller, and when.

    Each method returns a new note for the agent, or None if there is nothing new.
    """

    usage: Usage

    async def before_reply(self, heard: Sequence[tuple[Party, str]]) -> PersonaNote | None:
        """Called before each agent reply, with the messages so far as the agent heard them."""

    def on_identified(self, turn: int) -> PersonaNote | None:
        """Called once, when a tool first tells the agent who is calling."""


class Recorder(Protocol):
    """Keeps a conversation's record. Strict and duplex conversations each have their own kind."""

    @property
    def turn_index(self) -> int:
        """The index of the turn that is being prepared."""

    def new_call_id(self) -> str:
        """An id for a tool call that came without one."""

    def add_tool_call(self, speaker: Party, call: ToolCall) -> None: ...


class Limits(Settings):
    """When a conversation is cut off: the `limits` section of a config."""

    max_steps: PositiveInt = 200
    """The limit on steps. Each message is one step, and so is each batch of tool results."""
    max_errors: PositiveInt = 10
    """How many tool calls may fail."""
    timeout: PositiveFloat | None = None
    """The time limit for the whole conversation, in seconds."""
    max_call_seconds: Annotated[float, Field(gt=0, le=7200)] = 1200
    """How long a duplex call may last on its own clock. The default is τ-Voice's."""
    max_speech_seconds: PositiveFloat = 120
    """How long a deployed agent may talk without a break."""
    max_lag_ms: PositiveInt = 250
    """How late mmtau may be with a frame for a deployed agent, before the call is an outage."""
    stop_at_once: bool = False
    """Whether the conversation ends as soon as the caller hangs up, as in τ²-bench.

    By default, the agent gets one more turn if the caller said something while hanging up, and a
    transfer ends the conversation without waiting for the caller to hang up.
    """


@dataclass(frozen=True, kw_only=True)
class ConversationSpec:
    """Everything that one conversation needs."""

    suite: Suite
    task: Task
    policy: str
    agent: MakeAgent
    caller: MakeCaller | None
    """Creates the caller. None in the no-user mode, where the agent works on a written ticket."""
    persona: Persona = field(default_factory=Persona)
    mode: Mode = "default"
    language: str = ENGLISH
    """The code of the language that the caller speaks."""
    transport: Transport | None = None
    """Sends each turn through speech. None in a text conversation."""
    injector: Injector | None = None
    limits: Limits = field(default_factory=Limits)
    seed: int = 0
    backend: Backend | None = None
    """None if the agent can't have a backend of its own, because mmtau runs its tool loop."""


@dataclass(frozen=True)
class Transcript:
    """What happened in a conversation, before it is graded."""

    turns: tuple[Turn, ...]
    ending: Ending
    detail: str
    """Why it ended, in words."""
    notes: tuple[PersonaNote, ...]
    usage: dict[str, Usage]
    """The requests, tokens and cost for each role, such as "agent"."""
    warnings: tuple[str, ...]
    timed_events: EventLog | None = None
    """A duplex call's events, from which its turns were derived."""
    caller_lost_at: str = ""
    """The first question that a scripted caller couldn't follow, if there was one."""
    recording: str | None = None
    delays: Delays | None = None
    lag: FrameLag | None = None
    tools_seen: bool = True
    """False if the agent acts on its own backend and doesn't report its tool calls."""
    backend: OwnBackend | None = None
    state_check: StateCheck | OutageError | None = None
    """What the check hook found, or why it broke. None if it didn't run."""
    may_be_silent: bool = False
    """Whether the tool calls are unseen only because no reply had a report."""

    @property
    def events(self) -> EventLog:
        return self.timed_events or EventLog.from_turns(self.turns, self.ending.hung_up_by)
