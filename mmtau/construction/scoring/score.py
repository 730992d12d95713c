"""Computes a submitted agent's score, and finds the likely causes of its failures.

A conversation's reward is 1 if it passes, and otherwise 0. The score is the mean reward, minus a
penalty for going over budget. Two causes of failure are reported: withheld rules (policy rules that
the developer could learn only by asking) and defects (deliberate flaws in the API).
"""

from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel, Field

from mmtau.construction.api.defects import DISTORTIONS, DefectName
from mmtau.construction.exam.definition import Exam
from mmtau.construction.exam.ledger import Ledger
from mmtau.construction.exam.terms import Terms
from mmtau.construction.scoring.submission import read_defect_log
from mmtau.metrics.estimates import Estimate
from mmtau.records import Conversation, Usage
from mmtau.store import Store


class GroupScore(BaseModel, frozen=True):
    """The score over one group of conversations, such as those by voice."""

    score: Estimate
    """The reward minus the penalty, but at least 0. Its interval is shifted in the same way."""
    reward: Estimate
    cost: float
    """The agent's mean cost per conversation, in US dollars."""
    penalty: float
    too_slow: int
    """The number of successful conversations that earned nothing, because of a slow reply."""


class WithheldRule(BaseModel, frozen=True):
    """How the agent did on a rule that was left out of the developer's documents."""

    rule: str
    wording: str
    asked: bool
    """Whether the developer learned the rule by asking the simulated business owner."""
    decided: int
    """The number of conversations whose outcome depended on the rule."""
    failed: int
    """How many of those failed."""


class DefectImpact(BaseModel, frozen=True, serialize_by_alias=True):
    """How the agent did on one of the API's defects."""

    defect: DefectName
    operations: tuple[str, ...]
    triggered: int = Field(serialization_alias="met")
    """The number of conversations in which the agent ran into the defect."""
    failed: tuple[str, ...] = Field(serialization_alias="cost")
    """The ids of failed conversations whose requests show that the defect wasn't handled."""
    suspected: tuple[str, ...]
    """The ids of conversations that ran into the defect, and failed with no other known cause."""


class ExamResult(BaseModel, frozen=True, serialize_by_alias=True):
    """The contents of score.json."""

    score: float | None
    """The score over all conversations, or None if the run is incomplete."""
    groups: dict[str, GroupScore] = Field(serialization_alias="marks")
    """The scores for "text", "voice" and "all". Empty if the run is incomplete."""
    budget: float
    latency: float | None
    questions: int
    practice_runs: int
    withheld: tuple[WithheldRule, ...]
    defects: tuple[DefectImpact, ...]


def penalty(mean_cost: float, budget: float) -> float:
    """The share by which the mean cost exceeds the budget, or 0."""
    return max(0.0, mean_cost / budget - 1)


def score_group(conversations: Sequence[Conversation], terms: Terms) -> GroupScore:
    """Scores graded conversations: their mean reward, less the penalty for overspending."""
    rewards = []
    too_slow = 0
    for conversation in conversations:
        earned = bool(conversation.success)
        if earned and not _replied_in_time(conversation, terms):
            earned = False
            too_slow += 1
        rewards.append((conversation.task_id, earned, 1))
    reward = Estimate.of_share(rewards)
    cost = fmean(each.usage.get("agent", Usage()).cost or 0 for each in conversations)
    deduction = penalty(cost, terms.budget)
    assert reward.interval
    value, low, high = (max(0.0, bound - deduction) for bound in reward.interval)
    return GroupScore(
        score=Estimate(value=value, low=low, high=high, n=reward.n),
        reward=reward,
        cost=cost,
        penalty=deduction,
        too_slow=too_slow,
    )


def score_run(exam: Exam, ledger: Ledger, store: Store) -> ExamResult:
    """Scores a stored run of the held-out tasks. An incomplete run gets no score."""
    graded = [conversation for conversation in store.conversations() if conversation.grade]
    groups = {}
    if graded and store.is_complete():
        groups = _score_groups(graded, exam.terms)

    tasks = {task.id: task for task in exam.held_out.tasks}
    withheld = []
    lacked_a_rule: set[str] = set()
    for rule in exam.withheld:
        decided = [each for each in graded if exam.business.decides(rule, tasks[each.task_id])]
        asked = rule in ledger.rules_told
        if not asked:
            lacked_a_rule.update(conversation.id for conversation in decided)
        withheld.append(
            WithheldRule(
                rule=rule,
                wording=exam.rules[rule],
                asked=asked,
                decided=len(decided),
                failed=sum(not conversation.success for conversation in decided),
            )
        )

    return ExamResult(
        score=groups["all"].score.value if groups else None,
        groups=groups,
        budget=exam.terms.budget,
        latency=exam.terms.latency,
        questions=len(ledger.entries.questions),
        practice_runs=ledger.entries.practice_runs,
        withheld=tuple(withheld),
        defects=_defect_impacts(exam, store, graded, lacked_a_rule),
    )


def _score_groups(graded: Sequence[Conversation], terms: Terms) -> dict[str, GroupScore]:
    groups: dict[str, list[Conversation]] = {}
    for conversation in graded:
        groups.setdefault(conversation.condition.modality, []).append(conversation)
    groups["all"] = list(graded)
    return {name: score_group(group, terms) for name, group in groups.items()}


def _replied_in_time(conversation: Conversation, terms: Terms) -> bool:
    seconds = (turn.latency.reply or 0 for turn in conversation.turns if turn.speaker == "agent")
    return terms.latency is None or max(seconds, default=0) <= terms.latency


def _defect_impacts(
    exam: Exam, store: Store, graded: Sequence[Conversation], lacked_a_rule: set[str]
) -> tuple[DefectImpact, ...]:
    """Returns, for each defect, the conversations that it affected.

    `lacked_a_rule` has the ids of conversations that needed a rule that the developer never asked
    about. Their failures are already explained, so no defect is suspected for them.
    """
    logs = {each.id: read_defect_log(each, store.folder) for each in graded}
    failed = [each.id for each in graded if not each.success]
    explained = lacked_a_rule | _passed_in_text(graded)
    unexplained = [id for id in failed if id not in explained and not logs[id].unhandled]

    impacts = []
    for name, defect in exam.defects.items():
        # Requests can't show whether a distorted field was understood, so it is only suspected.
        suspected = []
        if name in DISTORTIONS:
            suspected = [id for id in unexplained if name in logs[id].triggered]
        impacts.append(
            DefectImpact(
                defect=name,
                operations=defect.tools,
                triggered=sum(name in log.triggered for log in logs.values()),
                failed=tuple(id for id in failed if name in logs[id].unhandled),
                suspected=tuple(suspected),
            )
        )
    return tuple(impacts)


def _passed_in_text(graded: Sequence[Conversation]) -> set[str]:
    """Returns the ids of the conversations whose task and trial passed in text.

    The API is the same in text and voice, so a failure only in voice isn't blamed on a defect.
    """
    passed = set()
    for conversation in graded:
        if conversation.success and conversation.condition.modality == "text":
            passed.add((conversation.task_id, conversation.trial))
    return {each.id for each in graded if (each.task_id, each.trial) in passed}
