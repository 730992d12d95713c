"""Grading by replay: a conversation's calls are run again and compared with the task's own."""

from collections.abc import Iterator, Mapping, Sequence

from mmtau import fields
from mmtau.domains.differences import differences, same
from mmtau.domains.domain import Suite
from mmtau.domains.state import State, ToolError
from mmtau.domains.tasks import SPEAKERS, Action, Assertion, Criteria, Task
from mmtau.domains.world import World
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
) -> Grade:
    """Grades as τ²-bench does. If `spoken`, required information is also matched by value."""
    finished = ending in (Ending.USER_STOP, Ending.AGENT_STOP)
    required = task.evaluation_criteria
    if required is None:
        return Grade(success=finished)

    world = World(suite, task, solo=solo)
    calls = [world.call(turn.speaker, call) for turn in turns for call in turn.tool_calls]
    final, gold = world.state, _gold_state(suite, task)
    comparable = required.actions is not None or required.env_assertions is not None
    wrong_state = differences(gold, final) if comparable else []
    made = _in_order(task.actions, calls) if task.strict else _in_any_order(task.actions, calls)
    told, lax = _communicated(task, required, turns, spoken)

    findings: list[tuple[RewardPart, str, bool | None]] = [
        ("DB", "the final state is the expected one", not wrong_state)
    ]
    findings += [
        ("ENV_ASSERTION", _claim(a), _holds(world, a)) for a in required.env_assertions or ()
    ]
    findings += [("ACTION", _step(a), met) for a, met in zip(task.actions, made, strict=True)]
    findings += [("COMMUNICATE", text, met) for text, met in told.items()]
    findings += [
        ("NL_ASSERTION", a, (nl_verdicts or {}).get(a)) for a in required.nl_assertions or ()
    ]
    criteria = tuple(
        Criterion(part=part, description=text, met=met, counts=part in required.reward_basis)
        for part, text, met in findings
    )

    flags = list(lax) if "COMMUNICATE" in required.reward_basis else []
    if any(criterion.counts and criterion.met is None for criterion in criteria):
        flags.append(STATE_ALONE)
    if (
        wrong_state
        and "DB" in required.reward_basis
        and not differences(gold, final, ordered=False)
    ):
        flags.append(ONLY_ORDER)
    if finished and not any(c.counts and c.met is False for c in criteria):
        return Grade(success=True, criteria=criteria, flags=tuple(flags))
    return Grade(
        success=False,
        criteria=criteria,
        differences=tuple(differences(_gold_state(suite, task, settle=True), final))
        if comparable
        else (),
        missing_calls=tuple(_missing_calls(suite, task, required, calls, made)),
        wrong_calls=tuple(_wrong_calls(task, calls)),
        flags=tuple(flags),
    )


def _gold_state(suite: Suite, task: Task, *, settle: bool = False) -> State:
    """τ²-bench doesn't settle between gold actions. A reader is better served if it does."""
    world = World(suite, task.model_copy(update={"user_tools": None}))
    for message in (task.initial_state and task.initial_state.message_history) or ():
        for past in message.tool_calls or ():
            speaker = SPEAKERS["user" if message.role == "user" else "assistant"]
            world.call(speaker, ToolRequest(name=past.name, arguments=past.arguments))
    for action in task.actions:
        world.call(SPEAKERS[action.requestor], action.request(), settle=settle)
    return world.state


def _holds(world: World, assertion: Assertion) -> bool:
    try:
        return bool(world.invoke(assertion)) == assertion.assert_value
    except ToolError:
        return False


def _matches(action: Action, call: ToolCall) -> bool:
    if action.shows is not None:
        return not call.error and action.shows in call.result
    compared = call.arguments if action.compare_args is None else action.compare_args
    return (
        action.name == call.name
        and call.malformed is None
        and all(same(action.arguments.get(key), call.arguments.get(key)) for key in compared)
    )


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
    task: Task, required: Criteria, turns: Sequence[Turn], spoken: bool
) -> tuple[dict[str, bool], list[str]]:
    """Whether each required text was told, and flags for those told only in the lax sense."""
    said = [turn.said for turn in turns if turn.speaker == "agent"]
    asides = [call.aside for turn in turns if turn.speaker == "agent" for call in turn.tool_calls]
    told, flags = {}, []
    for text in required.communicate_info or ():
        by_value = any(fields.tells(text, message) for message in said)
        as_substring = any(text.lower() in m.lower().replace(",", "") for m in said + asides)
        told[text] = by_value if task.strict else as_substring or (spoken and by_value)
        if told[text] and not by_value:
            flags.append(f"'{text}' passes only as part of another value, or of text never sent")
    return told, flags


def _missing_calls(
    suite: Suite, task: Task, required: Criteria, calls: Sequence[ToolCall], made: Sequence[bool]
) -> Iterator[ToolRequest]:
    tools = suite.domain.agent_tools | suite.domain.caller_tools
    succeeded = [call for call in calls if not call.error]
    for action, met in zip(task.actions, made, strict=True):
        if "ACTION" in required.reward_basis:
            missing = not met
        else:
            writes = action.name in tools and tools[action.name].effect != "read"
            missing = writes and not any(_matches(action, call) for call in succeeded)
        if missing:
            yield action.request()


def _wrong_calls(task: Task, calls: Sequence[ToolCall]) -> Iterator[ToolRequest]:
    for call in calls:
        changed_state = call.effect != "read" and not call.error
        if changed_state and not any(_matches(action, call) for action in task.actions):
            yield ToolRequest(name=call.name, arguments=call.arguments, id=call.id)


def _claim(assertion: Assertion) -> str:
    claim = _signature(assertion.func_name, assertion.arguments)
    return claim if assertion.assert_value else f"not {claim}"


def _step(action: Action) -> str:
    if action.shows is not None:
        return f"a call that shows {action.shows}"
    return _signature(action.name, action.arguments if action.compare_args != () else {})


def _signature(name: str, arguments: Mapping[str, object]) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
