"""CPU time to set up and grade one conversation, against copying and hashing the whole database.

python benchmarks/grading.py [--data DIR]
"""

import argparse
import os
import statistics
import time
import timeit
from pathlib import Path

from mmtau.domains.catalog import BUILT_IN, find_domain, generate_suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import solution
from mmtau.ingest.tau2.importing import import_results
from mmtau.ingest.tau2.official import load_suite
from mmtau.records import Ending
from mmtau.seeds import fingerprint

RECORDED = {"telecom": "telecom-gpt41", "retail": "retail-gpt41", "airline": "airline-opus46"}


def milliseconds(work, *arguments):
    """CPU time of the work: the median of three, so that garbage collection isn't counted."""
    times = timeit.repeat(lambda: work(*arguments), "gc.enable()", time.process_time, 3, 1)
    return statistics.median(times) * 1000


def set_up_and_grade(suite, task, turns, ending):
    Environment(suite, task)
    grade(suite, task, turns, ending)


def copy_and_hash(state):
    """Copies and hashes a whole database, as τ²-bench does at least twice a conversation."""
    fingerprint(type(state).model_validate(state.model_dump()).model_dump(mode="json"))


def report(name, suite, cases):
    times = [milliseconds(set_up_and_grade, suite, *case) for case in cases]
    whole = milliseconds(copy_and_hash, suite.state)
    mean = statistics.mean(times)
    print(
        f"{name:<18}{len(times):>6}{mean:>9.1f}{max(times):>9.1f}{whole:>16.1f}{whole / mean:>8.1f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("MMTAU_TEST_DATA"))
    data = parser.parse_args().data
    print(f"{'':<18}{'count':>6}{'mean ms':>9}{'max ms':>9}{'copy + hash ms':>16}{'ratio':>8}")
    for name in BUILT_IN:
        suite = generate_suite(find_domain(name), seed=0)
        cases = [(task, solution(suite, task), Ending.USER_STOP) for task in suite.tasks]
        report(f"{name}, built-in", suite, cases)
    if not data:
        return
    for name, file in RECORDED.items():
        official = data / "tau2" / "data"
        imported = import_results([data / "tau2" / "recorded" / f"{file}.json"], official)
        cases = [
            (imported.tasks[name, each.task_id], each.turns, each.ending)
            for each in imported.conversations
        ]
        report(f"{name}, recorded", load_suite(name, "tau2", official), cases)


if __name__ == "__main__":
    main()
