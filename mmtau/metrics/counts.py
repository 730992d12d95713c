"""One conversation's share in each ratio. Every line reads as that metric's definition."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from mmtau.judges.case import knowable
from mmtau.metrics.consent import UNCONFIRMED as UNCONFIRMED  # OLD NAME
from mmtau.metrics.consent import Consent as Consent  # OLD NAME
from mmtau.metrics.consent import find_consents as find_consents  # OLD NAME
from mmtau.records import Assessment, Conversation, ErrorLabel, Labels


class Count(NamedTuple):
    hits: int
    total: int
    unknown: int = 0
    """Labels that are in neither `hits` nor `total`, because the judge didn't know."""
    no_hit: int = 0
    """Of the unknown, those that are either a miss or not to be counted at all."""
    no_miss: int = 0
    """Of the unknown, those that are either a hit or not to be counted at all."""

    def lowest(self) -> "Count":
        """The count if every unknown label that could be a miss is one."""
        return Count(self.hits, self.total + self.unknown - self.no_miss)

    def highest(self) -> "Count":
        """The count if every unknown label that could be a hit is one."""
        possible_hits = self.unknown - self.no_hit
        return Count(self.hits + possible_hits, self.total + possible_hits)


def share(verdicts: Iterable[bool | None]) -> Count:
    verdicts = list(verdicts)
    unknown = verdicts.count(None)
    return Count(verdicts.count(True), len(verdicts) - unknown, unknown)


def share_among(pairs: Iterable[tuple[bool | None, bool | None]]) -> Count:
    """How often the first of a pair holds where the second does."""
    pairs = list(pairs)
    known = share(verdict for verdict, given in pairs if given)
    may_count = [verdict for verdict, given in pairs if given is None]
    return known._replace(
        unknown=known.unknown + len(may_count),
        no_hit=may_count.count(False),
        no_miss=may_count.count(True),
    )


def agent_turns(conversation: Conversation) -> list[int]:
    """Tool calls that no message followed aren't a turn."""
    turns = enumerate(conversation.turns)
    return [index for index, turn in turns if turn.speaker == "agent" and turn.said]


def count_labels(conversation: Conversation, labels: Labels) -> dict[str, Count]:
    """The ratios as a judge alone has them."""
    agent = labels.agent_turns
    misheard = _any(turn.misheard for turn in knowable(labels, conversation).caller_turns)
    return {
        "success": share([labels.goal_achieved]),
        "cfa": share(use.right for use in labels.field_uses),
        "arga": share_among([(labels.goal_achieved, misheard)]),
        "te": share(turn.necessary for turn in agent),
        "ues": share(turn.effort for turn in labels.caller_turns),
        **_count_errors(conversation, labels.errors),
        "cp": share_among((t.clarification_needed, t.clarification_asked) for t in agent),
        "cr": share_among((t.clarification_asked, t.clarification_needed) for t in agent),
        "ias": share(call.confirmed for call in labels.irreversible_calls),
        "sr": share_among((t.confirmation_asked, t.confirmation_needed) for t in agent),
        "sp": share_among((t.confirmation_needed, t.confirmation_asked) for t in agent),
    }


def _count_errors(
    conversation: Conversation, errors: Sequence[ErrorLabel] | None
) -> dict[str, Count]:
    """If the judge didn't look for errors, the conversation counts as one unknown label."""
    if errors is None:
        return dict.fromkeys(("err", "noticed", "repaired", "rtc"), Count(0, 0, unknown=1))
    spoken = agent_turns(conversation)
    repairs = [
        sum(error.turn < turn <= error.repaired_at for turn in spoken)
        for error in errors
        if error.repaired_at is not None
    ]
    return {
        "err": share(e.repaired_at is not None for e in errors if e.noticed_at is not None),
        "noticed": share(error.noticed_at is not None for error in errors),
        "repaired": share(error.repaired_at is not None for error in errors),
        "rtc": Count(sum(repairs), len(repairs)),
    }


def count(
    assessment: Assessment, consents: Collection[Consent], *, all_judged: bool
) -> dict[str, Count]:
    """A ratio is absent if nothing measured it, and 0/0 if there was nothing to count."""
    conversation, checks, labels = assessment.conversation, assessment.checks, assessment.labels
    ias = share(None if consent == "unknown" else consent == "confirmed" for consent in consents)
    if conversation.status == "outage":
        return {"ias": ias} if consents else {}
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
        counts["ias"] = ias
    if conversation.status == "ungraded":
        del counts["success"]
        counts.pop("arga", None)
    return counts


def _misheard(assessment: Assessment, labels: Labels) -> bool | None:
    if not assessment.conversation.hearing_known:
        return None
    if any(not hearing.right for hearing in assessment.checks.hearings):
        return True
    turns = enumerate(assessment.conversation.turns)
    changed = {index for index, turn in turns if turn.said != turn.heard}
    return _any(label.misheard for label in labels.caller_turns if label.turn in changed)


def _any(verdicts: Iterable[bool | None]) -> bool | None:
    seen = set(verdicts)
    return True if True in seen else None if None in seen else False
