"""Critical fields by kind: how often they are heard and used right, and what they turn into."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel
from rapidfuzz.distance import Levenshtein

from mmtau.fields import critical_kinds
from mmtau.metrics.estimates import Estimate
from mmtau.metrics.samples import Sample
from mmtau.records import FieldKind

_COMMONEST = 5


class Confusion(BaseModel, frozen=True):
    """The part of a value that changed. Whole values seldom repeat, but their parts do."""

    said: str
    """Empty for an insertion."""
    heard: str | None
    """Empty for a deletion. None, with nothing said, where the whole value was lost."""
    count: int
    example: tuple[str, str | None]
    """A whole value, as said and as heard."""
    conversations: tuple[str, ...]


class FieldRow(BaseModel, frozen=True):
    kind: FieldKind
    heard_right: Estimate
    used_right: Estimate
    confusions: tuple[Confusion, ...]


def field_table(arm: Sample) -> tuple[FieldRow, ...]:
    """Empty in text."""
    if arm.condition.modality != "voice":
        return ()
    heard = [(t.task, *field) for t in arm.finished for field in t.fields_heard]
    used = [(t.task, *field) for t in arm.finished for field in t.fields_used]
    present = {kind for _, kind, _ in heard + used}
    built_in = [kind for kind in critical_kinds() if kind in present]
    return tuple(
        FieldRow(
            kind=kind,
            heard_right=Estimate.of_share((task, ok, 1) for task, of, ok in heard if of == kind),
            used_right=Estimate.of_share((task, ok, 1) for task, of, ok in used if of == kind),
            confusions=_commonest(arm, kind),
        )
        for kind in built_in + sorted(present.difference(built_in))
    )


def _commonest(arm: Sample, kind: FieldKind) -> tuple[Confusion, ...]:
    cases = defaultdict(list)
    for tally in arm.finished:
        for said, heard in ((said, heard) for of, said, heard in tally.confusions if of == kind):
            for change in _changes(kind, said, heard):
                cases[change].append((tally.id, (said, heard)))
    ranked = sorted(cases.items(), key=lambda item: -len(item[1]))
    return tuple(
        Confusion(
            said=said,
            heard=heard,
            count=len(found),
            example=found[0][1],
            conversations=tuple(dict.fromkeys(id_ for id_, _ in found)),
        )
        for (said, heard), found in ranked[:_COMMONEST]
    )


def _changes(kind: FieldKind, said: str, heard: str | None) -> Iterator[tuple[str, str | None]]:
    """Words are confused whole; digits one by one."""
    if heard is None:
        yield "", None
        return
    piece, gap = (r"\w+", " ") if kind in ("name", "address") else (r"[^\W\d_]+|\d", "")
    before, after = (re.findall(piece, value.casefold()) for value in (said, heard))
    if before == after:
        yield said, heard
    for edit in Levenshtein.opcodes(before, after):
        if edit.tag != "equal":
            old, new = before[edit.src_start : edit.src_end], after[edit.dest_start : edit.dest_end]
            yield gap.join(old), gap.join(new)
