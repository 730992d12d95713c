"""Computes a submission's score, and which withheld rules and API defects cost it tasks."""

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
    """The reward minus the penalty, and at least 0. The same goes for its interval."""
    reward: Estimate
    cost: float
    """The mean for a conversation, in US dollars."""
    penalty: float
    too_slow: int
    """The number of successful conversations that earned nothing, because of a slow reply."""


class WithheldRule(BaseModel, frozen=True):
    """How the agent did on a rule that was in no record."""

    rule: str
    wording: str
    asked: bool
    decided: int
    """The number of conversations whose outcome depended on the rule."""
    failed: int
    """How many of those failed."""


class DefectImpact(BaseModel, frozen=True):
    """How the agent did on one of the API's defects."""

    defect: DefectName
    operations: tuple[str, ...]
    met: int
    """The number of conversations in which the defect showed."""
    cost: tuple[str, ...]
    """The ids of failed conversations whose requests show that it wasn't handled."""
    suspected: tuple[str, ...]
    """The ids of failed conversations that met it, and have no other known cause."""


class ExamResult(BaseModel, frozen=True, serialize_by_alias=True):
    """The contents of score.json."""

    score: float | None
    """None while any conversation is missing."""
    groups: dict[str, GroupScore] = Field(serialization_alias="marks")
    """For each modality, and for `all`. Empty without a score."""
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
    """`lacked_a_rule` has the ids of conversations that needed a rule that nobody asked about."""
    logs = {each.id: read_defect_log(each, store.folder) for each in graded}
    failed = [each.id for each in graded if not each.success]
    explained = lacked_a_rule | _passed_in_text(graded)
    unexplained = [id for id in failed if id not in explained and not logs[id].unhandled]

    impacts = []
    for name, defect in exam.defects.items():
        # Requests can't show whether a distorted field was understood, so it is only suspected.
        suspected = []
        if name in DISTORTIONS:
            suspected = [id for id in unexplained if name in logs[id].met]
        impacts.append(
            DefectImpact(
                defect=name,
                operations=defect.tools,
                met=sum(name in log.met for log in logs.values()),
                cost=tuple(id for id in failed if name in logs[id].unhandled),
                suspected=tuple(suspected),
            )
        )
    return tuple(impacts)


def _passed_in_text(graded: Sequence[Conversation]) -> set[str]:
    """The ids of the conversations whose trial passed in text, where the API is the same."""
    passed = set()
    for conversation in graded:
        if conversation.success and conversation.condition.modality == "text":
            passed.add((conversation.task_id, conversation.trial))
    return {each.id for each in graded if (each.task_id, each.trial) in passed}
