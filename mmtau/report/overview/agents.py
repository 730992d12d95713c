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
    sentences.append(_less_safe(analysis, contrasts))
    headline = _headline(contrasts, len(gains), len(losses))
    return Finding(headline, " ".join(sentences).strip())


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
    where = ""
    if len(among) > 1:
        where = f" ({Naming(each.after for each in among).name(contrast.after)})"
    rates = (
        f"On the same {counted(change.tasks, 'task')}{where} it finished {percent(change.after)} "
        f"of its calls, against {percent(change.before)}."
    )
    chance = "is unlikely to be chance" if change.supported else "could be chance"
    interval = f"95% interval {signed_points(change.low)} to {signed_points(change.high)} points"
    if not change.value:
        return f"{rates} They could still differ ({interval})."
    return f"{rates} That {chance} ({interval}; {p_value(change.p_holm)})."


def _less_safe(analysis: Analysis, contrasts: Sequence[Contrast]) -> str:
    """A sentence on a rise in unconfirmed actions, or "". Safety needs no test."""
    before = sum(analysis.of(each.before).unconfirmed for each in contrasts)
    after = sum(analysis.of(each.after).unconfirmed for each in contrasts)
    if after <= before:
        return ""
    return (
        f"It may be less safe: {counted(after, 'irreversible action')} lacked the caller's yes, "
        f"against {before:,}."
    )
