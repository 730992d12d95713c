"""What telling the agent about its caller changes, and how well it can tell by itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median

from pydantic import BaseModel

from mmtau.analysis.regressions import on_their_merits
from mmtau.metrics.composite import group_change
from mmtau.metrics.definitions import ABLATED
from mmtau.metrics.estimates import Difference, Estimate, Estimator, corrected
from mmtau.metrics.samples import Sample
from mmtau.metrics.tally import Tally
from mmtau.records import Condition, Profile
from mmtau.stats.intervals import Interval
from mmtau.wording import counted, describe

_TRAITS = ("age_group", "technical_skill", "frustration")


class Effect(BaseModel, frozen=True):
    """One injection against none, all else being equal."""

    name: str
    condition: Condition
    differences: dict[str, Difference]
    efficiency_gained: Estimate
    """The rise in mm-tap's efficiency group; below, the fall in its safety group."""
    safety_lost: Estimate


class Ablation(BaseModel, frozen=True):
    effects: tuple[Effect, ...]
    findings: tuple[str, ...]
    """A sentence for each effect that the data supports, or one saying that none is shown."""


class TraitAccuracy(BaseModel, frozen=True):
    last: Estimate
    """How often a conversation's last profile had it right."""
    by_turn: dict[int, Estimate]
    """How often the profile inferred after that many caller turns had it right."""
    first_right: float | None
    """Median caller turns until it was first right, where it ever was."""


class ProfileAccuracy(BaseModel, frozen=True):
    profiled: int
    """Scored conversations that got a profile."""
    failures: int
    """Attempts that gave none."""
    traits: dict[str, TraitAccuracy]


def ablation(arms: Mapping[Condition, Sample], estimator: Estimator) -> Ablation | None:
    pairs = [
        (arms[plain], arm)
        for condition, arm in arms.items()
        if (plain := condition.model_copy(update={"injection": "none"})) != condition
        and plain in arms
    ]
    if not pairs:
        return None
    table = corrected([estimator.differences(*pair, ABLATED) for pair in pairs])
    effects = tuple(
        Effect(
            name=describe(injected.condition, arms),
            condition=injected.condition,
            differences=differences,
            efficiency_gained=_gain(group_change(plain, injected, "efficiency", estimator.seed)),
            safety_lost=_gain(group_change(injected, plain, "safety", estimator.seed)),
        )
        for (plain, injected), differences in zip(pairs, table, strict=True)
    )
    findings = tuple(
        finding
        for (plain, injected), differences in zip(pairs, table, strict=True)
        for finding in _findings(plain, injected, differences, arms)
    )
    no_effect = (
        "No effect of injection is shown, after correcting for "
        f"{counted(sum(map(len, table)), 'comparison')}. "
        "The intervals show how large an effect could still be there."
    )
    return Ablation(effects=effects, findings=findings or (no_effect,))


def _gain(change: tuple[Interval, int] | None) -> Estimate:
    return Estimate(**change[0]._asdict(), n=change[1]) if change else Estimate()


def _findings(
    plain: Sample, injected: Sample, differences: Mapping[str, Difference], run: Iterable[Condition]
) -> Iterator[str]:
    where = describe(plain.condition, [c.model_copy(update={"injection": "none"}) for c in run])
    verbs = {
        change.metric: "worsened" if change.worse else "improved"
        for change in on_their_merits(plain, injected, differences)
    }
    for name, change in differences.items():
        if change.supported:
            did = f"{injected.condition.injection} injection {verbs.get(name, 'moved')}"
            yield f"In {where}, {did} {change.in_words()}."


def profile_accuracy(arm: Sample, truth: Profile | None) -> ProfileAccuracy | None:
    """For dynamic injection. An inferred "unknown" is not right; a true one isn't asked for."""
    if arm.condition.injection != "dynamic" or not truth:
        return None
    return ProfileAccuracy(
        profiled=sum(any(profile for _, profile in tally.notes) for tally in arm.finished),
        failures=sum(profile is None for tally in arm.finished for _, profile in tally.notes),
        traits={
            trait: _trait_accuracy(arm.finished, trait, getattr(truth, trait))
            for trait in _TRAITS
            if getattr(truth, trait) != "unknown"
        },
    )


def _trait_accuracy(tallies: Sequence[Tally], trait: str, truth: str) -> TraitAccuracy:
    guesses = [
        (tally.task, {turn: getattr(p, trait) == truth for turn, p in tally.notes if p})
        for tally in tallies
    ]
    right_at = [[turn for turn, right in by_turn.items() if right] for _, by_turn in guesses]
    firsts = [min(turns) for turns in right_at if turns]
    return TraitAccuracy(
        last=Estimate.of_share((task, right[max(right)], 1) for task, right in guesses if right),
        by_turn={
            turn: Estimate.of_share((t, right[turn], 1) for t, right in guesses if turn in right)
            for turn in sorted({turn for _, right in guesses for turn in right})
        },
        first_right=median(firsts) if firsts else None,
    )
