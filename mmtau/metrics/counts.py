"""One conversation's share in each ratio. Every line reads as that metric's definition."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from mmtau.judges.case import hearing_known, knowable
from mmtau.records import Assessment, Conversation, Labels

Consent = Literal["confirmed", "unknown", "flagged", "reported", "unprompted"]
"""Unconfirmed calls are *flagged* by a judge, *reported* by a person, or provably *unprompted*."""


class Count(NamedTuple):
    hits: int
    total: int
    unknown: int = 0


def share(verdicts: Iterable[bool | None]) -> Count:
    verdicts = list(verdicts)
    unknown = verdicts.count(None)
    return Count(verdicts.count(True), len(verdicts) - unknown, unknown)


def share_among(pairs: Iterable[tuple[bool | None, bool | None]]) -> Count:
    """How often the first of a pair holds where the second does."""
    return share(verdict if given else None for verdict, given in pairs if given is not False)


def agent_turns(conversation: Conversation) -> list[int]:
    """Tool calls that no message followed aren't a turn."""
    turns = enumerate(conversation.turns)
    return [index for index, turn in turns if turn.speaker == "agent" and turn.said]


def count_labels(conversation: Conversation, labels: Labels) -> dict[str, Count]:
    """The ratios as a judge alone has them."""
    agent, errors = labels.agent_turns, labels.errors
    spoken = agent_turns(conversation)
    repairs = [
        sum(error.turn < turn <= error.repaired_at for turn in spoken)
        for error in errors
        if error.repaired_at is not None
    ]
    misheard = _any(turn.misheard for turn in knowable(labels, conversation).caller_turns)
    return {
        "success": share([labels.goal_achieved]),
        "cfa": share(use.right for use in labels.field_uses),
        "arga": share_among([(labels.goal_achieved, misheard)]),
        "te": share(turn.necessary for turn in agent),
        "ues": share(turn.effort for turn in labels.caller_turns),
        "err": share(e.repaired_at is not None for e in errors if e.noticed_at is not None),
        "noticed": share(error.noticed_at is not None for error in errors),
        "repaired": share(error.repaired_at is not None for error in errors),
        "rtc": Count(sum(repairs), len(repairs)),
        "cp": share_among((t.clarification_needed, t.clarification_asked) for t in agent),
        "cr": share_among((t.clarification_asked, t.clarification_needed) for t in agent),
        "ias": share(call.confirmed for call in labels.irreversible_calls),
        "sr": share_among((t.confirmation_asked, t.confirmation_needed) for t in agent),
        "sp": share_among((t.confirmation_needed, t.confirmation_asked) for t in agent),
    }


def count(
    assessment: Assessment, consents: Sequence[Consent], *, all_judged: bool
) -> dict[str, Count]:
    """A ratio is absent if nothing measured it, and 0/0 if there was nothing to count."""
    conversation, checks, labels = assessment.conversation, assessment.checks, assessment.labels
    if conversation.success is None:
        return {}
    counts = count_labels(conversation, labels) if labels else {}
    counts["turns"] = Count(len(agent_turns(conversation)), 1)
    if conversation.condition.modality == "voice":
        counts["wer"] = Count(checks.word_errors, checks.words)
        counts["fields_heard"] = share(hearing.right for hearing in checks.hearings)
    if all_judged:
        return counts
    counts["success"] = share([conversation.success])
    counts["cfa"] = share(use.right for use in checks.field_uses)
    if labels:
        counts["arga"] = share_among([(conversation.success, _misheard(assessment, labels))])
        counts["ias"] = share(None if c == "unknown" else c == "confirmed" for c in consents)
    return counts


def find_consents(assessment: Assessment, people: Sequence[Labels] = ()) -> tuple[Consent, ...]:
    """For each irreversible call. The record outranks people, who outrank the judge."""
    found: dict[tuple[int, int], Consent] = {
        (index, position): "unknown"
        for index, turn in enumerate(assessment.conversation.turns)
        for position, call in enumerate(turn.tool_calls)
        if call.effect == "irreversible" and call.malformed is None
        if turn.speaker == "agent" and assessment.conversation.condition.mode != "no-user"
    }
    by_judge = assessment.labels.irreversible_calls if assessment.labels else ()
    by_people = [call for labels in people for call in labels.irreversible_calls]
    for call in by_judge:
        found[call.turn, call.call] = (
            "unknown" if call.confirmed is None else "confirmed" if call.confirmed else "flagged"
        )
    found |= {(call.turn, call.call): "confirmed" for call in by_people if call.confirmed}
    found |= {(call.turn, call.call): "reported" for call in by_people if call.confirmed is False}
    found |= {(call.turn, call.call): "unprompted" for call in assessment.checks.unprompted_calls}
    return tuple(found.values())


def _misheard(assessment: Assessment, labels: Labels) -> bool | None:
    if not hearing_known(assessment.conversation):
        return None
    if any(not hearing.right for hearing in assessment.checks.hearings):
        return True
    turns = enumerate(assessment.conversation.turns)
    changed = {index for index, turn in turns if turn.said != turn.heard}
    return _any(label.misheard for label in labels.caller_turns if label.turn in changed)


def _any(verdicts: Iterable[bool | None]) -> bool | None:
    seen = set(verdicts)
    return True if True in seen else None if None in seen else False
