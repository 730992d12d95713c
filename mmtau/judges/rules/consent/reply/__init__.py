"""Decides whether the caller's reply to a request is a plain yes.

    Agent:  "Shall I cancel order #W1?"
    Caller: "Yes, please cancel it."    A plain yes.
    Caller: "Yes, if it's free."        Not a plain yes.

The reply is cut into parts (see parts.py), such as assent, a restatement of the action and a
courtesy. One of them must agree. If any word belongs to no part, the reply isn't a plain yes. This
way, an objection or a condition is never mistaken for a yes, however it is worded.
"""

import re

from mmtau.fields.locales.en.vocabulary import word_set
from mmtau.judges.rules import cues
from mmtau.judges.rules.consent import claims
from mmtau.judges.rules.consent.action import SHIPPING_VERBS, Action, known_verbs
from mmtau.judges.rules.consent.facts import Facts, Tag, Tagged
from mmtau.judges.rules.consent.facts.price import fee_kept, recorded_charge
from mmtau.judges.rules.consent.facts.target import rivals
from mmtau.judges.rules.consent.patterns import either, is_in
from mmtau.judges.rules.consent.reply.deal import wants_another_deal
from mmtau.judges.rules.consent.reply.parts import PROCEED, Part, Piece, cut_into_pieces, texts_of
from mmtau.judges.rules.consent.request import Request
from mmtau.judges.rules.consent.routine import without_small_talk
from mmtau.judges.rules.consent.text import MOST_WORDS, sentences, words
from mmtau.judges.rules.records import records_under

_ONLY_FOR_SOME_ACTIONS = word_set("refund back difference new plan charge pay")
_IS_IT_RIGHT = r"correct|right(?= \?)"
_NAMES_THE_ACTION = {Part.REQUEST, Part.RESTATEMENT}
# Beside these, "okay" may only answer them, or be a polite way to decline.
_NEEDS_A_CLEAR_YES = set(Part) - {Part.WEAK_ASSENT, Part.VERIFIES, Part.COURTESY}
_MAY_DECLINE = either(
    r"thanks|thank you|cheers|appreciated?|no problem|no worries|bye|goodbye|got it|ugh",
    # With these, "fine" may be said of things as they are: "Oh, it looks fine to me now."
    r"oh|ah|now|to me|(?<!go on )then|as (?:you )?described",
)
# These approve of the deal if the agent asked for approval. Otherwise they may mean "no need".
_NO_NEED = either(
    r"that(?:'s| is) (?:okay|ok|alright)",
    r"(?:this|it|everything|all)(?:'s| is| looks| works)(?: \w+)? (?:fine|okay|ok|alright)",
)
_ASKS_FOR_APPROVAL = r"ok|okay|alright|acceptable|good|work for you|correct|right \?|confirm"
# Beside these, a yes may only take note of what the agent said.
_TAKES_NOTE = either(
    r"i understand|i (?:didn't|did not) reali[sz]e|i had no idea|good to know",
    r"(?:fine|okay|ok|alright|good|great|perfect|works) (?:now|no worries|no problem)",
    r"(?:confirming|information|explaining|explanation|update|checking|makes sense|kind|got it"
    r"|no problem|no worries) (?:.* )?(?:bye|goodbye)",
)
_IDENTIFIES = r"that's the .*"  # "Yes, that's the right order."
# Unlike "yes", these may agree with the caller's own remark: "I agree, that's a good price."
_MAY_ONLY_EMPHASISE = r"agreed?|absolutely|certainly|definitely"
# This may ask to correct what was read back: "Okay, I'd like to change that address."
_MAY_CORRECT = r"change|modify|switch|move|(?:like|want|wish) to update"
_ANOTHER_RECORD = r"(?:all(?: of)?(?: my| the)?|(?:my|the) new|and (?:the|my)) <record>"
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


def is_plain_yes(request: Request, said: str) -> bool:
    """Whether the reply, `said`, agrees to the requested action and changes nothing about it."""
    pieces = _read(request, said)
    if pieces is None or ".." in said:  # "Yes..." trails off.
        return False
    reply, asked = words(said), words(request.said)
    if _may_correct_it(request, reply, pieces):
        return False
    acts = _tells_it_to_act(pieces, asks_if_right=is_in(_IS_IT_RIGHT, asked))
    if not acts and (not request.is_pointed or _may_only_take_note(request, reply, pieces)):
        return False
    # After "or let me know if you'd like any changes", "Make the changes" may ask for other ones.
    invites_changes = is_in("or let me know .* any (?:other )?(?:changes|adjustments)", asked)
    if invites_changes and is_in("changes|i(?:'d| would)(?: like that|$)", reply):
        return False
    invites_questions = is_in("any questions", asked)
    echoes = [_QUESTION_OF_ECHO[text] for text in texts_of(pieces, Part.ECHO)]
    if echoes:
        return not invites_questions and all(is_in(question, asked) for question in echoes)
    parts = {piece.part for piece in pieces}
    verifies = Part.VERIFIES in parts and is_in(_IS_IT_RIGHT, asked)
    if acts or verifies or Part.STRONG_ASSENT in parts:
        return True
    if Part.WEAK_ASSENT not in parts or _may_mean_no_need(request, reply):
        return False
    may_decline = parts & _NEEDS_A_CLEAR_YES or is_in(_MAY_DECLINE, reply) or invites_questions
    return Part.RESTATEMENT in parts or not may_decline


def _may_mean_no_need(request: Request, reply: str) -> bool:
    """Whether the reply may turn an offer down: "Would you like more data?" "That's okay."."""
    question = words(sentences(request.said)[-1])
    if is_in("would you like|want me to", question) and is_in("^that(?:'s| is) fine", reply):
        return True
    return is_in(_NO_NEED, reply) and not is_in(_ASKS_FOR_APPROVAL, question)


def _may_correct_it(request: Request, reply: str, pieces: list[Piece]) -> bool:
    """Whether a wish to change something may be about the agent's plan, and not the record."""
    if not request.facts.action.changed_part:
        return False
    if is_in(r"and i(?:'d| would)? (?:like|want) to (?:change|modify|update)", reply):
        return True
    if is_in("^(?:yes|yep|yup)", reply) or texts_of(pieces, Part.COMMAND):
        return False
    if is_in("(?:please|okay|sure) change it", reply):
        return is_in(_IS_IT_RIGHT, words(request.said))
    named = [piece.text for piece in pieces if piece.part in _NAMES_THE_ACTION]
    lacks_the_value = any(Tag.NEW not in text for text in named)
    return lacks_the_value and is_in(_MAY_CORRECT, reply) and not is_in(PROCEED, reply)


def _may_only_take_note(request: Request, reply: str, pieces: list[Piece]) -> bool:
    """Whether the assent may be to a fact or to a remark, and not to the action."""
    if is_in(_TAKES_NOTE, reply):
        return True
    # With no items to list, "That's all I need" may end the call.
    if texts_of(pieces, Part.NOTHING_ELSE) and not request.facts.items:
        return True
    identifies = any(is_in(_IDENTIFIES, text) for text in texts_of(pieces, Part.VERIFIES))
    if identifies and not is_in(_IS_IT_RIGHT, words(request.said)):
        return True
    assents = texts_of(pieces, Part.STRONG_ASSENT)
    only_emphasises = assents and all(is_in(_MAY_ONLY_EMPHASISE, text) for text in assents)
    opens_then_thanks = is_in(f"^(?:{_MAY_ONLY_EMPHASISE}) thanks?", reply)
    return bool(only_emphasises and texts_of(pieces, Part.ASIDE)) and not opens_then_thanks


def _tells_it_to_act(pieces: list[Piece], *, asks_if_right: bool) -> bool:
    """Whether the reply tells the agent to do what it has put.

    Without a yes, "I'd like to change that" may object to it. So may "Please change it", if the
    agent asked whether it is right.
    """
    parts = {piece.part for piece in pieces}
    if Part.COMMAND in parts or (Part.STRONG_ASSENT in parts and parts & _NAMES_THE_ACTION):
        return True
    requests = texts_of(pieces, Part.REQUEST)
    if any(is_in(PROCEED, text) for text in requests):
        return True
    if parts & {Part.WEAK_ASSENT, Part.VERIFIES}:
        return bool(requests)
    return not asks_if_right and any(not text.startswith("i") for text in requests)


def names_method(request: Request, said: str) -> bool:
    """Whether the reply names the payment method that was used."""
    return bool(request.facts.methods.intersection(request.facts.tagged(words(said)).values))


def only_gives_terms(request: Request, said: str) -> bool:
    """Whether the reply only gives the action's reason or payment method."""
    parts = {piece.part for piece in _read(request, said) or []}
    return Part.TERMS in parts and parts <= {Part.TERMS, Part.COURTESY}


def only_asks_about_terms(action: Action, said: str, answer: str) -> bool:
    """Whether the reply is one question such as "Is it free?", and the answer can be checked.

    "Of course" would make the action free, in words that no fact can check.
    """
    gives_price = is_in(r"\$\S+|free|no(?! problem| worries)", words(answer))
    if is_in("free", words(said)) and not gives_price and recorded_charge(action) != 0:
        return False
    return bool(_QUESTION_ABOUT_TERMS.fullmatch(cues.plain(said)))


def _read(request: Request, said: str) -> list[Piece] | None:
    """The parts of a reply, or None if it has anything that may change the action."""
    facts = request.facts
    pieces: list[Piece] = []
    for sentence in without_small_talk(sentences(said)):
        text = _OPENING_FILLER.sub("", words(sentence))
        if text.count(" ") > MOST_WORDS:
            return None
        if _asks_about_another_record(request, text):
            pieces.append(Piece(Part.ASIDE, text))
            continue
        tagged = facts.tagged(text)
        found = cut_into_pieces(claims.with_lists_as_ids(tagged.text))
        if found is None or not _is_true(request, text, tagged, found):
            return None
        pieces += found
    return pieces


def _is_true(request: Request, said: str, tagged: Tagged, pieces: list[Piece]) -> bool:
    """Whether a sentence of the reply speaks of the whole action, on its true terms."""
    facts = request.facts
    if _sets_a_condition(request, said) or not all(_fits(facts, piece) for piece in pieces):
        return False
    # Where several actions were put, these words may accept only one of them.
    if request.is_for_several and is_in("only|just|(?:the|that|this) (?:change|one)", said):
        return False
    is_for_one = not request.is_for_several and len(facts.items) < 2
    if is_for_one and is_in(f"{PROCEED} with both", said):
        return False
    if facts.action.changed_part == "address" and is_in(either(*SHIPPING_VERBS), said):
        return False  # "Ship it" can mean "leave the address as it is".
    if claims.names_only_some(facts, [tagged]) or not claims.is_consistent(facts, [tagged]):
        return False
    if wants_another_deal(facts, said, tagged):
        return False
    restated = [piece.text for piece in pieces if piece.part in _NAMES_THE_ACTION]
    return all(_restates_all_of_it(request, text, tagged) for text in restated)


def _sets_a_condition(request: Request, said: str) -> bool:
    """Whether the sentence asks for terms that may not hold, as "with a full refund" does."""
    is_full = fee_kept(request.facts.action) == 0 or is_in("full", words(request.said))
    if is_in("full", said) and not is_full:
        return True
    return is_in("free|no (?:extra )?(?:cost|charge)", said)


def _fits(facts: Facts, piece: Piece) -> bool:
    """Whether words that belong to one kind of action are said of such an action."""
    if piece.part is Part.NEEDS_SERVICE:
        return facts.action.kind in ("refuel", "resume")
    if piece.part is Part.FAULTS_THE_ITEM:
        return facts.action.kind in ("return", "exchange")
    if piece.part is Part.ONLY_ITEM:
        return len(facts.items) == 1
    if piece.part is Part.NOTHING_ELSE and not facts.items:
        return not is_in("no (?:more|further)", piece.text)  # "No more data" may decline it.
    if piece.part is Part.COMMAND and facts.action.kind == "cancel":
        return not is_in("process|submit|put|confirm", piece.text)  # "It" may be the order.
    has_terms = piece.part in (*_NAMES_THE_ACTION, Part.TERMS)
    return (
        not has_terms
        or _ONLY_FOR_SOME_ACTIONS.intersection(piece.text.split()) <= facts.extra_words
    )


def _restates_all_of_it(request: Request, text: str, sentence: Tagged) -> bool:
    """Whether a restatement takes in the whole action. Naming one item may turn down the others."""
    facts = request.facts
    if not claims.has_right_objects(facts, text) or Tag.LISTED_ID in text:
        return False
    if facts.action.kind == "cancel" and is_in("<act> (?:th(?:at|is)$|request|process)", text):
        return False  # "Cancel that" can mean "forget your offer".
    if Tag.ITEM in text:
        return all(item.is_met_by(sentence.values) for item in facts.items)
    if not request.is_for_several and is_in(_ANOTHER_RECORD, text):
        return False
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
