"""Chooses the language in which Whisper transcribes a clip."""

from collections.abc import Callable, Mapping

from mmtau.audio.languages import Languages, speech_locale

_ODDS_TO_SWITCH = 10
"""How much likelier than the expected language another must be. Short clips lean to English."""


def choose_language(languages: Languages, detect: Callable[[], Mapping[str, float]]) -> str:
    """Returns Whisper's code for it. `detect` gives each language's probability, if needed."""
    codes = [speech_locale(language).iso_code for language in languages]
    if len(codes) == 1:
        return codes[0]
    probabilities = detect()
    likeliest = max(codes or probabilities, key=probabilities.__getitem__)
    if codes and probabilities[likeliest] < _ODDS_TO_SWITCH * probabilities[codes[0]]:
        return codes[0]
    return likeliest
