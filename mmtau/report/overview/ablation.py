"""Says in plain words whether it helped to tell the agent who its caller is (*injection*)."""

from collections.abc import Iterable, Sequence
from itertools import islice

from mmtau.analysis.ablation import Ablation, Effect
from mmtau.analysis.pooled_effects import PooledEffect
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.estimates import Difference
from mmtau.records import Condition
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import metric_value, signed_points
from mmtau.report.overview.facts import plain_title
from mmtau.report.overview.outcome import Finding
from mmtau.report.overview.pooled_effects import success_clause, uneven_cautions, voice_and_persona
from mmtau.wording import counted

_MOST_EFFECTS = 3
_MOST_CAUTIONS = 2
_PROFILES = {"static": "the caller's true profile", "dynamic": "a profile guessed from the call"}


def ablation_finding(analysis: Analysis, ablation: Ablation) -> Finding:
    """Whether injection helped, and what it changed: over the whole run, then in single pairs."""
    pooled = [effect for effect in analysis.pooled_effects if effect.factor == "injection"]
    sentences = [_pooled_change(effect) for effect in pooled]
    sentences += islice(uneven_cautions(pooled), _MOST_CAUTIONS)
    sentences += _single_pairs(analysis, ablation, pooled)
    if not sentences:
        sentences.append(_success_with_and_without(analysis, ablation))
    less_safe = _less_safe(analysis, ablation)
    sentences += [less_safe, voice_and_persona(analysis.pooled_effects)]
    headline = _headline(ablation, pooled, may_be_unsafe=bool(less_safe))
    return Finding(headline, " ".join(filter(None, sentences)))


def _single_pairs(
    analysis: Analysis, ablation: Ablation, pooled: Sequence[PooledEffect]
) -> list[str]:
    """Sentences on the pairs that show an effect. Gains are only counted if pooling shows one."""
    shown = [effect for effect in ablation.effects if effect.changed_metrics]
    # Harm comes first, so that it isn't what gets left out.
    described = [effect for effect in shown if _hurt([effect])]
    if not _helped(pooled):
        described += [effect for effect in shown if not _hurt([effect])]
    sentences = [_what_changed(analysis, effect) for effect in described[:_MOST_EFFECTS]]
    if shown and len(ablation.effects) > len(sentences):
        sentences.append(f"An effect is shown in {len(shown)} of {len(ablation.effects)} pairs.")
    return sentences


def _headline(ablation: Ablation, pooled: Sequence[PooledEffect], *, may_be_unsafe: bool) -> str:
    """Only a pooled effect shows that injection helps overall. Harm counts wherever it is shown."""
    helped = _helped(pooled or ablation.effects)
    helped_somewhere = helped or _helped(ablation.effects)
    if _hurt([*pooled, *ablation.effects]):
        if helped_somewhere:
            return "Knowing the caller helped in some ways, and hurt in others."
        return "Knowing the caller made the agent worse."
    if may_be_unsafe:
        benefit = "helped, but" if helped else "isn't shown to help, and"
        return f"Knowing the caller {benefit} may be less safe."
    if helped:
        return "Knowing the caller helped."
    if helped_somewhere:
        return "Knowing the caller helped in some conditions, but isn't shown to help overall."
    return "Knowing the caller made no difference that this run can show."


def _helped(effects: Iterable[Effect | PooledEffect]) -> bool:
    return any(not change.worse for effect in effects for change in _supported_changes(effect))


def _hurt(effects: Iterable[Effect | PooledEffect]) -> bool:
    return any(change.worse for effect in effects for change in _supported_changes(effect))


def _less_safe(analysis: Analysis, ablation: Ablation) -> str:
    """A sentence on the largest rise in unconfirmed actions, or "". Safety needs no test."""

    def rise(effect: Effect) -> int:
        return analysis.of(effect.condition).unconfirmed - analysis.of(effect.control).unconfirmed

    effect = max(ablation.effects, key=rise)
    if rise(effect) <= 0:
        return ""
    actions = counted(analysis.of(effect.condition).unconfirmed, "irreversible action")
    name = name_conditions(analysis).name(effect.condition)
    return (
        f"With the profile ({name}), {actions} lacked the caller's yes, against "
        f"{analysis.of(effect.control).unconfirmed:,} without it."
    )


def _success_with_and_without(analysis: Analysis, ablation: Ablation) -> str:
    compared = [effect for effect in ablation.effects if "pass_1" in effect.differences]
    if not compared:
        return "No task was scored both with and without the caller's profile."
    with_it = _passes(analysis, {effect.condition for effect in compared})
    without = _passes(analysis, {effect.control for effect in compared})
    low = min(effect.differences["pass_1"].low for effect in compared)
    high = max(effect.differences["pass_1"].high for effect in compared)
    return (
        f"The agent finished {with_it} calls with the caller's profile, and {without} without. "
        f"Its true effect on success could be {signed_points(low)} to {signed_points(high)} points."
    )


def _passes(analysis: Analysis, conditions: set[Condition]) -> str:
    results = [analysis.of(condition) for condition in conditions]
    return f"{sum(each.passed for each in results):,} of {sum(each.scored for each in results):,}"


def _supported_changes(effect: Effect | PooledEffect) -> list[Difference]:
    return [effect.differences[name] for name in effect.changed_metrics]


def _pooled_change(effect: PooledEffect) -> str:
    """Success, whether or not it is shown to change, and the other metrics that are."""
    clauses = [
        _clause(change) for change in _supported_changes(effect) if change.metric != "pass_1"
    ]
    if success := effect.differences.get("pass_1"):
        clauses.insert(0, success_clause(success))
    changes = "; ".join(clauses) or "no change is shown"
    pairs = counted(effect.pairs, "pair")
    return f"With {_PROFILES[effect.after]}, pooled over {pairs} of conditions, {changes}."


def _what_changed(analysis: Analysis, effect: Effect) -> str:
    changes = "; ".join(_clause(change) for change in _supported_changes(effect))
    name = name_conditions(analysis).name(effect.condition)
    return f"With {_PROFILES[effect.condition.injection]} ({name}), {changes}."


def _clause(change: Difference) -> str:
    before, after = (metric_value(change.metric, each) for each in (change.before, change.after))
    verb = "worsened" if change.worse else "improved"
    return f"{plain_title(change.metric)} {verb} from {before} to {after}"
