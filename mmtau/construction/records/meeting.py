"""A recorded team meeting, in two synthetic voices."""

import asyncio

import numpy as np

from mmtau.audio.sound import RATE, decode, encode
from mmtau.audio.speech import Speech
from mmtau.construction.exam import Record
from mmtau.construction.records.phrases import phrase
from mmtau.records import Speaker

_PAUSE = np.zeros(RATE // 2, np.float32)
# The manager has the callers' voice, which the recogniser is known to follow well.
_MANAGER: Speaker = "caller"
_COLLEAGUE: Speaker = "agent"


async def write(record: Record, speech: Speech) -> bytes:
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
    pieces = [piece for turn in turns for piece in (decode(turn.audio or b""), _PAUSE)]
    return encode(np.concatenate(pieces), "WAV")


async def read(content: bytes, speech: Speech) -> str:
    """Turn by turn, since Whisper may skip whole sentences of a long clip with two voices."""
    samples = decode(content)
    sounding = np.flatnonzero(samples)
    cuts = sounding[1:][np.diff(sounding) > len(_PAUSE)] - len(_PAUSE) // 2
    turns = await asyncio.gather(*(speech.recognize(encode(t)) for t in np.split(samples, cuts)))
    return " ".join(heard for heard, _ in turns)
