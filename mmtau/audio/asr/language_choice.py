"""Chooses the language in which Whisper transcribes a clip."""

from collections.abc import Callable, Mapping

from mmtau.audio.languages import Languages, speech_locale
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.records.turns import SHORTEST_TO_TELL_LANGUAGE_SECONDS
from mmtau.wording import language_name

ENGLISH_ONLY = "its model knows only English; use --asr whisper, or another multilingual model"
_ODDS_TO_SWITCH = 10
"""How much likelier than the expected language another must be. Whisper leans to English."""
_SURE = 0.5
"""From this probability, any language is possible. Told Spanish, Whisper translates Portuguese."""


def english_alone(languages: Languages) -> Languages:
    """What an English-only model is told. Raises InputError if another language is expected."""
    if languages and languages[0] != ENGLISH:
        raise InputError(f"Whisper can't recognise {language_name(languages[0])}: {ENGLISH_ONLY}")
    return (ENGLISH,)


def choose_language(
    languages: Languages, seconds: float, detect: Callable[[], Mapping[str, float]]
) -> str:
    """Returns Whisper's code for a clip's language. `detect` gives each one's probability."""
    codes = [speech_locale(language).iso_code for language in languages]
    if len(codes) == 1 or (codes and seconds < SHORTEST_TO_TELL_LANGUAGE_SECONDS):
        return codes[0]
    probabilities = detect()
    likeliest = max(probabilities, key=probabilities.__getitem__)
    if codes and probabilities[likeliest] < _SURE:
        likeliest = max(codes, key=probabilities.__getitem__)
    if codes and probabilities[likeliest] < _ODDS_TO_SWITCH * probabilities[codes[0]]:
        return codes[0]
    return likeliest
