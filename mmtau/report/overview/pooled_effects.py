"""Puts pooled effects into words: the main effects of injection, voice and persona."""

from collections.abc import Iterable, Iterator

from mmtau.analysis.pooled_effects import PooledEffect, Subgroup
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Difference
from mmtau.report.naming import underscores_to_spaces
from mmtau.report.numbers import metric_change, metric_value, signed_points
from mmtau.report.overview.facts import plain_title
from mmtau.wording import counted, listed


def effect_name(effect: PooledEffect) -> str:
    """What is compared with what, such as "persona hard against easy"."""
    factor = "" if effect.factor == "modality" else f"{effect.factor} "
    return f"{factor}{effect.after} against {effect.before}"


def subgroup_name(subgroup: Subgroup) -> str:
    return f"{underscores_to_spaces(subgroup.factor)} {subgroup.value}"


def success_clause(change: Difference) -> str:
    """The pooled change in success with its interval, whether or not the data supports it."""
    before, after = (metric_value(change.metric, each) for each in (change.before, change.after))
    interval = f"95% interval {signed_points(change.low)} to {signed_points(change.high)} points"
    if before == after and not change.supported:
        return f"success stayed at {before} ({interval})"
    if not change.supported:
        return f"success went from {before} to {after}, which could be chance ({interval})"
    verb = "worsened" if change.worse else "improved"
    return f"success {verb} from {before} to {after} ({interval})"


def voice_and_persona(effects: Iterable[PooledEffect]) -> str:
    """A sentence on the changes in success that voice and personas are shown to make, or ""."""
    clauses = []
    for effect in effects:
        if effect.factor != "injection" and "pass_1" in effect.changed_metrics:
            change = signed_points(effect.differences["pass_1"].value)
            clauses.append(f"by {change} points for {effect_name(effect)}")
    return f"Over the whole run, success changed {listed(clauses)}." if clauses else ""


def uneven_cautions(effects: Iterable[PooledEffect]) -> Iterator[str]:
    """A sentence for each pooled change that differs clearly between subgroups."""
    for effect in effects:
        for uneven in effect.uneven:
            lowest = _change_in(uneven.lowest, uneven.metric)
            highest = _change_in(uneven.highest, uneven.metric)
            yield (
                f"The effect of {_subject(effect)} on {plain_title(uneven.metric)} is uneven: "
                f"{lowest}, but {highest}."
            )


def outage_cautions(effects: Iterable[PooledEffect]) -> Iterator[str]:
    """A sentence for each pooled effect that lacks conversations because of outages."""
    for effect in effects:
        if effect.outages:
            yield (
                f"The effect of {_subject(effect)} lacks "
                f"{counted(effect.outages, 'conversation')} lost to outages. Its interval for "
                "success allows for any outcome of those, and its other intervals don't."
            )


def _subject(effect: PooledEffect) -> str:
    if effect.factor == "injection":
        return f"{effect.after} injection"
    return f"persona {effect.after}" if effect.factor == "persona" else effect.after


def _change_in(subgroup: Subgroup, metric: str) -> str:
    change = subgroup.changes[metric].value
    assert change is not None
    unit = " points" if define(metric).percent else ""
    return f"{metric_change(metric, change)}{unit} with {subgroup_name(subgroup)}"
