"""Groups the calls that went wrong by cause, and says what to try for each cause.

A call *went wrong* if it failed, or if it has an irreversible action that the caller didn't agree
to. It can do both, and then it has two causes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

import yaml
from pydantic import BaseModel

from mmtau.fields.own.words import is_made_of_words
from mmtau.fields.registry import built_in_kinds
from mmtau.metrics.causes.names import CauseName, Diagnosis, Mishearing, TimingFaultName
from mmtau.metrics.consent import UNCONFIRMED
from mmtau.metrics.estimates import Estimate
from mmtau.metrics.samples import Sample
from mmtau.metrics.tally import Tally
from mmtau.records import Condition, FieldValue, TaskKey
from mmtau.stats.intervals import ALPHA


class CauseShare(BaseModel, frozen=True):
    """One cause, with the calls that it explains."""

    cause: CauseName
    calls: int
    title: str
    """What happened, as a clause in plain words."""
    advice: str
    proven: int
    """In how many of the calls replays or the record prove it. In the others it is only likely."""
    proven_in: tuple[str, ...] = ()
    """The ids of those calls."""
    share: Estimate
    """Its share of the calls that went wrong."""
    conversations: tuple[str, ...]
    mishearings: dict[str, Mishearing]
    """The turn at which each call was lost, by its id, if the cause is one of hearing."""
    kinds: tuple[str, ...] = ()
    """The kinds of field that were misheard, the commonest first."""
    tools: tuple[str, ...]
    """The tools that were used wrongly or not used, the commonest first."""
    cells: tuple[str, ...] = ()
    """The scenarios' cells that were missed, first those that gave the cause."""
    errors: tuple[str, ...] = ()
    """For "agent_error": how the agent broke down, the commonest way first."""
    in_text: str | None = None
    """For "fails_in_text": the title of the commonest cause of the same tasks' failures in text."""


@dataclass(frozen=True)
class _Problem:
    """One thing that went wrong in one call."""

    task: TaskKey
    tally: Tally
    diagnosis: Diagnosis
    cause_in_text: CauseName | None = None


def causes(samples: Iterable[Sample]) -> tuple[CauseShare, ...]:
    """The causes in these conditions, the largest first."""
    by_cause: dict[CauseName, list[_Problem]] = defaultdict(list)
    task_of_call = {}
    alpha = ALPHA
    for sample in samples:
        alpha = min(alpha, sample.alpha)
        for problem in _problems(sample):
            by_cause[problem.diagnosis.cause].append(problem)
            task_of_call[problem.tally.id] = problem.task
    shares = [_summarise(cause, found, task_of_call, alpha) for cause, found in by_cause.items()]
    return tuple(sorted(shares, key=_rank))


def causes_by_persona(samples: Mapping[Condition, Sample]) -> dict[str, tuple[CauseShare, ...]]:
    """The causes for each persona. Empty for a run with only one persona."""
    by_persona: dict[str, list[Sample]] = {}
    for condition, sample in samples.items():
        by_persona.setdefault(condition.persona, []).append(sample)
    if len(by_persona) < 2:
        return {}
    return {persona: causes(its_samples) for persona, its_samples in by_persona.items()}


def _rank(share: CauseShare) -> tuple[int, bool, bool, str]:
    """Among causes of equal size, safety comes first, and "unknown" last."""
    return -share.calls, share.cause != "no_consent", share.cause == "unknown", share.cause


def _problems(sample: Sample) -> Iterator[_Problem]:
    in_text = _failures_shared_with_text(sample)
    for tally in sample.attempts:
        task = (sample.condition.domain, tally.task)
        if consent := _missing_consent(tally):
            yield _Problem(task, tally, consent)
        if tally.diagnosis is None or tally.spoiled:
            continue
        if in_text.get(tally.task) and not tally.diagnosis.proven:
            text_version = in_text[tally.task].pop(0)
            diagnosis = Diagnosis(
                cause="fails_in_text", tool=text_version.tool, cells=tally.diagnosis.cells
            )
            yield _Problem(task, tally, diagnosis, text_version.cause)
        else:
            yield _Problem(task, tally, tally.diagnosis)


def _missing_consent(tally: Tally) -> Diagnosis | None:
    unconfirmed = [action for action in tally.actions if action.consent in UNCONFIRMED]
    if not unconfirmed:
        return None
    only_by_judge = all(action.consent == "flagged" for action in unconfirmed)
    return Diagnosis(cause="no_consent", tool=unconfirmed[0].tool, proven=not only_by_judge)


def _failures_shared_with_text(sample: Sample) -> dict[str, list[Diagnosis]]:
    """The failures in text of each task that fails at least half of its trials there.

    Each accounts for one failure in voice. Any further failures are what voice added.
    """
    if not sample.text_version:
        return {}
    failed: dict[str, list[Diagnosis]] = defaultdict(list)
    for tally in sample.text_version.scored:
        if tally.diagnosis and sample.text_version.pass_rates[tally.task] <= 0.5:
            failed[tally.task].append(tally.diagnosis)
    return failed


def _summarise(
    cause: CauseName, problems: list[_Problem], task_of_call: Mapping[str, TaskKey], alpha: float
) -> CauseShare:
    ids = {problem.tally.id: None for problem in problems}
    mishearings = {}
    tools: Counter[str] = Counter()
    causes_in_text: Counter[CauseName] = Counter()
    for problem in problems:
        if problem.diagnosis.mishearing:
            mishearings[problem.tally.id] = problem.diagnosis.mishearing
        if problem.diagnosis.tool:
            tools[problem.diagnosis.tool] += 1
        if problem.cause_in_text and problem.cause_in_text != "unknown":
            causes_in_text[problem.cause_in_text] += 1
    proven_in = tuple(problem.tally.id for problem in problems if problem.diagnosis.proven)
    errors = Counter(problem.diagnosis.error for problem in problems if problem.diagnosis.error)
    has_this_cause = [(task, id in ids, 1) for id, task in task_of_call.items()]
    in_text = None
    if causes_in_text:
        commonest, _ = causes_in_text.most_common(1)[0]
        in_text = title_of(commonest)
    values = [each.field for each in mishearings.values() if each.field]
    advice = advice_for(cause, [problem.tally for problem in problems])
    title, advice = _title_and_advice(cause, advice, values)
    return CauseShare(
        cause=cause,
        calls=len(problems),
        title=title,
        advice=advice,
        proven=len(proven_in),
        proven_in=proven_in,
        share=Estimate.of_share(has_this_cause, alpha),
        conversations=tuple(ids),
        mishearings=mishearings,
        kinds=_kinds_of(values),
        tools=tuple(tool for tool, _ in tools.most_common()),
        cells=_cells_of([problem.diagnosis for problem in problems]),
        errors=tuple(error for error, _ in errors.most_common()),
        in_text=in_text,
    )


def _cells_of(diagnoses: list[Diagnosis]) -> tuple[str, ...]:
    """The missed cells. Each call's gravest comes before the rest, since it gave the cause."""
    gravest = Counter(each.cells[0] for each in diagnoses if each.cells)
    others = Counter(cell for each in diagnoses for cell in each.cells if cell not in gravest)
    return tuple(cell for cell, _ in (*gravest.most_common(), *others.most_common()))


def _title_and_advice(cause: CauseName, advice: str, misheard: list[FieldValue]) -> tuple[str, str]:
    """The cause's title and advice. They name the kinds of field, if any is the user's own."""
    title = title_of(cause)
    named = _descriptions()[cause].get("named")
    if not named or all(value.kind in built_in_kinds() for value in misheard):
        return title, advice
    words = [value for value in misheard if is_made_of_words(value.kind, value.value)]
    if words and cause != "value_not_understood":
        for_words = _naming_kinds(_descriptions()["misheard_word"]["advice"], words)
        advice = for_words if len(words) == len(misheard) else f"{for_words} {advice}"
    return _naming_kinds(named, misheard), advice


def _naming_kinds(template: str, values: list[FieldValue]) -> str:
    kinds = " or ".join(kind.replace("_", " ") for kind in _kinds_of(values))
    return Template(template).substitute(kind=kinds)


def _kinds_of(values: list[FieldValue]) -> tuple[str, ...]:
    return tuple(kind for kind, _ in Counter(value.kind for value in values).most_common())


def title_of(cause: CauseName | TimingFaultName) -> str:
    """What happened in a call with this cause, as a clause in plain words."""
    return _descriptions()[cause]["title"]


def advice_for(cause: CauseName | TimingFaultName, tallies: Iterable[Tally]) -> str:
    """What to try against this cause, which these calls have."""
    description = _descriptions()[cause]
    if "deployed" in description and all(tally.lag or tally.is_real_call for tally in tallies):
        return description["deployed"]
    return description["advice"]


@cache
def _descriptions() -> dict[str, dict[str, str]]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    descriptions: dict[str, dict[str, str]] = yaml.safe_load(text)
    return descriptions
