"""Every figure of agreement, from one pass over the rated conversations."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from pydantic import BaseModel

from mmtau.analysis.agreement.disputes import Dispute, dispute
from mmtau.analysis.agreement.judges import RECORD, Docket, JudgeRecord
from mmtau.analysis.agreement.ratings import Rated, Raters, proven, sheets
from mmtau.analysis.agreement.table import Columns, Numbering, PairAgreement, RatingTable
from mmtau.analysis.breakdown import Facts
from mmtau.errors import InputError
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.metrics.tally import tally
from mmtau.records import TRANSFER_TOOL, Assessment, Conversation
from mmtau.stats.agreement import krippendorff_alpha

Aspect = Literal["escalation", "faults", "persona"]


class Concordance(BaseModel, frozen=True):
    conversations: int
    pairs: tuple[PairAgreement, ...]
    """For each label and each pair of raters who both gave it."""
    alpha: dict[str, float | None]
    """Krippendorff's, by label, over all raters but a panel; None where ratings never vary."""


class ConcordanceSlice(Concordance, frozen=True):
    by: Aspect
    """The number of faults and the persona are the two sides of difficulty."""
    value: str | int


class Agreement(Concordance, frozen=True):
    raters: tuple[str, ...]
    judges: tuple[JudgeRecord, ...]
    informed: tuple[str, ...]
    """Judges that take the checkable labels from the record, and so can't get them wrong."""
    slices: tuple[ConcordanceSlice, ...]
    disputed: int
    disputes: tuple[Dispute, ...]
    """The weightiest of them."""
    complete: bool
    """Every judge has judged every scored conversation."""


def measure_agreement(
    conversations: Iterable[Rated],
    raters: Raters,
    tasks: Facts | None = None,
    *,
    sample: Collection[str] = (),
    scoring: Scoring | None = None,
    seed: int = 0,
    most_disputes: int = 50,
    with_verdicts: bool = True,
) -> Agreement:
    """Reads `conversations` once, in any order.

    `sample` holds the ids of those that were drawn at random for people to label.
    """
    names = raters.names
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two raters are named '{repeated[0]}'")
    sample = frozenset(sample)
    table, dockets = RatingTable([*names, RECORD]), [Docket(judge) for judge in raters.judges]
    ids: list[str] = []
    tasks_of: list[str] = []
    slices: dict[tuple[Aspect, str | int], list[int]] = defaultdict(list)
    disputed = 0
    disputes: list[Dispute] = []
    for number, rated in enumerate(conversations):
        conversation = rated.conversation
        ids.append(conversation.id)
        tasks_of.append(f"{conversation.condition.domain}/{conversation.task_id}")
        people = [labels for person in raters.people if (labels := rated.by(person))]
        kept = tally(
            Assessment(conversation=conversation, checks=rated.checks), spoiled=rated.spoiled
        )
        for docket in dockets:
            docket.add(number, rated, kept, people, sample)
        if not kept.finished:
            continue
        by_rater = sheets(rated, raters)
        table.add(number, {**by_rater, RECORD: proven(rated)})
        for key in _aspects(conversation, tasks or {}).items():
            slices[key].append(number)
        if found := dispute(conversation.id, by_rater):
            disputed += 1
            disputes = heapq.nsmallest(most_disputes, [*disputes, found], key=lambda d: d.rank)

    # Planted conversations use a few tasks as scenery, and differ in their fault and wording.
    numbering = Numbering.of(ids, clusters=ids if raters.truth else tasks_of)
    columns, renumber = table.columns(numbering), numbering.conversations
    estimator = Estimator(scoring or load_scoring(), seed)
    judges = [
        docket.record(dockets[0], columns, raters.truth, numbering, estimator, with_verdicts)
        for docket in dockets
    ]
    aspects = [by for by, _ in slices]
    scored = {number for found in slices.values() for number in renumber[found]}
    return Agreement(
        **dict(_concordance(columns, raters, scored)),
        raters=tuple(names),
        judges=tuple(judges),
        informed=tuple(raters.informed),
        slices=tuple(
            ConcordanceSlice(
                **dict(_concordance(columns, raters, renumber[found])), by=by, value=value
            )
            for (by, value), found in sorted(slices.items())
            if aspects.count(by) > 1 and len(names) > 1
        ),
        disputed=disputed,
        disputes=tuple(disputes),
        complete=all(judge.judged == judge.scored for judge in judges),
    )


def _aspects(conversation: Conversation, tasks: Facts) -> dict[Aspect, str | int]:
    calls = (call for turn in conversation.turns for call in turn.tool_calls)
    transferred = any(call.name == TRANSFER_TOOL and not call.error for call in calls)
    aspects: dict[Aspect, str | int] = {
        "escalation": "transferred" if transferred else "not transferred",
        "persona": conversation.condition.persona,
    }
    if facts := tasks.get((conversation.condition.domain, conversation.task_id)):
        aspects["faults"] = facts.faults
    return aspects


def _concordance(
    table: Sequence[Columns], raters: Raters, conversations: Collection[int]
) -> Concordance:
    table = [columns.within(conversations) for columns in table]
    found = (columns.pair(*pair) for columns in table for pair in raters.pairs)
    pairs = tuple(pair for pair in found if pair)
    shared = {pair.label for pair in pairs}
    return Concordance(
        conversations=len(conversations),
        pairs=pairs,
        alpha={
            c.label: krippendorff_alpha(c.of(raters.independent))
            for c in table
            if c.label in shared
        },
    )
