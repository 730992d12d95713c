"""Collects the turns of a conversation in which the parties speak one at a time."""

from mmtau.call.context import Remembered
from mmtau.records import Latency, Party, ToolCall, Turn


class TurnRecorder:
    """Keeps the finished turns, and the speaker and tool calls of the current turn."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.speaker: Party = "agent"
        self.tool_calls: list[ToolCall] = []

    @property
    def turn_index(self) -> int:
        return len(self.turns)

    def new_call_id(self) -> str:
        return f"call_{len(self.turns)}_{len(self.tool_calls)}"

    def add_tool_call(self, speaker: Party, call: ToolCall) -> None:
        assert speaker == self.speaker
        self.tool_calls.append(call)

    def switch_to(self, speaker: Party) -> None:
        """Makes it this party's turn."""
        if speaker != self.speaker:
            self.finish_without_words()
            self.speaker = speaker

    def draft(self, text: str, reply_seconds: float | None = None) -> Turn:
        """Builds the current turn with this text, without recording it."""
        return Turn(
            speaker=self.speaker,
            said=text,
            heard=text,
            tool_calls=tuple(self.tool_calls),
            latency=Latency(reply=reply_seconds),
        )

    def finish(self, turn: Turn) -> None:
        """Records the current turn, unless it has neither words nor tool calls."""
        if turn.said or turn.tool_calls:
            self.turns.append(turn)
        self.tool_calls = []

    def finish_without_words(self) -> None:
        """Ends the current turn with no text, so that its tool calls are still recorded."""
        self.finish(self.draft(""))

    def last_heard(self) -> str:
        return self.turns[-1].heard if self.turns else ""

    def history_for(self, party: Party) -> tuple[Remembered, ...]:
        """The turns so far as one party knows them: without the other party's tool calls."""
        turns = list(self.turns)
        if party == self.speaker:
            # Leave out the other party's last message, since it is passed to the first `reply`.
            if turns and turns[-1].speaker != party:
                turns.pop()
            turns.append(self.draft(""))
        history = []
        for turn in turns:
            if turn.speaker == party and (turn.said or turn.tool_calls):
                history.append(Remembered(party, turn.said, turn.tool_calls))
            elif turn.said:
                history.append(Remembered(turn.speaker, turn.heard))
        return tuple(history)
