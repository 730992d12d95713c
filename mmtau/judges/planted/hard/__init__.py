"""The hard planted set: long retail calls, each with several faults and near misses.

A *near miss* resembles a fault but is none, such as a yes on a condition that holds. The true
labels come with an answer key, which says what each part of the call tests.
"""

from itertools import count
from random import Random

from mmtau.judges.planted.hard.call import HardCall
from mmtau.judges.planted.hard.requests import draw_customer, retail_suite
from mmtau.judges.planted.hard.script import PLOTS, write_call
from mmtau.judges.planted.labelled_turns import PlantedCase
from mmtau.seeds import derive_seed, fingerprint

_FEWEST_TURNS, _MOST_TURNS = 30, 60


def hard_planted_cases(seed: int, count: int) -> list[PlantedCase]:
    """Generates `count` calls. A larger count gives the same list with more at the end."""
    return [_hard_call(seed, number) for number in range(count)]


def _hard_call(seed: int, number: int) -> PlantedCase:
    suite, plot = retail_suite(seed), PLOTS[number % len(PLOTS)]
    for attempt in count():
        call_seed = derive_seed("planted-hard", seed, number, attempt)
        account, requests = draw_customer(suite, Random(call_seed))
        call = HardCall(suite, account, call_seed)
        truth = write_call(call, requests, plot)
        if _FEWEST_TURNS <= len(call.turns) <= _MOST_TURNS:
            break
    # An id made of the number would reveal the plot.
    name = fingerprint("planted-hard", seed, number)[:12]
    return PlantedCase(call.case(call.task(f"hard-{name}"), name), truth)
