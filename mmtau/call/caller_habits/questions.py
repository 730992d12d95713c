"""Recognises questions, steps and statements in the part of an agent's turn that was played."""

import re
from functools import cache
from itertools import pairwise

from mmtau.call.caller_habits.caller_words import SentenceCues, caller_words
from mmtau.fields.locales import ENGLISH

_CLAUSE_END = re.compile(r"[,:;](?=\s|$)")
_OPENS_A_QUESTION = "¿"
_FEWEST_WORDS_IN_A_QUESTION = 4


def split_unfinished(words: str, language: str = ENGLISH) -> tuple[str, str]:
    """Splits a text into its whole sentences, and the start of a sentence that follows them."""
    end = max((match.end() for match in _sentence_end(language).finditer(words)), default=0)
    return words[:end].strip(), words[end:].strip()


def has_question(played: str, language: str = ENGLISH) -> bool:
    """Whether a question has been played far enough to be answered.

    That is a whole question, or one up to its list of choices: "Which card should I use:".
    """
    sentences, unfinished = split_unfinished(played, language)
    if any("?" in end[0] for end in _sentence_end(language).finditer(sentences)):
        return True
    cues = caller_words(language).sentences
    *whole_clauses, _ = _CLAUSE_END.split(unfinished)
    return any(_is_open_question(_words(clause, cues), cues) for clause in whole_clauses)


def ends_with_step(played: str, language: str = ENGLISH) -> bool:
    """Whether the last thing played is a whole sentence that tells the caller to do something."""
    sentences, unfinished = split_unfinished(played, language)
    if unfinished or not sentences:
        return False
    cues, last = caller_words(language).sentences, sentences_in(sentences, language)[-1]
    clauses = [_words(clause, cues) for clause in _CLAUSE_END.split(last)]
    return any(words[0] in cues.step_verbs for words in clauses if len(words) > 1)


def is_amid_statement(played: str, language: str = ENGLISH) -> bool:
    """Whether the agent is some words into a sentence, and has shown no sign of a question."""
    sentences, unfinished = split_unfinished(played, language)
    cues = caller_words(language).sentences
    clauses = [_words(clause, cues) for clause in _CLAUSE_END.split(unfinished)]
    if "?" in sentences or _OPENS_A_QUESTION in unfinished or len(clauses[-1]) < 2:
        return False
    return not any(words[0] in cues.question_words | cues.auxiliaries for words in clauses if words)


def statements_in(played: str, language: str) -> str:
    """The whole sentences that aren't questions."""
    whole, _ = split_unfinished(played, language)
    return " ".join(each for each in sentences_in(whole, language) if "?" not in each[-3:])


def without_what_recurs(earlier: str, later: str, language: str) -> str:
    """The sentences of `earlier`, whole or not, that `later` doesn't say again."""
    return " ".join(each for each in sentences_in(earlier, language) if each not in later)


def sentences_in(text: str, language: str) -> list[str]:
    ends = [0, *(match.end() for match in _sentence_end(language).finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in pairwise(ends) if text[start:end].strip()]


@cache
def _sentence_end(language: str) -> re.Pattern[str]:
    """The end of a sentence, but not the full stop of an initial, a title or a list's number."""
    titles = caller_words(language).sentences.titles
    after_no_title = "".join(rf"(?<!\b{re.escape(title.capitalize())})" for title in titles)
    pattern = rf"""(?<!\b[A-Z]){after_no_title}(?<!^\d)[.!?]["”»')*]*(?=\s|$)"""
    return re.compile(pattern, re.MULTILINE)


def _is_open_question(words: list[str], cues: SentenceCues) -> bool:
    if len(words) < _FEWEST_WORDS_IN_A_QUESTION or words[0] not in cues.question_words:
        return False
    if not cues.auxiliaries:
        return True
    # "When you're ready," and "What I can do is this:" begin statements.
    return not cues.auxiliaries.isdisjoint(words[1:5]) and words[1] not in cues.subjects


def _words(clause: str, cues: SentenceCues) -> list[str]:
    """A clause's words in lower case, after any lead-in: "And what's" gives "what" and "is"."""
    words = re.findall(r"\w+", re.sub(r"['’]s\b", " is", clause.lower()))
    while words and words[0] in cues.lead_ins:
        del words[0]
    return words
