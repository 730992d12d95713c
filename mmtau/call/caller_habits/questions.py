"""Recognises questions, steps and statements in the part of an agent's turn that was played."""

import re
from itertools import pairwise

from mmtau.fields.vocabulary import word_set

_QUESTION_WORDS = word_set("what which who whose where when why how")
_AUXILIARIES = word_set(
    "am is are was were do does did have has can could shall should will would may"
)
_LEAD_INS = word_set("and so now then but or also okay ok well just please on in at for to")
_STEP_VERBS = word_set(
    "check click close connect disconnect look open plug press reboot reset restart select "
    "switch tap turn unplug"
)
_SUBJECTS = word_set("i you we it he she they that this there these those the your my any")
# The end of a sentence, but not the full stop of an initial, a title or a list's number.
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St))(?<!\bMrs)(?<!^\d)[.!?]["”')*]*(?=\s|$)""", re.MULTILINE
)
_CLAUSE_END = re.compile(r"[,:;](?=\s|$)")
_FEWEST_WORDS_IN_A_QUESTION = 4


def split_unfinished(words: str) -> tuple[str, str]:
    """Splits a text into its whole sentences, and the start of a sentence that follows them."""
    end = max((match.end() for match in _SENTENCE_END.finditer(words)), default=0)
    return words[:end].strip(), words[end:].strip()


def has_question(played: str) -> bool:
    """Whether a question has been played far enough to be answered.

    That is a whole question, or one up to its list of choices: "Which card should I use:".
    """
    sentences, unfinished = split_unfinished(played)
    if any("?" in end[0] for end in _SENTENCE_END.finditer(sentences)):
        return True
    *whole_clauses, _ = _CLAUSE_END.split(unfinished)
    for clause in whole_clauses:
        words = _words(clause)
        # "When you're ready," and "What I can do is this:" begin statements.
        is_inverted = not _AUXILIARIES.isdisjoint(words[1:5]) and _SUBJECTS.isdisjoint(words[1:2])
        is_open_question = len(words) >= _FEWEST_WORDS_IN_A_QUESTION and words[0] in _QUESTION_WORDS
        if is_open_question and is_inverted:
            return True
    return False


def ends_with_step(played: str) -> bool:
    """Whether the last thing played is a whole sentence that tells the caller to do something."""
    sentences, unfinished = split_unfinished(played)
    if unfinished or not sentences:
        return False
    clauses = [_words(clause) for clause in _CLAUSE_END.split(sentences_in(sentences)[-1])]
    return any(words[0] in _STEP_VERBS for words in clauses if len(words) > 1)


def is_amid_statement(played: str) -> bool:
    """Whether the agent is some words into a sentence, and has shown no sign of a question."""
    sentences, unfinished = split_unfinished(played)
    clauses = [_words(clause) for clause in _CLAUSE_END.split(unfinished)]
    if "?" in sentences or len(clauses[-1]) < 2:
        return False
    return not any(words[0] in _QUESTION_WORDS | _AUXILIARIES for words in clauses if words)


def statements_in(played: str) -> str:
    """The whole sentences that aren't questions."""
    whole, _ = split_unfinished(played)
    return " ".join(sentence for sentence in sentences_in(whole) if "?" not in sentence[-3:])


def without_what_recurs(earlier: str, later: str) -> str:
    """The sentences of `earlier`, whole or not, that `later` doesn't say again."""
    return " ".join(sentence for sentence in sentences_in(earlier) if sentence not in later)


def sentences_in(text: str) -> list[str]:
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in pairwise(ends) if text[start:end].strip()]


def _words(clause: str) -> list[str]:
    """A clause's words in lower case, after any lead-in: "And what's" gives "what" and "is"."""
    words = re.findall(r"\w+", re.sub(r"['’]s\b", " is", clause.lower()))
    while words and words[0] in _LEAD_INS:
        del words[0]
    return words
