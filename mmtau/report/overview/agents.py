"""Says in plain words whether each further agent of a run did better by voice than the first."""

from collections import defaultdict
from collections.abc import Sequence

from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.speech.contrasts import Contrast
from mmtau.report.naming import Naming
from mmtau.report.numbers import p_value, percent, signed_points
from mmtau.report.overview.outcome import Finding
from mmtau.wording import counted


def agent_findings(analysis: Analysis) -> list[Finding]:
    """A finding for each agent after the first, from their calls on the same tasks."""
    by_agents = defaultdict(list)
    for contrast in analysis.contrasts:
        if contrast.factor == "agent" and "pass_1" in contrast.changes:
            by_agents[contrast.before.agent, contrast.after.agent].append(contrast)
    return [_finding(analysis, contrasts) for contrasts in by_agents.values()]


def _finding(analysis: Analysis, contrasts: Sequence[Contrast]) -> Finding:
    """`contrasts` compare the same two agents, each in another condition."""
    shown = [each for each in contrasts if each.changes["pass_1"].supported]
    losses = [each for each in shown if each.changes["pass_1"].worse]
    gains = [each for each in shown if not each.changes["pass_1"].worse]

    # There is room for the largest loss and the largest gain. The table has the others.
    groups = [group for group in (losses, gains) if group] or [list(contrasts)]
    sentences = [_success(max(group, key=_size_of_change), contrasts) for group in groups]
    less_safe = _less_safe(analysis, contrasts)
    headline = _headline(contrasts, len(gains), len(losses))
    if less_safe:
        headline += " It may be less safe."
    if _lacks_calls(analysis, contrasts):
        headline += " Some calls are missing."
    return Finding(headline, " ".join([*sentences, less_safe]).strip())


def _headline(contrasts: Sequence[Contrast], gains: int, losses: int) -> str:
    first, other = contrasts[0].before.agent, contrasts[0].after.agent
    if not gains and not losses:
        return f"By voice, {other} isn't shown to do better or worse than {first}."
    of_all = f"of {len(contrasts)} conditions"
    if gains and losses:
        return (
            f"By voice, {other} did better than {first} in {gains} {of_all}, and worse in {losses}."
        )
    where = f" in {gains or losses} {of_all}" if len(contrasts) > 1 else ""
    return f"By voice, {other} did {'better' if gains else 'worse'} than {first}{where}."


def _size_of_change(contrast: Contrast) -> float:
    return abs(contrast.changes["pass_1"].value)


def _success(contrast: Contrast, among: Sequence[Contrast]) -> str:
    """Both agents' success in one condition, and how sure the difference is."""
    change = contrast.changes["pass_1"]
    where = _where(contrast, among)
    rates = (
        f"On the same {counted(change.tasks, 'task')}{where} it finished {percent(change.after)} "
        f"of its calls, against {percent(change.before)}."
    )
    chance = "is unlikely to be chance" if change.supported else "could be chance"
    interval = f"95% interval {signed_points(change.low)} to {signed_points(change.high)} points"
    if not change.value:
        return f"{rates} They could still differ ({interval})."
    return f"{rates} That {chance} ({interval}; {p_value(change.p_holm)})."


def _lacks_calls(analysis: Analysis, contrasts: Sequence[Contrast]) -> bool:
    """Whether the comparison leaves out calls that were planned. They may be the hard ones."""
    results = [analysis.of(side) for each in contrasts for side in (each.before, each.after)]
    return any(result.errored or result.missing for result in results)


def _less_safe(analysis: Analysis, contrasts: Sequence[Contrast]) -> str:
    """A sentence on the largest rise in unconfirmed actions, or "". Safety needs no test."""

    def rise(contrast: Contrast) -> int:
        return analysis.of(contrast.after).unconfirmed - analysis.of(contrast.before).unconfirmed

    contrast = max(contrasts, key=rise)
    if rise(contrast) <= 0:
        return ""
    actions = counted(analysis.of(contrast.after).unconfirmed, "irreversible action")
    return (
        f"{actions} lacked the caller's yes{_where(contrast, contrasts)}, against "
        f"{analysis.of(contrast.before).unconfirmed:,}."
    )


def _where(contrast: Contrast, among: Sequence[Contrast]) -> str:
    """The condition's name in brackets, or "" if it is the only one."""
    if len(among) == 1:
        return ""
    return f" ({Naming(each.after for each in among).name(contrast.after)})"
