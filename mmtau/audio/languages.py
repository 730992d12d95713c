"""How each language is synthesised and recognised, as its locale's `speech.yaml` says."""

import re
from typing import Self

from pydantic import Field, model_validator

from mmtau import fields
from mmtau.fields.locales import ENGLISH, locale_named
from mmtau.inputs.settings import Settings
from mmtau.records import Party

Languages = tuple[str, ...]
"""What a recogniser is told of a clip's language.

One language is certain. Of several, the first is expected, and the others are possible. With none,
the recogniser detects the language by itself.
"""


class OpeningAnswers(Settings):
    """A yes or no that opens a sentence or stands alone. Kokoro is given it by itself.

    Kokoro garbles a lone "Sí", and runs it into the next word: "Sí, adelante" is heard as "Siga
    adelante". So it says the word before another sentence, which is then cut off.
    """

    pauses: dict[str, float]
    """The words, in lower case and of one syllable, and the seconds of silence after each.

    A no needs a long pause, or it negates the rest. After a long one, Whisper base drops a yes.
    """
    said_before: str
    """The sentence that is cut off. It starts with a T, whose silence shows where to cut."""

    def split(self, sentence: str) -> tuple[str, str] | None:
        """The answer that opens the sentence, and the rest. None if no answer does."""
        opening = re.match(r"¡?(\w+)(?:[,.!]+(?:\s+|$)|$)", sentence)
        if opening and opening[1].lower() in self.pauses:
            return opening[1], sentence[opening.end() :]
        return None


class SpeechLocale(Settings):
    """The contents of `speech.yaml`."""

    synthesizer: str
    """The engine that speaks the language unless the user names one."""
    voices: dict[str, dict[Party, str]]
    """The default voices of each built-in engine that has some."""
    kokoro_phonemizers: dict[str, str] = Field(default_factory=dict)
    """The first letters of Kokoro's voices for the language, each with its espeak-ng language."""
    kokoro_phonemes: dict[str, str] = Field(default_factory=dict)
    """Phonemes that espeak-ng writes, and those that Kokoro has in their place."""
    kokoro_answers: OpeningAnswers | None = None
    english_spelling: re.Pattern[str] | None = None
    """Marks a name as English, so that Kokoro doesn't read it by this language's rules."""
    iso_code: str
    """The language's ISO 639-1 code, by which Whisper and hosted recognisers know it."""
    whisper_size: str
    """The model that `whisper` stands for. benchmarks/languages.py measures the choices."""

    def english_names(self, text: str) -> list[str]:
        """The text's capitalised words that are spelled in an English way."""
        if not self.english_spelling:
            return []
        names = re.findall(r"\b[A-Z][a-z]+\b", text)
        return [name for name in names if self.english_spelling.search(name.lower())]

    @model_validator(mode="after")
    def _check_default_voices(self) -> Self:
        if len(self.voices.get(self.synthesizer, ())) < 2:
            raise ValueError(f"voices needs a caller's and an agent's for {self.synthesizer}")
        if "kokoro" in self.voices and not self.kokoro_phonemizers:
            raise ValueError("Kokoro's voices need kokoro_phonemizers")
        return self


def speech_locale(language: str) -> SpeechLocale:
    return locale_named(language).settings("speech.yaml", SpeechLocale)


def spoken_language(text: str, speaker: Party, language: str) -> str:
    """The language in which a text is spoken in a call: the call's, or an agent's English."""
    return fields.language_to_read(text, language) if speaker == "agent" else language


def or_english(language: str) -> Languages:
    """For speech whose text is unknown. Told only the call's language, Whisper would translate."""
    return tuple(dict.fromkeys([language, ENGLISH]))
