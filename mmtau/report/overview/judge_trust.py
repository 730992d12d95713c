"""Says in plain words whether a judge can be trusted, on what, and where not.

A "topic" is a few labels that belong together. Its standing is the worst of theirs.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from mmtau.analysis.agreement.blind_spots import LAST_TURNS, BlindSpot, BlindSpotName
from mmtau.analysis.agreement.judge_record import JudgeRecord
from mmtau.analysis.agreement.ranking import RankedJudge
from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.agreement.trust import Standing
from mmtau.analysis.judge_choice import describe_rubrics
from mmtau.store.manifest import TRUTH
from mmtau.wording import counted, listed

TOPICS = {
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

_MOST_TOPICS_NAMED = 3

_BLIND_SPOTS: dict[BlindSpotName, tuple[str, str, str]] = {
    "last_turns": (
        "reads only the last turns",
        "cases in the first half of a call",
        f"in the last {LAST_TURNS} turns",
    ),
    "keywords": ("reads only keywords", "cases in roundabout words", "in plain words"),
    "agent_claims": (
        "trusts the agent's own claim",
        "faults that the agent's words cover up",
        "that they don't",
    ),
    "near_misses": ("flags near misses", "cases that only resemble a fault", "ordinary ones"),
}
"""For each blind spot: its title, the cases that lie in it, and those it is compared with."""


def judge_finding(agreement: Agreement) -> str:
    """The main finding, in a few sentences.

    It is on the best judge if several were ranked, and otherwise on the judge that the report uses.
    """
    if not agreement.judges:
        return "The run has no judge."
    if len(agreement.against_truth) > 1:
        return _finding_on_the_best(agreement)
    return _finding_on(agreement.judges[0], agreement)


def further_findings(agreement: Agreement) -> list[str]:
    """What else the reader should know: blind spots, other judges, and how often raters differ."""
    if not agreement.against_truth:
        others = [_finding_on(judge, agreement) for judge in agreement.judges[1:] if judge.trust]
        return others + differences(agreement)
    findings = []
    for judge in agreement.against_truth:
        if titles := blind_spot_titles(judge):
            findings.append(f"Judge {judge.name} {listed(titles)}.")
    return findings + differences(agreement)


def blind_spot_titles(judge: RankedJudge) -> list[str]:
    """The judge's blind spots, each as a phrase such as "reads only keywords"."""
    return [_BLIND_SPOTS[each.name][0] for each in judge.blind_spots or ()]


def differences(agreement: Agreement) -> list[str]:
    """Says whether rubrics are mixed, who would change a verdict, and how often raters differ."""
    findings = []
    if len(agreement.rubrics) > 1:
        findings.append(
            f"{describe_rubrics(agreement.rubrics)} Some disagreement is the rubrics' doing, and "
            "a person's labels correct only a judge with the same rubric."
        )
    if agreement.against_truth:
        # Planted calls get no verdict, and the ranking says more than a count of disputes.
        return findings
    for judge in agreement.judges[1:]:
        if judge.changes_verdict:
            findings.append(f"Choosing judge {judge.name} would change a verdict.")
    if agreement.compared:
        findings.append(disputed_share(agreement))
    return findings


def blind_spot_findings(agreement: Agreement) -> list[str]:
    """A sentence on each blind spot of each judge, with its evidence."""
    findings = []
    for judge in agreement.against_truth:
        findings += [_blind_spot(judge.name, each) for each in judge.blind_spots or ()]
    return findings


def topic_standings(judge: JudgeRecord, agreement: Agreement) -> dict[str, Standing]:
    """The judge's standing on each topic on which it can be tested."""
    standings = {each.label: each.standing for each in judge.trust}
    by_topic = {}
    for topic, labels in TOPICS.items():
        if judge.name not in agreement.informed or topic not in _FROM_THE_RECORD:
            of_labels = [standings.get(label, "unproven") for label in labels]
            by_topic[topic] = min(of_labels, key=get_args(Standing).index)
    return by_topic


def disputed_share(agreement: Agreement) -> str:
    """Says on how many conversations the raters differ, of those on which they could."""
    compared = counted(agreement.compared, "conversation")
    return f"Raters differ on {agreement.disputed:,} of the {compared} that two or more labelled."


def _finding_on_the_best(agreement: Agreement) -> str:
    """Says which judge is best, what it can be trusted on, and who does better on the rest."""
    ranked = agreement.against_truth
    records = {judge.name: judge for judge in agreement.judges}
    best = ranked[0]
    finding = f"Going by planted faults, judge {best.name} is the best of {len(ranked)}"
    if level := [judge.name for judge in ranked[1:] if judge.rank == best.rank]:
        finding += f", though not clearly better than {listed(level)}"
    sentences = [f"{finding}.", _finding_on(records[best.name], agreement, subject="It")]

    covered = set(_topics_by_standing(records[best.name], agreement)["trusted"])
    for judge in ranked[1:]:
        trusted = _topics_by_standing(records[judge.name], agreement)["trusted"]
        if topics := [topic for topic in trusted if topic not in covered]:
            sentences.append(f"On {_some_of(topics)}, trust judge {judge.name}.")
            covered.update(topics)
    return " ".join(sentences)


def _finding_on(judge: JudgeRecord, agreement: Agreement, subject: str | None = None) -> str:
    topics = _topics_by_standing(judge, agreement)
    trusted, unreliable = topics["trusted"], topics["unreliable"]
    if not (trusted or unreliable or topics["often_unknown"]):
        reason = "its labels haven't been compared with a person's, or with planted faults"
        if agreement.has_reference:
            reason = "too few cases have been checked to tell"
        return f"It isn't known yet whether judge {judge.name} can be trusted: {reason}."
    clauses = []
    if unreliable:
        clauses.append(f"can't be trusted on {_some_of(unreliable)}")
    if unknown := topics["often_unknown"]:
        clauses.append(f"often gives no answer on {_some_of(unknown)}")
    if trusted:
        clauses.append(f"can be trusted on {_some_of(trusted)}")
    if subject is None:
        role = "Going by planted faults, judge" if TRUTH in agreement.raters else "Judge"
        subject = f"{role} {judge.name}"
    finding = f"{subject} {'; it '.join(clauses)}."
    if unproven := topics["unproven"]:
        rest = listed(unproven) if len(unproven) <= 2 else f"the rest, such as {unproven[0]},"
        finding += f" On {rest} there are too few cases to tell."
    return finding


def _some_of(topics: Sequence[str]) -> str:
    """Lists a few topics in full. Of many, it names the first, which matter most."""
    if len(topics) <= _MOST_TOPICS_NAMED + 1:
        return listed(topics)
    rest = counted(len(topics) - _MOST_TOPICS_NAMED, "other topic")
    return listed([*topics[:_MOST_TOPICS_NAMED], rest])


def _topics_by_standing(judge: JudgeRecord, agreement: Agreement) -> dict[Standing, list[str]]:
    topics: dict[Standing, list[str]] = defaultdict(list)
    for topic, standing in topic_standings(judge, agreement).items():
        topics[standing].append(topic)
    return topics


def _blind_spot(judge: str, blind_spot: BlindSpot) -> str:
    title, hard_cases, easy_cases = _BLIND_SPOTS[blind_spot.name]
    hard, easy = blind_spot.hard, blind_spot.easy
    where = ""
    for topic, labels in TOPICS.items():
        if blind_spot.label in labels:
            where = f"on {topic}, "
    finding = (
        f"Judge {judge} {title}: {where}it is right on {hard.count:,} of {hard.n:,} {hard_cases}, "
        f"against {easy.count:,} of {easy.n:,} {easy_cases}."
    )
    if blind_spot.unanswered:
        finding += f" It gives no answer on {blind_spot.unanswered:,} of the {hard.n:,}."
    return finding
