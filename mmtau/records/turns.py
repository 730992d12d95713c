"""A turn: the tool calls that one party made, and then its message to the other."""

import re
from typing import Literal, Self

from pydantic import BaseModel, Field

from mmtau.records.tool_calls import ToolCall

Party = Literal["agent", "caller"]

TurnKind = Literal["speech", "backchannel", "aside", "keys"]
"""A backchannel is an "uh-huh", an aside is said to someone else, and keys are keypad presses."""

TextSource = Literal["speaker", "recognizer", "unknown"]
"""Where a text comes from: the speaker's own words, speech recognition, or an unknown source."""

GREETING = "Hello, how can I help you today?"
"""The words with which mmtau opens a simulated call, on the agent's behalf."""

LONGEST_PAUSE_MS = 700
"""A shorter silence doesn't end the agent's speech. A synthesiser pauses 0.6 s at a comma."""
REACTION_MS = 2_000
"""The agent has reacted to a sound of the caller's if it stops within this time."""
SHORTEST_TO_TELL_LANGUAGE_SECONDS = 1.5
"""Shorter speech is written down in the caller's language, so its transcript may be a translation.

Left to detect the language of a word or two, Whisper hears "Sí" as "Thank you".
"""

_OBJECTION = re.compile(r"\b(?:no|nope|wait|stop|hold on|hang on)\b", re.IGNORECASE)


class Latency(BaseModel, frozen=True):
    """The seconds spent on a turn's reply, speech synthesis (tts) and speech recognition (asr).

    A stage is None if it didn't run, or if its result came from the cache.
    """

    reply: float | None = None
    tts: float | None = None
    asr: float | None = None


class Turn(BaseModel, frozen=True):
    """One party's tool calls and message. Turns are derived from a conversation's events.

    In a timed call, each single sound is described by a `Turn` too: see `parts`.
    """

    speaker: Party
    said: str
    """The speaker's text. It is empty only if the speaker used tools and then didn't speak."""
    heard: str
    """The text that the listener received.

    It is empty if the recogniser understood nothing. If `heard_source` is "unknown", it is just a
    copy of `voiced`.
    """
    spoken: str | None = None
    """What was said aloud, if the speaker's habits made it differ from `said`: "um, my, my zip"."""
    tool_calls: tuple[ToolCall, ...] = ()
    audio: str | None = None
    """The path of the turn's recording, relative to the run's folder."""
    audio_seconds: float | None = None
    latency: Latency = Latency()
    kind: TurnKind = "speech"
    start_ms: int | None = None
    """Milliseconds since the start of the call. None in calls where the parties strictly alternate.
    """
    end_ms: int | None = None
    overlaps: bool = Field(default=False, exclude_if=lambda overlaps: not overlaps)
    """Whether it began before the other party had finished."""
    interrupted: bool = False
    """Whether its audio was stopped before the end."""
    unplayed: str = ""
    """The rest of an interrupted turn's text, which nobody heard."""
    is_prompt: bool = False
    """Whether the party spoke only because the other was silent: "Hello?"."""
    said_source: TextSource = "speaker"
    heard_source: TextSource = "speaker"
    parts: tuple["Turn", ...] = Field(default=(), exclude=True, repr=False)
    """In a timed call, every sound of either party from this turn's start to the next turn's."""

    @property
    def sounds(self) -> tuple["Turn", ...]:
        """Its parts in a timed call, and otherwise the turn itself."""
        return self.parts or (self,)

    @property
    def messages(self) -> list["Turn"]:
        """The sounds that make up its words."""
        return [sound for sound in self.sounds if sound.is_message]

    @property
    def is_message(self) -> bool:
        """Whether it tells the other party something. A "no" or a "wait" is never a backchannel."""
        if self.kind == "backchannel":
            return bool(_OBJECTION.search(self.said))
        has_words = bool(self.said or self.heard) or self.said_source == "unknown"
        return has_words and self.kind != "aside" and not self.is_prompt

    @property
    def went_unheard(self) -> bool:
        """Whether the listener was silent, yet got no word of it, or of the prompts after it."""
        to_listener = [each for each in self.parts if each.is_message or each.is_prompt]
        in_silence = any(each.said and each.is_message and not each.overlaps for each in self.parts)
        return in_silence and not any(each.heard for each in to_listener)

    @property
    def circumstances(self) -> dict[str, object]:
        """When and how a timed sound came, for a model or a person who reads a transcript."""
        if self.start_ms is None:
            return {}
        found: dict[str, object] = {
            "from": self.start_ms / 1000,
            "to": self.end_ms and self.end_ms / 1000,
            "kind": "prompt" if self.is_prompt else self.kind != "speech" and self.kind,
            "overlaps": self.overlaps,
            "cut_off": self.interrupted,
        }
        return {name: value for name, value in found.items() if value is not False}

    @property
    def voiced(self) -> str:
        """The words that were sent to the listener, which `heard` is to be compared with."""
        return self.said if self.spoken is None else self.spoken

    def spoken_as(self, words: str) -> Self:
        """Returns a copy of the turn whose speaker says these words, and means the same."""
        spoken = None if words == self.said else words
        return self.model_copy(update={"spoken": spoken, "heard": words})
