"""How long the agent takes to answer, and how long a call lasts."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import BaseModel

from mmtau.records import Conversation, Latency
from mmtau.stats.intervals import Floats

Stage = Literal["asr", "reply", "tts", "response"]
"""The response is all that the caller waits for: in voice, the sum of the three others."""


class Spread(BaseModel, frozen=True):
    """In seconds."""

    p50: float
    p95: float
    n: int


def spread(seconds: Sequence[float] | Floats) -> Spread | None:
    if not len(seconds):
        return None
    p50, p95 = np.quantile(seconds, [0.5, 0.95])
    return Spread(p50=p50, p95=p95, n=len(seconds))


def stage_seconds(conversation: Conversation) -> dict[Stage, Floats]:
    """Of each answer by the agent. A stage from the cache has no time, nor has its response."""
    seconds: dict[Stage, list[float]] = {"asr": [], "reply": [], "tts": [], "response": []}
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


def latency(calls: Iterable[dict[Stage, Floats]]) -> dict[Stage, Spread]:
    by_stage: dict[Stage, list[float]] = {"asr": [], "reply": [], "tts": [], "response": []}
    for call in calls:
        for stage, seconds in call.items():
            by_stage[stage].extend(seconds.tolist())
    return {stage: found for stage, seconds in by_stage.items() if (found := spread(seconds))}


def call_seconds(conversation: Conversation) -> float | None:
    """The speech of both parties, without the pauses."""
    spoken = [turn.audio_seconds for turn in conversation.turns if turn.audio_seconds is not None]
    return sum(spoken) if spoken else None
