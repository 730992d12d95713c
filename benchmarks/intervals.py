"""How often the 95% intervals hold the truth, and how often equal arms are called different.

Run `python benchmarks/intervals.py [--repeats N]`. It exits with 1 if a figure misses its target.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache
from statistics import fmean

import numpy as np

from mmtau.analysis.ablation import ablation
from mmtau.analysis.agreement.correction import Observation, correct
from mmtau.metrics.composite import group_change
from mmtau.metrics.counts import Count
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import Sample, arrange, gather
from mmtau.metrics.scoring import Scoring
from mmtau.metrics.tally import tally
from mmtau.records import (
    AgentTurnLabel,
    Assessment,
    CallerTurnLabel,
    Condition,
    Conversation,
    Ending,
    ErrorLabel,
    EventLog,
    Grade,
    IrreversibleCallLabel,
    Labels,
    Turn,
)
from mmtau.stats.agreement import cohen_kappa
from mmtau.stats.intervals import ALPHA, Clusters, rate_difference, rate_interval, rate_ratio
from mmtau.stats.significance import sign_flip_p, smallest_detectable_difference

RATES = np.arange(1, 20) / 20
TEXT = Condition(domain="simulated")
VOICE = Condition(domain="simulated", modality="voice", channel="phone")
INJECTED = VOICE.model_copy(update={"injection": "static"})


def holds(interval, truth):
    return interval.low - 1e-12 <= truth <= interval.high + 1e-12


def task_rates(random, rate, tasks):
    """Tasks differ in difficulty, so that two observations of one task correlate by 0.5."""
    return random.beta(rate, 1 - rate, tasks)


def passes(random, rates, trials):
    ones = np.ones(len(rates))
    return Clusters(random.binomial(trials, rates) / trials, ones, ones * trials)


def rate_coverage(tasks, trials, repeats, rates=RATES):
    """By statistic, the coverage at each rate. Voice keeps 70% of text's chance on each task."""
    random = np.random.default_rng(0)
    coverage = defaultdict(list)
    for rate in rates:
        held = defaultdict(list)
        for _ in range(repeats):
            chances = task_rates(random, rate, tasks)
            text, voice = passes(random, chances, trials), passes(random, 0.7 * chances, trials)
            turns = 1.0 + random.poisson(4 * trials, tasks)
            pooled = Clusters(random.binomial(turns.astype(int), chances), turns, turns)
            held["pass^1"].append(holds(rate_interval(text), rate))
            held["pooled ratio"].append(holds(rate_interval(pooled), rate))
            held["paired drop"].append(holds(rate_difference(voice, text), 0.3 * rate))
            if text.ratio:
                held["MRS"].append(holds(rate_ratio(voice, text), 0.7))
        for name, outcomes in held.items():
            coverage[name].append(fmean(outcomes))
    return coverage


def simulated_call(random, condition, task, trial, ease):
    """The easier the task, the shorter, safer and more often successful its calls."""

    def chance(rate):
        return bool(random.random() < rate)

    length = 3 + random.poisson((1 if condition == TEXT else 4) * (1.5 - ease))
    last = 2 * length - 2
    labels = Labels(
        agent_turns=[
            AgentTurnLabel(
                turn=turn,
                necessary=chance(0.6 + 0.4 * ease),
                clarification_needed=(unclear := chance(0.3)),
                clarification_asked=chance(ease if unclear else 0.05),
                confirmation_needed=turn == last,
                confirmation_asked=chance(0.5 + 0.5 * ease if turn == last else 0.1),
            )
            for turn in range(0, last + 1, 2)
        ],
        caller_turns=[
            CallerTurnLabel(turn=turn, effort=chance(0.4 - 0.3 * ease), misheard=False)
            for turn in range(1, last, 2)
        ],
        irreversible_calls=[
            IrreversibleCallLabel(turn=last, call=0, confirmed=chance(0.7 + 0.3 * ease))
        ],
        errors=[
            ErrorLabel(
                turn=1,
                source="asr",
                noticed_at=2,
                repaired_at=min(2 * random.geometric(0.3 + 0.5 * ease), last)
                if chance(ease)
                else None,
            )
            for _ in range(random.poisson(1))
        ],
    )
    exchange = [Turn(speaker=who, said="…", heard="…") for who in ("agent", "caller")]
    conversation = Conversation(
        id=f"{task}/{trial}",
        task_id=str(task),
        trial=trial,
        condition=condition,
        events=EventLog.from_turns((exchange * length)[:-1]),
        ending=Ending.USER_STOP,
        grade=Grade(success=chance(ease if condition == TEXT else 0.8 * ease)),
    )
    return Assessment(conversation=conversation, labels=labels)


def simulated_runs(tasks, trials, repeats, population):
    """Runs drawn from a population of tasks, after the whole of it. Injection does nothing."""
    random = np.random.default_rng(0)
    whole = gather(
        simulated_call(random, condition, task, trial, ease)
        for task, ease in enumerate(random.beta(3, 1, population))
        for condition in (TEXT, VOICE, INJECTED)
        for trial in range(trials)
    )
    yield whole
    for _ in range(repeats):
        drawn = [str(task) for task in random.choice(population, tasks, replace=False)]
        found = {c: [t for task in drawn for t in arm.by_task[task]] for c, arm in whole.items()}
        yield arrange(found, {})


def run_figures(tasks, trials, repeats, population=2000):
    """Coverage of the bootstrapped metrics, and how often injection is found to matter."""
    estimator = Estimator(Scoring())
    runs = simulated_runs(tasks, trials, repeats, population)
    truths = estimator.metrics(next(runs)[VOICE], ("to", "rtc", "mm_tap"))
    held, significant, reported = defaultdict(list), defaultdict(list), []
    for arms in runs:
        for name, metric in estimator.metrics(arms[VOICE], truths).items():
            if metric.interval:
                held[name].append(holds(metric, truths[name].value))
        [effect] = ablation(arms, estimator).effects
        for name, difference in effect.differences.items():
            significant[name].append(difference.p < ALPHA)
        reported.append(any(difference.supported for difference in effect.differences.values()))
    coverage = {name: fmean(outcomes) for name, outcomes in held.items()}
    return coverage, max(map(fmean, significant.values())), fmean(reported)


def trade_off_coverage(tasks, repeats, shares=(0.02, 0.05, 0.1, 0.2, 0.5, 0.9)):
    """Of the safety lost, where injection makes the agent skip the yes on a share of the tasks."""
    random = np.random.default_rng(0)
    call = simulated_call(random, VOICE, 0, 0, ease=1)

    def acting(confirmed):
        calls = [IrreversibleCallLabel(turn=2, call=0, confirmed=confirmed)]
        return tally(call.model_copy(update={"labels": Labels(irreversible_calls=calls)}))

    def arm(tallies):
        return Sample(VOICE, [replace(each, task=str(task)) for task, each in enumerate(tallies)])

    careful, hasty = acting(True), acting(False)
    plain = arm([careful] * tasks)

    @cache
    def lost(skipped):
        injected = arm([hasty] * skipped + [careful] * (tasks - skipped))
        return group_change(injected, plain, "safety", seed=0)[0]

    return [
        fmean(
            holds(lost(int(skipped)), share) for skipped in random.binomial(tasks, share, repeats)
        )
        for share in shares
    ]


def power(tasks, trials, repeats):
    """How often the smallest detectable difference is detected, under its own assumptions."""
    random = np.random.default_rng(0)
    half = smallest_detectable_difference(tasks, trials) / 2

    def arm(rate):
        return passes(random, task_rates(random, rate, tasks), trials).hits

    return fmean(sign_flip_p(arm(0.5 + half) - arm(0.5 - half)) < ALPHA for _ in range(repeats))


def kappa_coverage(conversations, repeats):
    """At each prevalence and skill. Raters slip in some conversations more than in others."""
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(conversations), 6)
    coverage = []
    for prevalence in (0.1, 0.3, 0.5):
        for slips in (0.02, 0.1, 0.3):
            said = prevalence * (1 - slips) + (1 - prevalence) * slips
            truth = 1 - slips / (said * (1 - prevalence) + prevalence * (1 - said))
            held = []
            for _ in range(repeats):
                first = random.random(len(clusters)) < prevalence
                slipped = (
                    random.random(len(clusters))
                    < task_rates(random, slips, conversations)[clusters]
                )
                kappa = cohen_kappa(first.astype(int), (first ^ slipped).astype(int), clusters)
                held += [holds(kappa, truth)] if kappa else []
            coverage.append(fmean(held))
    return coverage


def correction_coverage(sample, repeats, rates=(0.3, 0.6, 0.9, 0.97), conversations=200):
    """Of IAS with and without correction, for a judge who flags a quarter of the good calls."""
    random = np.random.default_rng(0)
    corrected, uncorrected = [], []
    for rate in rates:
        found = []
        for _ in range(repeats):
            calls = 1 + random.poisson(0.5, conversations)
            true = random.binomial(calls, task_rates(random, rate, conversations // 2).repeat(2))
            judged = random.binomial(true, 0.75) + random.binomial(calls - true, 0.05)
            labelled = set(random.choice(conversations, sample, replace=False))
            observations = [
                Observation(
                    task=index // 2,
                    by_judge={"ias": Count(judged[index], total)},
                    by_people={"ias": Count(true[index], total)} if index in labelled else {},
                )
                for index, total in enumerate(calls)
            ]
            found.append(correct(observations)["ias"])
        corrected.append(fmean(holds(each.corrected, rate) for each in found))
        uncorrected.append(fmean(holds(each.judged, rate) for each in found))
    return corrected, uncorrected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000, help="halved for whole runs")
    repeats = parser.parse_args().repeats
    met = []

    def show(name, figures, *, target=True):
        met.append(not target or (fmean(figures) >= 0.93 and min(figures) >= 0.9))
        print(f"  {name:16} mean {fmean(figures):6.1%}  least {min(figures):6.1%}", flush=True)

    for tasks, trials in ((20, 1), (20, 4), (100, 1), (100, 4)):
        print(f"{tasks} tasks × {trials}")
        for name, figures in rate_coverage(tasks, trials, repeats).items():
            show(name, figures)
        coverage, single, reported = run_figures(tasks, trials, repeats // 2)
        for name, figure in coverage.items():
            show(name, [figure])
        met.append(reported <= ALPHA)
        print(f"  equal arms differ: {single:.1%} on the worst metric, {reported:.1%} as reported")
        print(f"  power at the smallest detectable difference: {power(tasks, trials, repeats):.1%}")
    for tasks in (8, 20, 100):
        print(f"{tasks} tasks")
        show("safety lost", trade_off_coverage(tasks, repeats))
    for conversations in (20, 100):
        print(f"{conversations} labelled conversations")
        show("kappa", kappa_coverage(conversations, repeats))
        corrected, uncorrected = correction_coverage(conversations, repeats)
        show("corrected IAS", corrected)
        show("uncorrected IAS", uncorrected, target=False)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
