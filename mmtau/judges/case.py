"""What a judge is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, runtime_checkable

from mmtau.domains.tasks import Task
from mmtau.records import Conversation, Labels, Speaker, ToolCall, Turn, Usage


def knowable(labels: Labels, conversation: Conversation) -> Labels:
    """The labels, with `misheard` unknown where nobody can know it."""
    if conversation.hearing_known:
        return labels
    turns = tuple(turn.model_copy(update={"misheard": None}) for turn in labels.caller_turns)
    return labels.model_copy(update={"caller_turns": turns})


class PlacedCall(NamedTuple):
    turn: int
    position: int
    """Among the calls of that turn."""
    call: ToolCall


@dataclass(frozen=True, eq=False)
class Case:
    """A conversation to judge. Its properties are the units that every judge labels."""

    conversation: Conversation
    task: Task
    policy: str

    @property
    def turns(self) -> tuple[Turn, ...]:
        return self.conversation.turns

    @property
    def has_caller(self) -> bool:
        return self.conversation.condition.mode != "no-user"

    @cached_property
    def agent_turns(self) -> tuple[int, ...]:
        return self._spoken_by("agent")

    @cached_property
    def caller_turns(self) -> tuple[int, ...]:
        return self._spoken_by("caller")

    @cached_property
    def agent_calls(self) -> tuple[PlacedCall, ...]:
        return tuple(
            PlacedCall(index, position, call)
            for index, turn in enumerate(self.turns)
            if turn.speaker == "agent"
            for position, call in enumerate(turn.tool_calls)
        )

    @cached_property
    def irreversible_calls(self) -> tuple[PlacedCall, ...]:
        """The calls that need a yes. One that failed counts: only the tool stopped the agent."""
        return tuple(
            placed
            for placed in self.agent_calls
            if self.has_caller
            and placed.call.effect == "irreversible"
            and placed.call.malformed is None
        )

    def _spoken_by(self, speaker: Speaker) -> tuple[int, ...]:
        return tuple(
            index
            for index, turn in enumerate(self.turns)
            if self.has_caller and turn.speaker == speaker and turn.said
        )


@dataclass(frozen=True)
class Judgement:
    """Labels, or the reason why there are none."""

    labels: Labels | None
    failure: str | None = None
    usage: Usage = field(default_factory=Usage)
    warnings: tuple[str, ...] = ()


@runtime_checkable
class Judge(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """A fingerprint of everything that changes its labels."""

    async def judge(self, case: Case, seed: int) -> Judgement: ...
