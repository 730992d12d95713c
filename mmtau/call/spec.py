"""What one conversation is set up with, and what it leaves behind."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from pydantic import PositiveFloat, PositiveInt

from mmtau.call.context import MakeAgent, MakeCaller
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.inputs.settings import Settings
from mmtau.personas.persona import Persona
from mmtau.records import Ending, Mode, PersonaNote, Speaker, Turn, Usage

Transport = Callable[[Turn, int], Awaitable[Turn]]
"""Delivers a turn through speech. Given the turn and its index, it fills in what was heard."""


@runtime_checkable
class AudioTransport(Protocol):
    """A `Transport` that also serves agents which take audio in, or answer with their own."""

    async def play(self, turn: Turn, index: int) -> tuple[Turn, bytes | None]:
        """Speaks the caller's turn without transcribing it. Returns the turn and its WAV."""

    async def receive(self, turn: Turn, index: int, audio: bytes) -> Turn:
        """Attaches the agent's own audio to its turn, and transcribes it if there is no text."""


class Injector(Protocol):
    """Decides what the agent is told about its caller, and when."""

    usage: Usage

    async def before_reply(self, heard: Sequence[tuple[Speaker, str]]) -> PersonaNote | None:
        """Called before each reply of the agent, with the messages so far as it knows them."""

    def on_identified(self, turn: int) -> PersonaNote | None:
        """Called once, when a tool first tells the agent who is calling."""


class Limits(Settings):
    """When a conversation is cut off: the `limits` section of a config."""

    max_steps: PositiveInt = 200
    """Each message is a step, and so is each batch of tool results."""
    max_errors: PositiveInt = 10
    """How many tool calls may fail."""
    timeout: PositiveFloat | None = None
    """Seconds for the whole conversation."""
    stop_at_once: bool = False
    """Whether to follow τ²-bench, where the agent never gets words that come with a stop mark."""


@dataclass(frozen=True, kw_only=True)
class ConversationSpec:
    """Everything that one conversation needs."""

    suite: Suite
    task: Task
    policy: str
    agent: MakeAgent
    caller: MakeCaller | None
    """None in the no-user mode, where the agent works on a ticket."""
    persona: Persona = field(default_factory=Persona)
    mode: Mode = "default"
    transport: Transport | None = None
    """None in a text conversation."""
    injector: Injector | None = None
    limits: Limits = field(default_factory=Limits)
    seed: int = 0


@dataclass(frozen=True)
class Transcript:
    """What happened in a conversation, before it is graded."""

    turns: tuple[Turn, ...]
    ending: Ending
    detail: str
    """Why it ended, in words."""
    notes: tuple[PersonaNote, ...]
    usage: dict[str, Usage]
    warnings: tuple[str, ...]
