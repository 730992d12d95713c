"""Checks a run's recognisers, and gives the user's hints to those that take hints.

*Hints* are words and phrases that a recogniser is told to expect, such as product names.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Self

from mmtau.audio.asr.language_choice import ENGLISH_ONLY
from mmtau.audio.engines import (
    DETECT,
    check_hints,
    check_recognizer,
    for_language,
    is_english_only,
    is_whisper,
    takes_hints,
    takes_language,
)
from mmtau.audio.languages import speech_locale
from mmtau.audio.settings import EngineChoice
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import Settings
from mmtau.inputs.word_lists import read_word_list
from mmtau.llm import ModelSettings
from mmtau.llm.speech import takes_prompt
from mmtau.wording import language_name


class RecognizerSetup(Settings):
    """A recogniser as a run uses it."""

    engine: EngineChoice
    hints: tuple[str, ...] = ()
    detects: bool = False
    """Whether it is left to detect the caller's language, and isn't told."""

    @classmethod
    def named(cls, engine: EngineChoice) -> Self:
        """Reads an engine as the user wrote it, such as `whisper:small+detect`."""
        written = engine_name(engine)
        name = written.removesuffix(DETECT)
        plain = name if isinstance(engine, str) else engine.model_copy(update={"model": name})
        return cls(engine=plain, detects=name != written)

    @property
    def chooses_language(self) -> bool:
        """Whether it can expect one language and still hear another, as Whisper can."""
        engine = self.engine
        return isinstance(engine, str) and is_whisper(engine) and not is_english_only(engine)

    def engine_for(self, language: str) -> EngineChoice:
        """The engine, with the language's default model if the user named none."""
        return for_language(self.engine, language) if isinstance(self.engine, str) else self.engine

    def check_language(self, language: str) -> None:
        """Raises InputError if the engine can't recognise the language. Downloads nothing."""
        if language != ENGLISH and (problem := self._why_not(language)):
            name = engine_name(self.engine)
            raise InputError(f"{name} can't recognise {language_name(language)}: {problem}")

    def _why_not(self, language: str) -> str | None:
        engine = self.engine
        if isinstance(engine, ModelSettings):
            fixed, code = engine.params.get("language"), speech_locale(language).iso_code
            if fixed and str(fixed).partition("-")[0] not in (code, "multi"):
                return f"its params set the language to {fixed}; remove that"
            return ENGLISH_ONLY if re.search(r"[.-]en$", engine.model) else None
        if is_whisper(engine):
            return ENGLISH_ONLY if is_english_only(engine) else None
        if self.detects or takes_language(engine, "transcribe"):
            return None
        return (
            "give its `transcribe` a keyword parameter `language`, or name it "
            f"{engine}{DETECT} if it finds the language by itself"
        )


Recognizers = dict[str | None, RecognizerSetup]
"""A run's recognisers, by the `asr` of the conditions that use them.

If the run has only one, that name is None.
"""


def set_up_recognizers(
    engines: Mapping[str | None, EngineChoice], hints_file: str | None, listed: Sequence[str] = ()
) -> Recognizers:
    """Checks the engines and reads the hints, without downloading any model.

    `listed` are further hints: the values of the config's kinds of field.
    """
    recognizers = {name: RecognizerSetup.named(engine) for name, engine in engines.items()}
    for recognizer in recognizers.values():
        if isinstance(recognizer.engine, str):
            check_recognizer(recognizer.engine)
    if hints_file is None and not listed:
        return recognizers

    from_file = read_word_list(user_path(hints_file)) if hints_file else ()
    hints = tuple(dict.fromkeys([*from_file, *listed]))
    sources = " and ".join(filter(None, [hints_file, "fields with 'hints'" if listed else None]))
    for name, recognizer in recognizers.items():
        try:
            given = _hints_for(recognizer.engine, hints)
            recognizers[name] = recognizer.model_copy(update={"hints": given})
        except InputError as error:
            raise InputError(f"{sources}: {error}") from error
    if not any(recognizer.hints for recognizer in recognizers.values()):
        names = " or ".join(map(engine_name, engines.values()))
        setting = "--asr-hints" if hints_file else sources
        raise InputError(f"{setting} would change nothing, since hints can't be given to {names}")
    return recognizers


def engine_name(engine: EngineChoice) -> str:
    """The engine's name as the user wrote it, without a hosted model's other settings."""
    return engine if isinstance(engine, str) else engine.model


def _hints_for(engine: EngineChoice, hints: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the hints if the engine takes hints, and none otherwise."""
    if isinstance(engine, ModelSettings):
        if "prompt" in engine.params:
            raise InputError(f"{engine.model} has a prompt in its params; give that or hints")
        return hints if takes_prompt(engine) else ()
    if not takes_hints(engine):
        return ()
    check_hints(engine, hints)
    return hints
