"""Builds pandas data frames of a run's metrics, conversations, turns and tool calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from mmtau.analysis.agreement.ratings import CONVERSATION_LABELS, UNIT_LABELS
from mmtau.analysis.comparison.differences import Comparison
from mmtau.analysis.judge_choice import choose_judge
from mmtau.analysis.run_analysis import Analysis, labelled
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Difference, MetricValue
from mmtau.records import FACTORS, Conversation, Labels
from mmtau.report.exports.conversations import (
    KEY_COLUMNS,
    SPEAKER_COLUMNS,
    criteria_columns,
    criteria_fields,
    key_fields,
    speaker_fields,
    totals,
    why_failed,
    with_rulings,
)
from mmtau.store import Store

if TYPE_CHECKING:
    from pandas import DataFrame

    from mmtau.analysis.realism.comparison import Realism

_Row = Mapping[str, object]

_TURN_KEYS = ("conversation", "task_id", "trial", *FACTORS, "turn", "speaker")
_TURN_LABELS = (*UNIT_LABELS["agent_turns"], *UNIT_LABELS["caller_turns"])
_STAGE_SECONDS = ("reply_seconds", "tts_seconds", "asr_seconds")

_METRIC_COLUMNS = (
    *("condition", *FACTORS, "metric", *MetricValue.model_fields),
    *("attempted", "scored", "errored", "ungraded", "undecided", "redone", "delays"),
)
_CONVERSATION_COLUMNS = (
    *KEY_COLUMNS,
    *("intent", "faults", "turns", "tool_calls", "cost", "word_errors", "words", "why_failed"),
    "tags",
    *(*CONVERSATION_LABELS, "status", *SPEAKER_COLUMNS),
)
_TURN_COLUMNS = (
    *_TURN_KEYS,
    *("said", "heard", "tool_calls", "audio", "audio_seconds", *_STAGE_SECONDS),
    *(*_TURN_LABELS, "evidence"),
    *("kind", "start_ms", "end_ms", "interrupted", "said_source", "heard_source", "spoken"),
)
_TOOL_CALL_COLUMNS = (*_TURN_KEYS, "call", "name", "arguments", "result", "error", "effect")
_DIFFERENCE_COLUMNS = (
    *("condition", *FACTORS),
    *(*Difference.model_fields, *Difference.model_computed_fields, "regressed"),
)

# These types are fixed, because pandas would otherwise infer different ones depending on how many
# values are missing.
_COLUMN_TYPES = {
    "boolean": ("success", "goal_achieved", *_TURN_LABELS),
    "float64": ("snr", "value", "low", "high", "cost", "audio_seconds", *_STAGE_SECONDS),
    "Int64": ("count", "start_ms", "end_ms"),
}


def metrics(analysis: Analysis) -> "DataFrame":
    """A row for each metric of each condition. Only timed conditions have those of timing."""
    rows = []
    for result in analysis.conditions:
        for name, metric in result.all_metrics.items():
            if result.delays or not define(name).needs_times:
                row = {"condition": result.name, "metric": name}
                rows.append({**row, **dict(result), **dict(metric)})
    return _frame(rows, _METRIC_COLUMNS)


def conversations(store: Store, judge: str | None = None) -> "DataFrame":
    """A row for each conversation, with the labels of that judge or of the default one."""
    columns = (*_CONVERSATION_COLUMNS, *criteria_columns(store))
    return _frame(_conversation_rows(store, judge), columns)


def turns(store: Store, judge: str | None = None) -> "DataFrame":
    """A row for each turn, with the labels of that judge or of the default one."""
    return _frame(_turn_rows(store, judge), _TURN_COLUMNS)


def tool_calls(store: Store) -> "DataFrame":
    """A row for each tool call."""
    return _frame(_tool_call_rows(store), _TOOL_CALL_COLUMNS)


def differences(comparison: Comparison) -> "DataFrame":
    """A row for each metric of each pair of conditions. The factors are the later run's."""
    rows = []
    for pairing in comparison.pairings:
        for name, difference in pairing.differences.items():
            row = {"condition": pairing.name, "regressed": name in pairing.regressed}
            rows.append({**row, **dict(pairing.after), **difference.model_dump()})
    return _frame(rows, _DIFFERENCE_COLUMNS)


def caller_gaps(realism: "Realism") -> "DataFrame":
    """A row for each measure of the callers in each simulated condition."""
    rows = []
    for each in realism.conditions:
        for gap in each.gaps:
            row: dict[str, object] = {"condition": each.name, **dict(each.condition), **dict(gap)}
            for name, side in (("simulated", gap.simulated), ("real", gap.real)):
                row[name] = side.value if side else None
                if side:
                    row |= {f"{name}_low": side.low, f"{name}_high": side.high}
            rows.append(row)
    sides = [f"{side}{end}" for side in ("simulated", "real") for end in ("", "_low", "_high")]
    frame = _frame(rows, ("condition", *FACTORS, "measure", *sides, "finding", "setting"))
    return frame.astype(dict.fromkeys(sides, float))


def _conversation_rows(store: Store, judge: str | None) -> Iterator[_Row]:
    tasks = store.tasks()
    for assessment, rulings in with_rulings(store, labelled(store, choose_judge(store, judge))):
        conversation = assessment.conversation
        task = tasks.get((conversation.condition.domain, conversation.task_id))
        yield {
            **key_fields(conversation),
            **totals(conversation),
            **criteria_fields(rulings),
            **speaker_fields(conversation),
            **dict(assessment.labels or Labels()),
            "intent": task.intent if task else None,
            "faults": len(task.faults) if task else None,
            "tags": ", ".join(task.tags) if task else None,
            "word_errors": assessment.checks.word_errors,
            "words": assessment.checks.words,
            "why_failed": "\n".join(why_failed(conversation)) or None,
        }


def _turn_rows(store: Store, judge: str | None) -> Iterator[_Row]:
    for assessment in labelled(store, choose_judge(store, judge)):
        labels = assessment.labels or Labels()
        by_turn = {label.turn: dict(label) for label in (*labels.agent_turns, *labels.caller_turns)}
        for index, turn in enumerate(assessment.conversation.turns):
            yield {
                **_turn_keys(assessment.conversation, index),
                **dict(turn),
                **{f"{stage}_seconds": seconds for stage, seconds in turn.latency},
                **by_turn.get(index, {}),
                "tool_calls": len(turn.tool_calls),
            }


def _tool_call_rows(store: Store) -> Iterator[_Row]:
    for conversation in store.conversations():
        for index, turn in enumerate(conversation.turns):
            for position, call in enumerate(turn.tool_calls):
                yield {**_turn_keys(conversation, index), "call": position, **dict(call)}


def _turn_keys(conversation: Conversation, index: int) -> _Row:
    return {
        **key_fields(conversation),
        "conversation": conversation.id,
        "turn": index,
        "speaker": conversation.turns[index].speaker,
    }


def _frame(rows: Iterable[_Row], columns: Sequence[str]) -> "DataFrame":
    """A frame of these columns, which have the same types in every run."""
    # Imported here because pandas is slow to load, and most commands don't need it.
    from pandas import DataFrame

    values = [list(map(row.get, columns)) for row in rows]
    types = {}
    for column_type, names in _COLUMN_TYPES.items():
        types.update({name: column_type for name in names if name in columns})
    return DataFrame(values, columns=columns).astype(types)
