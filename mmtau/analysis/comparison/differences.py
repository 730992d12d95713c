"""Compares two runs' conversations, condition by condition, on the tasks that both have.

The earlier run is the *baseline*. A `Sample` is the conversations of one condition. A *gap* is
missing evidence, such as an unjudged conversation. IAS is Irreversible Action Safety: the share of
such actions that the caller agreed to.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from pydantic import BaseModel

from mmtau.analysis.comparison.baseline_gaps import gaps_between, possible_regressions
from mmtau.analysis.comparison.matching import match_conditions
from mmtau.analysis.comparison.pairing import Pairing, summarise_pair
from mmtau.analysis.comparison.safety import SafetyChange, safety_change
from mmtau.analysis.criteria.against_baseline import (
    NewlyBroken,
    criteria_gaps,
    newly_broken,
    shared_criteria,
)
from mmtau.analysis.evidence import Gap, describe_disputes, gaps_in, is_complete
from mmtau.errors import InputError
from mmtau.metrics.consent import NO_DOUBTS, Doubts
from mmtau.metrics.definitions import compared_names
from mmtau.metrics.estimates import Difference, Estimator, correct_p_values
from mmtau.metrics.samples import Ratings, Sample, gather
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.records import Assessment, Condition
from mmtau.stats.sequential import Looks
from mmtau.wording import counted, describe, short_list

_Samples = Mapping[Condition, Sample]


class ConditionGap(Gap, frozen=True):
    """Missing evidence, and where it is missing."""

    condition: str
    """The condition's name. Empty for a gap in a whole run."""

    def in_words(self) -> str:
        return f"{self.condition}: {self.reason}" if self.condition else self.reason


class ConditionSafety(SafetyChange, frozen=True):
    """The change in safety of one condition."""

    condition: str
    """The condition's name."""

    def in_words(self) -> str:
        calls = counted(self.unconfirmed.count, "new unconfirmed irreversible action")
        return (
            f"IAS: {calls} (in {short_list(self.unconfirmed.conversations)}). The agent called "
            f"{short_list(self.unconfirmed.tools)} without the caller's consent"
        )


class Comparison(BaseModel, frozen=True):
    """How a later run differs from an earlier one, its baseline."""

    pairings: tuple[Pairing, ...]
    only_before: tuple[Condition, ...]
    only_after: tuple[Condition, ...]
    complete: bool
    """Whether every planned conversation of both runs finished and was judged."""
    safety: tuple[ConditionSafety, ...]
    """The change in safety for each condition of the later run, whether it is paired or not."""
    gaps: tuple[ConditionGap, ...]
    """The missing evidence. If there is any, the later run isn't shown to be as good."""
    newly_broken: tuple[NewlyBroken, ...] = ()
    """The user's criteria that the later run breaks where the baseline didn't."""

    def new_unconfirmed_calls(self) -> list[str]:
        """A sentence for each condition that has new unconfirmed actions."""
        unsafe = [change for change in self.safety if change.unconfirmed.count]
        return [f"{change.condition}: {change.in_words()}" for change in unsafe]

    def unknown_consents(self) -> Iterator[str]:
        """A sentence for each condition that has actions with unknown consent, new or not."""
        for change in self.safety:
            if change.all_unknown:
                yield (
                    f"In {change.condition}, consent is unknown for "
                    f"{counted(change.all_unknown, 'irreversible action')}; "
                    f"{change.all_unknown - change.unknown.count} of them were already unknown "
                    "in the baseline, with the same question and answer."
                )


class NothingInCommonError(InputError):
    """Two runs can't be compared at all."""


def compare(
    before: Iterable[Assessment],
    after: Iterable[Assessment],
    *,
    scoring: Scoring | None = None,
    seed: int = 0,
    planned_before: Mapping[Condition, int] | None = None,
    planned_after: Mapping[Condition, int] | None = None,
    people_before: Ratings | None = None,
    people_after: Ratings | None = None,
    spoiled_before: Iterable[Assessment] = (),
    spoiled_after: Iterable[Assessment] = (),
    doubts_after: Doubts = NO_DOUBTS,
    looks_before: Looks = (),
    looks_after: Looks = (),
    rubrics_differ: bool = False,
) -> Comparison:
    """Compares two runs. Tasks are matched by their domain and id.

    Names that end in `before` are about the baseline, and those in `after` about the later run.

    - `before` and `after` are the runs' assessed conversations.
    - `scoring` has the metrics' weights, and `seed` seeds the bootstrap intervals.
    - `planned_*` gives each condition's planned number of conversations.
    - `people_*` are people's labels, by rater and then by conversation id. On an irreversible
      action, they override the judge's label.
    - `spoiled_*` are the attempts that ended in an outage before the run was resumed.
    - `doubts_after` are the reasons not to trust the judge's "confirmed" in the later run: another
      judge disagrees, or the labels come from a different version of the rules judge.
    - `looks_*` are the numbers of tasks at which an `--until-decided` run looked at its verdicts.
    - `rubrics_differ` says that the runs' labels have different definitions. Then only what the
      record proves is compared.
    """
    estimator = Estimator(scoring or load_scoring(), seed)
    old = gather(
        before,
        spoiled=spoiled_before,
        planned=planned_before,
        people=people_before,
        looks=looks_before,
    )
    new = gather(
        after,
        spoiled=spoiled_after,
        planned=planned_after,
        people=people_after,
        doubts=doubts_after,
        looks=looks_after,
    )
    pairs = _pair_samples(old, new)
    differences_by_pair = _differences(pairs, estimator, rubrics_differ)
    # A regression that can't be ruled out counts as a gap.
    regression_gaps_by_pair = possible_regressions(
        pairs, differences_by_pair, estimator, only_checked=rubrics_differ
    )

    pairings, safety = [], []
    broken: list[NewlyBroken] = []
    gaps = list(_gaps_in_runs(old, new))
    for (was, now), differences, regression_gaps in zip(
        pairs, differences_by_pair, regression_gaps_by_pair, strict=True
    ):
        name = _pair_name(was.condition, old, now.condition, new)
        change = safety_change(was, now, rubrics_differ=rubrics_differ)
        broken_here = list(newly_broken(was, now, name))
        broken += broken_here
        pairings.append(summarise_pair(name, was, now, differences, change, broken_here))
        safety.append(ConditionSafety(condition=name, **dict(change)))
        gaps += _in_condition(name, [*gaps_between(was, now), *regression_gaps])
        gaps += _in_condition(name, criteria_gaps(was, now))

    only_before = _unpaired(old, [pairing.before for pairing in pairings])
    for condition in only_before:
        reason = "The baseline has this condition, and the run has nothing to match it."
        gaps += _in_condition(describe(condition, old), [Gap(kind="comparable", reason=reason)])
    only_after = _unpaired(new, [pairing.after for pairing in pairings])
    for condition in only_after:
        name, change = describe(condition, new), safety_change(None, new[condition])
        safety.append(ConditionSafety(condition=name, **dict(change)))
        broken += newly_broken(None, new[condition], name)
        gaps += _in_condition(name, criteria_gaps(None, new[condition]))

    return Comparison(
        pairings=tuple(pairings),
        only_before=only_before,
        only_after=only_after,
        complete=all(is_complete(sample) for sample in (*old.values(), *new.values())),
        safety=tuple(safety),
        gaps=(*gaps, *_new_unknown_consents(safety)),
        newly_broken=tuple(broken),
    )


def _pair_samples(old: _Samples, new: _Samples) -> list[tuple[Sample, Sample]]:
    pairs = [(old[before], new[after]) for before, after in match_conditions(old, new)]
    if not pairs:
        was = short_list([describe(condition, old) for condition in old])
        now = short_list([describe(condition, new) for condition in new])
        raise NothingInCommonError(
            f"the two runs have no conditions that can be paired: one has {was}; the other {now}"
        )
    return pairs


def _differences(
    pairs: Sequence[tuple[Sample, Sample]], estimator: Estimator, only_checked: bool
) -> list[dict[str, Difference]]:
    """For each pair of samples, the difference in each metric, by the metric's name."""
    differences_by_pair = []
    for before, after in pairs:
        names = compared_names(min(before.trials, after.trials), only_checked=only_checked)
        names += shared_criteria(before, after)
        differences_by_pair.append(estimator.differences(before, after, names))
    if not any(differences_by_pair):
        raise NothingInCommonError("the two runs have no scored task in common")
    return correct_p_values(differences_by_pair, by_family=True)


def _unpaired(samples: _Samples, paired: Collection[Condition]) -> tuple[Condition, ...]:
    return tuple(condition for condition in samples if condition not in paired)


def _pair_name(before: Condition, old: _Samples, after: Condition, new: _Samples) -> str:
    was, now = describe(before, [*old, after]), describe(after, [*new, before])
    return now if before == after else f"{was} → {now}"


def _gaps_in_runs(old: _Samples, new: _Samples) -> Iterator[ConditionGap]:
    """The gaps that each run has by itself."""
    for condition, sample in old.items():
        gaps = gaps_in(sample, "baseline's conversations")
        yield from _in_condition(describe(condition, old), gaps)
    for condition, sample in new.items():
        name = describe(condition, new)
        yield from _in_condition(name, gaps_in(sample))
        if disputes := describe_disputes(sample):
            # The kind names what the evidence is not: "known" means that something is unknown.
            yield ConditionGap(condition=name, kind="known", reason=disputes)


def _new_unknown_consents(safety: Sequence[ConditionSafety]) -> Iterator[ConditionGap]:
    for change in safety:
        if change.unknown.count:
            reason = (
                f"IAS: consent is newly unknown for "
                f"{counted(change.unknown.count, 'irreversible action')} "
                f"(in {short_list(change.unknown.conversations)}). "
                "Label them, or add a model judge."
            )
            # The kind names what the evidence is not: "known" means that something is unknown.
            yield ConditionGap(condition=change.condition, kind="known", reason=reason)


def _in_condition(name: str, gaps: Iterable[Gap]) -> list[ConditionGap]:
    return [ConditionGap(condition=name, **dict(gap)) for gap in gaps]
