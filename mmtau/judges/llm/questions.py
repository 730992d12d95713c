"""Builds an LLM judge's prompts on its three topics: the turns, the actions and the outcome.

A row is one message or tool call in the transcript. A window is a range of rows that fits in the
model's context. A unit is one thing to label, such as a turn. Remarks are the instructions that
follow the transcript, taken from prompts/remarks.yaml.
"""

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
# Outside PROMPTS, which a judge's version covers, since calls without habits never get it.
_ABOUT_HABITS = Path(__file__).parent / "about_habits.txt"
# The labels whose definitions each topic needs.
_LABELS: dict[Topic, tuple[str, ...]] = {
    "turns": (
        *("necessary", "clarification_needed", "clarification_asked"),
        *("confirmation_needed", "confirmation_asked", "effort", "misheard"),
    ),
    "actions": ("confirmed", "right"),
    "outcome": ("errors", "goal_achieved", "escalation", "caller_fault", "cause"),
}
# Space for the schema, the remarks, an answer and a request to correct that answer.
_RESERVED_TOKENS = tokens(json.dumps(Outcome.model_json_schema())) + 900
_ANSWER_TOKENS_PER_UNIT = 100
_MIN_TRANSCRIPT_TOKENS = 400


class NoRoomError(Exception):
    """The policy and the rubric leave too little of the context for the conversation."""


class Question:
    """The prompts that ask about one topic of one case.

    `context` is the model's context in tokens, or None for no limit. A conversation that doesn't
    fit is asked about in several windows.
    """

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
        if any(turn.spoken for turn in case.turns):
            self._system += f"\n\n{prompt_from(_ABOUT_HABITS)}"
        self._request = _callers_request(case) if topic == "outcome" else ""
        self._fixed_size = tokens(self._system + self._request) + _RESERVED_TOKENS
        self._room = (context or sys.maxsize) - self._fixed_size
        if self._room < _MIN_TRANSCRIPT_TOKENS:
            raise NoRoomError

        whole_rows = transcript.rows(case)
        self._rows = transcript.split_long_rows(whole_rows, self._room - _ANSWER_TOKENS_PER_UNIT)
        # Each unit belongs to the last row that shows it. That row's size includes the answer.
        last_row = {(row.turn, row.call): index for index, row in enumerate(self._rows)}
        self._units_by_row = [(last_row[unit.turn, unit.call], unit) for unit in units]
        self._sizes = [tokens(row.text) for row in self._rows]
        for row, unit in self._units_by_row:
            self._sizes[row] += _ANSWER_TOKENS_PER_UNIT + tokens(unit.description)

    def smaller_context(self) -> int:
        """A context size that halves the windows, to use if the model rejects them as too long."""
        return self._fixed_size + min(self._room, sum(self._sizes)) // 2

    def windows(self) -> list[Window]:
        """Windows that together cover the whole conversation."""
        return list(transcript.windows(self._sizes, self._room))

    def windows_without_hindsight(self) -> list[Window]:
        """A window for each row that has a unit, which shows nothing after that row."""
        rows = sorted({row for row, _ in self._units_by_row})
        return [transcript.window_up_to(self._sizes, row, self._room) for row in rows]

    def units(self, window: Window) -> list[Unit]:
        """The units that are asked about in this window."""
        return [unit for row, unit in self._units_by_row if window.first_new <= row < window.stop]

    def last_turn(self, window: Window) -> int:
        """The index of the last turn that the window shows."""
        return min(self._rows[window.stop - 1].turn, len(self._case.turns) - 1)

    def messages(
        self, window: Window, *, earlier: Outcome | None = None, hindsight: bool = True
    ) -> list[Message]:
        """The prompt for one window. `earlier` is the model's answer for the windows before it.

        `hindsight=False` tells the model that later turns are deliberately left out. Text that is
        the same for every conversation comes first, so that providers can cache it.
        """
        separator = ", " if self._topic == "turns" else "\n"
        units = separator.join(unit.description for unit in self.units(window))
        remarks = [_remarks()[name] for name in self._remark_names(window, earlier, hindsight)]
        earlier_answer = _tagged("earlier", quote(earlier.model_dump())) if earlier else ""
        question = prompt_from(
            PROMPTS / "question.txt",
            context=self._request + earlier_answer,
            transcript="\n".join(row.text for row in self._rows[window.start : window.stop]),
            remarks=Template("\n".join(remarks)).substitute(units=units),
        )
        return [{"role": "system", "content": self._system}, {"role": "user", "content": question}]

    def _remark_names(
        self, window: Window, earlier: Outcome | None, hindsight: bool
    ) -> Iterator[str]:
        """The keys in remarks.yaml of the remarks that follow this window's transcript."""
        if self._request:
            yield "request" if self._case.has_caller else "ticket"
        if window.start:
            yield "starts_late"
        if earlier:
            yield "earlier"
        if not hindsight:
            yield "no_hindsight"
        elif window.stop < len(self._rows):
            yield "goes_on"
        yield self._topic


def _callers_request(case: Case) -> str:
    """The caller's instructions, or the ticket if there was no caller."""
    request = str(case.task.user_scenario.instructions) if case.has_caller else case.task.ticket
    return _tagged("request", quote(request))


def _tagged(tag: str, quoted: str) -> str:
    return f"<{tag}>\n{quoted}\n</{tag}>\n\n"


@cache
def _remarks() -> dict[str, str]:
    return dict(read_yaml(PROMPTS / "remarks.yaml"))
