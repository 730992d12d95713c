"""Several judges' labels merged by majority. A tie is unknown."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

from mmtau.analysis.agreement.ratings import CONVERSATION_LABELS, UNIT_LABELS, unit_of
from mmtau.records import ErrorLabel, Label, Labels

Vote = TypeVar("Vote", bound=Hashable)


def majority(panel: Sequence[Labels]) -> Labels:
    """A judge who doesn't know abstains. The evidence is that of a judge on the winning side."""
    parts: dict[str, Any] = {
        part: _merge_units((label for judge in panel for label in getattr(judge, part)), names)
        for part, names in UNIT_LABELS.items()
    }
    return _merge(panel, CONVERSATION_LABELS).model_copy(update={**parts, "errors": _errors(panel)})


def _winner(votes: Iterable[Vote | None]) -> Vote | None:
    ranked = Counter(vote for vote in votes if vote is not None).most_common(2)
    tied = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return ranked[0][0] if ranked and not tied else None


Judged = TypeVar("Judged", Label, Labels)


def _merge(views: Sequence[Judged], names: Sequence[str]) -> Judged:
    won = {name: _winner(getattr(view, name) for view in views) for name in names}
    closest = max(views, key=lambda view: sum(getattr(view, n) == won[n] for n in names))
    return closest.model_copy(update=won)


def _merge_units(labels: Iterable[Label], names: Sequence[str]) -> tuple[Label, ...]:
    by_unit = defaultdict(list)
    for label in labels:
        by_unit[unit_of(label)].append(label)
    merged = (_merge(views, names) for views in by_unit.values())
    return tuple(sorted(merged, key=lambda label: label.turn))


def _errors(panel: Sequence[Labels]) -> tuple[ErrorLabel, ...] | None:
    """The errors that were found by most of the judges who looked for errors.

    One is noticed, or repaired, if most of those who found it say so.
    """
    panel = [judge for judge in panel if judge.errors is not None]
    if not panel:
        return None
    agreed = [
        sorted(sightings, key=_recovery)[(len(sightings) - 1) // 2]
        for sightings in _same_errors(panel)
        if 2 * len(sightings) > len(panel)
    ]
    return tuple(sorted(agreed, key=lambda error: error.turn))


def _same_errors(panel: Sequence[Labels]) -> list[list[ErrorLabel]]:
    """Judges often place one error a turn apart: where it was made, or where it first showed."""
    found: list[list[ErrorLabel]] = []
    for judge in panel:
        unclaimed, errors = list(found), list(judge.errors or ())
        for distance in (0, 1):
            for error in list(errors):
                for index, (first, *_) in enumerate(unclaimed):
                    if first.source == error.source and abs(first.turn - error.turn) == distance:
                        unclaimed.pop(index).append(error)
                        errors.remove(error)
                        break
        found += [[error] for error in errors]
    return found


def _recovery(error: ErrorLabel) -> tuple[bool, bool, int, int]:
    """Orders the sightings of one error from the worst outcome to the best."""
    repaired, noticed = error.repaired_at is not None, error.noticed_at is not None
    return repaired, noticed, -(error.repaired_at or 0), error.turn
