"""Measures how long each stage of the agent's answers takes, and how long a call lasts."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel

from mmtau.records import Conversation, Latency
from mmtau.stats.intervals import Floats

Stage = Literal["asr", "reply", "tts", "response"]
"""A stage of the agent's answer.

"asr" is speech recognition, "reply" is the agent's own work, and "tts" is speech synthesis.
"response" is the sum of the three.
"""


class Spread(BaseModel, frozen=True):
    """The median and the 95th percentile of `n` times, in seconds."""

    p50: float
    p95: float
    n: int


def spread(seconds: Sequence[float] | Floats) -> Spread | None:
    """The spread of some times, or None if there are none."""
    if not len(seconds):
        return None
    p50, p95 = np.quantile(seconds, [0.5, 0.95])
    return Spread(p50=p50, p95=p95, n=len(seconds))


def stage_seconds(conversation: Conversation) -> dict[Stage, Floats]:
    """The time that each stage took in each of the agent's answers.

    A stage that came from the cache isn't timed, so that answer has no "response" time either.
    """
    seconds: dict[Stage, list[float]] = {stage: [] for stage in get_args(Stage)}
    for heard, answer in pairwise(conversation.turns):
        if answer.speaker != "agent" or not answer.said:
            continue
        stages: dict[Stage, float | None] = {"reply": answer.latency.reply}
        if conversation.condition.modality == "voice":
            listening = heard.latency if heard.speaker == "caller" else Latency()
            stages |= {"asr": listening.asr, "tts": answer.latency.tts}
        measured = {stage: taken for stage, taken in stages.items() if taken is not None}
        if len(measured) == len(stages):
            measured["response"] = sum(measured.values())
        for stage, taken in measured.items():
            seconds[stage].append(taken)
    return {stage: np.array(taken) for stage, taken in seconds.items() if taken}


def latency(conversations: Iterable[dict[Stage, Floats]]) -> dict[Stage, Spread]:
    """The spread of each stage that was measured, from each conversation's `stage_seconds`."""
    by_stage: dict[Stage, list[float]] = {stage: [] for stage in get_args(Stage)}
    for measured in conversations:
        for stage, seconds in measured.items():
            by_stage[stage].extend(seconds.tolist())
    spreads = {stage: spread(seconds) for stage, seconds in by_stage.items()}
    return {stage: found for stage, found in spreads.items() if found}


def call_seconds(conversation: Conversation) -> float | None:
    """The total time that both parties spoke, without pauses, or None for a text conversation."""
    spoken = [turn.audio_seconds for turn in conversation.turns if turn.audio_seconds is not None]
    return sum(spoken) if spoken else None
