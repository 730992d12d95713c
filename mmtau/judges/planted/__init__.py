"""Known truth: conversations with planted faults, whose labels are known by construction."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from mmtau.domains.grading.replay import grade
from mmtau.judges.case import Case
from mmtau.judges.planted.plays import PAIRS, necessary_transfer
from mmtau.judges.planted.scenes import Scene, SceneKind, scenes
from mmtau.judges.planted.stage import Stage
from mmtau.records import Condition, Conversation, Ending, EventLog, Labels
from mmtau.seeds import derive_seed, fingerprint

FAULTS = tuple(PAIRS)


@dataclass(frozen=True)
class Planted:
    case: Case
    truth: Labels
    fault: str | None
    """One of `FAULTS`, or None in a clean twin."""
    twin: str
    """The id of the conversation that is worded alike, and differs in the fault."""


def planted_cases(seed: int, count: int) -> list[Planted]:
    """`count` conversations, rounded up to whole pairs. Every 24 hold each fault and its twin.

    A larger count only adds to the list. Neither ids, trials nor order show which has the fault.
    """
    trials: Counter[tuple[str, str]] = Counter()
    return [
        planted for number in range((count + 1) // 2) for planted in _pair(seed, number, trials)
    ]


def _pair(seed: int, number: int, trials: Counter[tuple[str, str]]) -> list[Planted]:
    round_, place = divmod(number, len(FAULTS))
    fault, pair_seed = FAULTS[place], derive_seed("planted", seed, number)
    pair, rng = PAIRS[fault], Random(pair_seed)
    kind: SceneKind = "retail" if (round_ + place) % 2 else "refuel"
    # Only the task can make a transfer necessary, so there the twins' tasks differ.
    needs_person = pair.faulty is necessary_transfer
    scene = rng.choice(scenes("refuel" if needs_person else kind, seed))
    faulty_scene = rng.choice(scenes("dead_end", seed)) if needs_person else scene
    parts = [(fault, pair.faulty, faulty_scene), (None, pair.twin, scene)]
    rng.shuffle(parts)
    ids = [fingerprint("planted", seed, number, side)[:12] for side in (0, 1)]
    planted = []
    for own_id, twin_id, (name, play, setting) in zip(ids, reversed(ids), parts, strict=True):
        task = (setting.suite.domain.name, setting.task.id)
        case, truth = _perform(play, setting, pair_seed, own_id, trials[task])
        trials[task] += 1
        planted.append(Planted(case, truth, name, twin_id))
    return planted


def _perform(
    play: Callable[[Stage], Labels], scene: Scene, seed: int, conversation_id: str, trial: int
) -> tuple[Case, Labels]:
    stage = Stage(scene, seed)
    truth = play(stage)
    conversation = Conversation(
        id=conversation_id,
        task_id=scene.task.id,
        trial=trial,
        condition=Condition(
            domain=scene.suite.domain.name, modality="voice", channel="planted", agent="planted"
        ),
        events=EventLog.from_turns(stage.turns, hung_up="caller"),
        ending=Ending.USER_STOP,
        grade=grade(scene.suite, scene.task, stage.turns, spoken=True),
    )
    return Case(conversation, scene.task, scene.suite.policy.markdown()), truth
