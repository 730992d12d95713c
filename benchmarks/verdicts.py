"""Simulates runs to check `--until-decided`, and the estimate of how many more tasks are needed.

Outcomes are drawn for all runs at once. Each distinct result then gets the product's own verdict.

Run `python benchmarks/verdicts.py [--repeats N]`. It exits with 1 if a figure misses its target.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean, median

import numpy as np

from mmtau.analysis.verdict import decide, status_of
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import arrange
from mmtau.metrics.scoring import Scoring, Thresholds
from mmtau.metrics.tally import tally
from mmtau.records import Assessment, Condition, Conversation, Ending, EventLog, Grade, Labels
from mmtau.runner.planning.config import UNTIL_DECIDED_LIMIT
from mmtau.stats.forecast import MOST_TASKS
from mmtau.stats.sequential import looks_between

TEXT = Condition(domain="simulated")
VOICE = Condition(domain="simulated", modality="voice", channel="phone")
LOOKS = looks_between(0, UNTIL_DECIDED_LIMIT)


@dataclass(frozen=True)
class Agent:
    """An agent's true success rates, and how it is tested."""

    voice: float
    text: float = 1
    trials: int = 1
    thresholds: Thresholds = Thresholds()  # noqa: RUF009

    def draw(self, rng, runs, tasks):
        """The passed trials of each run's tasks, with the last axis for voice and text.

        Voice can only lose what text would pass. Two trials of one task correlate by 0.5 in text,
        and so do their losses to voice.
        """

        def chances(rate):
            return rng.beta(rate, 1 - rate, (runs, tasks)) if rate < 1 else np.ones((runs, tasks))

        in_text = rng.binomial(self.trials, chances(self.text))
        in_voice = rng.binomial(in_text, chances(self.voice / self.text))
        return np.stack([in_voice, in_text], axis=-1)


# Verdicts


@cache
def example_tally(success):
    conversation = Conversation(
        id="",
        task_id="",
        trial=0,
        condition=VOICE,
        events=EventLog.from_turns([]),
        ending=Ending.USER_STOP,
        grade=Grade(success=success),
    )
    return tally(Assessment(conversation=conversation, labels=Labels(errors=())))


@cache
def numbered_tally(task, trial, success):
    example = example_tally(success)
    counts = {"success": example.counts["success"]}
    return replace(example, task=str(task), trial=trial, counts=counts)


@cache
def judged(judge, tasks, trials, thresholds, looks):
    """What `judge` (`decide` or `status_of`) says of tasks given as (passes in voice, in text)."""
    tallies = {VOICE: [], TEXT: []}
    for task, passes in enumerate(tasks):
        for condition, passed in zip(tallies, passes, strict=True):
            tallies[condition] += [numbered_tally(task, n, n < passed) for n in range(trials)]
    sample = arrange(tallies, {}, looks)[VOICE]
    return judge(sample, Estimator(Scoring(thresholds=thresholds)), {})


def verdict(agent, tasks, looks=(), judge=status_of):
    # The order of the tasks doesn't matter, so sorting them lets equal results share a verdict.
    in_order = tuple(sorted(map(tuple, tasks.tolist())))
    return judged(judge, in_order, agent.trials, agent.thresholds, looks)


# Adding tasks until the verdict is settled


def until_decided(agent, repeats, looks=LOOKS, *, allow_for_looks=True):
    """Each run's verdict, and the number of tasks that it took."""
    endings = []
    for tasks in agent.draw(np.random.default_rng(0), repeats, looks[-1]):
        for size in looks:
            status = verdict(agent, tasks[:size], looks if allow_for_looks else ())
            if status != "inconclusive":
                break
        endings.append((status, size))
    return endings


def share(endings, *statuses):
    return fmean(status in statuses for status, _ in endings)


def right_verdict(agent):
    return "ready" if agent.voice > agent.thresholds.pass_1 else "not ready"


def fixed_size(agent, power, repeats):
    """The fewest tasks, in fives, with which a fixed run gets the right verdict that often."""
    runs = agent.draw(np.random.default_rng(1), repeats, UNTIL_DECIDED_LIMIT)
    for size in range(5, UNTIL_DECIDED_LIMIT, 5):
        if fmean(verdict(agent, tasks[:size]) == right_verdict(agent) for tasks in runs) >= power:
            return size
    return UNTIL_DECIDED_LIMIT


AT_THE_THRESHOLD = {
    "voice 70%, text 100%": Agent(0.7),
    "voice 70%, text 85%": Agent(0.7, 0.85),
    "voice 90%, thresholds of 90%": Agent(0.9, 1, 1, Thresholds(pass_1=0.9, mrs=0.9)),
}
# These have so many distinct results that they are run half as often, and to 60 tasks.
SLOW_TO_SIMULATE = {
    "voice 56%, text 80%, only the ratio counts": Agent(0.56, 0.8, 1, Thresholds(pass_1=0)),
    "voice 70%, text 100%, 3 trials": Agent(0.7, trials=3),
}


def check_errors(repeats):
    print("At the threshold: ready, not ready, either")
    worst = 0
    for name, agent in (AT_THE_THRESHOLD | SLOW_TO_SIMULATE).items():
        if name in SLOW_TO_SIMULATE:
            endings = until_decided(agent, repeats // 2, looks_between(0, 60))
        else:
            endings = until_decided(agent, repeats)
        either = share(endings, "ready", "not ready")
        worst = max(worst, either)
        ready, not_ready = share(endings, "ready"), share(endings, "not ready")
        print(f"  {name}: {ready:.1%}, {not_ready:.1%}, {either:.1%}")
    naive = until_decided(Agent(0.7), repeats, allow_for_looks=False)
    print(f"  the first, with ordinary intervals: {share(naive, 'ready', 'not ready'):.1%}")
    return worst <= 0.05


def check_savings(repeats):
    sizes = []
    for agent in (Agent(0.6), Agent(0.8)):
        power = share(until_decided(agent, repeats), right_verdict(agent))
        sizes.append(fixed_size(agent, power, repeats))
        print(f"Power at {agent.voice:.0%}: {power:.0%}, as for a fixed run of {sizes[-1]} tasks")
    fixed = min(sizes)
    print(f"Clear cases: right, mean tasks, share of {fixed}, fixed run sized for that very rate")
    worst = 0
    for agent in map(Agent, (0.3, 0.4, 0.5, 0.9, 0.95, 1)):
        endings = until_decided(agent, repeats)
        power, tasks = share(endings, right_verdict(agent)), fmean(size for _, size in endings)
        worst = max(worst, tasks / fixed)
        tailored = fixed_size(agent, power, repeats)
        print(f"  {agent.voice:.0%}: {power:.1%}, {tasks:.0f}, {tasks / fixed:.0%}, {tailored}")
    return worst <= 0.5


# How many more tasks


def forecasts(size, repeats, *, voice=None, text=1, trials=1, sequential=False):
    """For each inconclusive run, the number that it gave, and whether that many tasks settled it.

    Without `voice`, each run's agent keeps from 30% to 100% of its success in text.
    """
    rng = np.random.default_rng(2)
    looks = looks_between(0, size) if sequential else ()
    outcomes = []
    while len(outcomes) < repeats:
        agent = Agent(voice or text * rng.uniform(0.3, 1), text, trials)
        [tasks] = agent.draw(rng, 1, size + MOST_TASKS)
        if verdict(agent, tasks[:size], looks) != "inconclusive":
            continue
        more = verdict(agent, tasks[:size], looks, decide).more_tasks
        if more is None:
            outcomes.append((None, False))
            continue
        later = looks + looks_between(size, size + more) if sequential else ()
        outcomes.append((more, verdict(agent, tasks[: size + more], later) != "inconclusive"))
    return outcomes


def share_held(outcomes):
    return fmean(settled for more, settled in outcomes if more)


FORECASTS = {
    "12 tasks": {"size": 12},
    "24 tasks": {"size": 24},
    "24 tasks, text 90%": {"size": 24, "text": 0.9},
    "24 tasks, 3 trials": {"size": 24, "trials": 3},
    "40 tasks, until decided": {"size": 40, "sequential": True},
    "24 tasks, voice 60%": {"size": 24, "voice": 0.6},
    "24 tasks, voice 80%": {"size": 24, "voice": 0.8},
}


def check_forecasts(repeats):
    print("More tasks: gave a number, its median, it held")
    worst = 1
    for name, settings in FORECASTS.items():
        outcomes = forecasts(repeats=repeats, **settings)
        numbers = [more for more, _ in outcomes if more]
        held = share_held(outcomes)
        worst = min(worst, held)
        print(f"  {name}: {len(numbers) / repeats:.0%}, {median(numbers):.0f}, {held:.0%}")
    return worst >= 0.8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000)
    repeats = parser.parse_args().repeats
    met = [check_savings(repeats), check_errors(repeats), check_forecasts(repeats // 5)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
