"""Checks a run's recognisers, and gives the user's hints to those that take hints.

*Hints* are words and phrases that a recogniser is told to expect, such as product names.
"""

from collections.abc import Mapping, Sequence

from mmtau.audio.engines import check_hints, check_recognizer, takes_hints
from mmtau.audio.settings import EngineChoice
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import Settings
from mmtau.inputs.word_lists import read_word_list
from mmtau.llm import ModelSettings
from mmtau.llm.speech import takes_prompt


class RecognizerSetup(Settings):
    """A recogniser as a run uses it."""

    engine: EngineChoice
    hints: tuple[str, ...] = ()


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
    for engine in engines.values():
        if isinstance(engine, str):
            check_recognizer(engine)
    if hints_file is None and not listed:
        return {name: RecognizerSetup(engine=engine) for name, engine in engines.items()}

    from_file = read_word_list(user_path(hints_file)) if hints_file else ()
    hints = tuple(dict.fromkeys([*from_file, *listed]))
    sources = " and ".join(filter(None, [hints_file, "fields with 'hints'" if listed else None]))
    recognizers: Recognizers = {}
    for name, engine in engines.items():
        try:
            recognizers[name] = RecognizerSetup(engine=engine, hints=_hints_for(engine, hints))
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
