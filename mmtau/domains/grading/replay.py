"""Grades a conversation by replay.

The conversation's tool calls are run again on a fresh copy of the database. The task's *actions*
(the tool calls of its known solution) are run on a second copy, which gives the expected state.
The two states are compared, and then the task's other criteria are checked.

Criteria are grouped into *parts*, such as "DB" (the final state) and "COMMUNICATE" (values that
the agent must say). Only the parts listed in the task's `reward_basis` count towards the grade.
A hard task has one more criterion, which always counts: see `accounts`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.accounts import check_account
from mmtau.domains.grading.differences import differences
from mmtau.domains.grading.doubtful_hearing import is_in_doubt
from mmtau.domains.grading.matching import actions_made, unmatched_writes
from mmtau.domains.grading.own_words import agent_tells
from mmtau.domains.grading.unclear_words import UnclearWords
from mmtau.domains.scenarios.grading import grade_scenario
from mmtau.domains.state import State, ToolError
from mmtau.domains.tasks import SPEAKERS, Action, Assertion, Criteria, Task
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.records import Criterion, Ending, Grade, RewardPart, ToolCall, Turn

STATE_ALONE = "graded on state alone: no model judged its natural-language assertions"
ONLY_ORDER = "the final state differs from the expected one only in the order of a list"
LOOSE_MATCH = "passes only as part of another value, or of text never sent"

_Findings = dict[RewardPart, Iterable[tuple[str, bool | None]]]
"""For each part of the reward, its criteria's descriptions and whether each is met (if known)."""


def grade(
    suite: Suite,
    task: Task,
    turns: Sequence[Turn],
    ending: Ending = Ending.USER_STOP,
    *,
    solo: bool = False,
    spoken: bool = False,
    nl_verdicts: Mapping[str, bool] | None = None,
    nl_reasons: Mapping[str, str] = {},
    tools_seen: bool = True,
    language: str = ENGLISH,
) -> Grade | None:
    """Grades a conversation as τ²-bench does. Returns None if the task has nothing to check.

    Args:
        solo: The agent had no caller.
        spoken: It was a voice call, so "ninety-five" counts as saying the required value "95".
        nl_verdicts: Whether each natural-language assertion is met, if a grader has judged them.
        nl_reasons: The grader's reason for each of those verdicts.
        tools_seen: Whether the agent's tool calls are on record.
        language: The caller's language.
    """
    if task.sheet_row:
        return grade_scenario(
            task.sheet_row, turns, ending, tools_seen, nl_verdicts or {}, nl_reasons, language
        )
    required = task.evaluation_criteria
    if required is None:
        return None

    replay = _Replay(suite, task, required, turns, solo)
    told, loose_matches = _check_communication(task, required, turns, spoken, solo, language)
    reasons = dict(nl_reasons)
    words = UnclearWords(turns, language, nl_verdicts or {}, nl_reasons)
    for value in told:
        if language != ENGLISH and value in loose_matches:
            continue  # It was in an aside.
        is_in = partial(agent_tells, value, callers_language=language)
        if unclear := words.finding(value, is_in):
            told[value], reasons[value] = unclear
    criteria = _as_criteria(_check_all_parts(replay, told, nl_verdicts or {}), required, reasons)
    if not (is_checkable(task, criteria, ending) or _has_doubt(criteria)):
        return None
    if account := check_account(suite.domain, task, replay.initial_state, replay.calls):
        criteria += (account,)

    flags = _flags(replay, criteria, loose_matches)
    has_unmet = any(each.counts and each.met is False for each in criteria)
    if ending.is_finished and not has_unmet:
        return Grade(success=True, criteria=criteria, flags=flags)
    return _failure(replay, criteria, flags)


def is_checkable(task: Task, criteria: Iterable[Criterion], ending: Ending) -> bool:
    """Returns True if the conversation can be graded.

    That needs a criterion that counts and has a verdict. The "DB" criterion qualifies only if the
    task specifies a final state, since otherwise it is always met.
    """
    if task.needs_grader and not ending.is_finished:
        # The conversation broke off, so it fails whatever a grader would say.
        return True
    specifies_state = (task.evaluation_criteria or Criteria()).specifies_state
    decided = [each for each in criteria if each.counts and each.met is not None]
    return any(each.part != "DB" or specifies_state for each in decided)


class _Replay:
    """A conversation's tool calls, run again on a fresh state, and the state that was expected."""

    def __init__(
        self, suite: Suite, task: Task, required: Criteria, turns: Sequence[Turn], solo: bool
    ) -> None:
        self.suite, self.task, self.required = suite, task, required
        self.environment = Environment(suite, task, solo=solo)
        self._start = self.environment.unrestricted()
        self.initial_state = self.environment.state
        self.calls = self._run_again(turns)
        self.final_state = self.environment.state
        self.expected_state = self.run_task_actions(settle=suite.settles_between_actions)
        self.state_is_right = not differences(self.expected_state, self.final_state)
        self.actions_made = actions_made(task, self.calls)

    def _run_again(self, turns: Sequence[Turn]) -> list[ToolCall]:
        calls = []
        for turn in turns:
            for call in turn.tool_calls:
                # A tool call that failed when it was recorded changed nothing, so it isn't run
                # again, even if the current tool would accept it.
                replayed = call if call.error else self.environment.call(turn.speaker, call)
                calls.append(replayed)
        return calls

    def run_task_actions(self, settle: bool) -> State:
        """Runs the task's actions, and returns the resulting (expected) state.

        If the task specifies no final state, the conversation's own final state is returned.
        With `settle`, values that depend on others are updated after each action.
        """
        if not self.required.specifies_state:
            return self.final_state
        environment = self._start.unrestricted()
        for turn in self.task.history:
            for call in turn.tool_calls:
                environment.call(turn.speaker, call)
        for action in self.task.actions:
            environment.call(SPEAKERS[action.requestor], action.request(), settle=settle)
        return environment.state


def _check_all_parts(
    replay: _Replay, told: Mapping[str, bool | None], nl_verdicts: Mapping[str, bool]
) -> _Findings:
    """Checks every criterion of the task, whether or not it counts towards the grade."""
    assertions = replay.required.env_assertions or ()
    nl_assertions = replay.required.nl_assertions or ()
    action_texts = [_describe_action(action) for action in replay.task.actions]
    return {
        "DB": [("the final state is the expected one", replay.state_is_right)],
        "ENV_ASSERTION": [(str(each), _holds(replay.environment, each)) for each in assertions],
        "ACTION": zip(action_texts, replay.actions_made, strict=True),
        "COMMUNICATE": told.items(),
        "NL_ASSERTION": [(text, nl_verdicts.get(text)) for text in nl_assertions],
    }


def _as_criteria(
    findings: _Findings, required: Criteria, reasons: Mapping[str, str]
) -> tuple[Criterion, ...]:
    criteria = []
    for part, results in findings.items():
        counts = part in required.reward_basis
        for text, met in results:
            reason = reasons.get(text, "")
            criteria.append(
                Criterion(part=part, description=text, met=met, counts=counts, reason=reason)
            )
    return tuple(criteria)


def _flags(
    replay: _Replay, criteria: Sequence[Criterion], loose_matches: Sequence[str]
) -> tuple[str, ...]:
    """Returns warnings that the grade may be wrong, to be shown beside it."""
    flags = []
    if "COMMUNICATE" in replay.required.reward_basis:
        flags += [f"'{text}' {LOOSE_MATCH}" for text in loose_matches]
    if any(each.counts and each.met is None and not each.reason for each in criteria):
        flags.append(STATE_ALONE)
    fails_on_state = "DB" in replay.required.reward_basis and not replay.state_is_right
    if fails_on_state and not differences(replay.expected_state, replay.final_state, ordered=False):
        flags.append(ONLY_ORDER)
    return tuple(flags)


def _failure(replay: _Replay, criteria: tuple[Criterion, ...], flags: tuple[str, ...]) -> Grade:
    """A failing grade, with the differences and the tool calls that explain it."""
    suite, task = replay.suite, replay.task
    missing, unexpected = unmatched_writes(suite.domain, task, replay.calls)
    if "ACTION" in replay.required.reward_basis:
        outcomes = zip(task.actions, replay.actions_made, strict=True)
        missing = [action for action, was_made in outcomes if not was_made]

    expected_state = replay.expected_state
    if not suite.settles_between_actions:
        # Recompute the expected state with its dependent values updated. Otherwise the list of
        # differences would include some that no agent could have avoided.
        expected_state = replay.run_task_actions(settle=True)
    return Grade(
        success=False,
        criteria=criteria,
        differences=tuple(differences(expected_state, replay.final_state)),
        missing_calls=tuple(action.request() for action in missing),
        wrong_calls=tuple(unexpected) if replay.required.specifies_state else (),
        flags=flags,
    )


def _holds(environment: Environment, assertion: Assertion) -> bool:
    """Whether an assertion is true of the environment's state. A `ToolError` counts as false."""
    try:
        answer = environment.invoke(assertion)
    except ToolError:
        return False
    if isinstance(answer, str):
        raise InputError(
            f"{assertion.func_name} is not an assertion: it gives text, not true or false"
        )
    return bool(answer) == assertion.assert_value


def _check_communication(
    task: Task, required: Criteria, turns: Sequence[Turn], spoken: bool, solo: bool, language: str
) -> tuple[dict[str, bool | None], list[str]]:
    """Checks that the agent said each value in the task's `communicate_info`.

    τ²-bench accepts any substring of the agent's text, even of an *aside* (text that came with a
    tool call and was never sent). A strict task needs the whole value in a message that was sent.
    Other languages need the whole value too, since "12,86" isn't 1286, but an aside still counts.
    In a timed call only what was played counts, and a value that was cut off must be said whole.

    Returns:
        Whether each value was said, and the values that passed only by τ²-bench's looser rule.
    """
    said, asides, unplayed = [], [], []
    for turn in turns:
        if turn.speaker == "agent":
            said.append(turn.said)
            asides += [call.aside for call in turn.tool_calls if not turn.parts]
            unplayed += [part.unplayed for part in turn.parts if part.speaker == "agent"]
    written = said + asides
    # With no caller, all that the agent writes is its answer to the ticket.
    sent = written if solo else said

    told: dict[str, bool | None] = {}
    loose_matches = []
    for text in required.communicate_info or ():
        by_value = any(agent_tells(text, message, language) for message in sent)
        as_substring = any(text.lower() in message.lower().replace(",", "") for message in written)
        was_cut_off = any(agent_tells(text, dropped, language) for dropped in unplayed)
        if task.strict or was_cut_off:
            told[text] = by_value
        elif language != ENGLISH:
            told[text] = by_value or any(agent_tells(text, aside, language) for aside in asides)
        else:
            told[text] = as_substring or (spoken and by_value)
        if told[text] and not by_value:
            loose_matches.append(text)
    return told, loose_matches


def _has_doubt(criteria: Iterable[Criterion]) -> bool:
    return any(each.counts and is_in_doubt(each) for each in criteria)


def _describe_action(action: Action) -> str:
    return str(action) if action.shows is None else f"a call that shows {action.shows}"
