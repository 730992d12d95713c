"""A run as tidy pandas frames: one kind of thing a frame, and one of them a row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from mmtau.analysis.agreement.ratings import CONVERSATION_LABELS
from mmtau.analysis.comparison.differences import Comparison
from mmtau.analysis.judge_choice import choose_judge
from mmtau.analysis.run_analysis import Analysis, labelled
from mmtau.metrics.estimates import Difference, MetricValue
from mmtau.records import AgentTurnLabel, CallerTurnLabel, Condition, Conversation, Label, Labels
from mmtau.report.exports.conversations import COLUMNS, heading, totals, why_failed
from mmtau.store import Store

if TYPE_CHECKING:
    from pandas import DataFrame

_KEYS = ("conversation", "task_id", "trial", *Condition.model_fields, "turn", "speaker")
_TURN_LABELS = [
    name
    for name in AgentTurnLabel.model_fields | CallerTurnLabel.model_fields
    if name not in Label.model_fields
]
_NULLABLE = dict.fromkeys(["success", "goal_achieved", *_TURN_LABELS], "boolean")
_NUMBERS = ("snr", "value", "low", "high", "cost", "audio_seconds")
_STAGES = ("reply_seconds", "tts_seconds", "asr_seconds")
_TYPES = _NULLABLE | dict.fromkeys(_NUMBERS + _STAGES, "float64") | {"count": "Int64"}


def metrics(analysis: Analysis) -> "DataFrame":
    """A row for each metric of each condition."""
    counts = ("attempted", "scored", "errored", "ungraded", "undecided", "redone")
    rows = (
        {"condition": result.name, "metric": name} | dict(result) | dict(metric)
        for result in analysis.conditions
        for name, metric in result.metrics.items()
    )
    return _frame(
        rows, ["condition", *Condition.model_fields, "metric", *MetricValue.model_fields, *counts]
    )


def conversations(store: Store, judge: str | None = None) -> "DataFrame":
    tasks = store.tasks()

    def rows() -> Iterator[Mapping[str, object]]:
        for assessment in labelled(store, choose_judge(store, judge)):
            conversation, checks = assessment.conversation, assessment.checks
            task = tasks.get((conversation.condition.domain, conversation.task_id))
            yield {
                **heading(conversation),
                **totals(conversation),
                **dict(assessment.labels or Labels()),
                "intent": task and task.intent,
                "faults": task and len(task.faults),
                "word_errors": checks.word_errors,
                "words": checks.words,
                "why_failed": "\n".join(why_failed(conversation)) or None,
            }

    more = ("intent", "faults", "turns", "tool_calls", "cost", "word_errors", "words", "why_failed")
    return _frame(rows(), [*COLUMNS, *more, *CONVERSATION_LABELS, "status"])


def turns(store: Store, judge: str | None = None) -> "DataFrame":
    def rows() -> Iterator[Mapping[str, object]]:
        for assessment in labelled(store, choose_judge(store, judge)):
            labels = assessment.labels or Labels()
            both: list[Label] = [*labels.agent_turns, *labels.caller_turns]
            by_turn = {label.turn: dict(label) for label in both}
            for index, turn in enumerate(assessment.conversation.turns):
                yield {
                    **_keys(assessment.conversation, index),
                    **dict(turn),
                    **{f"{stage}_seconds": seconds for stage, seconds in turn.latency},
                    **by_turn.get(index, {}),
                    "tool_calls": len(turn.tool_calls),
                }

    spoken = ("said", "heard", "tool_calls", "audio", "audio_seconds", *_STAGES)
    return _frame(rows(), [*_KEYS, *spoken, *_TURN_LABELS, "evidence"])


def tool_calls(store: Store) -> "DataFrame":
    rows = (
        {**_keys(conversation, index), "call": position, **dict(call)}
        for conversation in store.conversations()
        for index, turn in enumerate(conversation.turns)
        for position, call in enumerate(turn.tool_calls)
    )
    return _frame(rows, [*_KEYS, "call", "name", "arguments", "result", "error", "effect"])


def differences(comparison: Comparison) -> "DataFrame":
    """A row for each metric of each pair of conditions. The factors are the later run's."""
    rows = (
        {"condition": pairing.name, "regressed": difference.metric in pairing.regressed}
        | dict(pairing.after)
        | difference.model_dump()
        for pairing in comparison.pairings
        for difference in pairing.differences.values()
    )
    columns = [*Difference.model_fields, *Difference.model_computed_fields, "regressed"]
    return _frame(rows, ["condition", *Condition.model_fields, *columns])


def _keys(conversation: Conversation, turn: int) -> dict[str, object]:
    speaker = conversation.turns[turn].speaker
    return heading(conversation) | {
        "conversation": conversation.id,
        "turn": turn,
        "speaker": speaker,
    }


def _frame(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> "DataFrame":
    """Columns have the same types in every run, however many of their values are missing."""
    from pandas import DataFrame

    frame = DataFrame(([row.get(name) for name in columns] for row in rows), columns=columns)
    return frame.astype({name: kind for name, kind in _TYPES.items() if name in columns})
