"""Tells whether a persona speaks a language other than English, for a warning before voice runs."""

import re
from pathlib import PurePath

_LANGUAGES = """
afrikaans albanian amharic arabic armenian bengali bulgarian burmese cantonese catalan chinese
creole croatian czech danish dutch estonian farsi filipino finnish french german greek gujarati
hebrew hindi hinglish hmong hungarian icelandic indonesian italian japanese kannada khmer korean
latvian lithuanian malay malayalam mandarin marathi nepali norwegian pashto persian polish
portuguese punjabi romanian russian serbian sinhala slovak slovenian somali spanglish spanish
swahili swedish tagalog tamil telugu thai turkish ukrainian urdu vietnamese welsh yiddish yoruba
zulu
"""
_LANGUAGE = rf"(?P<language>{'|'.join(_LANGUAGES.split())})\b(?![ -]accent)"
_VERB = (
    r"(speak|talk|say|answer|repl|respond|convers|communicat|switch|slip|us(e|ing)\b|language)\w*"
)
_NOT_DENIED = r"(?<!n't )(?<!not )(?<!never )"
_SPEAKS = (
    # "You speak only Spanish", "reply in French", but not "you speak with a Greek friend".
    re.compile(rf"{_NOT_DENIED}\b{_VERB}:? ((?!(an?|the|your|no|not)\b)\w+ ){{0,3}}{_LANGUAGE}"),
    re.compile(rf"{_NOT_DENIED}\b{_VERB} (\w+ ){{0,3}}in {_LANGUAGE}"),
    re.compile(rf"\b{_LANGUAGE}[ -](speak|only\b)"),
    re.compile(rf"\b(only|entirely|always|fluent) in {_LANGUAGE}"),
)
_NO_ENGLISH = re.compile(
    r"\bno english\b|(\bnot|n't|cannot) (speak|know|understand) (any )?english"
)

# Frequent in English, and not in its neighbours.
_ENGLISH_WORDS = """
the and you your you're are to of for with that this it it's not don't be have has who when what
they she his my i'm very about but or from at by if can will would only always never often out
caller customer speak speaks talk talks please just
"""
_ENGLISH = frozenset(_ENGLISH_WORDS.split())
_SHARED_WITH_NEIGHBOURS = frozenset(("a", "an", "in", "on", "is"))
_WORDS_TO_TELL = 5
_VOICE_LOCALE = re.compile(r"(?P<language>[a-z]{2,3})[_-][A-Z]{2}\b")


def foreign_voice(voice: str | None) -> bool:
    """Whether a voice's name begins with a locale other than English, as `es_ES-davefx-medium`."""
    locale = _VOICE_LOCALE.match(PurePath(voice or "").name)
    return locale is not None and locale["language"] != "en"


def foreign_language(text: str) -> str | None:
    """How `text` shows that its speaker uses another language, such as "speaks Spanish"."""
    text = " ".join(text.lower().replace("’", "'").split())
    for pattern in _SPEAKS:
        if match := pattern.search(text):
            return f"speaks {match['language'].capitalize()}"
    if _NO_ENGLISH.search(text):
        return "doesn't speak English"
    if _is_written_in_another_language(text):
        return "seems to be written in another language than English"
    return None


def _is_written_in_another_language(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) > len(letters) / 2:
        return True
    words = re.findall(r"[^\W\d]+(?:'\w+)?", text)
    if len(words) < _WORDS_TO_TELL:
        return "¿" in text or "¡" in text
    # A list of adjectives has no such words either, so it takes a phrase of some length.
    longest_phrase = max(len(phrase.split()) for phrase in re.split(r"[,;]", text))
    english = sum(word in _ENGLISH for word in words) / len(words)
    shared = sum(word in _SHARED_WITH_NEIGHBOURS for word in words) / len(words)
    return longest_phrase >= _WORDS_TO_TELL - 1 and english < 0.08 and shared < 0.25
