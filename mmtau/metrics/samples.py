"""A condition's conversations, gathered by task."""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

from mmtau.metrics.consent import NO_DOUBTS, Doubts
from mmtau.metrics.counts import Count
from mmtau.metrics.definitions import DEFINITIONS, PASS_NAME
from mmtau.metrics.tally import Tally, tally
from mmtau.records import Assessment, Condition, Injection, Labels
from mmtau.stats.intervals import Clusters

Rows = dict[str, tuple[float, float, float]]
"""By task: hits, total and observations. A task on which nothing was measured is absent."""

Ratings = Mapping[str, Mapping[str, Labels]]
"""By rater, then by conversation id."""

_NEARLY_ALL = 0.9


@dataclass(eq=False)
class Sample:
    condition: Condition
    tallies: Sequence[Tally]
    missing: int = 0
    """Conversations that were planned and never attempted."""
    twin: "Sample | None" = None
    """Of a voice arm: the same condition in text."""
    spoiled: Sequence[Tally] = ()
    """Earlier attempts that ended in an outage. They count only for IAS and for cost."""
    _rows: dict[str, Rows] = field(default_factory=dict, init=False)

    @cached_property
    def attempts(self) -> list[Tally]:
        """The conversations and the spoiled attempts."""
        return [*self.tallies, *self.spoiled]

    @cached_property
    def finished(self) -> list[Tally]:
        """The conversations that were held to their end, graded or not."""
        return [tally for tally in self.tallies if tally.finished]

    @cached_property
    def scored(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.scored]

    @cached_property
    def judged(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.judged]

    @property
    def trials(self) -> int:
        return max(map(len, self.by_task.values()), default=0)

    @property
    def redone(self) -> int:
        """How many conversations were held again after an outage."""
        spoiled = {(tally.task, tally.trial) for tally in self.spoiled}
        return sum((tally.task, tally.trial) in spoiled for tally in self.tallies)

    @cached_property
    def unlabelled(self) -> list[str]:
        """The judged metrics whose labels are nearly all unknown, across most conversations."""
        names = []
        for name, definition in DEFINITIONS.items():
            if definition.source == "judged":
                counts = [tally.counts[name] for tally in self.judged]
                unknown = sum(count.unknown for count in counts)
                labels = unknown + sum(count.total for count in counts)
                affected = sum(count.unknown > 0 for count in counts)
                if affected > len(counts) / 2 and unknown >= _NEARLY_ALL * labels:
                    names.append(name)
        return names

    def where(self, keep: Callable[[Tally], bool]) -> "Sample":
        return Sample(
            self.condition,
            [tally for tally in self.tallies if keep(tally)],
            twin=self.twin.where(keep) if self.twin else None,
            spoiled=[tally for tally in self.spoiled if keep(tally)],
        )

    def on(self, tasks: Container[str]) -> "Sample":
        return self.where(lambda tally: tally.task in tasks)

    def total(self, name: str) -> Count:
        counts = [tally.counts[name] for tally in self.attempts if name in tally.counts]
        return Count(*map(sum, zip(Count(0, 0), *counts, strict=True)))

    def rows(self, name: str) -> Rows:
        """Any metric but mm-tap, as a ratio of sums over tasks. For TO that ratio is 1 + TO."""
        if name not in self._rows:
            if match := PASS_NAME.fullmatch(name):
                self._rows[name] = self._passes(int(match["k"]), any_trial=bool(match["any"]))
            elif name in ("mrs", "to"):
                self._rows[name] = self._against_text("success" if name == "mrs" else "turns")
            else:
                self._rows[name] = self._pooled(name)
        return self._rows[name]

    def clusters(self, name: str, tasks: Iterable[str]) -> Clusters:
        rows = self.rows(name)
        return Clusters.of(rows[task] for task in tasks)

    @cached_property
    def by_task(self) -> dict[str, list[Tally]]:
        by_task = defaultdict(list)
        for each in self.tallies:
            by_task[each.task].append(each)
        return by_task

    def _pooled(self, name: str) -> Rows:
        rows: Rows = {}
        for each in self.attempts:
            if name in each.counts:
                hits, total, _ = rows.get(each.task, (0, 0, 0))
                total += each.counts[name].total
                rows[each.task] = (hits + each.counts[name].hits, total, total)
        return rows

    def _passes(self, k: int, *, any_trial: bool) -> Rows:
        rows: Rows = {}
        for task, (successes, trials, _) in self.rows("success").items():
            if trials >= k:
                alike = trials - successes if any_trial else successes
                chance = math.comb(int(alike), k) / math.comb(int(trials), k)
                rows[task] = (1 - chance if any_trial else chance, 1, trials / k)
        return rows

    def _against_text(self, name: str) -> Rows:
        """Each task weighs the same in both arms, however many trials each has of it."""
        text = self.twin.rows(name) if self.twin else {}
        return {
            task: (hits / trials, text[task][0] / text[task][1], 1)
            for task, (hits, trials, _) in self.rows(name).items()
            if trials and task in text and text[task][1]
        }


def gather(
    assessments: Iterable[Assessment],
    *,
    spoiled: Iterable[Assessment] = (),
    planned: Mapping[Condition, int] | None = None,
    people: Ratings | None = None,
    doubts: Doubts = NO_DOUBTS,
    all_judged: bool = False,
) -> dict[Condition, Sample]:
    """Reads `assessments` once. Nothing in the result depends on their order."""
    raters = list((people or {}).values())
    found = defaultdict(list)
    for source, is_spoiled in ((assessments, False), (spoiled, True)):
        for assessment in source:
            conversation = assessment.conversation
            by_people = [rater[conversation.id] for rater in raters if conversation.id in rater]
            kept = tally(
                assessment, by_people, all_judged=all_judged, spoiled=is_spoiled, doubts=doubts
            )
            found[conversation.condition].append(kept)
    return arrange(found, planned or {})


def arrange(
    found: Mapping[Condition, list[Tally]], planned: Mapping[Condition, int]
) -> dict[Condition, Sample]:
    arms = {}
    for condition in sorted({*found, *planned}, key=_reading_order):
        attempts = found.get(condition, [])
        tallies = _once_each([each for each in attempts if not each.spoiled])
        spoiled = sorted((each for each in attempts if each.spoiled), key=lambda each: each.id)
        missing = max(planned.get(condition, 0) - len(tallies), 0)
        # A condition that was dropped from the plan stays only if its outages found something.
        if tallies or missing or not spoiled or any(each.consents for each in spoiled):
            arms[condition] = Sample(condition, tallies, missing, spoiled=spoiled)
    for condition, arm in arms.items():
        if condition.modality == "voice":
            arm.twin = arms.get(condition.in_text())
    return arms


def _once_each(tallies: list[Tally]) -> list[Tally]:
    """Of two records of one task and trial, the fuller counts."""
    ranked = sorted(
        tallies,
        key=lambda t: (t.task, t.trial, t.scored, t.finished, t.judged, t.id, not t.success),
    )
    return list({(tally.task, tally.trial): tally for tally in ranked}.values())


def _reading_order(c: Condition) -> tuple[str | float, ...]:
    return (
        *(c.domain, c.agent, c.mode, c.policy, c.persona != "none", c.persona),
        *(get_args(Injection).index(c.injection), c.modality),
        *(c.channel != "perfect", c.channel != "clean", c.channel or ""),
        -math.inf if c.snr is None else -c.snr,
    )
