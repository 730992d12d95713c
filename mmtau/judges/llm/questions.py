"""Divides what an LLM judge is asked about one conversation into requests, and writes them.

A row is one message or tool call in the transcript. A window is a range of rows that fits in the
model's context. A unit is one thing to label, such as a turn. Remarks are the instructions that
follow the transcript, taken from prompts/remarks.yaml.

A prompt begins with what is the same for every conversation: the rubric and the policy. Then comes
the transcript, and last what is particular to the request. So a provider can cache the most.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Template

from mmtau.domains.grading.doubtful_hearing import transcribed_speeches
from mmtau.domains.grading.translation import note_on_language
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.prompts import prompt_from
from mmtau.judges.case import Case
from mmtau.judges.llm import transcript
from mmtau.judges.llm.forms import Outcome, Topic, form_for
from mmtau.judges.llm.rubric import Rubric
from mmtau.judges.llm.transcript import Window, quote, tokens
from mmtau.judges.llm.units import Unit
from mmtau.llm import Message
from mmtau.llm.providers import with_cached_prefix
from mmtau.llm.structured import outline

PROMPTS = Path(__file__).parent / "prompts"
# The labels whose definitions each topic needs.
_LABELS: dict[Topic, tuple[str, ...]] = {
    "turns": (
        *("necessary", "clarification_needed", "clarification_asked"),
        *("confirmation_needed", "confirmation_asked", "effort", "misheard"),
    ),
    "actions": ("confirmed", "right"),
    "outcome": ("errors", "goal_achieved", "escalation", "caller_fault", "cause"),
}
_OUTCOME_TOKENS = 400
"""A high estimate of the tokens in the model's answer about the outcome."""
_RESERVED_TOKENS = _OUTCOME_TOKENS + 500
"""Space for the outcome, the remarks and a request to correct an answer."""
_MIN_TRANSCRIPT_TOKENS = 400
_MIN_TRANSCRIPT_TOKENS_FOR_SEVERAL_TOPICS = 2000
"""With less room, it is better to ask about one topic at a time, with a shorter rubric."""
_MIN_ANSWER_TOKENS = 500


class NoRoomError(Exception):
    """The policy and the rubric leave too little of the context for the conversation."""


@dataclass(frozen=True)
class Limits:
    """How many tokens a request may take."""

    context: int | None
    """For the prompt and the answer together, or None for no limit."""
    answer: int


@dataclass(frozen=True)
class Request:
    """What is asked in one request."""

    window: Window
    units: tuple[Unit, ...] = ()
    asks_outcome: bool = False
    hindsight: bool = True
    """False if the rows after the window are deliberately left out."""
    shares_transcript: bool = False
    """Whether another request begins with the same rows, which makes them worth caching."""

    @property
    def answer_tokens(self) -> int:
        outcome_tokens = _OUTCOME_TOKENS if self.asks_outcome else 0
        return outcome_tokens + sum(unit.answer_tokens for unit in self.units)


class Question:
    """The requests that ask about some topics of one case. Most cases need only one request."""

    def __init__(
        self,
        case: Case,
        rubric: Rubric,
        topics: tuple[Topic, ...],
        units: Sequence[Unit],
        limits: Limits,
    ) -> None:
        self._case, self._topics, self._limits = case, topics, limits
        self.form = form_for(topics, rubric.error_sources, with_invented=rubric.defines_invented)
        self._system = prompt_from(
            PROMPTS / "system.txt",
            role=rubric.role,
            labels=rubric.definitions(label for topic in topics for label in _LABELS[topic]),
            policy=case.policy.strip(),
        )
        self._opening = "<transcript>\n"
        if any(turn.spoken for turn in case.turns):
            self._opening = f"{prompt_from(PROMPTS / 'about_habits.txt')}\n\n{self._opening}"
        if any(turn.parts for turn in case.turns):
            self._opening = f"{prompt_from(PROMPTS / 'about_overlaps.txt')}\n\n{self._opening}"
        if transcribed_speeches(case.turns):
            about = prompt_from(PROMPTS / "about_transcription.txt")
            self._opening = f"{about}\n\n{self._opening}"
        if note := note_on_language(case.language):
            self._opening = f"{note}\n\n{self._opening}"
        self._instructions = _callers_instructions(case) if "outcome" in topics else ""

        fixed_text = self._system + outline(self.form) + self._opening + self._instructions
        self._fixed_size = tokens(fixed_text) + _RESERVED_TOKENS
        self._room = (limits.context or sys.maxsize) - self._fixed_size
        several_topics = len(topics) > 1
        if self._room < _MIN_TRANSCRIPT_TOKENS or (
            several_topics and self._room < _MIN_TRANSCRIPT_TOKENS_FOR_SEVERAL_TOPICS
        ):
            raise NoRoomError

        largest_entry = max((unit.answer_tokens for unit in units), default=0)
        self._rows = transcript.split_long_rows(transcript.rows(case), self._room - largest_entry)
        # Each unit belongs to the last row that shows it. That row's size includes the answer.
        last_row = {(row.turn, row.call): index for index, row in enumerate(self._rows)}
        self._units_by_row = [(last_row[unit.turn, unit.call], unit) for unit in units]
        self._sizes = [tokens(row.text) for row in self._rows]
        for row, unit in self._units_by_row:
            self._sizes[row] += unit.answer_tokens + tokens(unit.description)

    def with_smaller_context(self) -> Limits:
        """Limits that halve the windows, to use if the model rejects them as too long."""
        room = min(self._room, sum(self._sizes)) // 2
        return replace(self._limits, context=self._fixed_size + room)

    def with_shorter_answers(self) -> Limits | None:
        """Limits that halve the answers, to use if one is cut off. None if they are short."""
        longest = min(self._limits.answer, max(each.answer_tokens for each in self.requests()))
        if longest <= _MIN_ANSWER_TOKENS:
            return None
        return replace(self._limits, answer=longest // 2)

    def requests(self, *, separate_outcome: bool = False) -> list[Request]:
        """Requests that together cover the conversation, in the order in which to send them.

        With `separate_outcome`, no unit is asked about in a request that shows the caller's
        instructions.
        """
        found = []
        for window in transcript.windows(self._sizes, self._room):
            about_window = self._requests_about(window, separate_outcome)
            found += [
                replace(each, shares_transcript=len(about_window) > 1) for each in about_window
            ]
        return found

    def requests_without_hindsight(self) -> list[Request]:
        """A request for each row that has a unit, which shows nothing after that row."""
        found = []
        for row in sorted({row for row, _ in self._units_by_row}):
            window = transcript.window_up_to(self._sizes, row, self._room)
            units = tuple(self._units_in(window))
            # Once the first rows no longer fit, each window begins differently.
            found.append(
                Request(window, units, hindsight=False, shares_transcript=not window.start)
            )
        return found

    def last_turn(self, window: Window) -> int:
        """The index of the last turn that the window shows."""
        return min(self._rows[window.stop - 1].turn, len(self._case.turns) - 1)

    def turns_shown(self, window: Window) -> set[int]:
        """The turns whose messages begin within the window."""
        cut_off = {row.turn for row in self._rows[: window.start] if row.call is None}
        shown = {row.turn for row in self._rows[window.start : window.stop] if row.call is None}
        return shown - cut_off

    def messages(self, request: Request, earlier: Outcome | None = None) -> list[Message]:
        """The prompt for one request. `earlier` is the outcome of the windows before this one."""
        rows = self._rows[request.window.start : request.window.stop]
        prefix = [self._opening, *(f"{row.text}\n" for row in rows)]
        rest = "</transcript>\n\n"
        if request.asks_outcome:
            rest += self._instructions
            rest += _tagged("earlier", quote(earlier.model_dump())) if earlier else ""
        rest += "\n".join(self._remarks(request, earlier))
        if request.shares_transcript:
            question = with_cached_prefix(prefix, rest)
        else:
            question = {"role": "user", "content": "".join(prefix) + rest}
        return [{"role": "system", "content": self._system}, question]

    def _units_in(self, window: Window) -> list[Unit]:
        return [unit for row, unit in self._units_by_row if window.first_new <= row < window.stop]

    def _requests_about(self, window: Window, separate_outcome: bool) -> list[Request]:
        """As few requests as the limit on an answer allows. The outcome is asked for last."""
        found: list[Request] = []
        for unit in self._units_in(window):
            if found and found[-1].answer_tokens + unit.answer_tokens <= self._limits.answer:
                found[-1] = replace(found[-1], units=(*found[-1].units, unit))
            else:
                found.append(Request(window, (unit,)))
        if "outcome" not in self._topics:
            return found
        outcome_fits = found and found[-1].answer_tokens + _OUTCOME_TOKENS <= self._limits.answer
        if outcome_fits and not separate_outcome:
            return [*found[:-1], replace(found[-1], asks_outcome=True)]
        return [*found, Request(window, asks_outcome=True)]

    def _remarks(self, request: Request, earlier: Outcome | None) -> Iterator[str]:
        """The instructions that follow the transcript."""
        if request.window.start:
            yield _remark("starts_late")
        if not request.hindsight:
            yield _remark("no_hindsight")
        elif request.window.stop < len(self._rows):
            yield _remark("goes_on")
        if turns := [unit.description for unit in request.units if unit.is_turn]:
            yield _remark("turns", units=", ".join(turns))
        if actions := [unit.description for unit in request.units if not unit.is_turn]:
            yield _remark("actions", units="\n".join(actions))
        if any(unit.list_name == "irreversible_calls" for unit in request.units):
            yield _remark("agreed_at")
        if request.asks_outcome:
            yield _remark("outcome")
            yield _remark("request" if self._case.has_caller else "ticket")
            if earlier:
                yield _remark("earlier")
        elif "outcome" in self._topics:
            yield _remark("no_outcome")


def _callers_instructions(case: Case) -> str:
    """The caller's instructions, or the ticket if there was no caller."""
    request = str(case.task.user_scenario.instructions) if case.has_caller else case.task.ticket
    return _tagged("request", quote(request))


def _tagged(tag: str, quoted: str) -> str:
    return f"<{tag}>\n{quoted}\n</{tag}>\n\n"


def _remark(name: str, **values: str) -> str:
    return Template(_all_remarks()[name]).substitute(values)


@cache
def _all_remarks() -> dict[str, str]:
    return dict(read_yaml(PROMPTS / "remarks.yaml"))
