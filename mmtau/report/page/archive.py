"""The conversations that the page carries, compressed in chunks that it opens on demand."""

import base64
import gzip
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from pydantic_core import to_json

from mmtau.analysis.run_analysis import Analysis, labelled, labelled_spoiled
from mmtau.domains.tasks import Task
from mmtau.fields import unlistenable
from mmtau.ingest import label_sheet_format as sheet
from mmtau.judges.case import Case
from mmtau.metrics.counts import UNCONFIRMED, Count, count, find_consents
from mmtau.metrics.definitions import DEFINITIONS
from mmtau.metrics.tally import is_undecided
from mmtau.records import Assessment, Conversation, Labels
from mmtau.report.naming import naming_of
from mmtau.report.page.highlights import highlights
from mmtau.store import Store

_CHUNK = 100
"""Conversations: enough to compress well, and few enough to open at once."""


@dataclass(frozen=True)
class Archive:
    """Each part is JSON, gzipped, in base 64: text that no parser can mistake for markup."""

    index: str
    """All that the list of conversations shows and filters by."""
    chunks: Sequence[str]


def pack(store: Store, analysis: Analysis) -> Archive:
    packer = _Packer(store, analysis)
    reported = {result.condition for result in analysis.conditions}
    spoiled = labelled_spoiled(store, analysis.judge)
    assessments = chain(
        labelled(store, analysis.judge),
        (attempt for attempt in spoiled if attempt.conversation.condition in reported),
    )
    rows: list[Mapping[str, object]] = []
    chunks: list[str] = []
    while batch := list(islice(assessments, _CHUNK)):
        rows += [packer.row(assessment) | {"chunk": len(chunks)} for assessment in batch]
        chunks.append(_packed({a.conversation.id: packer.transcript(a) for a in batch}))
    policies = store.policies()
    naming = naming_of(analysis)
    index = {
        "created": analysis.manifest.created,
        "judge": analysis.judge,
        "metrics": {name: definition._asdict() for name, definition in DEFINITIONS.items()},
        "sheet": {"columns": sheet.COLUMNS, "questions": sheet.QUESTIONS},
        "conditions": [
            {
                "name": naming.name(result.condition),
                "domain": result.domain,
                "policy": policies.get(result.condition, ""),
                "twin": naming.place(twin)
                if (twin := result.readiness and result.readiness.twin)
                else None,
            }
            for result in analysis.conditions
        ],
        "rows": rows,
    }
    return Archive(_packed(index), chunks)


class _Packer:
    def __init__(self, store: Store, analysis: Analysis) -> None:
        self._all_judged = analysis.all_judged
        self._naming, self._tasks = naming_of(analysis), store.tasks()
        self._people = store.labels_by_people().values()
        results = analysis.conditions
        self._lost = {
            c.conversation for r in results if r.readiness for c in r.readiness.lost_calls
        }
        self._unlistenable = {u.conversation for r in results for u in r.operation.unlistenable}

    def row(self, assessment: Assessment) -> dict[str, object]:
        conversation = assessment.conversation
        by_people = [
            labels[conversation.id] for labels in self._people if conversation.id in labels
        ]
        consents = find_consents(assessment, by_people).values()
        counts = count(assessment, consents, all_judged=self._all_judged)
        outcome = _outcome(conversation, counts.get("success"))
        tags = {f"outcome={outcome}", *self._tags(assessment, outcome)}
        if UNCONFIRMED.intersection(consents):
            tags.add("has=unconfirmed_call")
        if "unknown" in consents:
            tags.add("has=unknown_consent")
        return {
            "id": conversation.id,
            "digest": sheet.digest(conversation),
            "task": conversation.task_id,
            "trial": conversation.trial,
            "condition": self._naming.place(conversation.condition),
            "outcome": outcome,
            "turns": sum(bool(turn.said) for turn in conversation.turns),
            "tags": sorted(tags),
            "counts": {n: c[:2] for n, c in counts.items() if c.total and n in DEFINITIONS},
        }

    def transcript(self, assessment: Assessment) -> dict[str, object]:
        conversation, task = assessment.conversation, self._task(assessment)
        flawed = conversation.turns if conversation.id in self._unlistenable else ()
        return dict(assessment) | {
            "conversation": _with_turns(conversation),
            "status": conversation.status,
            "scenario": str(task.user_scenario.instructions) if task else "",
            "places": sheet.places(Case(conversation, task, "")) if task else {},
            "marks": highlights(assessment),
            "unlistenable": [unlistenable(t.said) if t.speaker == "agent" else [] for t in flawed],
        }

    def _tags(self, assessment: Assessment, outcome: str) -> Iterator[str]:
        conversation, checks = assessment.conversation, assessment.checks
        labels, task = assessment.labels or Labels(), self._task(assessment)
        yield f"persona={conversation.condition.persona}"
        yield f"intent={(task and task.intent) or 'unknown'}"
        yield f"faults={len(task.faults) if task else 'unknown'}"
        if outcome == "failed" and assessment.labels:
            yield f"cause={labels.cause or 'unknown'}"
        if labels.caller_fault in ("minor", "critical"):
            yield f"caller={labels.caller_fault}"
        if conversation.id in self._lost:
            yield "outcome=lost"
        if conversation.status != "outage":
            yield from (f"heard={hearing.field.kind}" for hearing in checks.hearings)
            yield from (f"misheard={h.field.kind}" for h in checks.hearings if not h.right)
            yield from (f"used={u.field.kind}" for u in checks.field_uses if u.right is not None)
        features = {
            "misheard_field": not all(hearing.right for hearing in checks.hearings),
            "wrong_field_used": any(use.right is False for use in checks.field_uses),
            "tool_error": any(call.error for t in conversation.turns for call in t.tool_calls),
            "transfer": labels.escalation in ("necessary", "unnecessary"),
            "unlistenable": conversation.id in self._unlistenable,
            "warning": conversation.warnings or (conversation.grade and conversation.grade.flags),
            "no_labels": conversation.needs_labels and not assessment.labels,
            "undecided_assertion": is_undecided(conversation),
            "outage": conversation.status == "outage",
        }
        yield from (f"has={feature}" for feature, present in features.items() if present)

    def _task(self, assessment: Assessment) -> Task | None:
        conversation = assessment.conversation
        return self._tasks.get((conversation.condition.domain, conversation.task_id))


def _with_turns(conversation: Conversation) -> dict[str, object]:
    """The page shows turns, so it carries them in place of the events."""
    fields = dict(conversation)
    del fields["events"]
    return fields | {"turns": conversation.turns}


def _outcome(conversation: Conversation, success: Count | None) -> str:
    if success and success.total:
        return "passed" if success.hits else "failed"
    return "ungraded" if conversation.status == "ungraded" else "unscored"


def _packed(value: object) -> str:
    content = to_json(value, inf_nan_mode="strings")
    return base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()
