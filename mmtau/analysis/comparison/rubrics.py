"""Decides whose labels two runs are compared on, so that both follow the same rubric.

A *rubric* defines the labels. The same call can get other labels under another rubric, so a judged
metric says nothing about the agent if the two runs' rubrics differ.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from mmtau.analysis.judge_choice import choose_judge, panel_of, rubric_of, voters_of
from mmtau.judges import rules
from mmtau.judges.case import Case
from mmtau.records import CURRENT_RUBRIC, Assessment
from mmtau.store import Store
from mmtau.store.manifest import PANEL


@dataclass(frozen=True)
class LabelSource:
    """Where the labels of one of the two runs come from."""

    store: Store
    judge: str | None
    rubric: str | None
    relabelled: bool = False
    """Whether today's rules label the run for this comparison, in place of its stored labels."""

    @property
    def is_rules(self) -> bool:
        return [rater.kind for rater in voters_of(self.store, self.judge)] == ["rules"]

    def with_labels(self, assessments: Iterable[Assessment]) -> Iterator[Assessment]:
        """The assessments, labelled again if the comparison needs that."""
        if not self.relabelled:
            yield from assessments
            return
        tasks, policies = self.store.tasks(), self.store.policies()
        for assessment in assessments:
            conversation, condition = assessment.conversation, assessment.conversation.condition
            task = tasks[condition.domain, conversation.task_id]
            case = Case(conversation, task, policies[condition])
            labels = rules.label(case) if assessment.labels else None
            yield assessment.model_copy(update={"labels": labels})


def label_sources(
    before: Store, after: Store, named: str | None
) -> tuple[LabelSource, LabelSource]:
    """The labels for each run: of one judge and rubric if possible, so only the agent differs."""
    old_judge, new_judge = _shared_judges(before, after, named)
    old, new = _source(before, old_judge), _source(after, new_judge)
    if old.rubric == new.rubric:
        return old, new
    if old.is_rules and new.is_rules:
        # The rules cost nothing, so an older run is simply labelled again, in memory.
        return _by_current_rules(old), _by_current_rules(new)
    if not named:
        for one, other in product(before.judges(), after.judges()):
            pair = _source(before, one.name), _source(after, other.name)
            same_model = one.settings.get("model") == other.settings.get("model")
            if one.kind == "model" and same_model and pair[0].rubric == pair[1].rubric:
                return pair
    return old, new


def _source(store: Store, judge: str | None) -> LabelSource:
    return LabelSource(store, judge, rubric_of(store, judge))


def _by_current_rules(source: LabelSource) -> LabelSource:
    if source.rubric in (None, CURRENT_RUBRIC):
        return source
    return LabelSource(source.store, source.judge, CURRENT_RUBRIC, relabelled=True)


def _shared_judges(before: Store, after: Store, named: str | None) -> tuple[str | None, str | None]:
    """The judge for each run: the same for both if possible."""
    old_judge, new_judge = choose_judge(before, named), choose_judge(after, named)
    old_panel = [rater.name for rater in panel_of(before)]
    new_panel = [rater.name for rater in panel_of(after)]
    same_judge = old_judge == new_judge and (old_judge != PANEL or set(old_panel) == set(new_panel))
    if named or same_judge:
        return old_judge, new_judge
    in_old = [rater.name for rater in before.raters() if rater.is_judge]
    in_new = [rater.name for rater in after.raters() if rater.is_judge]
    for name in (new_judge, old_judge, *new_panel, *in_new):
        if name in in_old and name in in_new:
            return name, name
    return old_judge, new_judge
