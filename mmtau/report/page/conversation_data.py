"""Builds each conversation's data for the HTML report's scripts: a list row and a transcript.

A row has "tags", such as `outcome=failed` or `has=tool_error`, which the list's filters match. A
reply is "unlistenable" if it makes no sense when spoken, such as a Markdown table.
"""

from collections.abc import Collection, Iterable, Iterator

from mmtau.analysis.causes import CauseShare
from mmtau.analysis.field_table import changed_parts
from mmtau.analysis.run_analysis import Analysis
from mmtau.domains.tasks import Task
from mmtau.fields import language_to_read, unlistenable
from mmtau.ingest import label_sheet_format as sheet
from mmtau.judges.case import Case
from mmtau.metrics.consent import UNCONFIRMED, Consent, Place, find_consents
from mmtau.metrics.counts import count
from mmtau.metrics.criteria import count_rulings, final_rulings
from mmtau.metrics.shares import Count
from mmtau.metrics.tally import is_undecided
from mmtau.records import Assessment, Checks, Conversation, Labels, Ruling
from mmtau.report.naming import confusion_name, name_conditions
from mmtau.report.overview.facts import metric_names
from mmtau.report.page.call_causes import call_cause
from mmtau.report.page.highlights import highlights
from mmtau.report.page.timeline import timeline_data
from mmtau.store import Store


class ConversationData:
    """Turns a run's conversations into the values that the page's scripts read."""

    def __init__(self, store: Store, analysis: Analysis) -> None:
        self.metric_names = metric_names(analysis)
        self._all_judged = analysis.all_judged
        self._naming = name_conditions(analysis)
        self._tasks = store.tasks()
        self._human_labels = store.labels_by_people()
        self._failed_in_voice_only: set[str] = set()
        self._with_unlistenable_reply: set[str] = set()
        self._causes: dict[str, list[CauseShare]] = {}
        for result in analysis.conditions:
            for cause in result.causes:
                for conversation_id in cause.conversations:
                    self._causes.setdefault(conversation_id, []).append(cause)
            if result.readiness:
                lost = result.readiness.lost_calls
                self._failed_in_voice_only.update(call.conversation for call in lost)
            replies = result.operation.unlistenable
            self._with_unlistenable_reply.update(reply.conversation for reply in replies)

    def row(self, assessment: Assessment) -> dict[str, object]:
        """Returns the conversation's list row, with the tags and counts used for filtering."""
        conversation = assessment.conversation
        consents = self._consents(assessment).values()
        counts = count(assessment, consents, all_judged=self._all_judged)
        outcome = _outcome(conversation, counts.get("success"))
        tag_turns = _mishearing_tags(assessment.checks) if conversation.status != "outage" else {}
        rulings = self._rulings(assessment)
        counts |= count_rulings(rulings)
        tag_turns |= _criteria_tags(rulings)
        tags = {*self._tags(assessment, outcome), *tag_turns}
        tags.update(f"has={feature}" for feature in self._features(assessment, consents))
        return {
            "id": conversation.id,
            "digest": sheet.digest(conversation),
            "task": conversation.task_id,
            "trial": conversation.trial,
            "condition": self._naming.position(conversation.condition),
            "outcome": outcome,
            "turns": sum(bool(turn.said) for turn in conversation.turns),
            "tags": sorted(tags),
            "tagTurns": tag_turns,
            "counts": {
                name: (each.hits, each.total)
                for name, each in counts.items()
                if each.total and name in self.metric_names
            },
        }

    def transcript(self, assessment: Assessment) -> dict[str, object]:
        """Returns the data that the page shows when the conversation is opened."""
        conversation, task = assessment.conversation, self._task(assessment)
        languages = _languages_of_turns(conversation)
        unlistenable_by_turn = []
        if conversation.id in self._with_unlistenable_reply:
            for turn in conversation.turns:
                said = turn.said if turn.speaker == "agent" else ""
                unlistenable_by_turn.append(unlistenable(said))
        causes = [
            call_cause(cause, assessment, self._consents(assessment))
            for cause in self._causes.get(conversation.id, ())
        ]
        return {
            **dict(assessment),
            "conversation": _with_turns(conversation),
            "status": conversation.status,
            "scenario": str(task.user_scenario.instructions) if task else "",
            "places": sheet.places(Case(conversation, task, "")) if task else {},
            "causes": causes,
            "rulings": self._rulings(assessment),
            "people": [
                {"rater": name, "labels": labels}
                for name, labels in self._by_people(assessment).items()
            ],
            "languages": languages,
            "marks": highlights(assessment),
            "timeline": timeline_data(assessment),
            "unlistenable": unlistenable_by_turn,
        }

    def _tags(self, assessment: Assessment, outcome: str) -> Iterator[str]:
        """The filters that the conversation matches, each as `key=value` in the page's address."""
        conversation, task = assessment.conversation, self._task(assessment)
        yield f"outcome={outcome}"
        if conversation.id in self._failed_in_voice_only:
            yield "outcome=lost"
        for factor, value in conversation.condition:
            if value is not None:
                yield f"{factor}={value:g}" if isinstance(value, float) else f"{factor}={value}"
        if conversation.dealt_speaker:
            yield f"speaker_group={conversation.dealt_speaker.group}"
        yield f"intent={task.intent if task and task.intent else 'unknown'}"
        yield f"faults={len(task.faults) if task else 'unknown'}"
        for tag in task.tags if task else ():
            yield f"tag={tag}"
        for cause in self._causes.get(conversation.id, ()):
            yield f"cause={cause.cause}"
        if assessment.labels and assessment.labels.caller_fault in ("minor", "critical"):
            yield f"caller={assessment.labels.caller_fault}"
        if conversation.status != "outage":
            yield from _field_tags(assessment.checks)

    def _features(self, assessment: Assessment, consents: Collection[Consent]) -> list[str]:
        """Returns the values of the `has` filter, such as "tool_error", that apply here."""
        conversation, checks = assessment.conversation, assessment.checks
        labels = assessment.labels or Labels()
        tool_calls = [call for turn in conversation.turns for call in turn.tool_calls]
        grade_flags = conversation.grade.flags if conversation.grade else ()
        features = {
            "unconfirmed_call": any(consent in UNCONFIRMED for consent in consents),
            "unknown_consent": "unknown" in consents,
            "misheard_field": not all(hearing.right for hearing in checks.hearings),
            "wrong_field_used": any(use.right is False for use in checks.field_uses),
            "tool_error": any(call.error for call in tool_calls),
            "invented_fact": any(error.invented for error in labels.errors or ()),
            "transfer": labels.escalation in ("necessary", "unnecessary"),
            "unlistenable": conversation.id in self._with_unlistenable_reply,
            "warning": bool(conversation.warnings or grade_flags),
            "no_labels": conversation.needs_labels and not assessment.labels,
            "undecided_assertion": is_undecided(conversation),
            "outage": conversation.status == "outage",
        }
        return [feature for feature, present in features.items() if present]

    def _consents(self, assessment: Assessment) -> dict[Place, Consent]:
        return find_consents(assessment, list(self._by_people(assessment).values()))

    def _rulings(self, assessment: Assessment) -> tuple[Ruling, ...]:
        return final_rulings(assessment, list(self._by_people(assessment).values()))

    def _by_people(self, assessment: Assessment) -> dict[str, Labels]:
        """Each person's labels of the conversation, by name."""
        conversation_id = assessment.conversation.id
        return {
            name: labelled[conversation_id]
            for name, labelled in self._human_labels.items()
            if conversation_id in labelled
        }

    def _task(self, assessment: Assessment) -> Task | None:
        conversation = assessment.conversation
        return self._tasks.get((conversation.condition.domain, conversation.task_id))


def _field_tags(checks: Checks) -> Iterator[str]:
    """A tag for each kind of critical field that was heard, or used in a tool call."""
    for hearing in checks.hearings:
        yield f"heard={hearing.field.kind}"
    for use in checks.field_uses:
        if use.right is not None:
            yield f"used={use.field.kind}"


def _mishearing_tags(checks: Checks) -> dict[str, int]:
    """A tag for each kind of misheard field and for each confusion, with its first turn."""
    turns: dict[str, int] = {}
    for hearing in checks.hearings:
        if hearing.right:
            continue
        kind = hearing.field.kind
        turns.setdefault(f"misheard={kind}", hearing.turn)
        for said, heard in changed_parts(kind, hearing.field.value, hearing.heard_as):
            turns.setdefault(f"confusion={kind}, {confusion_name(said, heard)}", hearing.turn)
    return turns


def _criteria_tags(rulings: Iterable[Ruling]) -> dict[str, int]:
    """A tag for each criterion that is broken or undecided, with the cited turn."""
    turns = {}
    for ruling in rulings:
        if ruling.outcome == "broken":
            turns[f"broke={ruling.name}"] = ruling.turn or 0
        elif ruling.outcome in ("unknown", "unjudged"):
            turns[f"undecided={ruling.name}"] = ruling.turn or 0
    return turns


def _languages_of_turns(conversation: Conversation) -> list[str]:
    """The language of each turn, by which a screen reader pronounces it."""
    callers = conversation.condition.language
    return [
        callers if turn.speaker == "caller" else language_to_read(turn.said, callers)
        for turn in conversation.turns
    ]


def _with_turns(conversation: Conversation) -> dict[str, object]:
    """The conversation's fields, with the turns that the page shows in place of the events."""
    fields = dict(conversation)
    del fields["events"]
    fields["turns"] = conversation.turns
    return fields


def _outcome(conversation: Conversation, success: Count | None) -> str:
    if success and success.total:
        return "passed" if success.hits else "failed"
    return "ungraded" if conversation.status == "ungraded" else "unscored"
