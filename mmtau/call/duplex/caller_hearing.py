"""The caller's ears in a full-duplex call: what it has heard from the agent, and not answered."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mmtau.audio.sound import Samples
from mmtau.call.caller_habits.policy import Hearing
from mmtau.call.caller_habits.questions import statements_in, without_what_recurs
from mmtau.call.duplex.call import BETWEEN_WORDS_MS, Call, PlayedSpeech
from mmtau.records.events import TranscriptReceived

# A blank, and not an empty string, so that the caller still replies to speech that had no words.
_NOT_UNDERSTOOD = " "


@dataclass
class _Speech:
    """One speech of the agent's, as far as the caller has followed it."""

    playback: PlayedSpeech
    frames: list[Samples] = field(default_factory=list)
    """What has arrived and isn't transcribed yet. It is kept only with `two_way`."""
    answered: str = ""
    """The start of it, if the caller has cut in to answer that."""


class CallerHearing:
    """Follows the agent's speech. It knows only what has been played."""

    def __init__(self, call: Call) -> None:
        self._call, self._language = call, call.session.spec.language
        self._speech: _Speech | None = None
        self._latest: PlayedSpeech | None = None
        self._unanswered = ""
        self._overheard = ""
        """What the agent stated while the caller was talking. It needs no answer by itself."""
        self._was_cut_off = False
        self._was_answered = False
        """Whether the caller has answered these words once already, while the agent talked on."""
        self._being_transcribed = 0
        self.untaken: list[PlayedSpeech] = []
        """The speeches that have begun since the caller last took the agent's words."""

    @property
    def unanswered(self) -> str:
        return self._unanswered

    @property
    def is_transcribing(self) -> bool:
        return self._being_transcribed > 0

    @property
    def awaits_words(self) -> bool:
        """Whether the agent has said, or is saying, something that the caller has yet to get."""
        if speech := self._speech:
            is_in_pause = self._call.clock.now_ms - speech.playback.end_ms > BETWEEN_WORDS_MS
            return is_in_pause or speech.playback in self.untaken
        return self.is_transcribing

    def follow(self, frame: Samples) -> None:
        """Takes each of the agent's frames, as it arrives."""
        agent = self._call.agent
        latest = agent.current or agent.last
        if self._speech and self._speech.playback is not latest:
            self._finish(self._speech)
        if latest and latest is not self._latest:
            self._latest, self._speech = latest, _Speech(latest)
            self.untaken.append(latest)
        if self._speech and self._call.speech.is_recognized("agent"):
            self._speech.frames.append(frame)
        if self._speech and not agent.current:
            self._finish(self._speech)

    def now(self) -> Hearing:
        """What the caller knows of the agent at this moment."""
        if self._speech:
            playback = self._speech.playback
            # A speech that the caller has already cut into is heard out.
            words = "" if self._speech.answered else playback.words_so_far
            return Hearing(words, self._call.clock.now_ms - playback.start_ms)
        silence_ms = 0 if self.is_transcribing else self._call.silence_ms
        return Hearing(self._unanswered, 0, silence_ms, self._was_cut_off or self._was_answered)

    async def take(self) -> tuple[str, bool]:
        """Returns the words that the caller is to answer now, and whether they are unfinished."""
        if speech := self._speech:
            speech.answered = await self._understand(speech, speech.playback.words_so_far)
            self._add(speech.answered, was_cut_off=True)
        overheard = without_what_recurs(self._overheard, self._unanswered, self._language)
        heard = f"{overheard} {self._unanswered}"
        is_partial = self._was_cut_off
        self._overheard = self._unanswered = ""
        self._was_cut_off = self._was_answered = False
        self.untaken = []
        return heard.strip(), is_partial

    def set_aside(self, answered: str) -> None:
        """Keeps only the statements in what has come since the caller took `answered`."""
        self._overhear(self._unanswered, answered)
        self._unanswered, self._was_cut_off, self._was_answered = "", False, False

    def _overhear(self, heard: str, answered: str) -> None:
        statements = statements_in(heard, self._language)
        self._overheard += f" {without_what_recurs(statements, answered, self._language)}"

    def _finish(self, speech: _Speech) -> None:
        own = self._call.caller.current
        is_talked_over = own is not None and own.utterance.is_turn
        self._speech = None
        self._being_transcribed += 1
        self._call.clock.soon(partial(self._take_in, speech, is_talked_over))

    async def _take_in(self, speech: _Speech, is_talked_over: bool) -> None:
        """Takes in a speech that has ended."""
        playback = speech.playback
        said = await playback.words()
        heard = await self._understand(speech, said)
        self._being_transcribed -= 1
        if is_talked_over or (speech.answered and playback.was_cleared):
            self._overhear(heard, speech.answered)
        elif said:
            self._add(heard or _NOT_UNDERSTOOD, was_cut_off=playback.was_cleared)
            self._was_answered = bool(speech.answered)

    def _add(self, heard: str, *, was_cut_off: bool) -> None:
        if self._was_answered:
            self._unanswered = ""  # The agent had heard the answer after all.
        elif self._was_cut_off:
            # An agent that was cut off often starts its sentence, or its turn, again.
            self._unanswered = without_what_recurs(self._unanswered, heard, self._language)
        self._unanswered = f"{self._unanswered.strip()} {heard}"
        self._was_cut_off = was_cut_off

    async def _understand(self, speech: _Speech, played: str) -> str:
        """The words that the caller has heard of a speech. With `two_way` they may be misheard."""
        if not (played and speech.frames):
            return played
        samples, speech.frames = np.concatenate(speech.frames), []
        heard = await self._call.speech.transcribe("agent", samples, played)
        self._call.recorder.add(TranscriptReceived, speech=speech.playback.speech, text=heard)
        return f"{speech.answered} {heard}".strip()
