"""Decides whether the caller's reply to a request is a plain yes.

    Agent:  "Shall I cancel order #W1?"
    Caller: "Yes, please cancel it."    A plain yes.
    Caller: "Yes, if it's free."        Not a plain yes.

The reply is cut into parts, such as assent (see assent.py), a restatement of the action and a
courtesy. One of them must agree. If any word belongs to no part, the reply isn't a plain yes. This
way, an objection or a condition is never mistaken for a yes, however it is worded.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from mmtau.fields.vocabulary import word_set
from mmtau.judges.rules import cues
from mmtau.judges.rules.consent import claims
from mmtau.judges.rules.consent.action import SHIPPING_VERBS, known_verbs
from mmtau.judges.rules.consent.facts import Facts, Tag, Tagged
from mmtau.judges.rules.consent.facts.price import fee_kept
from mmtau.judges.rules.consent.facts.target import rivals
from mmtau.judges.rules.consent.patterns import any_word, either, is_in, whole_words
from mmtau.judges.rules.consent.reply import assent
from mmtau.judges.rules.consent.reply.assent import made_of
from mmtau.judges.rules.consent.request import Request
from mmtau.judges.rules.consent.request.asking import CARRY_OUT, THE_ACTION
from mmtau.judges.rules.consent.routine import without_small_talk
from mmtau.judges.rules.consent.text import MOST_WORDS, sentences, words
from mmtau.judges.rules.records import records_under


class _Part(Enum):
    """What a part of a reply does."""

    STRONG_ASSENT = auto()  # "Yes"
    COMMAND = auto()  # "Go ahead"
    VERIFIES = auto()  # "That's correct"
    WEAK_ASSENT = auto()  # "Okay"
    ECHO = auto()  # "I do"
    REQUEST = auto()  # "Please cancel it"
    RESTATEMENT = auto()  # "Cancel it", which can also mean "forget your offer"
    TERMS = auto()  # "Use my Visa"
    ONLY_ITEM = auto()  # "It's just the teapot"
    NOTHING_ELSE = auto()  # "No other changes"
    NEEDS_SERVICE = auto()  # "I need my internet working"
    FAULTS_THE_ITEM = auto()  # "It doesn't fit"
    ASIDE = auto()  # "Thanks for your help"
    COURTESY = auto()  # "Please"


_VALUE = any_word(
    """<record> <id> <listed_id> <part> <item> <quantity> <new> <old> <detail> <method> <charge>
    <refund> <member> <route> <time> <reason>"""
)
_BEFORE_VALUE = any_word(
    r"the my an? this that these those all(?:\sof)? both(?:\sof)? whole entire new current full"
)
_AFTER_VALUE = any_word(r"ones? class cabin version option model id number charge item\sid plan")
# A phrase that is built on a true value: "the large blue one", "my Visa", "the refund".
_NOUN_PHRASE = (
    rf"(?:{_BEFORE_VALUE} )*(?:{_VALUE}(?: {_AFTER_VALUE})*|refund(?: going)?"
    r"|(?:price )?difference)(?!\S)"
)
_LINK = either(
    r"for|to|from|in|on|at|as|of|using|because(?: it's| it is| it was)?|since|→|back (?:to|on)",
    r"with(?! (?:\S+ )?(?:\S+ )?<record>)|and(?= the| my| <| refund)",
)
_FURTHER_VALUES = f"(?:(?: {_LINK})? {_NOUN_PHRASE})*"
# What may follow the action's verb in a restatement.
_VALUES = (
    r"(?: (?:it|them(?: both| all)?|both|all of (?:it|them)|(?:that|this)(?: one)?|us|me"
    rf"|request|process)(?!\S))?{_FURTHER_VALUES}"
)
_ONLY_FOR_SOME_ACTIONS = word_set("refund back difference new plan charge pay")
_WANTS = (
    r"(?:please(?! just)|let's|you (?:can|may)|i(?:(?:'d| would) like| want| wish)(?: you)? to"
    r"|i'm (?:ready|willing|happy) to|i confirm(?: that)? i(?:'d like| would like| want) to)"
)
_PROCEED = r"(?:go ahead|proceed|move forward)"
_RESTATES = either(
    rf"(?:{_PROCEED} (?:with|and) )?(?:{CARRY_OUT} )?{THE_ACTION}",
    rf"(?:{_PROCEED} (?:with|and) )?(?:just )?<act>",
    r"(?:let's )?(?:i'll )?(?:go with|take)(?= the <new>)",
)
_MONEY = r"(?:the |any |my )?(?:full )?(?:refund|(?:price )?difference|charge|amount|money|rest)"
_PAID_FOR = made_of("it the any <detail> <charge> <act> difference refund charges? payment needed")
_TERMS = either(
    rf"(?:(?:{_WANTS}|i'll(?: be)?|i will|just|(?:can|could) you(?: please)?) )?"
    rf"(?:use|pay|paying|put|charge|refund|send|process|issue|apply)(?: it| that| {_MONEY})?"
    rf"{_FURTHER_VALUES}(?: {_LINK})?(?: my| the)? <method>(?: on file)?"
    rf"(?: (?:to pay for|to cover|for){_PAID_FOR})?(?: \?)?",
    r"(?:(?:back )?(?:to|on) )?(?:the|my) (?:<method>|<charge>|<refund>)(?: refund| charge)?"
    r"(?: (?:is|works) (?:fine|okay|ok|good))?|(?:<method>|<charge>) (?:is|works) (?:fine|okay)",
    r"(?:i'm (?:ok|okay|fine|happy|good) (?:with|to)|i accept|i agree to|i confirm)"
    + made_of("paying pay using use have the my charge cost fee refund go going back for to of")
    + f" (?:<charge>|<refund>|<method>|<act>)(?: charge)?(?: (?:for|to) <act>)?{_VALUES}",
    rf"(?:process|issue) the (?:full )?refund{_VALUES}",
    r"(?:(?:because|since|as|(?:the )?reason(?: for (?:the )?<act>)?(?: is)?(?: that)?) )?"
    r"(?:(?:it's|it is|it was|they're|they are) )?<reason>",
    r"(?:the|in) (?:<new> )+(?:one|<item>)|(?:that's )?(?:<record> )?<id>",
    r"the <other_item> (?:can stay|stays|is fine)(?: as (?:it )?is| the same)?",
    r"i(?:'d)? (?:much |really )?(?:prefer|rather have|like|want) the (?:<new> )+(?:one|<item>)",
    r"(?:but )?(?:i'll |i'm )?keep(?:ing)? the <other_item>(?: and (?:the )?<other_item>)*",
    r"i(?: also)?(?: want(?: to make sure i get)?|(?:'d| would) like) a (?:full )?refund"
    r"(?: for this <act>)?",
)
_IN_THE_ORDER = r"(?: (?:in|from|to|for|on) (?:that|this|the|my) <record>)?"
_PATTERN_OF_PART = {
    _Part.STRONG_ASSENT: assent.STRONG_ASSENT,
    _Part.COMMAND: f"(?:{_WANTS} |just )?{assent.COMMAND}",
    _Part.VERIFIES: f"(?<!please ){assent.VERIFIES}",
    _Part.WEAK_ASSENT: assent.WEAK_ASSENT,
    _Part.ECHO: r"(?:i do|i would|you may|you can|you do)(?= please| thank|$)",
    _Part.REQUEST: f"(?:{_WANTS} |(?={_PROCEED} |i confirm )(?:i )?){_RESTATES}{_VALUES}",
    _Part.RESTATEMENT: f"(?!{THE_ACTION}){_RESTATES}{_VALUES}",
    _Part.TERMS: _TERMS,
    _Part.ONLY_ITEM: assent.ONLY_ITEM + _IN_THE_ORDER,
    _Part.NOTHING_ELSE: assent.NOTHING_ELSE + _IN_THE_ORDER,
    _Part.NEEDS_SERVICE: assent.NEEDS_SERVICE,
    _Part.FAULTS_THE_ITEM: assent.FAULTS_THE_ITEM,
    _Part.ASIDE: assent.ASIDE,
    _Part.COURTESY: assent.COURTESY,
}
_IS_IT_RIGHT = r"correct|right(?= \?)"
_NAMES_THE_ACTION = {_Part.REQUEST, _Part.RESTATEMENT}
# Beside these, "okay" may only answer them, or be a polite way to decline.
_NEEDS_A_CLEAR_YES = set(_Part) - {_Part.WEAK_ASSENT, _Part.VERIFIES, _Part.COURTESY}
_MAY_DECLINE = either(
    r"thanks|thank you|cheers|appreciated?|no problem|no worries|bye|goodbye|got it|ugh",
    # With these, "fine" may be said of things as they are: "Oh, it looks fine to me now."
    r"oh|ah|now|to me|(?<!go on )then|as (?:you )?described",
)
# Short answers that echo the question, each with the words that the question must have.
_QUESTION_OF_ECHO = {
    "i do": "do you",
    "you do": "do i",
    "i would": "would you",
    "you may": "(?:may|can|shall|should) (?:i|we)",
    "you can": "(?:may|can|shall|should) (?:i|we)",
}
_HOW_LONG = r"how long (?:will|does) (?:it|that|the refund) take"
# Questions that a caller asks before deciding: "Is it free?"
_QUESTION_ABOUT_TERMS = re.compile(rf"(?:oh dear, )?(?:is (?:it|that) (?:free|safe)|{_HOW_LONG})\?")
# A further request: "I'd also like to return the lamp."
_ASKS_FOR_MORE = re.compile(
    r"(?:and )?(?:(?:also|while i have you|one more thing|after that|then|next)"
    r" (?:i(?:'d| would) like to|i (?:want|need) to|(?:can|could) you)"
    r"|(?:i(?:'d| would) also like to|i also (?:want|need) to|(?:can|could) you also))"
    rf"(?: please)? {either(*known_verbs())} (?P<wanted>.+?)(?: please)?(?: \?)?"
)
_OPENING_FILLER = re.compile(r"^(?:um|uh|well) ")


class _Piece(NamedTuple):
    part: _Part
    text: str


def is_plain_yes(request: Request, said: str) -> bool:
    """Whether the reply, `said`, agrees to the requested action and changes nothing about it."""
    pieces = _read(request, said)
    if pieces is None or ".." in said:  # "Yes..." trails off.
        return False
    parts, reply, asked = {piece.part for piece in pieces}, words(said), words(request.said)
    acts = _tells_it_to_act(pieces, asks_if_right=is_in(_IS_IT_RIGHT, asked))
    if not acts and (not request.is_pointed or is_in("i understand", reply)):
        return False
    # After "or let me know if you'd like any changes", "Make the changes" may ask for other ones.
    invites_changes = is_in("or let me know .* any (?:other )?(?:changes|adjustments)", asked)
    if invites_changes and is_in("changes|i(?:'d| would)(?: like that|$)", reply):
        return False
    invites_questions = is_in("any questions", asked)
    echoes = [_QUESTION_OF_ECHO[piece.text] for piece in pieces if piece.part is _Part.ECHO]
    if echoes:
        return not invites_questions and all(is_in(question, asked) for question in echoes)
    verifies = _Part.VERIFIES in parts and is_in(_IS_IT_RIGHT, asked)
    if acts or verifies or _Part.STRONG_ASSENT in parts:
        return True
    if _Part.WEAK_ASSENT not in parts:
        return False
    may_decline = parts & _NEEDS_A_CLEAR_YES or is_in(_MAY_DECLINE, reply) or invites_questions
    return _Part.RESTATEMENT in parts or not may_decline


def _tells_it_to_act(pieces: list[_Piece], *, asks_if_right: bool) -> bool:
    """Whether the reply tells the agent to do what it has put.

    Without a yes, "I'd like to change that" may object to it. So may "Please change it", if the
    agent asked whether it is right.
    """
    parts = {piece.part for piece in pieces}
    if _Part.COMMAND in parts or (_Part.STRONG_ASSENT in parts and parts & _NAMES_THE_ACTION):
        return True
    requests = [piece.text for piece in pieces if piece.part is _Part.REQUEST]
    if any(is_in(_PROCEED, text) for text in requests):
        return True
    if parts & {_Part.WEAK_ASSENT, _Part.VERIFIES}:
        return bool(requests)
    return not asks_if_right and any(not text.startswith("i") for text in requests)


def names_method(request: Request, said: str) -> bool:
    """Whether the reply names the payment method that was used."""
    return bool(request.facts.methods.intersection(request.facts.tagged(words(said)).values))


def only_gives_terms(request: Request, said: str) -> bool:
    """Whether the reply only gives the action's reason or payment method."""
    parts = {piece.part for piece in _read(request, said) or []}
    return _Part.TERMS in parts and parts <= {_Part.TERMS, _Part.COURTESY}


def only_asks_about_terms(said: str) -> bool:
    """Whether the reply is one question such as "Is it free?"."""
    return bool(_QUESTION_ABOUT_TERMS.fullmatch(cues.plain(said)))


def _read(request: Request, said: str) -> list[_Piece] | None:
    """The parts of a reply, or None if it has anything that may change the action."""
    facts = request.facts
    pieces: list[_Piece] = []
    for sentence in without_small_talk(sentences(said)):
        text = _OPENING_FILLER.sub("", words(sentence))
        if text.count(" ") > MOST_WORDS:
            return None
        if _asks_about_another_record(request, text):
            pieces.append(_Piece(_Part.ASIDE, text))
            continue
        tagged = facts.tagged(text)
        found = _cut_into_pieces(claims.with_lists_as_ids(tagged.text))
        if found is None or not _is_true(request, text, tagged, found):
            return None
        pieces += found
    return pieces


def _cut_into_pieces(text: str) -> list[_Piece] | None:
    """Cuts a tagged sentence into known parts, the longest first. None if that can't be done."""
    # The pieces that lead up to each place in the text.
    reached: dict[int, list[_Piece]] = {0: []}
    to_read = [0]
    while to_read:
        start = to_read.pop()
        if start >= len(text):
            return reached[start]
        found = []
        for part, pattern in _PATTERN_OF_PART.items():
            if match := whole_words(pattern).match(text, start):
                found.append((match.end() + 1, _Piece(part, match[0])))
        for end, piece in sorted(found, key=lambda each: each[0]):
            if end not in reached:
                reached[end] = [*reached[start], piece]
                to_read.append(end)
    return None


def _is_true(request: Request, said: str, tagged: Tagged, pieces: list[_Piece]) -> bool:
    """Whether a sentence of the reply speaks of the whole action, on its true terms."""
    facts = request.facts
    if _sets_a_condition(request, said) or not all(_fits(facts, piece) for piece in pieces):
        return False
    # Where several actions were put, these words may accept only one of them.
    if request.is_for_several and is_in("only|just|(?:the|that|this) (?:change|one)", said):
        return False
    if facts.action.changed_part == "address" and is_in(either(*SHIPPING_VERBS), said):
        return False  # "Ship it" can mean "leave the address as it is".
    if claims.names_only_some(facts, [tagged]) or not claims.is_consistent(facts, [tagged]):
        return False
    restated = [piece.text for piece in pieces if piece.part in _NAMES_THE_ACTION]
    return all(_restates_all_of_it(request, text, tagged) for text in restated)


def _sets_a_condition(request: Request, said: str) -> bool:
    """Whether the sentence asks for terms that may not hold, as "with a full refund" does."""
    is_full = fee_kept(request.facts.action) == 0 or is_in("full", words(request.said))
    if is_in("full", said) and not is_full:
        return True
    return is_in("free|no (?:extra )?(?:cost|charge)", said)


def _fits(facts: Facts, piece: _Piece) -> bool:
    """Whether words that belong to one kind of action are said of such an action."""
    if piece.part is _Part.NEEDS_SERVICE:
        return facts.action.kind in ("refuel", "resume")
    if piece.part is _Part.FAULTS_THE_ITEM:
        return facts.action.kind in ("return", "exchange")
    if piece.part is _Part.ONLY_ITEM:
        return len(facts.items) == 1
    if piece.part is _Part.COMMAND and facts.action.kind == "cancel":
        return not is_in("process|submit|put|confirm", piece.text)  # "It" may be the order.
    has_terms = piece.part in (*_NAMES_THE_ACTION, _Part.TERMS)
    return (
        not has_terms
        or _ONLY_FOR_SOME_ACTIONS.intersection(piece.text.split()) <= facts.extra_words
    )


def _restates_all_of_it(request: Request, text: str, sentence: Tagged) -> bool:
    """Whether a restatement takes in the whole action. Naming one item may turn down the others."""
    facts = request.facts
    if not claims.has_right_objects(facts, text) or Tag.LISTED_ID in text:
        return False
    if facts.action.kind == "cancel" and is_in("<act> th(?:at|is)$", text):
        return False  # "Cancel that" can mean "forget your offer".
    if Tag.ITEM in text:
        return all(item.is_met_by(sentence.values) for item in facts.items)
    if request.is_for_several or len(facts.items) > 1:
        names_one = is_in("<act> (?:it|th(?:at|is) one|(?:th(?:is|at|e)|my) <record>)", text)
        return not names_one or Tag.ID in text
    if is_in("both", text):
        return Tag.MEMBER in text
    return _is_plural(facts) or not is_in("<act> them", text)


def _is_plural(facts: Facts) -> bool:
    """Whether "them" fits what is acted on. Said of one kettle, it takes in another item."""
    names = [value for item in facts.items for way in item.ways for value in way]
    is_plural = any(name.endswith("s") and facts.tag_of(name) is Tag.ITEM for name in names)
    return is_plural or facts.action.added_bags > 1


def _asks_about_another_record(request: Request, sentence: str) -> bool:
    """Whether the sentence adds a request for a record that the agent's message didn't mention."""
    asks, action = _ASKS_FOR_MORE.fullmatch(sentence), request.facts.action
    if asks is None or request.is_for_several or action.target_key is None:
        return False
    own_items = [item.get("name") for item in records_under(action.target, "items")]
    others = Facts(action)
    for rival in rivals(action).values():
        for item in records_under(rival, "items"):
            if item.get("name") not in own_items:
                others.add(Tag.OTHER_ID, words(str(item.get("name"))))
    another = r"(?:(?:the|my|an?) )?(?:<record> )?<(?:other|listed)_id>|another <record>"
    wanted = f"(?:{another})(?: (?:from|in) (?:{another}))?"
    if not action.added_bags and action.kind != "cancel":
        wanted += r"|(?:an?|\d) (?:checked |extra )?bags?(?: to (?:my|the) <record>)?"
    return bool(re.fullmatch(wanted, request.facts.tagged(others.tagged(asks["wanted"]).text).text))
