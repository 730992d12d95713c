"""Grades a call against the cells of its scenario. Each item of a cell becomes one criterion."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import partial

from mmtau.domains.grading.own_words import own_words
from mmtau.domains.grading.unclear_words import UnclearWords
from mmtau.domains.scenarios.phrases import is_said
from mmtau.domains.scenarios.row import Expectation, SheetRow
from mmtau.domains.scenarios.tool_calls import call_matches, doubt_about, is_required
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.tool_names import is_same_tool
from mmtau.records import (
    Criterion,
    Ending,
    Grade,
    RewardPart,
    ToolCall,
    ToolRequest,
    Turn,
)
from mmtau.records.grades import NOT_GRADED

NO_GRADER = "no grader model decided it; see --grader"
TOOLS_UNSEEN = "the agent's tool calls can't be seen"

_PARTS: dict[str, RewardPart] = {
    "words": "COMMUNICATE",
    "tools": "ACTION",
    "conduct": "NL_ASSERTION",
}

_Finding = tuple[bool | None, str]
"""Whether an item is met, or None if that is unknown, and why."""


def grade_scenario(
    row: SheetRow,
    turns: Sequence[Turn],
    ending: Ending,
    tools_seen: bool,
    verdicts: Mapping[str, bool],
    reasons: Mapping[str, str],
    language: str = ENGLISH,
) -> Grade | None:
    """Returns None if the row has nothing to check. `verdicts` and `reasons` are the grader's."""
    if not row.expectations:
        return None
    record = _Record(row, turns, tools_seen)
    words = UnclearWords(turns, language, verdicts, reasons)
    criteria = []
    for item in row.expectations:
        if item.about == "words":
            met, reason = record.check_words(item, words)
        elif item.about == "tools":
            met, reason = record.check_tools(item)
        else:
            met, reason = verdicts.get(item.assertion), reasons.get(item.assertion, NO_GRADER)
        criteria.append(
            Criterion(
                part=_PARTS[item.about],
                column=item.column,
                description=item.text,
                met=met,
                counts=True,
                reason=reason,
            )
        )
    return Grade(
        success=ending.is_finished and all(each.met is not False for each in criteria),
        criteria=tuple(criteria),
        missing_calls=tuple(record.missing_calls),
        wrong_calls=tuple(record.wrong_calls),
        flags=tuple(record.flags),
    )


def undecided_warnings(grade: Grade) -> list[str]:
    """Says why a call with no failure still isn't a pass."""
    reasons = [f"{NOT_GRADED}, for '{each.column}': {each.reason}" for each in grade.undecided]
    return list(dict.fromkeys(reasons))


class _Record:
    """The agent's words and tool calls. It collects the tool calls that explain a failure."""

    def __init__(self, row: SheetRow, turns: Sequence[Turn], tools_seen: bool) -> None:
        self._row, self._tools_seen = row, tools_seen
        self._said = own_words(turns)
        self._calls = [call for index in self._said for call in turns[index].tool_calls]
        self.missing_calls: list[ToolRequest] = []
        self.wrong_calls: list[ToolRequest] = []
        self.flags: list[str] = []

    def check_words(self, item: Expectation, words: UnclearWords) -> _Finding:
        is_in = partial(is_said, item, callers_language=words.language)
        if unclear := words.finding(item.text, is_in):
            was_said, reason = unclear
            return (None if was_said is None else was_said != item.forbids), reason
        for index, said in self._said.items():
            if is_in(said):
                return not item.forbids, f"said in turn {index}"
        return item.forbids, "never said"

    def check_tools(self, item: Expectation) -> _Finding:
        """A required tool call must succeed. A forbidden one counts even if the tool refused it."""
        matches = [call for call in self._calls if call_matches(self._row, item, call)]
        if any(not call.error for call in matches) and not item.forbids:
            return True, "called"
        if matches and item.forbids:
            self.wrong_calls += [_as_request(call) for call in matches]
            return False, "tried, and the tool refused" if matches[0].error else "called"
        if not self._tools_seen:
            return None, TOOLS_UNSEEN
        if not matches and (doubt := doubt_about(self._row, item, self._calls)):
            return None, doubt
        if item.forbids:
            self._flag_similar_tool(item)
            return True, "never called"
        self.missing_calls.append(ToolRequest(name=item.tool, arguments=dict(item.arguments)))
        if matches:
            return False, "called, but the tool call failed"
        others = [call for call in self._calls if is_same_tool(item.tool, call.name)]
        wrong = [call for call in others if not is_required(self._row, call)]
        self.wrong_calls += map(_as_request, wrong)
        return False, "called only with other arguments" if others else "never called"

    def _flag_similar_tool(self, item: Expectation) -> None:
        names = {call.name for call in self._calls if not is_same_tool(item.tool, call.name)}
        for name in get_close_matches(item.tool, sorted(names), n=1, cutoff=0.85):
            self.flags.append(f"'must not call' names {item.tool}, and the agent called {name}")


def _as_request(call: ToolCall) -> ToolRequest:
    return ToolRequest(name=call.name, arguments=call.arguments, id=call.id)
