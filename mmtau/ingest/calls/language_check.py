"""Finds the language that a real caller speaks, which may not be the one that the user gave.

Read in the wrong language, a call would get wrong figures, and keep its values under `--redact`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mmtau.audio.recordings.recognition import Recognize, Recording, recognize_speech
from mmtau.call.callers_language import language_spoken
from mmtau.fields.locales import ENGLISH, languages
from mmtau.personas.language import has_english_words
from mmtau.records import Party, Turn

_TURNS_READ = 5
_FEWEST_WORDS = 5
_SHORTEST_CLIP_MS = 1_500


@dataclass(frozen=True)
class SecondHearing:
    """Hears some of a recording again. Told that it is English, Whisper would translate it."""

    recognize: Recognize
    """It may find any language that has a locale."""
    clips: int | None
    """How many of the caller's longest clips it hears. None stands for all of both parties'."""

    async def words(self, recording: Recording, callers_channel: int) -> list[str]:
        voices = []
        for channel, voice in enumerate(recording.voices):
            wanted = self.clips if channel == callers_channel or self.clips is None else 0
            longest = sorted(voice.segments, key=lambda each: each.start_ms - each.end_ms)
            spoken = [each for each in longest if not each.keys][:wanted]
            usable = [each for each in spoken if each.end_ms - each.start_ms >= _SHORTEST_CLIP_MS]
            voices.append(replace(voice, segments=usable))
        chosen = replace(recording, voices=(voices[0], voices[1]))
        left, right = await recognize_speech(chosen, self.recognize)
        return [*left.values(), *right.values()]


def said_by(party: Party, turns: Sequence[Turn]) -> list[str]:
    return [turn.said for turn in turns if turn.speaker == party and turn.said]


def callers_language(said: Sequence[str], given: str) -> str:
    """The `given` language, unless the caller's first turns are clearly in another locale's."""
    first = said[:_TURNS_READ]
    found = language_spoken(first) if len(" ".join(first).split()) >= _FEWEST_WORDS else None
    return found if found and found in languages() else given


def other_language_in(said: Sequence[str]) -> str | None:
    """The language of the first turn that is in another locale's than English, if there is one."""
    for words in said:
        if (
            not has_english_words(words)
            and (found := callers_language([words], ENGLISH)) != ENGLISH
        ):
            return found
    return None
