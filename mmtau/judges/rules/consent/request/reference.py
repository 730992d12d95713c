"""Decides whether the caller can tell which record a request is about.

If the caller has two pending orders:

    "Shall I cancel order #W1?"                    Identifies the record by its id.
    "Shall I cancel the order with the kettle?"    Identifies it if only one order has a kettle.
    "Shall I cancel your pending order?"           Ambiguous, unless the earlier talk settles it.
"""

import re
from collections.abc import Sequence

from mmtau.judges.rules.consent.claims import is_true, unknown_words
from mmtau.judges.rules.consent.facts import Facts, Tag
from mmtau.judges.rules.consent.facts.target import descriptions, lookalike_ids, rivals
from mmtau.judges.rules.consent.patterns import either, is_in, without
from mmtau.judges.rules.consent.routine import is_routine
from mmtau.judges.rules.consent.text import sentences, words
from mmtau.judges.rules.records import Record

# A sentence that only says which record the conversation is about.
_INTRODUCES = re.compile(
    r"(?:.* and (?=my))?(?:(?:hi|hello|sure|yes|okay|and|please|i'd like to|i want to|i need to"
    r"|it's|it is|about|my|the|is|trouble|on|phone|number|id|<act>|<record>|<id>|\?)(?: |$))*"
)
# How a caller asks for the action: "Hi, I'd like to".
_CALLER_ASKS = (
    r"^(?:(?:hi|hello) )?(?:please|i(?:'d| would) like to|i want to|(?:can|could) you)(?= <act>)"
)
_ANOTHER_RECORD = (
    r"(?:other|another|second|different|wrong) (?:<record>|ones?)|not (?:<record> )?<id>"
)
_ANOTHER_LINE = either(
    r"(?:other|another|second|both|different|spare|old|work) (?:line|number|phone|mobile|one)s?",
    r"lines|tablet|watch|hotspot|ending|ends in|behalf|he|she|he's|she's|him|his|her|their",
    r"(?:my|your) (?!(?:phone|line|plan|account)'s)\w+'s (?:line|number|phone|mobile|data)",
    r"son|daughter|wife|husband|partner|mother|father|mom|dad|kid|child|sister|brother|friend",
    r"number (?:used to|was)|(?:previous|former) number",
)


def is_clear(facts: Facts, said: str, stated: set[str], earlier: Sequence[str]) -> bool:
    """Whether the record is clear from the values that the request `stated`, or from earlier talk.

    It must be named if no tool returned it, or if the agent's message, `said`, names another.
    """
    action = facts.action
    if not action.target_key or words(action.target_id) in stated:
        return True
    if not action.target and action.target_id not in action.seen.listed_ids(action.target_key):
        return False
    if _names_another(facts, said):
        return False
    others = rivals(action)
    spoken_of = {id_ for message in earlier for id_ in lookalike_ids(action, message)}
    # Even without rivals, the caller may have in mind a record that the agent never saw.
    is_described = all(_differs(facts, rival, stated) for rival in [*others.values()] or [{}])
    if is_described and spoken_of <= {words(id_) for id_, record in others.items() if record}:
        return True
    if _is_the_tasks_record(facts, earlier):
        return True
    if (others or spoken_of) and not _was_introduced_last(facts, earlier):
        return False
    return all(_is_harmless(facts, each) for message in earlier for each in sentences(message))


def _differs(facts: Facts, rival: Record, stated: set[str]) -> bool:
    """Whether the request gives a value that the record has and the rival doesn't."""
    own = dict(facts.action.target)
    if not rival:
        own.pop("status", None)  # A rival that wasn't looked up may have the same status.
    shared = descriptions(rival)
    return any(each[0] in stated and each not in shared for each in descriptions(own))


def _is_the_tasks_record(facts: Facts, earlier: Sequence[str]) -> bool:
    """Whether the task is about this record alone, and it was the last one to be named."""
    action = facts.action
    key = str(action.target_key)
    if {str(each[key]) for each in action.solution if key in each} != {action.target_id}:
        return False
    # A line is named once, at the start of a long call, so no other may have come up at all.
    if action.target.get("phone_number"):
        talk = "\n".join(map(words, earlier))
        if is_in(_ANOTHER_LINE, talk) or any(_names_another(facts, each) for each in earlier):
            return False
    index = _last_to_name_it(facts, earlier)
    if index is None:
        return False
    since = [facts.tagged(words(message)).text for message in earlier[index:]]
    return not any(is_in(_ANOTHER_RECORD, text) for text in since)


def _was_introduced_last(facts: Facts, earlier: Sequence[str]) -> bool:
    """Whether this was the last record named, in a sentence like "It's about order #W1"."""
    index = _last_to_name_it(facts, earlier)
    if index is None:
        return False
    tagged = [facts.tagged(words(sentence)).text for sentence in sentences(earlier[index])]
    naming = [text for text in tagged if Tag.ID in text]
    answer = words(earlier[index + 1]) if index + 1 < len(earlier) else ""
    if any(text.endswith("?") for text in naming) and not answer.startswith("yes"):
        return False
    return all(_INTRODUCES.fullmatch(text) for text in naming)


def _last_to_name_it(facts: Facts, earlier: Sequence[str]) -> int | None:
    """The index of the last message that names a record, if it names this one and no other."""
    for index in reversed(range(len(earlier))):
        if _names_another(facts, earlier[index]):
            return None
        if Tag.ID in facts.tagged(words(earlier[index])).text:
            return index
    return None


def _names_another(facts: Facts, message: str) -> bool:
    text = facts.tagged(words(message)).text
    return is_in("<other_id>|<listed_id>", text) or bool(lookalike_ids(facts.action, message))


def _is_harmless(facts: Facts, sentence: str) -> bool:
    """Whether a sentence said before the request is known not to point to another record."""
    tagged = facts.tagged(words(sentence))
    if is_routine(sentence, facts.action.seen):
        return True
    if Tag.ID in tagged.text and _INTRODUCES.fullmatch(tagged.text):
        return True
    rest = without(_CALLER_ASKS, tagged.text)
    is_known = unknown_words(facts, rest) <= {"my"}
    return is_known and Tag.MEMBER not in rest and is_true(facts, tagged)
