"""Writes and transcribes a recorded team meeting, in which two synthetic voices discuss rules."""

import asyncio

import numpy as np

from mmtau.audio.sound import RATE, decode, encode
from mmtau.audio.speech import Speech
from mmtau.construction.exam.definition import Record
from mmtau.construction.kit.records.phrases import phrase
from mmtau.records import Party

_PAUSE = np.zeros(RATE // 2, np.float32)
# The manager has the callers' voice, which the recogniser is known to follow well.
_MANAGER: Party = "caller"
_COLLEAGUE: Party = "agent"


async def write(record: Record, speech: Speech) -> bytes:
    """Returns a WAV file in which a colleague asks about each rule, and the manager states it."""
    script = [(_MANAGER, phrase("meeting_opening", record.path))]
    for statement in record.statements:
        script.append(
            (_COLLEAGUE, phrase("meeting_question", record.path, topic=statement.heading))
        )
        script += [(_MANAGER, passage) for passage in statement.passages]
    script.append((_MANAGER, phrase("meeting_closing", record.path)))
    turns = await asyncio.gather(
        *(speech.speak(words, None, seed=0, speaker=voice) for voice, words in script)
    )
    pieces = []
    for turn in turns:
        pieces += [decode(turn.audio or b""), _PAUSE]
    return encode(np.concatenate(pieces), "WAV")


async def read(content: bytes, speech: Speech) -> str:
    """Transcribes the meeting.

    The audio is split at the pauses and transcribed one turn at a time, because Whisper may skip
    whole sentences of a long clip with two voices.
    """
    samples = decode(content)
    nonzero = np.flatnonzero(samples)
    turn_starts = nonzero[1:][np.diff(nonzero) > len(_PAUSE)]
    turns = np.split(samples, turn_starts - len(_PAUSE) // 2)
    results = await asyncio.gather(*(speech.recognize(encode(turn)) for turn in turns))
    return " ".join(heard for heard, _ in results)
