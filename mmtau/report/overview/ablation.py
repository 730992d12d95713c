"""Says in plain words whether it helped to tell the agent who its caller is (*injection*)."""

from mmtau.analysis.ablation import Ablation, Effect
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.estimates import Difference
from mmtau.records import Condition
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import metric_value, signed_points
from mmtau.report.overview.facts import plain_title
from mmtau.report.overview.outcome import Finding
from mmtau.wording import counted

_MOST_EFFECTS = 3
_PROFILES = {"static": "the caller's true profile", "dynamic": "a profile guessed from the call"}


def ablation_finding(analysis: Analysis, ablation: Ablation) -> Finding:
    """Whether injection helped, and what it changed."""
    shown = [effect for effect in ablation.effects if effect.counting]
    # Harm comes first, so that it isn't what gets left out.
    shown.sort(key=lambda effect: not any(change.worse for change in _counting(effect)))
    sentences = [_what_changed(analysis, effect) for effect in shown[:_MOST_EFFECTS]]
    if not shown:
        sentences.append(_success_with_and_without(analysis, ablation))
    elif len(ablation.effects) > len(sentences):
        sentences.append(f"An effect is shown in {len(shown)} of {len(ablation.effects)} pairs.")
    less_safe = _less_safe(analysis, ablation)
    headline = _headline(ablation, may_be_unsafe=bool(less_safe))
    return Finding(headline, " ".join([*sentences, less_safe]).strip())


def _headline(ablation: Ablation, *, may_be_unsafe: bool) -> str:
    helped = hurt = False
    for effect in ablation.effects:
        helped |= any(not change.worse for change in _counting(effect))
        hurt |= any(change.worse for change in _counting(effect))
    if helped and hurt:
        return "Knowing the caller helped in some ways, and hurt in others."
    if hurt:
        return "Knowing the caller made the agent worse."
    if may_be_unsafe:
        benefit = "helped, but" if helped else "isn't shown to help, and"
        return f"Knowing the caller {benefit} may be less safe."
    if helped:
        return "Knowing the caller helped."
    return "Knowing the caller made no difference that this run can show."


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


def _counting(effect: Effect) -> list[Difference]:
    return [effect.differences[name] for name in effect.counting]


def _what_changed(analysis: Analysis, effect: Effect) -> str:
    clauses = []
    for change in _counting(effect):
        before, after = (
            metric_value(change.metric, each) for each in (change.before, change.after)
        )
        verb = "worsened" if change.worse else "improved"
        clauses.append(f"{plain_title(change.metric)} {verb} from {before} to {after}")
    name = name_conditions(analysis).name(effect.condition)
    return f"With {_PROFILES[effect.condition.injection]} ({name}), {'; '.join(clauses)}."
