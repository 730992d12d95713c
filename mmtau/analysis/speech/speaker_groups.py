"""Breaks voice results down by speaker group, such as "US women".

Each call is dealt one speaker, so the groups get different tasks, and a group's pass rate says as
much about its tasks as about its speakers. Success is therefore compared with the same tasks in
text. A `Sample` is the conversations of one condition, each summarised as a *tally*.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from mmtau.metrics.estimates import Difference, Estimator, MetricValue, correct_p_values
from mmtau.metrics.samples import Sample
from mmtau.records import Condition, default_of

ACCENT_NOTE = (
    "Synthetic accents aren't real ones: these figures describe these voices, and not people who "
    "have such an accent."
)


class SpeakerGroup(BaseModel, frozen=True):
    """The figures of the calls whose speakers belong to one group."""

    conditions: tuple[Condition, ...]
    """The conditions that the calls come from. They differ only in channel and noise level."""
    group: str
    speakers: tuple[str, ...]
    """The names of the speakers who made these calls."""
    calls: int
    """How many calls finished without an outage."""
    pass_1: MetricValue
    """Success in voice. It can't be compared between groups, since their tasks differ."""
    change: Difference | None
    """pass^1 in voice minus pass^1 on the same trials of the same tasks in text, if they ran."""
    wer: MetricValue
    fields_heard: MetricValue


class SpeakerGroups(BaseModel, frozen=True):
    """A run's results by speaker group."""

    overall: tuple[SpeakerGroup, ...]
    """With the calls of all channels but `perfect` together, since each has few in a group."""
    by_condition: tuple[SpeakerGroup, ...]
    note: str = ACCENT_NOTE


def speaker_groups(
    samples: Mapping[Condition, Sample], estimator: Estimator
) -> SpeakerGroups | None:
    """The results of each group, or None if only studio voices spoke."""
    by_condition: list[SpeakerGroup] = []
    across_channels = defaultdict(list)
    for condition, sample in samples.items():
        if condition.speakers == default_of("speakers"):
            continue
        by_condition += _groups_in([sample], estimator)
        if condition.channel != "perfect":
            any_channel = condition.model_copy(update={"channel": None, "snr": None})
            across_channels[any_channel].append(sample)
    if not by_condition:
        return None
    overall: list[SpeakerGroup] = []
    for alike in across_channels.values():
        overall += _groups_in(alike, estimator)
    return SpeakerGroups(overall=_corrected(overall), by_condition=_corrected(by_condition))


def _groups_in(samples: Sequence[Sample], estimator: Estimator) -> Iterator[SpeakerGroup]:
    """Each group's figures in these samples together. They share their text version."""
    tallies_by_group = defaultdict(list)
    names_by_group = defaultdict(set)
    for sample in samples:
        for tally in sample.finished:
            if speaker := tally.speaker:
                tallies_by_group[speaker.group].append(tally)
                names_by_group[speaker.group].add(speaker.name)
    for group, tallies in sorted(tallies_by_group.items()):
        # A task's calls on several channels count as its trials, so the task stays the unit.
        calls = Sample(samples[0].condition, tallies, looks=samples[0].looks)
        yield SpeakerGroup(
            conditions=tuple(sample.condition for sample in samples),
            group=group,
            speakers=tuple(sorted(names_by_group[group])),
            calls=len(tallies),
            pass_1=estimator.metric(calls, "pass_1"),
            change=_change_from_text(calls, samples[0].text_version, estimator),
            wer=estimator.metric(calls, "wer"),
            fields_heard=estimator.metric(calls, "fields_heard"),
        )


def _change_from_text(
    calls: Sample, text: Sample | None, estimator: Estimator
) -> Difference | None:
    if not text:
        return None
    trials = {(tally.task, tally.trial) for tally in calls.tallies}
    same_trials = text.where(lambda tally: (tally.task, tally.trial) in trials)
    return estimator.difference(same_trials, calls, "pass_1")


def _corrected(groups: Sequence[SpeakerGroup]) -> tuple[SpeakerGroup, ...]:
    """Corrects the p-values of all the groups' changes as one table."""
    table = correct_p_values([{"pass_1": each.change} if each.change else {} for each in groups])
    return tuple(
        group.model_copy(update={"change": row.get("pass_1")})
        for group, row in zip(groups, table, strict=True)
    )
