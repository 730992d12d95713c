"""Detects personas that speak a language other than English.

Voice runs warn about such personas, because an English condition has English speech engines.
"""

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
_NATIVE_NAMES = {
    "español": "spanish",
    "espanol": "spanish",
    "castellano": "spanish",
    "français": "french",
    "francais": "french",
    "deutsch": "german",
    "italiano": "italian",
    "português": "portuguese",
    "portugues": "portuguese",
    "nederlands": "dutch",
    "polski": "polish",
    "polsku": "polish",
    "svenska": "swedish",
    "türkçe": "turkish",
    "tiếng việt": "vietnamese",
}
"""Maps a language's own name to its English name. Non-Latin scripts are detected separately."""
_ANY_LANGUAGE = "|".join([*_LANGUAGES.split(), *_NATIVE_NAMES])
_LANGUAGE_NAME = re.compile(rf"\b({_ANY_LANGUAGE})\b")

# Text before or after a language's name which shows that the caller doesn't speak that language.
_ACCENT_AFTER = re.compile(r"(-\w+)?[ -]accent")  # "a French-Canadian accent"
_ACCENT_BEFORE = re.compile(r"\baccent(:| is| sounds) (\w+ )?$")  # "your accent is Greek"
_DENIAL_BEFORE = re.compile(  # "you don't speak any Spanish"
    r"(\bno|(\bnot|\bnever|\bcannot|n't) (speak|know|understand|use)( any)?) $"
)
_ARTICLE_BEFORE = re.compile(r"\ban? $")  # "a French café"
_SPEECH_AFTER = re.compile(  # but "a Spanish speaker" counts
    r"[ -](speak|only|language|conversation|call\b|answer|repl|respons|interpret|translat)"
)
_POLISH_AS_A_WORD = re.compile(  # "polish your shoes"
    r" (the|an?|your|his|her|their|my|it|them|up|off)\b"
)

_NO_ENGLISH = re.compile(  # "you don't speak English"
    r"\bno english\b|(\bnot|n't|cannot) (speak|know|understand) (any )?english"
)

_ENGLISH_WORDS = """
the and you your you're are to of for with that this it it's not don't be have has who when what
they she his my i'm very about but or from at by if can will would only always never often out
caller customer speak speaks talk talks please just
"""
_ONLY_ENGLISH = frozenset(_ENGLISH_WORDS.split())
"""Words that are frequent in English, and not in other European languages."""
_ALSO_ENGLISH = frozenset(("a", "an", "in", "on", "is"))
"""Words that are frequent in English, and in some other languages too."""
_MIN_WORDS = 5
"""A text needs this many words before its language is guessed from them."""
_VOICE_LOCALE = re.compile(r"(?P<language>[a-z]{2,3})[_-][A-Z]{2}\b")
"""The locale at the start of a voice's name, such as "es_ES" or "en-US"."""


def foreign_voice(voice: str | None) -> bool:
    """Whether a voice's name begins with a locale other than English, as `es_ES-davefx-medium`."""
    locale = _VOICE_LOCALE.match(PurePath(voice or "").name)
    return locale is not None and locale["language"] != "en"


def has_english_words(text: str) -> bool:
    """Whether the text has any of the small words that only an English sentence has."""
    return not _ONLY_ENGLISH.isdisjoint(re.findall(r"[\w']+", text.lower().replace("’", "'")))


def foreign_language(text: str) -> str | None:
    """Returns a phrase such as "speaks Spanish" if the text suggests another language, or None.

    `text` is a persona's description. A false alarm only causes a warning, so any language's name
    counts unless it clearly means something else, such as an accent.
    """
    text = " ".join(text.lower().replace("’", "'").split())
    for mention in _LANGUAGE_NAME.finditer(text):
        name = mention[0]
        if not _means_something_else(name, text[: mention.start()], text[mention.end() :]):
            return f"speaks {_NATIVE_NAMES.get(name, name).capitalize()}"
    if _NO_ENGLISH.search(text):
        return "doesn't speak English"
    if _is_written_in_another_language(text):
        return "seems to be written in another language than English"
    return None


def _means_something_else(name: str, before: str, after: str) -> bool:
    """Whether a language's name is used as in "a Greek accent", "no Greek" or "a Greek café"."""
    if _ACCENT_AFTER.match(after) or _ACCENT_BEFORE.search(before):
        return True
    if _DENIAL_BEFORE.search(before):
        return True
    if name == "polish" and _POLISH_AS_A_WORD.match(after):
        return True
    return bool(_ARTICLE_BEFORE.search(before)) and not _SPEECH_AFTER.match(after)


def _is_written_in_another_language(text: str) -> bool:
    """Whether the text is mostly in another script, or lacks the common words of English."""
    letters = [character for character in text if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) > len(letters) / 2:
        return True
    words = re.findall(r"[^\W\d]+(?:'\w+)?", text)
    if len(words) < _MIN_WORDS:
        return "¿" in text or "¡" in text
    # Skip lists such as "calm, polite, brief", which lack common words even in English.
    longest_phrase = max(len(phrase.split()) for phrase in re.split(r"[,;]", text))
    if longest_phrase < _MIN_WORDS - 1:
        return False
    share_only_english = sum(word in _ONLY_ENGLISH for word in words) / len(words)
    share_also_english = sum(word in _ALSO_ENGLISH for word in words) / len(words)
    return share_only_english < 0.08 and share_also_english < 0.25
