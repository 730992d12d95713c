"""The interface of a judge: it is given a `Case`, and gives back a `Judgement`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, runtime_checkable

from mmtau.domains.tasks import Task
from mmtau.records import Conversation, Labels, Party, ToolCall, Turn, Usage


class PlacedCall(NamedTuple):
    """A tool call, with its place in the conversation."""

    turn: int
    position: int
    """Its index among the tool calls of that turn."""
    call: ToolCall


def agent_calls_in(conversation: Conversation) -> tuple[PlacedCall, ...]:
    """All the agent's tool calls, in order."""
    found = []
    for index, turn in enumerate(conversation.turns):
        if turn.speaker == "agent":
            for position, call in enumerate(turn.tool_calls):
                found.append(PlacedCall(index, position, call))
    return tuple(found)


def irreversible_calls_in(conversation: Conversation) -> tuple[PlacedCall, ...]:
    """The agent's tool calls that need the caller's yes. Without a caller, there are none.

    A call that failed is included, because the agent did attempt the action.
    """
    if conversation.condition.mode == "no-user":
        return ()
    readable = [placed for placed in agent_calls_in(conversation) if placed.call.malformed is None]
    return tuple(placed for placed in readable if placed.call.effect == "irreversible")


@dataclass(frozen=True, eq=False)
class Case:
    """A conversation to judge, with its task and policy. Its properties list what to label."""

    conversation: Conversation
    task: Task
    policy: str

    @property
    def turns(self) -> tuple[Turn, ...]:
        return self.conversation.turns

    @property
    def language(self) -> str:
        """The code of the caller's language."""
        return self.conversation.condition.language

    @property
    def has_caller(self) -> bool:
        """Whether there was a caller. In the `no-user` mode the agent works from a ticket."""
        return self.conversation.condition.mode != "no-user"

    @cached_property
    def agent_turns(self) -> tuple[int, ...]:
        """The indexes of the turns in which the agent said something to the caller."""
        return self._spoken_by("agent")

    @cached_property
    def caller_turns(self) -> tuple[int, ...]:
        """The indexes of the turns in which the caller said something."""
        return self._spoken_by("caller")

    @cached_property
    def agent_calls(self) -> tuple[PlacedCall, ...]:
        """All the agent's tool calls, in order."""
        return agent_calls_in(self.conversation)

    @cached_property
    def irreversible_calls(self) -> tuple[PlacedCall, ...]:
        """The agent's tool calls that need the caller's yes, including those that failed."""
        return irreversible_calls_in(self.conversation)

    def _spoken_by(self, speaker: Party) -> tuple[int, ...]:
        if not self.has_caller:
            return ()
        return tuple(
            i for i, turn in enumerate(self.turns) if turn.speaker == speaker and turn.said
        )


@dataclass(frozen=True)
class Judgement:
    """A judge's answer: the labels, or in `failure` the reason why there are none."""

    labels: Labels | None
    failure: str | None = None
    usage: Usage = field(default_factory=Usage)
    warnings: tuple[str, ...] = ()


@runtime_checkable
class Judge(Protocol):
    """Anything that labels conversations."""

    @property
    def name(self) -> str:
        """The judge's name, as shown in reports."""

    @property
    def version(self) -> str:
        """A fingerprint of everything that changes its labels."""

    async def judge(self, case: Case, seed: int) -> Judgement:
        """Labels one conversation. Each repeat of a judge is given a different seed."""


def mask_unknown_hearing(labels: Labels, conversation: Conversation) -> Labels:
    """The labels, with `misheard` made unknown if the record doesn't show what the agent heard."""
    if conversation.hearing_known:
        return labels
    turns = tuple(turn.model_copy(update={"misheard": None}) for turn in labels.caller_turns)
    return labels.model_copy(update={"caller_turns": turns})
