"""A submission's score, and what its failures had to do with the kit's traps."""

from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel

from mmtau.construction.api.defects import DISTORTIONS, DefectName
from mmtau.construction.exam import Exam
from mmtau.construction.ledger import Ledger
from mmtau.construction.submission import encounters_of
from mmtau.construction.terms import Terms
from mmtau.metrics.estimates import Estimate
from mmtau.records import Conversation, Usage
from mmtau.store import Store


class Mark(BaseModel, frozen=True):
    score: Estimate
    """Its interval is the reward's, less the penalty."""
    reward: Estimate
    cost: float
    penalty: float
    too_slow: int
    """Successes that the latency limit took away."""


class WithheldRule(BaseModel, frozen=True):
    rule: str
    wording: str
    asked: bool
    decided: int
    """Conversations that turned on it."""
    failed: int


class DefectToll(BaseModel, frozen=True):
    defect: DefectName
    operations: tuple[str, ...]
    met: int
    cost: tuple[str, ...]
    """Failed conversations whose requests show that it was left unhandled."""
    suspected: tuple[str, ...]
    """Failed conversations that met it, where requests can't tell and no other cause is known."""


class Result(BaseModel, frozen=True):
    score: float | None
    """None while any conversation is missing."""
    marks: dict[str, Mark]
    """For each modality, and for `all`. Empty without a score."""
    budget: float
    latency: float | None
    questions: int
    practice_runs: int
    withheld: tuple[WithheldRule, ...]
    defects: tuple[DefectToll, ...]


def penalty(mean_cost: float, budget: float) -> float:
    return max(0.0, mean_cost / budget - 1)


def mark(conversations: Sequence[Conversation], terms: Terms) -> Mark:
    passed = [bool(each.success) for each in conversations]
    earned = [
        won and _in_time(each, terms) for each, won in zip(conversations, passed, strict=True)
    ]
    reward = Estimate.of_share(
        (c.task_id, won, 1) for c, won in zip(conversations, earned, strict=True)
    )
    cost = fmean(each.usage.get("agent", Usage()).cost or 0 for each in conversations)
    off = penalty(cost, terms.budget)
    assert reward.interval
    value, low, high = (max(0.0, bound - off) for bound in reward.interval)
    return Mark(
        score=Estimate(value=value, low=low, high=high, n=reward.n),
        reward=reward,
        cost=cost,
        penalty=off,
        too_slow=sum(passed) - sum(earned),
    )


def assess(exam: Exam, ledger: Ledger, store: Store) -> Result:
    scored = [each for each in store.conversations() if each.grade]
    groups: dict[str, list[Conversation]] = {}
    if scored and store.is_complete():
        for each in scored:
            groups.setdefault(each.condition.modality, []).append(each)
        groups["all"] = scored
    marks = {name: mark(group, exam.terms) for name, group in groups.items()}
    tasks = {task.id: task for task in exam.held_out.tasks}
    decided = {
        rule: [each for each in scored if exam.business.decides(rule, tasks[each.task_id])]
        for rule in exam.withheld
    }
    unasked = {each.id for rule in decided.keys() - ledger.told for each in decided[rule]}
    return Result(
        score=marks["all"].score.value if marks else None,
        marks=marks,
        budget=exam.terms.budget,
        latency=exam.terms.latency,
        questions=len(ledger.entries.questions),
        practice_runs=ledger.entries.practice_runs,
        withheld=tuple(
            WithheldRule(
                rule=rule,
                wording=exam.rules[rule],
                asked=rule in ledger.told,
                decided=len(conversations),
                failed=sum(not each.success for each in conversations),
            )
            for rule, conversations in decided.items()
        ),
        defects=_tolls(exam, store, scored, unasked),
    )


def _in_time(conversation: Conversation, terms: Terms) -> bool:
    seconds = (turn.latency.reply or 0 for turn in conversation.turns if turn.speaker == "agent")
    return terms.latency is None or max(seconds, default=0) <= terms.latency


def _tolls(
    exam: Exam, store: Store, scored: Sequence[Conversation], unasked: set[str]
) -> tuple[DefectToll, ...]:
    """No defect is suspected in a task that the agent can do in text, or had no rule for."""
    noted = {each.id: encounters_of(each, store.folder) for each in scored}
    in_text = {(c.task_id, c.trial) for c in scored if c.success and c.condition.modality == "text"}
    failed = [each for each in scored if not each.success]
    unexplained = [
        each.id
        for each in failed
        if not (
            noted[each.id].unhandled or each.id in unasked or (each.task_id, each.trial) in in_text
        )
    ]
    return tuple(
        DefectToll(
            defect=name,
            operations=defect.tools,
            met=sum(name in encounters.met for encounters in noted.values()),
            cost=tuple(each.id for each in failed if name in noted[each.id].unhandled),
            suspected=tuple(
                id for id in unexplained if name in DISTORTIONS and name in noted[id].met
            ),
        )
        for name, defect in exam.defects.items()
    )
