"""How often the agreement report names a blind spot that a judge has, and one that it hasn't.

    python -m benchmarks.blind_spots [--calls 96] [--sets 5] [--judges 4]

Each seed gives another hard planted set. The judges are those of tests/support/limited_judges.py.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import product

from tests.support import limited_judges as judges

LIMITED = {
    "keywords": (judges.keywords, "keywords"),
    "last 4 turns": (partial(judges.last_turns, window=4), "last_turns"),
    "last 8 turns": (judges.last_turns, "last_turns"),
    "last 20 turns": (partial(judges.last_turns, window=20), "last_turns"),
    "last 8, rest unknown": (partial(judges.last_turns, unread="unknown"), "last_turns"),
    "believes the agent": (judges.credulous, "agent_claims"),
    "flags near misses": (judges.suspicious, "near_misses"),
}
ERROR_RATES = (0.1, 0.3, 0.5)
LAPSES = ("label", "turn", "call")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=96)
    parser.add_argument("--sets", type=int, default=5)
    parser.add_argument("--judges", type=int, default=4, help="random judges of each kind, a set")
    arguments = parser.parse_args()

    named, extra, below, falsely_named = Counter(), Counter(), Counter(), Counter()
    for seed in range(arguments.sets):
        planted = judges.hard_set(arguments.calls, seed)
        readers = {name: read for name, (read, _) in LIMITED.items()}
        accurate = partial(judges.careless, rate=0.01)
        results = judges.ranked(planted, accurate=accurate, **readers)
        for name, (_, blind_spot) in LIMITED.items():
            found = judges.blind_spots(results[name])
            named[name] += blind_spot in found
            extra[name] += bool(set(found) - {blind_spot})
            below[name] += results[name].rank > results["accurate"].rank
        for rate, lapse, number in product(ERROR_RATES, LAPSES, range(arguments.judges)):
            read = partial(judges.careless, rate=rate, lapse=lapse, seed=number)
            falsely_named[lapse] += bool(judges.ranked(planted, judge=read)["judge"].blind_spots)

    print(f"Of {arguments.sets} sets of {arguments.calls} calls")
    print(f"{'Judge':<22}{'Named':>7}{'Another named':>15}{'Below an accurate judge':>25}")
    for name in LIMITED:
        print(f"{name:<22}{named[name]:>7}{extra[name]:>15}{below[name]:>25}")
    tried = arguments.sets * arguments.judges * len(ERROR_RATES)
    for lapse in LAPSES:
        print(f"Errs at random, a {lapse} at a time: {falsely_named[lapse]} of {tried} named")


if __name__ == "__main__":
    main()
