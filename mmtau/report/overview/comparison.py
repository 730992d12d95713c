"""Says in plain words whether a later run, B, does better than its baseline, A."""

from collections.abc import Sequence

from mmtau.analysis.comparison.pairing import Pairing
from mmtau.analysis.comparison.run_comparison import RunComparison
from mmtau.report.overview.facts import plain_title
from mmtau.wording import counted, short_list


def headline(comparison: RunComparison) -> str:
    """One sentence on whether the change worked. A regression or a gap is never left out of it."""
    better: list[str] = []
    worse: list[str] = []
    for pairing in comparison.pairings:
        better += pairing.improved
        worse += pairing.regressed
    if comparison.new_unconfirmed_calls():
        worse.append("ias")
    worse += [broken.criterion for broken in comparison.newly_broken]

    if worse and better:
        return f"B is better than A in {_titles(better)}, but worse in {_titles(worse)}."
    if worse:
        return f"B is worse than A in {_titles(worse)}."
    if comparison.gaps:
        return "B isn't shown to be as good as A: evidence is missing."
    if "pass_1" in better:
        return _more_calls(comparison.pairings)
    if better:
        return f"B is better than A in {_titles(better)}, but isn't shown to finish more calls."
    return "B isn't shown to be better or worse than A."


def _more_calls(pairings: Sequence[Pairing]) -> str:
    """The headline for a rise in success. It says where, unless the rise holds for all of voice."""
    gained = [each for each in pairings if "pass_1" in each.improved]
    # Text often has nothing left to gain, so it is enough that it didn't fall.
    doubtful = [
        each
        for each in pairings
        if each not in gained and (each.after.modality == "voice" or _finishes_fewer(each))
    ]
    if not doubtful:
        return "The change worked: B finishes more calls than A."
    where, elsewhere = (_names(group) for group in (gained, doubtful))
    return f"B finishes more calls than A in {where}, but isn't shown to in {elsewhere}."


def _finishes_fewer(pairing: Pairing) -> bool:
    change = pairing.differences.get("pass_1")
    return change is not None and change.value < 0


def _names(pairings: Sequence[Pairing]) -> str:
    return pairings[0].name if len(pairings) == 1 else f"{len(pairings)} conditions"


def success_sentence(pairing: Pairing) -> str:
    """How many calls each run finished in one condition, on the tasks that both have."""
    (passed_a, passed_b), (scored_a, scored_b) = pairing.passed, pairing.scored
    if not pairing.tasks:
        return f"In {pairing.name}, no task was scored in both."
    sentence = (
        f"In {pairing.name}, B finished {passed_b:,} of {counted(scored_b, 'call')}, "
        f"against {passed_a:,} of {scored_a:,} in A."
    )
    change = pairing.differences.get("pass_1")
    if change and change.value and not change.supported:
        sentence += " That could be chance."
    return sentence


def cause_changes(pairing: Pairing) -> list[tuple[str, str]]:
    """Each cause's counts, such as "Shrank from 6 to 1:", with its title."""
    scored_a, scored_b = pairing.scored
    lines = []
    for change in pairing.causes:
        before, after = f"{change.before:,}", f"{change.after:,}"
        if scored_a != scored_b:
            # The runs have different numbers of trials, so bare counts would mislead.
            counts = f"From {before} of {scored_a:,} to {after} of {scored_b:,}"
        elif change.after == change.before:
            counts = f"Stayed at {after}"
        else:
            verb = "Shrank" if change.after < change.before else "Grew"
            counts = f"{verb} from {before} to {after}"
        lines.append((f"  {counts}:", change.title))
    return lines


def _titles(metrics: list[str]) -> str:
    return short_list([plain_title(name) for name in dict.fromkeys(metrics)])
