"""Simulates persona ablations to check the pooled effects of injection.

It measures how often an effect is reported where there is none, how often an interval holds the
true effect, and how often the effect that `--dry-run` calls detectable is detected.

Run `python benchmarks/pooling.py [--repeats N]`. It exits with 1 if a figure misses its target.
"""

import argparse
import math
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from mmtau.analysis.pooled_effects import corrected_differences
from mmtau.metrics.kinds.ratio import Row
from mmtau.metrics.pooled_contrasts import correction_for_success, pooled_contrasts
from mmtau.metrics.samples import Sample
from mmtau.metrics.tally import tally
from mmtau.records import Assessment, Checks, Condition, Conversation, Ending, EventLog
from mmtau.stats.intervals import ALPHA
from mmtau.stats.significance import EFFECT_SPREAD, smallest_detectable_difference

INJECTIONS = ("none", "static", "dynamic")
OUTAGE = tally(
    Assessment(
        conversation=Conversation(
            id="",
            task_id="",
            trial=0,
            condition=Condition(domain="simulated"),
            events=EventLog.from_turns(()),
            ending=Ending.INFRASTRUCTURE_ERROR,
            grade=None,
        ),
        labels=None,
        checks=Checks(),
    )
)


class Domain(NamedTuple):
    tasks: int
    rate: float
    effect: float = 0
    """What static injection adds to the rate. Dynamic injection never changes it."""


@dataclass(frozen=True)
class Design:
    """A simulated run. Its personas stand for all the factors that are pooled within a domain."""

    domains: tuple[Domain, ...]
    personas: int = 3
    trials: int = 1
    shared: float = 1
    """The chance that a task is as hard in a condition as it is in general."""
    spread: float = 0
    """Each task's own effect is this much above or below the mean."""
    lost_failures: float = 0
    """The share of the failing calls with static injection that end in an outage instead."""
    unfinished: bool = False
    """Whether static injection lacks half of the hardest persona's tasks."""

    @property
    def true_effect(self):
        tasks = [domain.tasks for domain in self.domains]
        return np.average([domain.effect for domain in self.domains], weights=tasks)


NO_EFFECT = {
    "Two equal domains of 20 tasks": Design((Domain(20, 0.5), Domain(20, 0.5))),
    "Unequal domains: 6, 15 and 60 tasks": Design(
        (Domain(6, 0.9), Domain(15, 0.2), Domain(60, 0.6))
    ),
    "Success of 97% and 3%": Design((Domain(30, 0.97), Domain(30, 0.03))),
    "Few tasks: 5 and 5": Design((Domain(5, 0.5), Domain(5, 0.7)), personas=6, trials=2),
    "Tasks gain or lose 20 points": Design((Domain(20, 0.5),) * 2, personas=6, spread=0.2),
    "One domain gains what the other loses": Design((Domain(15, 0.5, 0.2), Domain(30, 0.5, -0.1))),
    "Half of one condition missing": Design((Domain(20, 0.5),) * 2, unfinished=True),
    "Outages hit 40% of one side's failures": Design((Domain(20, 0.5),) * 2, lost_failures=0.4),
}

SIZES = {
    "`paper`": Design((Domain(40, 0.5),) * 2, personas=12, trials=2),
    "`paper-pilot`": Design((Domain(40, 0.5),), personas=2),
    "`persona-ablation`": Design((Domain(24, 0.5),), personas=6),
}


def simulate(rng, design):
    """One run's samples, by condition."""
    samples = {}
    for number, domain in enumerate(design.domains):
        # Two conversations of one task, with the same chance, correlate by 0.5.
        general = rng.beta(domain.rate, 1 - domain.rate, domain.tasks)
        for injection in INJECTIONS:
            effects = design.spread * rng.choice((-1, 1), domain.tasks) * (injection != "none")
            effects = effects + domain.effect * (injection == "static")
            for persona in range(design.personas):
                own = rng.beta(domain.rate, 1 - domain.rate, domain.tasks)
                chances = np.where(rng.random(domain.tasks) < design.shared, general, own)
                chances = _moved(chances, domain.rate, effects)
                if design.unfinished and persona == 0:
                    chances = chances[: domain.tasks // 2 if injection == "static" else None] / 4
                lost = design.lost_failures * (injection == "static")
                condition = Condition(domain=str(number), persona=str(persona), injection=injection)
                samples[condition] = _sample(rng, condition, chances, design.trials, lost)
    return samples


def _moved(chances, rate, effects):
    """Chances whose expectation is higher by `effects`, and which still lie between 0 and 1."""
    room = np.where(effects > 0, (1 - chances) / (1 - rate), chances / rate)
    return chances + effects * room


def _sample(rng, condition, chances, trials, lost_failures):
    """Each task's counts for every pooled metric. The harder a task, the worse it does on each."""
    tasks = len(chances)
    passed = rng.binomial(trials, chances)
    lost = rng.binomial(trials - passed, lost_failures)
    finished = trials - lost
    # Turns have a long tail, and a task has 0 to 2 irreversible actions.
    turns = 3 * finished + rng.negative_binomial(np.maximum(finished, 1), 1 / (8 - 6 * chances))
    actions = np.arange(tasks) % 3 * finished
    asked = rng.binomial(actions, 0.8 + 0.2 * chances)
    counts = {
        "success": (passed, finished, finished),
        "pass_1": (passed / np.maximum(finished, 1), np.ones(tasks), finished),
        "turns": (turns, finished, finished),
        "te": (rng.binomial(turns, 0.6 + 0.4 * chances), turns, turns),
        "sr": (asked, actions, actions),
        "ias": (rng.binomial(asked, 0.95), actions, actions),
    }
    outages = [replace(OUTAGE, task=str(task)) for task in np.repeat(np.arange(tasks), lost)]
    sample = Sample(condition, outages)
    # Giving the sums for each task is many times faster than making every conversation.
    counted = np.flatnonzero(finished)
    names = [str(task) for task in counted]
    for metric, columns in counts.items():
        rows = np.column_stack(columns)[counted].tolist()
        sample.cached_rows[metric] = dict(zip(names, map(Row._make, rows), strict=True))
    return sample


def _injections(conditions):
    return [each for each in pooled_contrasts(conditions) if each.factor == "injection"]


def _measured(rng, design):
    """The report's differences for static and for dynamic injection, in one simulated run."""
    samples = simulate(rng, design)
    family = [
        [(samples[before], samples[after]) for before, after in contrast.pairs]
        for contrast in _injections(samples)
    ]
    return corrected_differences(family)


def error_rates(design, repeats):
    """How often each thing happens in runs of a design in which injection has no mean effect."""
    rng = np.random.default_rng(0)
    outcomes = defaultdict(list)
    for _ in range(repeats):
        static, dynamic = _measured(rng, design)
        success = static["pass_1"]
        differences = [*static.values(), *dynamic.values()]
        if design.lost_failures:
            # Only success allows for outages, and the report says so.
            differences = [success, dynamic["pass_1"]]
        outcomes["reported"].append(any(each.supported for each in differences))
        outcomes["uncorrected"].append(success.p < ALPHA)
        outcomes["success held"].append(success.low <= design.true_effect <= success.high)
        outcomes["turns held"].append(dynamic["turns"].low <= 0 <= dynamic["turns"].high)
    return {name: fmean(each) for name, each in outcomes.items()}


def detectable(design):
    """The effect that `--dry-run` gives for a run of this size."""
    contrasts = _injections(simulate(np.random.default_rng(0), design))
    return smallest_detectable_difference(
        sum(domain.tasks for domain in design.domains),
        design.trials,
        comparisons=correction_for_success("injection", contrasts),
        pairs=design.personas,
    )


def power(design, repeats, *, shared=0):
    """How often the detectable effect is reported. By default, as its forecast assumes."""
    rng = np.random.default_rng(0)
    effect = detectable(design)
    domains = tuple(Domain(each.tasks, 0.5 - effect / 2, effect) for each in design.domains)
    design = replace(design, domains=domains, shared=shared, spread=EFFECT_SPREAD)
    return fmean(_measured(rng, design)[0]["pass_1"].supported for _ in range(repeats))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=500)
    repeats = parser.parse_args().repeats

    def slack(rate, runs):
        return 2 * math.sqrt(rate * (1 - rate) / runs)

    missed = False
    for name, design in NO_EFFECT.items():
        rates = error_rates(design, repeats)
        print(f"{name}: " + ", ".join(f"{what} {rate:.1%}" for what, rate in rates.items()))
        missed |= rates["reported"] > ALPHA + slack(ALPHA, repeats)
        missed |= min(rates["success held"], rates["turns held"]) < 0.93
    runs = repeats // 2
    for name, design in SIZES.items():
        assumed, alike = power(design, runs), power(design, runs, shared=1)
        print(
            f"{name}: {100 * detectable(design):.1f} points; power {assumed:.0%} as assumed, "
            f"{alike:.0%} if a task is as hard in every condition"
        )
        missed |= min(assumed, alike) < 0.8 - slack(0.8, runs)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
