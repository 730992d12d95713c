"""Planted conversations: generated conversations with a known fault and known true labels.

For example, in `confirmation_skipped` the agent acts without asking, so the true `confirmed` label
is False. Each faulty conversation is paired with a similar one that lacks the fault. A judge's
accuracy is measured by comparing its labels with the true labels. These conversations are short;
`hard` has long ones, with several faults each.
"""

from collections import Counter
from dataclasses import dataclass
from random import Random

from mmtau.judges.planted.builder import ConversationBuilder
from mmtau.judges.planted.faults import PAIRS, necessary_transfer
from mmtau.judges.planted.labelled_turns import PlantedCase
from mmtau.judges.planted.tasks import TaskKind, short_tasks
from mmtau.seeds import derive_seed, fingerprint

FAULTS = tuple(PAIRS)


@dataclass(frozen=True)
class Planted(PlantedCase):
    """One short planted conversation, which is one of a pair."""

    fault: str | None
    """One of `FAULTS`, or None if it has no fault."""
    counterpart: str
    """The id of the other conversation in the pair."""


def planted_cases(seed: int, count: int) -> list[Planted]:
    """Generates `count` conversations, rounded up to whole pairs.

    Each block of 24 conversations contains every fault once. A larger count gives the same list
    with more at the end. Ids, trial numbers and order don't reveal which of a pair has the fault.
    """
    trials: Counter[tuple[str, str]] = Counter()
    planted = []
    for number in range((count + 1) // 2):
        planted += _pair(seed, number, trials)
    return planted


def _pair(seed: int, number: int, trials: Counter[tuple[str, str]]) -> list[Planted]:
    """Writes one pair. `trials` counts the conversations so far for each domain and task."""
    cycle, fault_index = divmod(number, len(FAULTS))
    fault = FAULTS[fault_index]
    pair = PAIRS[fault]
    pair_seed = derive_seed("planted", seed, number)
    rng = Random(pair_seed)
    if pair.with_fault is necessary_transfer:
        # Only the task can make a transfer necessary, so this pair needs two tasks.
        clean_task = rng.choice(short_tasks("refuel", seed))
        faulty_task = rng.choice(short_tasks("no_refuel_left", seed))
    else:
        kind: TaskKind = "retail" if (cycle + fault_index) % 2 else "refuel"
        clean_task = faulty_task = rng.choice(short_tasks(kind, seed))

    sides = [(fault, pair.with_fault, faulty_task), (None, pair.without_fault, clean_task)]
    rng.shuffle(sides)
    ids = [fingerprint("planted", seed, number, side)[:12] for side in (0, 1)]
    planted = []
    for side, (own_fault, write, short_task) in enumerate(sides):
        task_key = (short_task.suite.domain.name, short_task.task.id)
        builder = ConversationBuilder(short_task, pair_seed)
        truth = write(builder)
        case = builder.case(short_task.task, ids[side], trials[task_key])
        trials[task_key] += 1
        planted.append(Planted(case, truth, own_fault, counterpart=ids[1 - side]))
    return planted
