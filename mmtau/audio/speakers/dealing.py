"""Deals a speaker to each conversation.

Like cards, a set's speakers are shuffled and dealt to consecutive tasks, and then shuffled again.
So each gets an equal share of the tasks, and the deal doesn't depend on how many tasks are run.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from mmtau.audio.speakers.speaker import Speaker
from mmtau.seeds import derive_seed

# Matches an id around its last number, as in `service_004` or `004-forbidden`.
_NUMBERED_ID = re.compile(r"(?P<before>.*?)(?P<number>\d{1,9})(?P<after>\D*)", re.DOTALL)


def deal(
    speakers: Sequence[Speaker], seed: int, task_id: str, trial: int, *, one_series: bool = False
) -> Speaker:
    """Returns the speaker of one trial of a task. The task's next trial gets another.

    Tasks are consecutive if their ids differ only in their number. With `one_series`, the number
    alone counts, as it does in generated tasks, where no two have the same.
    """
    series, number = task_id, 0
    if parts := _NUMBERED_ID.fullmatch(task_id):
        series = "" if one_series else parts["before"] + parts["after"]
        number = int(parts["number"])
    shuffle, position = divmod(number, len(speakers))
    order = _shuffled(speakers, Random(derive_seed(seed, "speakers", series, shuffle)))
    # Starting anywhere gives every speaker the same chance, whatever the size of their group.
    start = derive_seed(seed, "first speaker", series, shuffle)
    return order[(start + position + trial) % len(order)]


def _shuffled(speakers: Sequence[Speaker], rng: Random) -> list[Speaker]:
    """Shuffles the speakers with each group spread evenly, so that a few tasks meet most groups."""
    groups = defaultdict[str, list[Speaker]](list)
    for speaker in sorted(speakers, key=lambda speaker: speaker.name):
        groups[speaker.group].append(speaker)
    places = {}
    for members in groups.values():
        rng.shuffle(members)
        for rank, speaker in enumerate(members):
            places[speaker.name] = (rank + rng.random()) / len(members)
    return sorted(speakers, key=lambda speaker: places[speaker.name])
