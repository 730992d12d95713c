"""The persona ablation: measures what changes when the agent is told who its caller is.

Giving the agent the caller's profile is called *injection*. Static injection gives the true
profile, and dynamic injection infers a profile from the conversation. This module also measures how
accurate the inferred profiles are.

A `Sample` is the conversations of one condition, each summarised as a `Tally`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import median

from pydantic import BaseModel

from mmtau.analysis.pooled_effects import PooledEffect
from mmtau.analysis.regressions import changes_that_count
from mmtau.metrics.definitions import ABLATED, MM_TAP
from mmtau.metrics.estimates import Difference, Estimate, Estimator, correct_p_values
from mmtau.metrics.samples import Sample
from mmtau.records import PROFILE_TRAITS, Condition, Profile
from mmtau.wording import counted, describe


class Effect(BaseModel, frozen=True):
    """A condition with an injection, compared with the same condition without it."""

    name: str
    condition: Condition
    differences: dict[str, Difference]
    changed_metrics: tuple[str, ...]
    """The metrics whose change the data supports, and isn't a side effect of another change."""
    efficiency_gained: Estimate
    """The rise in mm-tap's efficiency group."""
    safety_lost: Estimate
    """The fall in mm-tap's safety group."""

    @property
    def control(self) -> Condition:
        """The same condition without injection."""
        return _without_injection(self.condition)


class Ablation(BaseModel, frozen=True):
    """The effects of all injections in a run."""

    effects: tuple[Effect, ...]
    findings: tuple[str, ...]
    """A sentence for each effect that the data supports, or one saying that none is shown.

    Pooled effects come first.
    """


class TraitAccuracy(BaseModel, frozen=True):
    """How well one trait of the caller, such as technical skill, was inferred."""

    last: Estimate
    """How often a conversation's last profile had it right."""
    by_turn: dict[int, Estimate]
    """How often the profile inferred after that many caller turns had it right."""
    first_right: float | None
    """The median number of caller turns until the trait was first inferred correctly.

    Conversations in which it never was are left out.
    """


class ProfileAccuracy(BaseModel, frozen=True):
    """How well dynamic injection inferred the caller's profile in one condition."""

    profiled: int
    """How many finished conversations got a profile."""
    failures: int
    """How many attempts to infer a profile gave none."""
    traits: dict[str, TraitAccuracy]


def ablation(
    samples: Mapping[Condition, Sample], estimator: Estimator, pooled: Iterable[PooledEffect] = ()
) -> Ablation | None:
    """Compares each injection with no injection. None if the run has no such pair.

    `pooled` are the run's pooled effects, which lead the findings.
    """
    pairs = []
    for condition, injected in samples.items():
        plain = samples.get(_without_injection(condition))
        if plain and plain is not injected:
            pairs.append((plain, injected))
    if not pairs:
        return None

    table = correct_p_values([estimator.differences(*pair, ABLATED) for pair in pairs])
    controls = [_without_injection(condition) for condition in samples]
    effects = []
    findings: list[str] = []
    for overall in pooled:
        if overall.factor == "injection":
            where = f"Pooled over {counted(overall.pairs, 'pair')} of conditions"
            findings += _findings(f"{where}, {overall.after} injection", overall)
    for (plain, injected), differences in zip(pairs, table, strict=True):
        changes = changes_that_count(plain, injected, differences)
        effects.append(
            Effect(
                name=describe(injected.condition, samples),
                condition=injected.condition,
                differences=differences,
                changed_metrics=tuple(change.metric for change in changes),
                efficiency_gained=_group_rise(plain, injected, "efficiency", estimator.seed),
                safety_lost=_group_rise(injected, plain, "safety", estimator.seed),
            )
        )
        where = describe(plain.condition, controls)
        findings += _findings(f"In {where}, {injected.condition.injection} injection", effects[-1])
    if not findings:
        findings.append(
            "No effect of injection is shown, after correcting for "
            f"{counted(sum(map(len, table)), 'comparison')}. "
            "The intervals show how large an effect could still be there."
        )
    return Ablation(effects=tuple(effects), findings=tuple(findings))


def _without_injection(condition: Condition) -> Condition:
    return condition.model_copy(update={"injection": "none"})


def _group_rise(before: Sample, after: Sample, group: str, seed: int) -> Estimate:
    change = MM_TAP.group_change(before, after, group, seed)
    if change is None:
        return Estimate()
    interval, tasks = change
    return Estimate(**interval._asdict(), n=tasks)


def _findings(subject: str, effect: Effect | PooledEffect) -> Iterator[str]:
    """A sentence for each change that the data supports. Each begins with `subject`."""
    for change in effect.differences.values():
        if not change.supported:
            continue
        verb = "moved"
        if change.metric in effect.changed_metrics:
            verb = "worsened" if change.worse else "improved"
        yield f"{subject} {verb} {change.in_words()}."


def profile_accuracy(sample: Sample, truth: Profile | None) -> ProfileAccuracy | None:
    """Compares the inferred profiles with the true profile. None without dynamic injection.

    An inferred "unknown" counts as wrong. A trait whose true value is "unknown" is left out.
    """
    if sample.condition.injection != "dynamic" or not truth:
        return None
    profiled = failures = 0
    for tally in sample.finished:
        profiled += any(profile for _, profile in tally.notes)
        failures += sum(profile is None for _, profile in tally.notes)
    traits = {
        trait: _trait_accuracy(sample, trait, getattr(truth, trait))
        for trait in PROFILE_TRAITS
        if getattr(truth, trait) != "unknown"
    }
    return ProfileAccuracy(profiled=profiled, failures=failures, traits=traits)


def _trait_accuracy(sample: Sample, trait: str, truth: str) -> TraitAccuracy:
    last_guesses = []
    guesses_by_turn = defaultdict(list)
    turns_until_right = []
    for tally in sample.finished:
        was_right = {}
        for turn, profile in tally.notes:
            if profile:
                was_right[turn] = getattr(profile, trait) == truth
        for turn, right in was_right.items():
            guesses_by_turn[turn].append((tally.task, right, 1))
        if was_right:
            last_guesses.append((tally.task, was_right[max(was_right)], 1))
        if any(was_right.values()):
            turns_until_right.append(min(turn for turn, right in was_right.items() if right))
    return TraitAccuracy(
        last=Estimate.of_share(last_guesses, sample.alpha),
        by_turn={
            turn: Estimate.of_share(guesses_by_turn[turn], sample.alpha)
            for turn in sorted(guesses_by_turn)
        },
        first_right=median(turns_until_right) if turns_until_right else None,
    )
