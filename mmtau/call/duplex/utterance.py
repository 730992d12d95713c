"""Something that a party is about to say: its words and their sound."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from numpy import bool_
from numpy.typing import NDArray

from mmtau.audio.sound import FRAME, Samples
from mmtau.audio.streaming.frames import FRAME_MS, audible_frames
from mmtau.audio.streaming.played_words import PlayedWords
from mmtau.fields.locales import ENGLISH
from mmtau.records import TextSource, TurnKind


@dataclass(frozen=True, eq=False)
class Utterance:
    """A text and its clip, before any channel."""

    text: str
    clip: Samples
    """Whole frames, of which the first and the last are audible."""
    spoken: str | None = None
    """The clip's words, if the speaker's habits made them differ from `text`."""
    kind: TurnKind = "speech"
    is_prompt: bool = False
    source: TextSource = "speaker"
    reply_seconds: float | None = None
    language: str = ENGLISH
    """The language in which its numbers were said, which tells how long each word took."""

    @property
    def duration_ms(self) -> int:
        return len(self.clip) // FRAME * FRAME_MS

    @property
    def is_turn(self) -> bool:
        """Whether it is a reply, as opposed to a backchannel, an aside or a prompt."""
        return self.kind in ("speech", "keys") and not self.is_prompt

    @property
    def voiced(self) -> str:
        return self.text if self.spoken is None else self.spoken

    @cached_property
    def audible(self) -> NDArray[bool_]:
        """For each frame, whether it has sound."""
        return audible_frames(self.clip)

    def split(self, played_ms: int) -> tuple[str, str]:
        """Returns the whole words in the clip's first `played_ms`, and the rest."""
        return self._words.split(played_ms)

    def words_between(self, from_ms: int, to_ms: int) -> str:
        """The words that end in this part of the clip."""
        if from_ms <= 0 and to_ms >= self.duration_ms:
            return self.voiced
        first, last = (bisect_right(self._words.ends_ms, ms) for ms in (from_ms, to_ms))
        return " ".join(self.voiced.split()[first:last])

    @cached_property
    def _words(self) -> PlayedWords:
        return PlayedWords(self.voiced, self.clip, self.language)
