"""Checks that a caller speaks its condition's language.

A simulated call in which it doesn't is an outage. A pass would say nothing about that language, and
a failure might come from speech engines that expected other words.
"""

from collections.abc import Sequence

from mmtau.call.caller_habits.keypad import split_keys
from mmtau.call.context import split_stop_mark
from mmtau.fields import language_of
from mmtau.fields.locales import ENGLISH
from mmtau.personas.language import has_english_words
from mmtau.wording import language_name


def language_fault(replies: Sequence[str], language: str) -> str:
    """Words such as "was in English, not Spanish", or "" if the newest reply can be used.

    A model may slip into the English of its instructions at any turn. Any other language must show
    in all the replies together, since a turn of spelled letters can look like any.
    """
    if language == ENGLISH:
        return ""  # The default asks for no language: a persona or a task may name its own.
    found = ENGLISH if is_in_english(replies[-1]) else language_spoken(replies)
    if found is None or found == language:
        return ""
    return f"was in {language_name(found)}, not {language_name(language)}"


def is_in_english(reply: str) -> bool:
    return language_spoken([reply]) == ENGLISH


def language_spoken(replies: Sequence[str]) -> str | None:
    """The language of a caller's replies together, or None if it can't be told."""
    words = "\n".join(split_keys(split_stop_mark(reply)[0])[0] for reply in replies)
    found = language_of(words)
    # "Quiero el mechanical keyboard con clicky switches" has more English letters than Spanish.
    return None if found == ENGLISH and not has_english_words(words) else found
