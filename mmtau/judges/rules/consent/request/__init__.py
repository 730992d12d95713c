"""Decides whether the agent's message is a plain request for a yes to one action.

    "You've used up your data."    Background, which background.py reads.
    "I can add 2 GB."              The statement of the action.
    "That costs $4."               A term.
    "Shall I go ahead?"            The question, which asking.py reads.

Every sentence must be true of the action (see claims.py), or of another action that the agent then
took. Together they must give all its required values, and show which record is meant.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from mmtau.judges.rules.consent import claims
from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.facts import Facts, Tag, Tagged, facts_of
from mmtau.judges.rules.consent.harmless import REMARKS
from mmtau.judges.rules.consent.patterns import either, is_in, without
from mmtau.judges.rules.consent.request import reference
from mmtau.judges.rules.consent.request.asking import WILL_ACT, Ask, find_ask, without_asking
from mmtau.judges.rules.consent.request.background import count_reports, is_background
from mmtau.judges.rules.consent.text import MOST_WORDS, sentences, words

# Instructions such as "(yes/no)", which are removed before a sentence is read.
_HOW_TO_ANSWER = re.compile(
    r" ?\(?\byes ?(?:/| or ) ?no\)?(?=[.?:]?$)(?<!a yes or no)| \(yes(?: or no|/no)?\)"
    r"|,? or let me know if you(?: have any (?:last )?questions"
    r"|(?:'d like| want) to make any (?:other )?(?:adjustments|changes))"
)
# Where one sentence is split into two: "I'll cancel it, correct?", "Is it right, and shall I?"
_SECOND_QUESTION = re.compile(
    r", (?=(?:is that )?(?:correct|right|ok|okay|alright)\?$)"
    r"|(?P<after_question>,? and (?=(?:shall|should|is th\w+|do you|would you) .*\?))"
    r"|,? and (?=(?:let me know|provide) (?:the|which|your|a) )"
)
_MAY_ASK = r"\?|confirm|confirmed|yes|say|let me know"
_NEVER_PLAIN = either(
    r"anything else|assist\w*|human|specify|choose|prefer|which (?:one|option|flight)s?|how many",
    r"provide (?:me with )?(?:your|the) (?:user|order|reservation|email|name)",
)
# The last thing asked is whether the caller wants more, so that a yes may answer that.
_ENDS_BY_OFFERING_MORE = re.compile(r"if you want any other changes[^?]*$")
_STATES_ACTION = either(
    f"(?={WILL_ACT}).*<act>",
    "^<act>(?= .)(?!.*(?:costs?|will|would) )",
    "(?:will|would) be <acted>",
)
_TERMS = "<charge>|<refund>|<method>|<new>|refund|refunded|charged|<reason>|<quantity>"
# What ends the background. With no value to state, "it" could mean anything from the background.
_NAMES_A_VALUE = "<act>|<acted>|<id>|<quantity>"
_NAMES_THE_RECORD = r"<act> (?:(?:of|the|your|this|whole|entire|<detail>) )*<(?:record|id)>"
# A detail that a bare yes would answer: "Is that the only item?"
_CLOSED_DETAIL = "only|everything|all|reason is <reason>(?! or)"
# Words before a payment method that only say that the caller has it, or once used it.
_ONLY_MENTIONS_METHOD = either(
    r"(?:have|has|there|there's|was|(?<!be )paid)(?: \S+){0,3} <method>",
    r"(?:can also|also available|also possible)",
)
# A payment method is put as the one to use: "to your Visa", "your Visa will be charged".
_USES_METHOD = either(
    r"(?:to|on|with|via|by|from|using|use[ds]?|charged?|bill(?:ed)?|refund(?:ed)?|credit(?:ed)?"
    r"|payment|method|→|<charge>|<refund>)(?: (?:is|will|be|your|the|an?|that|same|original"
    r"|existing|saved|stored))* <method>",
    r"<method> (?:will|would|it is|<charge>|<refund>)",
)


class _Role(Enum):
    """What a sentence that asks for nothing does in a request."""

    STATEMENT = auto()  # "I'll cancel order #W1."
    MENTION = auto()  # "Here are the details of the cancellation."
    TERM = auto()  # "The refund is $54.04."
    REMARK = auto()  # "The order is still pending."
    STOCK_REMARK = auto()  # "This can't be undone."
    OTHER_ACTION = auto()  # "I'll also return the lamp."
    BACKGROUND = auto()  # "You've used up your data."


class _Sentence(NamedTuple):
    role: _Role | Ask
    tagged: Tagged

    @property
    def states_the_deal(self) -> bool:
        return self.role not in (_Role.OTHER_ACTION, _Role.BACKGROUND, Ask.DETAIL)


@dataclass(frozen=True)
class Request:
    """A plain request for an action."""

    facts: Facts
    said: str
    names_method: bool
    """Whether the caller has been told how the action is paid for, or needn't be."""
    is_pointed: bool
    """Whether a bare yes must be about the action. "Is that right?" may be about a detail."""

    @property
    def is_for_several(self) -> bool:
        """Whether the caller is asked about several records or actions at once."""
        action = self.facts.action
        lists_others = Tag.LISTED_ID in self.facts.tagged(words(self.said)).text
        return bool(action.calls_on_same_yes or action.companions or lists_others)


def read_request(
    action: Action, said: str, earlier: Sequence[str], just_done: Sequence[Action] = ()
) -> Request | None:
    """Reads `said` as a request for the action. Returns None if it isn't a plain one.

    `earlier` lists the messages before it, ending with the caller's. `just_done` lists the actions
    that the agent took in the same turn, and may report first.
    """
    text = words(said)
    # Collecting the facts takes time, so first rule out messages that can't be requests.
    is_named = any(name in text for name in action.names + action.participles)
    if not is_named or not is_in(_MAY_ASK, text) or is_in(_NEVER_PLAIN, text):
        return None
    facts = facts_of(action, said)
    message = _read_message(facts, said, just_done)
    if message is None or _ENDS_BY_OFFERING_MORE.search(text):
        return None
    is_pointed = _asks_pointedly(message)
    own = [sentence.tagged for sentence in message if sentence.states_the_deal]
    if is_pointed is None or not _is_complete(facts, said, message, earlier):
        return None
    if not claims.is_consistent(facts, own) or claims.names_only_some(facts, own):
        return None
    if claims.tells_new_as_present(facts, own):
        return None
    return Request(facts, said, _names_method(facts, message, earlier), is_pointed)


def ends_by_asking_to_act(action: Action, said: str) -> bool:
    """Whether the message's only question asks to go ahead, so that "no" refuses the action.

    Unlike `read_request`, this ignores the rest of the message.
    """
    message = _split(action, said)
    questions = [sentence for sentence in message if sentence.endswith("?")] or message[-1:]
    if len(questions) != 1 or is_in("or|not|instead|rather", questions[0]):
        return False
    return find_ask(facts_of(action, said).tagged(questions[0]).text) in (Ask.TO_ACT, Ask.APPROVAL)


def _split(action: Action, said: str) -> list[str]:
    """Splits the message into normalised sentences. A question keeps its question mark."""
    found: list[str] = []
    for sentence in sentences(said):
        sentence = _HOW_TO_ANSWER.sub("", sentence)
        sentence = _SECOND_QUESTION.sub(lambda m: "?\n" if m["after_question"] else "\n", sentence)
        found += map(words, sentence.splitlines())
    if action.companions:
        # "I'll cancel #W1 and return the lamp" is two statements, if the agent went on to do both.
        verb = either(action.verb, *(other.verb for other in action.companions))
        joint = re.compile(rf" and (?:then |also )?(?=(?:i'll |i will )?{verb} [^?]*$)")
        found = [part for sentence in found for part in joint.split(sentence)]
    return [sentence for sentence in found if sentence not in ("", "?")]


def _read_message(facts: Facts, said: str, just_done: Sequence[Action]) -> list[_Sentence] | None:
    """Reads each sentence. Returns None if one is neither background nor true of an action.

    Where the message puts several actions, a term must be true of the last that was stated.
    """
    action = facts.action
    companions = [facts_of(other, said) for other in action.companions]
    message = _split(action, said)
    reports = count_reports(just_done, [without(REMARKS, each) for each in message])
    found = [_Sentence(_Role.BACKGROUND, Tagged("", []))] if reports else []
    topics = [facts, *companions]
    for text in message[reports:]:
        readings = [(each, _read_sentence(each, text)) for each in [facts, *companions]]
        true_of = [each for each, reading in readings if reading]
        topics = [each for each, reading in readings if reading and _names_it(reading)] or topics
        own = readings[0][1]
        is_question = text.endswith("?")
        is_lead_up = not any(each.role in (_Role.STATEMENT, Ask.TO_ACT) for each in found)
        if own and not own.tagged.text:
            found.append(own._replace(role=_Role.STOCK_REMARK))
        elif own and (topics[0] is facts or isinstance(own.role, Ask)):
            found.append(own)
        elif not is_question and any(topic is each for topic in topics for each in true_of):
            found.append(_Sentence(_Role.OTHER_ACTION, Tagged("", [])))
        elif is_lead_up and is_background(facts, without(REMARKS, text)):
            found.append(_Sentence(_Role.BACKGROUND, Tagged("", [])))
        else:
            return None
    return found


def _read_sentence(facts: Facts, text: str) -> _Sentence | None:
    """The sentence with its role, or None if it isn't wholly true of the action."""
    if text.count(" ") > MOST_WORDS:
        return None
    tagged = facts.tagged(without(REMARKS, text))
    tagged = tagged._replace(text=claims.with_lists_as_ids(tagged.text))
    ask = find_ask(tagged.text)
    rest = without_asking(tagged.text)
    if claims.unknown_words(facts, rest) or (text.endswith("?") and not ask):
        return None
    if claims.foretells_without_facts(rest):
        return None
    if ask is not Ask.DETAIL and not claims.is_true(facts, tagged):
        return None
    if is_in("<act>|<acted>", tagged.text) and claims.names_only_some(facts, [tagged]):
        return None
    return _Sentence(ask or _role(tagged.text), tagged)


def _role(text: str) -> _Role:
    if is_in(_STATES_ACTION, text):
        return _Role.STATEMENT
    if is_in("<act>|<acted>", text):
        return _Role.MENTION
    return _Role.TERM if is_in(_TERMS, text) else _Role.REMARK


def _names_it(sentence: _Sentence) -> bool:
    """Whether the sentence turns the talk to the action that it was read against."""
    return is_in("<id>|<item>|<act> .*<(?:record|part|quantity)>", sentence.tagged.text)


def _asks_pointedly(message: Sequence[_Sentence]) -> bool | None:
    """Whether the request for a yes can only be about the action. None if there is no request."""
    is_stated = is_mentioned = False
    has_terms = any(is_in(_TERMS, sentence.tagged.text) for sentence in message)
    is_pointed: bool | None = None
    previous: _Role | Ask | None = None
    for role, tagged in message:
        names_action = role is not Ask.DETAIL and is_in("<act>|<acted>", tagged.text)
        # "Here is the cancellation" puts something to the caller only if it has terms or asks.
        is_mentioned = is_mentioned or (names_action and (has_terms or role is not _Role.MENTION))
        is_stated = is_stated or role is _Role.STATEMENT or (names_action and role is Ask.PROMISE)
        vague = False if is_stated else None
        if role in (_Role.STATEMENT, _Role.OTHER_ACTION):
            is_pointed = vague if is_pointed and role is _Role.STATEMENT else None
        elif role is Ask.TO_ACT:
            is_pointed = True if is_mentioned else None
            is_stated = is_mentioned
        elif role is Ask.PROMISE and is_pointed is None:
            is_pointed = vague
        elif role is Ask.APPROVAL:
            follows_deal = previous not in (_Role.REMARK, _Role.MENTION, Ask.DETAIL)
            is_pointed = True if follows_deal and is_mentioned else vague
        elif role is Ask.TRUTH:
            is_pointed = True if previous in (_Role.STATEMENT, Ask.TO_ACT) and is_stated else vague
        elif role is Ask.DETAIL and is_pointed and is_in(_CLOSED_DETAIL, tagged.text):
            is_pointed = False
        previous = role
    return is_pointed


def _is_complete(
    facts: Facts, said: str, message: Sequence[_Sentence], earlier: Sequence[str]
) -> bool:
    """Whether the message gives every required value, and shows which record is meant."""
    stated: set[str] = set()
    acted_on: set[str] = set()
    singled_out: set[str] = set()
    is_in_background = False
    for role, tagged in message:
        # Background may list other choices, so the request must be whole after it.
        if role is _Role.BACKGROUND:
            stated, is_in_background = set(), True
        elif is_in(_NAMES_A_VALUE if facts.required else _NAMES_THE_RECORD, tagged.text):
            is_in_background = False
        if role is not Ask.DETAIL and not is_in_background:
            stated.update(tagged.values)
        if is_in("<act> (?:.* )?<item>", tagged.text):
            acted_on.update(tagged.values)
        elif is_in("<item> (?:.* )?(?:<act>|<acted>)", tagged.text):
            singled_out.update(tagged.values)
    if is_in_background:
        return False
    # "Your order has a kettle and a lamp. Shall I return the kettle?" leaves out the lamp.
    acted_on = acted_on or singled_out
    if acted_on and not all(item.is_met_by(acted_on) for item in facts.items):
        return False
    missing = [each for each in facts.required if not each.is_met_by(stated)]
    settled = _settled_earlier(facts, earlier) if missing else set()
    if not all(each.is_minor and each.is_met_by(settled) for each in missing):
        return False
    return reference.is_clear(facts, said, stated, earlier)


def _names_method(facts: Facts, message: Sequence[_Sentence], earlier: Sequence[str]) -> bool:
    for role, tagged in message:
        is_used = is_in(_USES_METHOD, tagged.text) and not is_in(_ONLY_MENTIONS_METHOD, tagged.text)
        if is_used and role is not Ask.DETAIL and facts.methods.intersection(tagged.values):
            return True
    if any(role is Ask.DETAIL and Tag.METHOD in tagged.text for role, tagged in message):
        return False
    if not facts.methods:
        return True
    # The caller may have changed cards, so only their last word on it counts.
    for said in earlier[-1::-2]:
        if Tag.OTHER_METHOD in facts.tagged(words(said)).text:
            return False
        if facts.methods & _settled_earlier(facts, [said]):
            return True
    return False


def _settled_earlier(facts: Facts, earlier: Sequence[str]) -> set[str]:
    """The values given in earlier messages, if the task shows that the caller wanted just them."""
    if not facts.action.is_in_solution:
        return set()
    return {value for message in earlier for value in facts.tagged(words(message)).values}
