"""Who may act just now, what has been said and done, and whether the limits are spent."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from mmtau.call.context import ConversationOver, ParticipantError, Remembered
from mmtau.domains.environment import Environment
from mmtau.records import Ending, Latency, Speaker, ToolCall, ToolRequest, Turn


class TurnRecorder:
    def __init__(
        self,
        environment: Environment,
        max_steps: int,
        max_errors: int,
        on_identified: Callable[[], None],
    ) -> None:
        self.turns: list[Turn] = []
        self.speaker: Speaker = "agent"
        self._environment, self._max_steps, self._max_errors = environment, max_steps, max_errors
        self._on_identified: Callable[[], None] | None = on_identified
        self._calls: list[ToolCall] = []
        self._steps = self._errors = 0
        self._open = False
        self._fatal: BaseException | None = None

    def give(self, speaker: Speaker) -> None:
        if speaker != self.speaker:
            self.keep(self.draft(""))
            self.speaker = speaker

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Tools work only in here. What ended a tool call wins over what was made of that."""
        self._open = True
        try:
            yield
        finally:
            self._open = False
            if self._fatal:
                raise self._fatal

    def call_all(
        self, speaker: Speaker, requests: Sequence[ToolRequest], aside: str
    ) -> list[ToolCall]:
        if not self._open or speaker != self.speaker:
            raise ParticipantError(f"the {speaker} used a tool out of turn")
        if self._fatal:
            raise self._fatal
        try:
            calls = self.execute(requests, aside)
            self._errors += sum(call.error for call in calls)
            self.step(2)
        except BaseException as error:
            self._fatal = error
            raise
        return calls

    def execute(self, requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
        """Runs and records one message's requests, at no cost in steps."""
        start = len(self._calls)
        for request in requests:
            call = self._environment.call(self.speaker, request)
            call_id = request.id or f"call_{len(self.turns)}_{len(self._calls)}"
            self._calls.append(call.model_copy(update={"id": call_id, "aside": aside}))
            aside = ""
            if call.identifies and self.speaker == "agent" and self._on_identified:
                self._on_identified()
                self._on_identified = None
        return self._calls[start:]

    def step(self, count: int = 1) -> None:
        self._steps += count
        if self._errors >= self._max_errors:
            raise ConversationOver(Ending.TOO_MANY_ERRORS, f"{self._errors} tool calls failed")
        if self._steps >= self._max_steps:
            raise ConversationOver(Ending.MAX_STEPS, f"the limit is {self._max_steps} steps")

    def draft(self, text: str, seconds: float | None = None) -> Turn:
        """The turn that the speaker's calls so far would make with these words."""
        return Turn(
            speaker=self.speaker,
            said=text,
            heard=text,
            tool_calls=tuple(self._calls),
            latency=Latency(reply=seconds),
        )

    def keep(self, turn: Turn) -> None:
        if turn.said or turn.tool_calls:
            self.turns.append(turn)
        self._calls = []

    def remembered(self, party: Speaker) -> tuple[Remembered, ...]:
        """Whoever speaks next gets the other's last turn as the first thing heard, not here."""
        turns = list(self.turns)
        if party == self.speaker:
            if turns and turns[-1].speaker != party:
                turns.pop()
            turns.append(self.draft(""))
        return tuple(
            Remembered(party, turn.said, turn.tool_calls)
            if turn.speaker == party
            else Remembered(turn.speaker, turn.heard)
            for turn in turns
            if turn.said or (turn.tool_calls and turn.speaker == party)
        )
