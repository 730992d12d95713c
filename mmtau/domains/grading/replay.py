"""Grading by replay: a conversation's calls are run again and compared with the task's own."""

from collections.abc import Iterable, Mapping, Sequence

from mmtau import fields
from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.differences import differences, same
from mmtau.domains.state import State, ToolError
from mmtau.domains.tasks import SPEAKERS, Action, Assertion, Criteria, Task
from mmtau.errors import InputError
from mmtau.records import Criterion, Ending, Grade, RewardPart, ToolCall, ToolRequest, Turn

STATE_ALONE = "graded on state alone: no model judged its natural-language assertions"
ONLY_ORDER = "the final state differs from the expected one only in the order of a list"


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
) -> Grade | None:
    """Grades as τ²-bench does, but gives None where the task has nothing that can be checked.

    If `spoken`, required information is also matched by value.
    """
    required = task.evaluation_criteria
    if required is None:
        return None

    environment = Environment(suite, task, solo=solo)
    start = environment.unrestricted()
    # A call that failed changed nothing, even if it met an older tool that was stricter.
    calls = [
        call if call.error else environment.call(turn.speaker, call)
        for turn in turns
        for call in turn.tool_calls
    ]
    final = environment.state
    unspecified = not required.specifies_state
    gold = final if unspecified else _gold_state(start, task, suite.settles_gold)
    state_is_right = not differences(gold, final)
    made = (_in_order if task.strict else _in_any_order)(task.actions, calls)
    told, lax = _communicated(task, required, turns, spoken, solo)

    findings: dict[RewardPart, Iterable[tuple[str, bool | None]]] = {
        "DB": [("the final state is the expected one", state_is_right)],
        "ENV_ASSERTION": [(str(a), _holds(environment, a)) for a in required.env_assertions or ()],
        "ACTION": zip(map(_step, task.actions), made, strict=True),
        "COMMUNICATE": told.items(),
        "NL_ASSERTION": [(a, (nl_verdicts or {}).get(a)) for a in required.nl_assertions or ()],
    }
    criteria = tuple(
        Criterion(
            part=part,
            description=text,
            met=met,
            counts=part in required.reward_basis,
            reason=nl_reasons.get(text, ""),
        )
        for part, found in findings.items()
        for text, met in found
    )
    if not is_checkable(task, criteria, ending):
        return None
    counted = [criterion.met for criterion in criteria if criterion.counts]

    flags = lax if "COMMUNICATE" in required.reward_basis else []
    if None in counted:
        flags.append(STATE_ALONE)
    judged_by_state = "DB" in required.reward_basis
    if judged_by_state and not state_is_right and not differences(gold, final, ordered=False):
        flags.append(ONLY_ORDER)
    if ending.is_finished and False not in counted:
        return Grade(success=True, criteria=criteria, flags=tuple(flags))

    missing, wrong = _unpaired_writes(suite, task, calls)
    if "ACTION" in required.reward_basis:
        missing = [action for action, met in zip(task.actions, made, strict=True) if not met]
    # An unsettled state would show the reader differences that no agent could have avoided.
    expected = gold if unspecified or suite.settles_gold else _gold_state(start, task, settle=True)
    return Grade(
        success=False,
        criteria=criteria,
        differences=tuple(differences(expected, final)),
        missing_calls=tuple(action.request() for action in missing),
        wrong_calls=() if unspecified else tuple(wrong),
        flags=tuple(flags),
    )


def is_checkable(task: Task, criteria: Iterable[Criterion], ending: Ending) -> bool:
    """Whether any criterion that counts was decided, and could have been failed."""
    if task.needs_grader and not ending.is_finished:
        # The conversation broke off, so it fails whatever a grader would say.
        return True
    specifies_state = (task.evaluation_criteria or Criteria()).specifies_state
    decided = [each for each in criteria if each.counts and each.met is not None]
    return any(each.part != "DB" or specifies_state for each in decided)


def _gold_state(start: Environment, task: Task, settle: bool) -> State:
    environment = start.unrestricted()
    for turn in task.history:
        for call in turn.tool_calls:
            environment.call(turn.speaker, call)
    for action in task.actions:
        environment.call(SPEAKERS[action.requestor], action.request(), settle=settle)
    return environment.state


def _holds(environment: Environment, assertion: Assertion) -> bool:
    try:
        answer = environment.invoke(assertion)
    except ToolError:
        return False
    if isinstance(answer, str):
        raise InputError(f"{assertion.func_name} is no assertion: it gives text, not true or false")
    return bool(answer) == assertion.assert_value


def _matches(action: Action, call: ToolCall, *, ordered: bool = True) -> bool:
    if action.shows is not None:
        return not call.error and action.shows in call.result
    if action.name != call.name or call.malformed is not None:
        return False
    # τ²-bench compares the keys of the call that was made, so one that omits some still matches.
    keys = call.arguments if action.compare_args is None else action.compare_args
    pairs = ((action.arguments.get(key), call.arguments.get(key)) for key in keys)
    return all(same(wanted, given, ordered=ordered) for wanted, given in pairs)


def _in_any_order(actions: Sequence[Action], calls: Sequence[ToolCall]) -> list[bool]:
    return [any(_matches(action, call) for call in calls) for action in actions]


def _in_order(actions: Sequence[Action], calls: Sequence[ToolCall]) -> list[bool]:
    remaining = [call for call in calls if not call.error]
    made = []
    for action in actions:
        at = next((i for i, call in enumerate(remaining) if _matches(action, call)), None)
        made.append(at is not None)
        remaining = remaining if at is None else remaining[at + 1 :]
    return made


def _communicated(
    task: Task, required: Criteria, turns: Sequence[Turn], spoken: bool, solo: bool
) -> tuple[dict[str, bool], list[str]]:
    """Whether each required text was told, and flags for those told only in the lax sense."""
    said = [turn.said for turn in turns if turn.speaker == "agent"]
    asides = [call.aside for turn in turns if turn.speaker == "agent" for call in turn.tool_calls]
    # With no caller, all that the agent writes is its answer to the ticket.
    sent = said + asides if solo else said
    told, flags = {}, []
    for text in required.communicate_info or ():
        by_value = any(fields.tells(text, message) for message in sent)
        as_substring = any(text.lower() in m.lower().replace(",", "") for m in said + asides)
        told[text] = by_value if task.strict else as_substring or (spoken and by_value)
        if told[text] and not by_value:
            flags.append(f"'{text}' passes only as part of another value, or of text never sent")
    return told, flags


def _unpaired_writes(
    suite: Suite, task: Task, calls: Sequence[ToolCall]
) -> tuple[list[Action], list[ToolRequest]]:
    """The task's writes that no call made, and the writes that it didn't ask for, or only once."""
    spare = [call for call in calls if call.effect != "read" and not call.error]
    missing = []
    for action in (action for action in task.actions if suite.domain.writes(action.name)):
        if twin := next((call for call in spare if _matches(action, call, ordered=False)), None):
            spare.remove(twin)
        else:
            missing.append(action)
    return missing, [ToolRequest(name=c.name, arguments=c.arguments, id=c.id) for c in spare]


def _step(action: Action) -> str:
    return str(action) if action.shows is None else f"a call that shows {action.shows}"
