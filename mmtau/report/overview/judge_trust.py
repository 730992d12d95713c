"""Says in plain words whether a judge can be trusted, on what, and where not.

A "topic" is a few labels that belong together. Its standing is the worst of theirs.
"""

from collections import defaultdict
from typing import get_args

from mmtau.analysis.agreement.judge_record import JudgeRecord
from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.agreement.trust import Standing
from mmtau.store.manifest import TRUTH
from mmtau.wording import counted, listed

_TOPICS = {
    "consent": ("confirmed",),
    "success": ("goal_achieved",),
    "the values used": ("right",),
    "mishearings": ("misheard",),
    "errors": ("error", "error_source"),
    "repairs": ("error_noticed", "error_repaired"),
    "spotting when a yes is needed": ("confirmation_needed",),
    "requests for a yes": ("confirmation_asked",),
    "spotting when a question is needed": ("clarification_needed",),
    "clarifying questions": ("clarification_asked",),
    "needless turns": ("necessary",),
    "the caller's effort": ("effort",),
    "transfers": ("escalation",),
    "the caller's faults": ("caller_fault",),
    "causes": ("cause",),
}
_FROM_THE_RECORD = ("success", "the values used")
"""The topics that the rules judge copies from the record."""


def judge_finding(agreement: Agreement) -> str:
    """The finding on the judge whose labels the report uses, in a sentence or two."""
    if not agreement.judges:
        return "The run has no judge."
    return _finding_on(agreement.judges[0], agreement)


def further_findings(agreement: Agreement) -> list[str]:
    """The findings on the other judges that were tested, and how often raters differ."""
    findings = []
    for judge in agreement.judges[1:]:
        if judge.trust:
            findings.append(_finding_on(judge, agreement))
        if judge.changes_verdict and TRUTH not in agreement.raters:
            findings.append(f"Choosing judge {judge.name} would change a verdict.")
    if agreement.compared:
        findings.append(disputed_share(agreement))
    return findings


def disputed_share(agreement: Agreement) -> str:
    """Says on how many conversations the raters differ, of those on which they could."""
    compared = counted(agreement.compared, "conversation")
    return f"Raters differ on {agreement.disputed:,} of the {compared} that two or more labelled."


def _finding_on(judge: JudgeRecord, agreement: Agreement) -> str:
    topics = _topics_by_standing(judge, is_informed=judge.name in agreement.informed)
    trusted, unreliable = topics["trusted"], topics["unreliable"]
    if not (trusted or unreliable or topics["often_unknown"]):
        reason = "its labels haven't been compared with a person's, or with planted faults"
        if agreement.has_reference:
            reason = "too few cases have been checked to tell"
        return f"It isn't known yet whether judge {judge.name} can be trusted: {reason}."
    clauses = []
    if unreliable:
        clauses.append(f"can't be trusted on {listed(unreliable)}")
    if unknown := topics["often_unknown"]:
        clauses.append(f"often gives no answer on {listed(unknown)}")
    if trusted:
        clauses.append(f"can be trusted on {listed(trusted)}")
    subject = "Going by planted faults, judge" if TRUTH in agreement.raters else "Judge"
    finding = f"{subject} {judge.name} {'; it '.join(clauses)}."
    if unproven := topics["unproven"]:
        rest = listed(unproven) if len(unproven) <= 2 else f"the rest, such as {unproven[0]},"
        finding += f" On {rest} there are too few cases to tell."
    return finding


def _topics_by_standing(judge: JudgeRecord, *, is_informed: bool) -> dict[Standing, list[str]]:
    standings = {each.label: each.standing for each in judge.trust}
    topics: dict[Standing, list[str]] = defaultdict(list)
    for topic, labels in _TOPICS.items():
        if is_informed and topic in _FROM_THE_RECORD:
            continue
        of_labels = [standings.get(label, "unproven") for label in labels]
        topics[min(of_labels, key=get_args(Standing).index)].append(topic)
    return topics
