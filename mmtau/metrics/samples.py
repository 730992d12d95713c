"""Groups a run's conversations into one `Sample` for each condition.

A sample stores each conversation as a `Tally`: its counts and findings, without its turns. When a
run is resumed, trials that ended in an outage are rerun. The attempts that they replace are called
*spoiled*.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mmtau.metrics.consent import NO_DOUBTS, Doubts
from mmtau.metrics.definitions import METRICS
from mmtau.metrics.kinds.passes import PASS_1, SUCCESS
from mmtau.metrics.kinds.ratio import Rows
from mmtau.metrics.shares import Count
from mmtau.metrics.tally import Tally, tally
from mmtau.records import Assessment, Condition, Delays, Labels
from mmtau.stats.sequential import Looks, alpha_at, looks_ending_at

Ratings = Mapping[str, Mapping[str, Labels]]
"""Labels by rater, and then by conversation id."""

# A metric is unlabelled if at least this share of its labels is unknown.
_NEARLY_ALL = 0.9


@dataclass(eq=False)
class Sample:
    """The conversations of one condition.

    From the widest list to the narrowest: `attempts` has everything, `tallies` leaves out spoiled
    attempts, `finished` leaves out all outages, and `scored` leaves out ungraded conversations.
    """

    condition: Condition
    tallies: Sequence[Tally]
    """One tally for each task and trial that was attempted, even if it ended in an outage."""
    missing: int = 0
    """How many conversations were planned and never attempted."""
    text_version: "Sample | None" = None
    """For a voice condition: the sample of the same condition in text, if it was run."""
    spoiled: Sequence[Tally] = ()
    """Earlier attempts that ended in an outage.

    They count only for Irreversible Action Safety, broken criteria and the run's spending.
    """
    looks: Looks = ()
    """Its number of tasks at each look, if tasks were added until the verdict was settled."""
    cached_rows: dict[str, Rows] = field(default_factory=dict, init=False)
    """A cache of each metric's counts by task, keyed by the metric's name."""

    @property
    def alpha(self) -> float:
        """The `alpha` to compute its intervals with. Looks lower it, and so widen them."""
        return alpha_at(self.looks)

    @cached_property
    def attempts(self) -> list[Tally]:
        """The conversations and the spoiled attempts."""
        return [*self.tallies, *self.spoiled]

    @cached_property
    def finished(self) -> list[Tally]:
        """The conversations that didn't end in an outage, graded or not."""
        return [tally for tally in self.tallies if tally.finished]

    @cached_property
    def scored(self) -> list[Tally]:
        """The conversations that were graded."""
        return [tally for tally in self.tallies if tally.scored]

    @cached_property
    def judged(self) -> list[Tally]:
        """The finished conversations that have the judge's labels."""
        return [tally for tally in self.tallies if tally.judged]

    @cached_property
    def by_task(self) -> dict[str, list[Tally]]:
        by_task = defaultdict(list)
        for each in self.tallies:
            by_task[each.task].append(each)
        return by_task

    @cached_property
    def criteria(self) -> dict[str, str]:
        """A digest of the wording of each of the user's criteria, by its name."""
        return {ruling.name: ruling.wording for each in self.attempts for ruling in each.rulings}

    @cached_property
    def pass_rates(self) -> dict[str, float]:
        """For each scored task, the share of its trials that passed."""
        return {task: row.hits for task, row in PASS_1.rows(self).items()}

    @property
    def passed(self) -> int:
        """The number of conversations that succeeded."""
        return int(SUCCESS.total(self).hits)

    @property
    def delays(self) -> Delays | None:
        """Whether the agent's delays were set or measured, or None if no call was timed."""
        kinds = {tally.delays for tally in self.finished} - {None}
        if not kinds:
            return None
        return "measured" if kinds == {"measured"} else "set"

    @property
    def is_deployed(self) -> bool:
        """Whether its calls went to a deployed voice agent."""
        return any(tally.lag for tally in self.tallies)

    @property
    def trials(self) -> int:
        """The most trials that any task has."""
        return max(map(len, self.by_task.values()), default=0)

    @property
    def redone(self) -> int:
        """The number of conversations that were rerun after an outage."""
        spoiled = {(tally.task, tally.trial) for tally in self.spoiled}
        return sum((tally.task, tally.trial) in spoiled for tally in self.tallies)

    @cached_property
    def unlabelled(self) -> list[str]:
        """The judged metrics whose labels are nearly all unknown, across most conversations."""
        judged_metrics = [name for name, metric in METRICS.items() if metric.source == "judged"]
        return [name for name in judged_metrics if self._is_unlabelled(name)]

    def _is_unlabelled(self, name: str) -> bool:
        counts = [tally.counts[name] for tally in self.judged if name in tally.counts]
        overall = Count.sum(counts)
        nearly_all_labels = overall.unknown >= _NEARLY_ALL * (overall.unknown + overall.total)
        most_conversations = sum(count.unknown > 0 for count in counts) > len(counts) / 2
        return nearly_all_labels and most_conversations

    def where(self, keep: Callable[[Tally], bool]) -> "Sample":
        """A copy of this sample and its text version, with only the tallies that `keep` accepts."""
        return Sample(
            self.condition,
            [tally for tally in self.tallies if keep(tally)],
            text_version=self.text_version.where(keep) if self.text_version else None,
            spoiled=[tally for tally in self.spoiled if keep(tally)],
            looks=self.looks,
        )

    def on(self, tasks: Container[str]) -> "Sample":
        """A copy of this sample with only these tasks."""
        return self.where(lambda tally: tally.task in tasks)


def gather(
    assessments: Iterable[Assessment],
    *,
    spoiled: Iterable[Assessment] = (),
    planned: Mapping[Condition, int] | None = None,
    people: Ratings | None = None,
    doubts: Doubts = NO_DOUBTS,
    all_judged: bool = False,
    looks: Looks = (),
) -> dict[Condition, Sample]:
    """Tallies conversations and sorts them into samples. It reads them once, in any order.

    `planned` has each condition's intended number of conversations, and `people` has the labels
    that people gave. `doubts` and `all_judged` are passed to `tally`, and `looks` to `arrange`.
    """
    raters = list((people or {}).values())
    tallies = defaultdict(list)
    for source, is_spoiled in ((assessments, False), (spoiled, True)):
        for assessment in source:
            conversation = assessment.conversation
            by_people = [rater[conversation.id] for rater in raters if conversation.id in rater]
            tallies[conversation.condition].append(
                tally(
                    assessment, by_people, all_judged=all_judged, spoiled=is_spoiled, doubts=doubts
                )
            )
    return arrange(tallies, planned or {}, looks)


def arrange(
    found: Mapping[Condition, list[Tally]], planned: Mapping[Condition, int], looks: Looks = ()
) -> dict[Condition, Sample]:
    """Makes a sample of each condition's tallies, in the order in which tables list conditions.

    `looks` are the numbers of tasks at which an `--until-decided` run looked at its verdicts.
    """
    samples = {}
    for condition in sorted({*found, *planned}, key=Condition.sort_key):
        attempts = found.get(condition, [])
        tallies = _one_per_trial([each for each in attempts if not each.spoiled])
        spoiled = sorted((each for each in attempts if each.spoiled), key=lambda each: each.id)
        missing = max(planned.get(condition, 0) - len(tallies), 0)
        dropped_from_plan = bool(spoiled) and not tallies and not missing
        # A dropped condition is kept if it has an action or a broken criterion to report.
        if not dropped_from_plan or any(each.actions or each.rulings for each in spoiled):
            own = looks_ending_at(looks, len({each.task for each in tallies if each.scored}))
            samples[condition] = Sample(condition, tallies, missing, spoiled=spoiled, looks=own)
    for condition, sample in samples.items():
        if condition.modality == "voice":
            sample.text_version = samples.get(condition.in_text())
    return samples


def _one_per_trial(tallies: list[Tally]) -> list[Tally]:
    """Removes duplicate trials, keeping the most complete tally. Sorts by task and trial."""

    def fullest_last(each: Tally) -> tuple[str, int, tuple[bool, ...], str, bool]:
        fullness = (each.scored, each.finished, each.judged)
        return each.task, each.trial, fullness, each.id, not each.success

    kept = {(each.task, each.trial): each for each in sorted(tallies, key=fullest_last)}
    return list(kept.values())
