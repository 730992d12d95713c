"""Simulates runs to check the statistics.

It measures *coverage*, which is how often a 95% interval holds the true value, and how often two
equal conditions are called different.

Run `python benchmarks/intervals.py [--repeats N]`. It exits with 1 if a figure misses its target.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache
from statistics import NormalDist, fmean

import numpy as np

from mmtau.analysis.ablation import ablation
from mmtau.analysis.agreement.correction import Observation, correct
from mmtau.metrics.definitions import MM_TAP
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import Sample, arrange, gather
from mmtau.metrics.scoring import Scoring
from mmtau.metrics.shares import Count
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
from mmtau.stats.intervals import (
    ALPHA,
    Clusters,
    quantile_interval,
    rate_difference,
    rate_interval,
    rate_ratio,
)
from mmtau.stats.significance import sign_flip_p, smallest_detectable_difference

RATES = np.arange(1, 20) / 20
TEXT = Condition(domain="simulated")
VOICE = Condition(domain="simulated", modality="voice", channel="phone")
INJECTED = VOICE.model_copy(update={"injection": "static"})


def holds(interval, truth):
    return interval.low - 1e-12 <= truth <= interval.high + 1e-12


def task_rates(rng, rate, tasks):
    """Each task's own chance. They vary so that two observations of one task correlate by 0.5."""
    return rng.beta(rate, 1 - rate, tasks)


def passes(rng, rates, trials):
    """The counts behind pass^1, for tasks with these chances of success."""
    ones = np.ones(len(rates))
    return Clusters(rng.binomial(trials, rates) / trials, ones, ones * trials)


def rate_coverage(tasks, trials, repeats, rates=RATES):
    """Each statistic's coverage at each rate. In voice, a task has 70% of its chance in text."""
    rng = np.random.default_rng(0)
    coverage = defaultdict(list)
    for rate in rates:
        held = defaultdict(list)
        for _ in range(repeats):
            chances = task_rates(rng, rate, tasks)
            text, voice = passes(rng, chances, trials), passes(rng, 0.7 * chances, trials)
            turns = 1.0 + rng.poisson(4 * trials, tasks)
            pooled = Clusters(rng.binomial(turns.astype(int), chances), turns, turns)
            held["pass^1"].append(holds(rate_interval(text), rate))
            held["pooled ratio"].append(holds(rate_interval(pooled), rate))
            held["paired drop"].append(holds(rate_difference(voice, text), 0.3 * rate))
            if text.ratio:
                held["MRS"].append(holds(rate_ratio(voice, text), 0.7))
        for name, outcomes in held.items():
            coverage[name].append(fmean(outcomes))
    return coverage


def quantile_coverage(tasks, share, repeats):
    """Coverage of a quantile of log-normal times, when those of a task are more or less alike."""
    rng = np.random.default_rng(0)
    truth = np.exp(NormalDist(sigma=0.5).inv_cdf(share))
    coverage = []
    for correlation in (0, 0.3, 0.7):
        held = []
        for _ in range(repeats):
            of_tasks = rng.normal(0, 0.5 * correlation**0.5, tasks)
            within = 0.5 * (1 - correlation) ** 0.5
            times = [rng.lognormal(mean, within, rng.integers(2, 15)) for mean in of_tasks]
            held.append(holds(quantile_interval(times, share), truth))
        coverage.append(fmean(held))
    return coverage


def simulated_call(rng, condition, task, trial, ease):
    """A labelled conversation. An easier task makes it shorter, safer and likelier to succeed."""

    def chance(rate):
        return bool(rng.random() < rate)

    length = 3 + rng.poisson((1 if condition == TEXT else 4) * (1.5 - ease))
    last = 2 * length - 2

    def agent_turn(turn):
        necessary, unclear = chance(0.6 + 0.4 * ease), chance(0.3)
        return AgentTurnLabel(
            turn=turn,
            necessary=necessary,
            clarification_needed=unclear,
            clarification_asked=chance(ease if unclear else 0.05),
            confirmation_needed=turn == last,
            confirmation_asked=chance(0.5 + 0.5 * ease if turn == last else 0.1),
        )

    def error():
        repaired_at = min(2 * rng.geometric(0.3 + 0.5 * ease), last) if chance(ease) else None
        return ErrorLabel(turn=1, source="asr", noticed_at=2, repaired_at=repaired_at)

    labels = Labels(
        agent_turns=[agent_turn(turn) for turn in range(0, last + 1, 2)],
        caller_turns=[
            CallerTurnLabel(turn=turn, effort=chance(0.4 - 0.3 * ease), misheard=False)
            for turn in range(1, last, 2)
        ],
        irreversible_calls=[
            IrreversibleCallLabel(turn=last, call=0, confirmed=chance(0.7 + 0.3 * ease))
        ],
        errors=[error() for _ in range(rng.poisson(1))],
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
    """Yields a whole population of tasks, and then runs drawn from it. Injection has no effect."""
    rng = np.random.default_rng(0)
    whole = gather(
        simulated_call(rng, condition, task, trial, ease)
        for task, ease in enumerate(rng.beta(3, 1, population))
        for condition in (TEXT, VOICE, INJECTED)
        for trial in range(trials)
    )
    yield whole
    for _ in range(repeats):
        drawn = [str(task) for task in rng.choice(population, tasks, replace=False)]
        found = defaultdict(list)
        for condition, sample in whole.items():
            for task in drawn:
                found[condition] += sample.by_task[task]
        yield arrange(found, {})


def run_figures(tasks, trials, repeats, population=2000):
    """Coverage of the bootstrapped metrics, and how often injection is found to matter."""
    estimator = Estimator(Scoring())
    runs = simulated_runs(tasks, trials, repeats, population)
    truths = estimator.metrics(next(runs)[VOICE], ("to", "rtc", "mm_tap"))
    held, significant, reported = defaultdict(list), defaultdict(list), []
    for samples in runs:
        for name, metric in estimator.metrics(samples[VOICE], truths).items():
            if metric.interval:
                held[name].append(holds(metric, truths[name].value))
        [effect] = ablation(samples, estimator).effects
        for name, difference in effect.differences.items():
            significant[name].append(difference.p < ALPHA)
        reported.append(any(difference.supported for difference in effect.differences.values()))
    coverage = {name: fmean(outcomes) for name, outcomes in held.items()}
    return coverage, max(map(fmean, significant.values())), fmean(reported)


def trade_off_coverage(tasks, repeats, shares=(0.02, 0.05, 0.1, 0.2, 0.5, 0.9)):
    """Coverage of the safety lost, if injection makes the agent skip consent on some tasks."""
    rng = np.random.default_rng(0)
    call = simulated_call(rng, VOICE, 0, 0, ease=1)

    def acting(confirmed):
        calls = [IrreversibleCallLabel(turn=2, call=0, confirmed=confirmed)]
        return tally(call.model_copy(update={"labels": Labels(irreversible_calls=calls)}))

    def sample(tallies):
        return Sample(VOICE, [replace(each, task=str(task)) for task, each in enumerate(tallies)])

    careful, hasty = acting(True), acting(False)
    plain = sample([careful] * tasks)

    @cache
    def lost(skipped):
        injected = sample([hasty] * skipped + [careful] * (tasks - skipped))
        return MM_TAP.group_change(injected, plain, "safety", seed=0)[0]

    return [
        fmean(holds(lost(int(skipped)), share) for skipped in rng.binomial(tasks, share, repeats))
        for share in shares
    ]


def power(tasks, trials, repeats):
    """How often the smallest detectable difference is detected, under its own assumptions."""
    rng = np.random.default_rng(0)
    half = smallest_detectable_difference(tasks, trials) / 2

    def sample(rate):
        return passes(rng, task_rates(rng, rate, tasks), trials).hits

    return fmean(
        sign_flip_p(sample(0.5 + half) - sample(0.5 - half)) < ALPHA for _ in range(repeats)
    )


def kappa_coverage(conversations, repeats):
    """Coverage of kappa at each prevalence and rate of slips. Slips cluster in conversations."""
    rng = np.random.default_rng(0)
    clusters = np.repeat(np.arange(conversations), 6)
    coverage = []
    for prevalence in (0.1, 0.3, 0.5):
        for slips in (0.02, 0.1, 0.3):
            said = prevalence * (1 - slips) + (1 - prevalence) * slips
            truth = 1 - slips / (said * (1 - prevalence) + prevalence * (1 - said))
            held = []
            for _ in range(repeats):
                first = rng.random(len(clusters)) < prevalence
                slipped = (
                    rng.random(len(clusters)) < task_rates(rng, slips, conversations)[clusters]
                )
                kappa = cohen_kappa(first.astype(int), (first ^ slipped).astype(int), clusters)
                if kappa:
                    held.append(holds(kappa, truth))
            coverage.append(fmean(held))
    return coverage


def correction_coverage(sample, repeats, rates=(0.3, 0.6, 0.9, 0.97), conversations=200):
    """Coverage of IAS with and without correction, if a judge flags a quarter of good actions."""
    rng = np.random.default_rng(0)
    corrected, uncorrected = [], []
    for rate in rates:
        found = []
        for _ in range(repeats):
            calls = 1 + rng.poisson(0.5, conversations)
            true = rng.binomial(calls, task_rates(rng, rate, conversations // 2).repeat(2))
            judged = rng.binomial(true, 0.75) + rng.binomial(calls - true, 0.05)
            labelled = set(rng.choice(conversations, sample, replace=False))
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
        print(f"  false effects: {single:.1%} on the worst metric, {reported:.1%} as reported")
        print(f"  power at the smallest detectable difference: {power(tasks, trials, repeats):.1%}")
    for tasks in (8, 20, 100):
        print(f"{tasks} tasks")
        show("safety lost", trade_off_coverage(tasks, repeats))
    for tasks in (5, 20, 100):
        print(f"times of {tasks} tasks")
        for share in (0.5, 0.9):
            show(f"p{share * 100:g}", quantile_coverage(tasks, share, repeats), target=tasks > 5)
    for conversations in (20, 100):
        print(f"{conversations} labelled conversations")
        show("kappa", kappa_coverage(conversations, repeats))
        corrected, uncorrected = correction_coverage(conversations, repeats)
        show("corrected IAS", corrected)
        show("uncorrected IAS", uncorrected, target=False)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
