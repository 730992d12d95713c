"""Repeats a stored voice call up to one turn, the *fork*, and lets it go on freely from there.

Up to the fork, each party hears what the record says that it heard. A party gets there in one of
two ways:

- A language model has no state besides the messages, so it is given the record as its history.
- Any other code has state that mmtau can't see. It is run through the earlier turns again, and
  must do exactly what it did before.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mmtau.call.context import ParticipantContext, Remembered
from mmtau.call.spec import ConversationSpec
from mmtau.call.voice_transport import VoiceTransport
from mmtau.errors import OutageError
from mmtau.records import Party, ToolRequest, Turn

MakeParticipant = Callable[[Any], Any]
"""Makes an agent or a caller from its context."""

_OWN_BACKEND = "the agent's own backend can't be brought to the fork from the history alone"


@dataclass(kw_only=True)
class Replay:
    """One replay. `applied_to` turns an ordinary conversation into it."""

    recorded: Sequence[Turn]
    fork: int
    repaired: bool
    """Whether the turn at the fork is delivered as it was said, instead of as it was heard."""
    perfect_afterwards: bool = False
    """Whether the turns after the fork are delivered as they were said too."""
    seed: int
    """The seed of everything after the fork, so that no two replays share their luck."""
    from_history: Collection[Party]
    """The parties that start from the record. The others are run through the earlier turns."""

    next_turn: int = field(default=0, init=False)
    difference: str = field(default="", init=False)
    """How the call first differed from the record before the fork, if it did."""
    _contexts: list[ParticipantContext] = field(default_factory=list, init=False)

    @property
    def is_past_fork(self) -> bool:
        return self.next_turn > self.fork

    def applied_to(self, spec: ConversationSpec) -> ConversationSpec:
        """The conversation, changed so that it follows the record up to the fork."""
        assert spec.caller is not None
        assert isinstance(spec.transport, VoiceTransport)
        return replace(
            spec,
            agent=partial(self._make, "agent", spec.agent),
            caller=partial(self._make, "caller", spec.caller),
            transport=_ReplayTransport(self, spec.transport),
        )

    def follow_record(self, turn: Turn, index: int) -> Turn:
        """Returns a turn up to the fork with what was heard. Ends the call if the turn differs."""
        recorded = self.recorded[index]
        if difference := _difference(recorded, turn):
            self.difference = f"in turn {index} {difference}"
            raise OutageError(self.difference)
        self.next_turn = index + 1
        heard = recorded.heard
        if index == self.fork:
            for context in self._contexts:
                context.seed = self.seed
            if self.repaired:
                heard = recorded.voiced
        update = {"heard": heard, "heard_source": recorded.heard_source, "spoken": recorded.spoken}
        return turn.model_copy(update=update)

    def _make(self, party: Party, make: MakeParticipant, context: ParticipantContext) -> Any:
        self._contexts.append(context)
        if self.is_past_fork:
            context.seed = self.seed
        if party in self.from_history:
            return _StartsFromHistory(self, party, make, context)
        return make(context)


def _difference(recorded: Turn, turn: Turn) -> str:
    """Describes how a repeated turn differs from the record, or returns "" if it doesn't."""
    if turn.speaker != recorded.speaker or _tool_uses(turn) != _tool_uses(recorded):
        return f"the {turn.speaker} used its tools differently"
    if turn.said != recorded.said:
        return f"the {turn.speaker} said something else"
    return ""


def _tool_uses(turn: Turn) -> list[object]:
    return [(call.name, call.arguments, call.error) for call in turn.tool_calls]


class _StartsFromHistory:
    """Takes a party's turns from the record up to the fork, and only then makes the party."""

    def __init__(
        self, replay: Replay, party: Party, make: MakeParticipant, context: ParticipantContext
    ) -> None:
        self._replay = replay
        self._party = party
        self._make = make
        self._context = context
        self._participant: Any = None

    async def reply(self, heard: str) -> Any:
        if not self._replay.is_past_fork:
            return self._repeat_recorded_turn(heard)
        if self._participant is None:
            self._participant = self._make(self._context)
        return await self._participant.reply(heard)

    def _repeat_recorded_turn(self, heard: str) -> str:
        """Makes the turn's tool calls again, since the rest of the call needs their effects."""
        context = self._context
        turn = self._replay.recorded[self._replay.next_turn]
        if any(call.reported for call in turn.tool_calls):
            self._replay.difference = _OWN_BACKEND
            raise OutageError(_OWN_BACKEND)
        requests = [ToolRequest(**call.model_dump()) for call in turn.tool_calls]
        calls = context.call_all(requests, "") if requests else []
        other_party: Party = "caller" if self._party == "agent" else "agent"
        context.history += (
            Remembered(other_party, heard),
            Remembered(self._party, turn.said, tuple(calls)),
        )
        return turn.said


@dataclass(frozen=True)
class _ReplayTransport:
    """Delivers the turns up to the fork from the record, and the later ones through speech."""

    replay: Replay
    speech: VoiceTransport

    async def __call__(self, turn: Turn, index: int) -> Turn:
        if not self.replay.is_past_fork:
            return self.replay.follow_record(turn, index)
        if self.replay.perfect_afterwards:
            return turn
        return await self.speech(turn, index)

    async def receive(self, turn: Turn, index: int, audio: bytes) -> Turn:
        turn = await self.speech.receive(turn, index, audio)
        return turn if self.replay.is_past_fork else self.replay.follow_record(turn, index)

    async def play(self, turn: Turn, index: int) -> tuple[Turn, bytes | None]:
        return await self.speech.play(turn, index)
