"""The three questions put to an LLM judge, as messages that fit its context."""

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal

from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.prompts import prompt_from
from mmtau.judges.case import Case
from mmtau.judges.llm import transcript
from mmtau.judges.llm.forms import Outcome
from mmtau.judges.llm.rubric import Rubric
from mmtau.judges.llm.transcript import Window, quote, tokens
from mmtau.judges.llm.units import Unit
from mmtau.llm import Message

Topic = Literal["turns", "actions", "outcome"]

PROMPTS = Path(__file__).parent / "prompts"
_LABELS: dict[Topic, tuple[str, ...]] = {
    "turns": (
        *("necessary", "clarification_needed", "clarification_asked"),
        *("confirmation_needed", "confirmation_asked", "effort", "misheard"),
    ),
    "actions": ("confirmed", "right"),
    "outcome": ("errors", "goal_achieved", "escalation", "caller_fault", "cause"),
}
# In tokens. The reserve holds the schema, the remarks, and an answer with its correction.
_RESERVE = tokens(json.dumps(Outcome.model_json_schema())) + 900
_ANSWER_TO_A_UNIT = 100
_LEAST_ROOM = 400


class NoRoomError(Exception):
    """The policy and the rubric leave too little of the context for the conversation."""


class Question:
    """One topic of one case, laid out for a context of so many tokens, or of any size."""

    def __init__(
        self, case: Case, rubric: Rubric, topic: Topic, units: Sequence[Unit], context: int | None
    ) -> None:
        self._case, self._topic = case, topic
        self._system = prompt_from(
            PROMPTS / "system.txt",
            role=rubric.role,
            policy=case.policy.strip(),
            labels=rubric.definitions(_LABELS[topic]),
        )
        asked = str(case.task.user_scenario.instructions) if case.has_caller else case.task.ticket
        self._request = _tagged("request", quote(asked)) if topic == "outcome" else ""
        self._fixed = tokens(self._system + self._request) + _RESERVE
        self._room = (context or sys.maxsize) - self._fixed
        if self._room < _LEAST_ROOM:
            raise NoRoomError
        self._lines = transcript.in_pieces(transcript.lines(case), self._room - _ANSWER_TO_A_UNIT)
        last_piece = {(line.turn, line.call): at for at, line in enumerate(self._lines)}
        self._placed = [(last_piece[unit.turn, unit.call], unit) for unit in units]
        self._sizes = [tokens(line.text) for line in self._lines]
        for at, unit in self._placed:
            self._sizes[at] += _ANSWER_TO_A_UNIT + tokens(unit.description)

    def smaller_context(self) -> int:
        """One in which windows are half as long, for when the model has refused these."""
        return self._fixed + min(self._room, sum(self._sizes)) // 2

    def windows(self) -> list[Window]:
        return list(transcript.windows(self._sizes, self._room))

    def windows_without_hindsight(self) -> list[Window]:
        asked = sorted({at for at, _ in self._placed})
        return [transcript.window_up_to(self._sizes, at, self._room) for at in asked]

    def units(self, window: Window) -> list[Unit]:
        return [unit for at, unit in self._placed if window.own <= at < window.stop]

    def last_turn(self, window: Window) -> int:
        return min(self._lines[window.stop - 1].turn, len(self._case.turns) - 1)

    def messages(
        self, window: Window, *, earlier: Outcome | None = None, hindsight: bool = True
    ) -> list[Message]:
        """What is the same for every conversation comes first, where providers cache it."""
        separator = ", " if self._topic == "turns" else "\n"
        units = separator.join(unit.description for unit in self.units(window))
        remarks = (_remarks()[name] for name in self._applying(window, earlier, hindsight))
        recalled = _tagged("earlier", quote(earlier.model_dump())) if earlier else ""
        question = prompt_from(
            PROMPTS / "question.txt",
            context=self._request + recalled,
            transcript="\n".join(line.text for line in self._lines[window.start : window.stop]),
            remarks=Template("\n".join(remarks)).substitute(units=units),
        )
        return [{"role": "system", "content": self._system}, {"role": "user", "content": question}]

    def _applying(self, window: Window, earlier: Outcome | None, hindsight: bool) -> Iterator[str]:
        if self._request:
            yield "request" if self._case.has_caller else "ticket"
        if window.start:
            yield "starts_late"
        if earlier:
            yield "earlier"
        if not hindsight:
            yield "no_hindsight"
        elif window.stop < len(self._lines):
            yield "goes_on"
        yield self._topic


def _tagged(tag: str, quoted: str) -> str:
    return f"<{tag}>\n{quoted}\n</{tag}>\n\n"


@cache
def _remarks() -> dict[str, str]:
    return dict(read_yaml(PROMPTS / "remarks.yaml"))
