"""Merges several judges' labels by majority vote.

The judges together are the *panel*. A *unit* is what a label is about, such as one turn.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

from mmtau.analysis.agreement.ratings import CONVERSATION_LABELS, UNIT_LABELS, unit_of
from mmtau.records import ErrorLabel, Label, Labels
from mmtau.records.labels import joint_rubric

Vote = TypeVar("Vote", bound=Hashable)
Judged = TypeVar("Judged", Label, Labels)


def majority(panel: Sequence[Labels]) -> Labels:
    """Gives each label the value that most judges gave it. A tie is unknown.

    A judge who doesn't know abstains. The evidence is that of a judge on the winning side.
    """
    parts: dict[str, Any] = {"errors": _agreed_errors(panel)}
    parts["rubric"] = joint_rubric(labels.rubric for labels in panel)
    for part in UNIT_LABELS:
        parts[part] = _merge_part(panel, part)
    return _merge(panel, CONVERSATION_LABELS).model_copy(update=parts)


def _merge_part(panel: Sequence[Labels], part: str) -> tuple[Label, ...]:
    """Merges one list of the judges' labels, such as `agent_turns`, unit by unit."""
    by_unit: dict[str, list[Label]] = defaultdict(list)
    for labels in panel:
        for label in getattr(labels, part):
            by_unit[unit_of(label)].append(label)
    merged = [_merge(opinions, UNIT_LABELS[part]) for opinions in by_unit.values()]
    return tuple(sorted(merged, key=lambda label: label.turn))


def _merge(opinions: Sequence[Judged], names: Sequence[str]) -> Judged:
    """Votes on each named field. Other fields come from the opinion closest to the result."""
    winners: dict[str, Any] = {}
    for name in names:
        winners[name] = _winner(getattr(opinion, name) for opinion in opinions)

    def votes_won(opinion: Judged) -> int:
        return sum(getattr(opinion, name) == winners[name] for name in names)

    closest = max(opinions, key=votes_won)
    evidence = {}
    for name, winner in winners.items():
        was_outvoted = winner is not None and getattr(closest, name) != winner
        if was_outvoted:
            backer = next(opinion for opinion in opinions if getattr(opinion, name) == winner)
            evidence[f"{name}_evidence"] = backer.evidence_for(name)
    return closest.model_copy(update=winners | evidence)


def _winner(votes: Iterable[Vote | None]) -> Vote | None:
    counts = Counter(vote for vote in votes if vote is not None)
    most = max(counts.values(), default=0)
    leaders = [vote for vote, count in counts.items() if count == most]
    return leaders[0] if len(leaders) == 1 else None


def _agreed_errors(panel: Sequence[Labels]) -> tuple[ErrorLabel, ...] | None:
    """The errors that were found by most of the judges who looked for errors.

    An error is noticed, or repaired, if most of those who found it say so.
    """
    error_lists = [labels.errors for labels in panel if labels.errors is not None]
    if not error_lists:
        return None
    agreed = []
    for reports in _group_by_error(error_lists):
        if len(reports) > len(error_lists) / 2:
            lower_median = (len(reports) - 1) // 2
            agreed.append(sorted(reports, key=_worst_outcome_first)[lower_median])
    return tuple(sorted(agreed, key=lambda error: error.turn))


def _group_by_error(error_lists: Iterable[Sequence[ErrorLabel]]) -> list[list[ErrorLabel]]:
    """Groups the judges' reports of the same error. A group has at most one from each judge.

    Judges often place an error one turn apart: where it was made, or where it first showed. So
    reports are matched at the same turn first, and then at a neighbouring one.
    """
    groups: list[list[ErrorLabel]] = []
    for errors in error_lists:
        open_groups, unmatched = list(groups), list(errors)
        for distance in (0, 1):
            for error in list(unmatched):
                index = _find_group(open_groups, error, distance)
                if index is not None:
                    open_groups.pop(index).append(error)
                    unmatched.remove(error)
        groups += [[error] for error in unmatched]
    return groups


def _find_group(groups: list[list[ErrorLabel]], error: ErrorLabel, distance: int) -> int | None:
    """The index of the first group of the same source that is `distance` turns from the error."""
    for index, group in enumerate(groups):
        if group[0].source == error.source and abs(group[0].turn - error.turn) == distance:
            return index
    return None


def _worst_outcome_first(error: ErrorLabel) -> tuple[bool, bool, int, int]:
    repaired, noticed = error.repaired_at is not None, error.noticed_at is not None
    return repaired, noticed, -(error.repaired_at or 0), error.turn
