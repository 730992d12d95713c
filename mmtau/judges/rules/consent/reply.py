"""Decides whether the caller's reply to a request is a plain yes or a plain refusal.

    Agent:  "Shall I cancel order #W1?"
    Caller: "Yes, please cancel it."    A plain yes.
    Caller: "No, wait."                 A plain refusal.
    Caller: "Yes, if it's free."        Neither, so consent is unknown.

A plain yes contains only the phrases listed in this module and restatements of the action. A reply
with any other word doesn't count as a yes. This way, an objection or a condition is never mistaken
for a yes, however it is worded.
"""

import re

from mmtau.judges.rules import cues
from mmtau.judges.rules.consent.action import SHIPPING_VERBS, Action
from mmtau.judges.rules.consent.asides import is_aside
from mmtau.judges.rules.consent.patterns import NOTHING, either, is_in, remainders
from mmtau.judges.rules.consent.phrases import Phrases
from mmtau.judges.rules.consent.phrases.arguments import reason, reason_phrase
from mmtau.judges.rules.consent.phrases.items import items_of
from mmtau.judges.rules.consent.routine import small_talk
from mmtau.judges.rules.consent.text import sentences, words

_THAT = r"(?:that|this|it|everything|all|all that|(?:all )?(?:(?:the|those|these) )?details)"
# Ways to agree: "yes", "go ahead", "that's correct".
_ASSENT = either(
    r"yes|yeah|yep|yup|sure(?: thing)?|ok|okay|alright|all right|absolutely|certainly|definitely",
    r"of course|by all means|agreed|confirmed|correct|exactly|perfect|fine",
    r"i (?:do )?(?:confirm|agree|accept|approve|consent)"
    r"(?: that| it| (?:the|these) (?:details|changes))?",
    r"(?:go (?:right )?ahead|proceed)"
    r"(?: with (?:it|that|this|both|everything|th(?:e|at|is|ose|ese) (?:change|action)s?))?",
    r"go for it|please do|(?:please )?do (?:it|that|so)|make (?:the|that|those|these) changes?",
    rf"{_THAT}(?:'s| is| are)(?: all| exactly)? (?:right|correct|confirmed)",
    r"(?:that|this)(?:'s| is) (?:fine|great|perfect|acceptable)",
    rf"(?:{_THAT} )?(?:all )?(?:sounds?|looks?) (?:good|great|fine|right|correct|perfect)",
    r"(?:that |this )?works for me|(?:that|this) works(?: perfectly)?",
    r"that(?:'d| would) be (?:great|fine|perfect)",
    r"that's (?:the one|(?:exactly )?what i want)|you have my (?:permission|consent)",
    r"i(?:'d| would) like that|i'm sure|i'm (?:fine|happy|ok|okay) with that|go on then",
)
# Assent that can't be a polite way to decline or a mere "I see", unlike "okay" or "that's fine".
_STRONG_ASSENT = either(
    r"yes|yep|yup|absolutely|certainly|definitely|by all means|agreed|confirmed",
    r"i (?:do )?(?:confirm|agree|accept|approve|consent)|go (?:right )?ahead|proceed|go for it",
    r"please do|do (?:it|that|so)",
)
# Assent that only says that a fact is true. It answers "Is that right?", but not "Shall I?"
_ONLY_VERIFIES = either(
    r"(?<!all )(?:exactly )?(?:right(?! away| ahead)|correct)|that's the one",
    r"i (?:do )?confirm (?:the|these) details",
)
# Courtesies that people also use to decline: "No worries, that's fine", "Okay, thanks. Bye."
_MAY_DECLINE = either(
    r"thanks|thank you|cheers|appreciated?|no problem|no worries|bye|goodbye",
    r"let me know|only|that's everything",
    # With these, "fine" may be said of things as they are: "Oh, it looks fine to me now."
    r"oh|ah|now|to me|(?<!go on )then|as (?:you )?described",
)
# Short answers that echo the question, each with the words that the question must have.
_QUESTION_OF_ECHO = {
    "i do": "do you",
    "i would": "would you",
    "you may": "(?:may|can|shall|should) (?:i|we)",
    "you can": "(?:may|can|shall|should) (?:i|we)",
}
# What turns a restatement into a request: "please" in "please cancel it".
_POLITE_REQUEST = re.compile(
    r"(?:please|let's|you (?:can|may)|i(?:(?:'d| would) like| want) (?:you )?to) (?!just )"
)
# Words before the verb when the caller restates the action: "you can" in "you can cancel it".
_VERB_PREFIX = either(
    r"let's|just|you (?:can|may)|i(?:'d| would) like (?:you )?to|i (?:want|wish) (?:you )?to",
    r"i'm (?:ready|willing|happy) to|(?:go ahead|proceed) and",
)
# Polite words that neither agree nor refuse: "please", "thanks so much".
_COURTESY = either(
    r"please|and|oh|ah|great|wonderful|lovely|excellent|no problem|no worries|cheers|dear",
    r"(?:thanks|thank you)(?: (?:so|very) much| a lot)?"
    r"(?: for (?:(?:(?:all )?your|the) (?:help|assistance|details)(?: with this)?|checking|asking"
    r"|(?:confirming|explaining)(?: that| everything| the (?:process|cost))?"
    r"|helping me(?: with this| sort this out| out)?|sorting this out))?",
    r"i (?:really )?appreciate (?:it|that|your help(?: with this)?)|much appreciated",
    r"let me know (?:(?:once|when) it's done|if you need anything else(?: from me)?)",
    r"(?:exactly )?as (?:you )?described|as (?:soon|quickly) as possible",
    r"(?:that|it)'s (?:the only (?:change|item)(?: to that order)?|everything)",
    r"(?:that's everything|it's the only item) i want to (?:change|modify)",
    r"i understand|now|right away|then|sir|ma'am|to me|by me|with me|for me|bye|goodbye",
)
_PATTERN_OF_PHRASE_KIND = {
    "assent": re.compile(_ASSENT),
    "courtesy": re.compile(_COURTESY),
    "verb_prefix": re.compile(_VERB_PREFIX),
}
# What may come before a payment method: "I'm happy with", "put".
_BEFORE_PAYMENT = either(
    r"(?:i will |i'll )?(?:use|pay (?:with|using))|put(?: it)?|charge(?: it)?|refund(?: it)?",
    r"(?:process|send) the refund|i'm (?:happy|fine|okay) (?:with|to have the refund go)",
)
_CARRY_OUT = r"process|make|start|complete|finali[sz]e|i confirm"
_HOW_LONG = r"how long (?:will|does) (?:it|that|the refund) take"
# Questions that assume the action will happen, and so may follow a yes: "When will I get my
# refund?"
_QUESTION_ABOUT_AFTERWARDS = re.compile(
    rf"(?:when will i (?:get|see|receive) (?:the|my) (?:refund|money)|{_HOW_LONG}"
    r"|how (?:soon|long until) (?:will i|i) (?:get|see|receive) (?:the|my) (?:refund|money)"
    r"|what do i (?:need to )?do next|will i get (?:an email|a confirmation(?: email)?))\?"
)
# Questions that a caller asks before deciding: "Is it free?"
_QUESTION_ABOUT_TERMS = re.compile(rf"(?:oh dear, )?(?:is (?:it|that) (?:free|safe)|{_HOW_LONG})\?")
# These sound like a yes but often mean no: a polite "Fine, thanks" or a sarcastic "Oh, sure".
_AMBIGUOUS_YES = re.compile(
    r"(?:oh )?(?:(?:it's|that's) )?(?:fine|all right|alright) thank.*|oh (?:sure|ok|okay)"
)
# Ways to refuse: "no", "hold on", "I changed my mind".
_REFUSAL = either(
    r"no|nope|nah|wait(?: a (?:second|moment|minute))?|stop|(?:hold|hang) (?:on|off)|never ?mind",
    r"not (?:yet|now|today|so fast|confirmed)|(?:absolutely|certainly|definitely|of course) not",
    r"i(?:'ve| have)? changed my mind|i(?:'d| would) rather (?:not|you didn't)(?: for now)?",
    r"(?:i )?(?:don't|do not|cannot|can't|won't)(?: want (?:you )?to)?"
    r" (?:go ahead|proceed|do (?:it|that)|confirm|agree|consent)(?: with that)?(?: just)?(?: yet)?",
    r"don't|do not|that(?:'s| is) (?:wrong|not right|not correct)|wrong|i (?:refuse|decline)",
)
_MAY_WANT_CHANGES = r"changes|i(?:'d| would)(?: like that|$)"
# Where several actions were put, these words may accept only one of them.
_ONE_OF_SEVERAL = r"only|just|(?:the|that|this) (?:change|action|one)"
_ONLY_PAUSES = re.compile(r"wait|(?:hold|hang) on")
_MAX_PHRASE_WORDS = 12
_OPENING_FILLER = re.compile(r"^(?:um|uh),? ")
_CLAUSE_BOUNDARY = re.compile(r"(?<!also)[,;!.] | - ")
# The first words of assent that can follow "please" or "you can": "please go ahead".
_ASSENT_AS_COMMAND = re.compile(r"go|proceed|do|make|yes")
# These start like a refusal but mean yes: "no problem", "don't wait".
_FALSE_REFUSAL = re.compile(r"\bno (problem|worries)\b|(don't|do not) (wait|stop|hold|hang)")
# Words that may take back a refusal: "No way. Just kidding, go on."
_MAY_RETRACT_REFUSAL = re.compile(rf"\b(?:{_ASSENT}|go on|kidding)\b")
_STILL_REFUSES = re.compile(r"\b(?:not|never|changed my mind|keep|think|first)\b|n't\b|\?$")
_BEFORE_WE_PROCEED = re.compile(
    r"(?:(?:wait|actually) )?before (?:we|you|i) (?:proceed|go ahead|confirm|agree|do that)\b.*\?$"
)
_ANY_YES = re.compile(
    r"\b(?:yes|yeah|if so|otherwise|never ?mind|just|please (?:go ahead|proceed|do))\b"
)
_TRAILING_COURTESY = re.compile(r"( (please|now|thanks|thank you|for me|as well|too))+$")


def is_plain_yes(action_phrases: Phrases, said: str) -> bool:
    """Whether the reply, `said`, agrees to the action and says nothing more.

    `action_phrases` recognises correct descriptions of the action, in case the caller restates it.
    """
    kept = _without_small_talk(sentences(said))
    has_question = False
    while len(kept) > 1 and _QUESTION_ABOUT_AFTERWARDS.fullmatch(kept[-1]):
        kept.pop()
        has_question = True
    answer = _OPENING_FILLER.sub("", " ".join(kept))
    if _is_hesitant_or_ambiguous(answer):
        return False
    if _invites_changes(action_phrases) and is_in(_MAY_WANT_CHANGES, words(answer)):
        return False
    if action_phrases.action.companions and is_in(_ONE_OF_SEVERAL, words(answer)):
        return False
    needs_strong_assent = (
        has_question or is_in(_MAY_DECLINE, words(answer)) or _invites_questions(action_phrases)
    )
    return _clauses_only_agree(action_phrases, answer, needs_strong_assent=needs_strong_assent)


def _invites_questions(action_phrases: Phrases) -> bool:
    """Whether the request ends "or let me know if you have any questions"."""
    return is_in("any questions", words(action_phrases.said))


def _invites_changes(action_phrases: Phrases) -> bool:
    """Whether the request ends "or let me know if you'd like to make any changes"."""
    return is_in("any (?:other )?(?:changes|adjustments)", words(action_phrases.said))


def _is_hesitant_or_ambiguous(answer: str) -> bool:
    """Whether the answer trails off ("Yes..."), only acknowledges, or might mean no."""
    has_ellipsis, text = ".." in answer, words(answer)
    only_acknowledges = is_in("i understand", text) and not is_in("go ahead|proceed|please", text)
    return has_ellipsis or only_acknowledges or bool(_AMBIGUOUS_YES.fullmatch(text))


def _clauses_only_agree(action_phrases: Phrases, answer: str, *, needs_strong_assent: bool) -> bool:
    """Whether at least one clause agrees, and no clause adds anything new."""
    agrees = is_strong = False
    asks_if_right = is_in("correct|right(?= \\?)", words(action_phrases.said))
    for clause in map(words, _CLAUSE_BOUNDARY.split(answer)):
        if _only_repeats_reason(action_phrases.action, clause):
            continue  # The caller only repeats the reason: "because it's no longer needed".
        if action_phrases.rules_out_other_items(clause) or is_aside(action_phrases, clause):
            needs_strong_assent = True
            continue
        rest, had_assent = _strip_assent(clause)
        if _echoes_the_question(action_phrases, rest):
            agrees = is_strong = True
            continue
        if rest and _only_settles_payment(action_phrases, rest):
            # "Use my Visa" is no yes by itself, and "Okay, use my Visa" may only answer that.
            agrees, needs_strong_assent = agrees or had_assent, True
            is_strong = is_strong or is_in(_STRONG_ASSENT, clause)
            continue
        if rest and not _restates(action_phrases, rest):
            return False
        if not rest and _only_verifies(clause):
            agrees, is_strong = agrees or asks_if_right, is_strong or asks_if_right
            continue
        # "Please cancel it" is a yes. "Cancel it" or "just cancel it" can mean "forget your offer".
        is_polite_restatement = bool(rest and _POLITE_REQUEST.match(clause))
        agrees = agrees or had_assent or is_polite_restatement
        is_strong = is_strong or bool(rest) or is_in(_STRONG_ASSENT, clause)
    return agrees and (is_strong or not needs_strong_assent)


def _only_verifies(clause: str) -> bool:
    """Whether a clause of assent says no more than "that's correct"."""
    rest = re.sub(rf"\b{_ONLY_VERIFIES}\b", "", clause)
    return rest != clause and not is_in(_ASSENT, rest)


def _only_repeats_reason(action: Action, clause: str) -> bool:
    reasons = [reason_phrase(action)]
    if action.kind == "cancel" and "reason" not in action.call.arguments:
        reasons.append("the reason (?:for cancellation )?is (?:a )?change of plans?")
    return bool(re.fullmatch(either(*reasons), clause))


def _only_settles_payment(action_phrases: Phrases, clause: str) -> bool:
    """Whether the clause only names the payment method that was used: "Use my Visa"."""
    rests = remainders([_BEFORE_PAYMENT], clause)
    return any(action_phrases.names_payment_method(rest) for rest in rests)


def _echoes_the_question(action_phrases: Phrases, clause: str) -> bool:
    """Whether the clause answers in the request's own words, as "I do" does "Do you confirm?"."""
    question = _QUESTION_OF_ECHO.get(_TRAILING_COURTESY.sub("", clause))
    if question is None or _invites_questions(action_phrases):
        return False
    return is_in(question, words(action_phrases.said))


def is_plain_refusal(action: Action, said: str) -> bool:
    """Whether the reply opens with a refusal, and nothing after it could be a yes."""
    first, *others = sentences(said) or [""]
    stop_it = rf"(?:i )?(?:don't|do not)(?: want (?:you )?to)? {action.verb}(?: it| that)?(?: yet)?"
    refusal = either(_REFUSAL, stop_it)
    opening = words(first)
    only_refuses = rf"(?:{_COURTESY} )*{refusal}(?: (?:{refusal}|{_COURTESY}))*"
    if not re.fullmatch(only_refuses, opening) or _FALSE_REFUSAL.search(opening):
        return False
    rest = " ".join(_without_small_talk(others))
    if not rest:
        return True
    # A bare "No." followed by more text may be a correction, not a refusal:
    # "No. Just the one order."
    if opening == "no" or _MAY_RETRACT_REFUSAL.search(rest):
        return False
    # After "Hold on", the caller may look something up and then agree in any words.
    return not _ONLY_PAUSES.match(opening) or bool(_STILL_REFUSES.search(rest))


def puts_it_off(said: str) -> bool:
    """Whether the reply raises something else first, and has no yes: "Before we proceed, ..."."""
    return bool(_BEFORE_WE_PROCEED.match(words(said))) and not _ANY_YES.search(words(said))


def only_gives_the_reason(action: Action, said: str) -> bool:
    """Whether the reply only repeats the tool call's `reason` argument: "It's no longer needed"."""
    lead = r"(?:(?:it's|it is|it was|because it's|the reason is) )?"
    return bool(re.fullmatch(lead + reason(action), words(said)))


def only_asks_about_terms(said: str) -> bool:
    """Whether the reply is one question such as "Is it free?"."""
    return bool(_QUESTION_ABOUT_TERMS.fullmatch(cues.plain(said)))


def _without_small_talk(reply: list[str]) -> list[str]:
    return [sentence for sentence in reply if sentence not in small_talk()]


def _strip_assent(clause: str) -> tuple[str, bool]:
    """Removes assent, courtesy and verb prefixes from the start of a clause.

    Returns the rest of the clause, and whether any removed phrase was assent. For example, "yes
    please cancel it" gives `("cancel it", True)`.
    """
    had_assent = expects_verb = False
    while found := _opening_phrase(clause):
        phrase, kind = found
        rest = clause.removeprefix(phrase).lstrip()
        if kind == "verb_prefix" and not rest:
            break
        takes_object = phrase in ("go ahead", "proceed") and rest.startswith("with ")
        if takes_object or (phrase == "i confirm" and rest.startswith("the ")):
            return clause, True  # What follows must restate the action.
        if kind == "assent" and expects_verb and not _ASSENT_AS_COMMAND.match(clause):
            break  # In "please correct", "correct" is a verb and doesn't mean "that's right".
        expects_verb = kind == "verb_prefix" or phrase == "please"
        had_assent = had_assent or kind == "assent" or phrase == "go ahead and"
        clause = rest
    return clause, had_assent


def _opening_phrase(clause: str) -> tuple[str, str] | None:
    """Finds the listed phrase that starts the clause. Returns (phrase, kind), or None.

    The longest phrase wins, so "please do" is read as assent and not as the courtesy "please".
    """
    opening = clause.split()[:_MAX_PHRASE_WORDS]
    while opening:
        phrase = " ".join(opening)
        for kind, pattern in _PATTERN_OF_PHRASE_KIND.items():
            if pattern.fullmatch(phrase):
                return phrase, kind
        opening.pop()
    return None


def _pronoun(action_phrases: Phrases) -> str:
    """A pattern for the words that stand for all that is acted on, and for nothing more."""
    if action_phrases.is_one_of_several:
        return "(?:them(?: both| all)?|both)"
    action = action_phrases.action
    # "Them" fits one item such as boots. Said of a kettle, it takes in another item.
    is_plural = all(str(item.get("name")).endswith("s") for item in items_of(action, "item_ids"))
    return either("it|that one", "them" if is_plural else NOTHING, *_other_names(action))


def _other_names(action: Action) -> list[str]:
    """Short names by which a caller may refer to what the agent has just described in full."""
    if action.kind == "refuel":
        return ["(?:the|that) data"]
    if action.kind == "send":
        return ["(?:the|that) (?:travel )?certificate"] if "certificate" in action.things else []
    is_one_trip = action.kind == "cancel" and action.target.get("flight_type") == "one_way"
    return ["(?:the|that|my) flight"] if is_one_trip or action.kind == "book" else []


def _restates(action_phrases: Phrases, clause: str) -> bool:
    """Whether the clause asks for this same action in full, as "cancel order w1" does."""
    action = action_phrases.action
    clause = _TRAILING_COURTESY.sub("", clause)
    if is_in("free|no (?:extra )?(?:cost|charge)", clause):
        return False  # "Cancel it for free" sets a condition, so it isn't a plain yes.
    if action.changed_part == "address" and remainders(SHIPPING_VERBS, clause):
        return False  # "Ship it" can mean "leave the address as it is".
    # "Cancel that" isn't accepted, because it can mean "forget your offer".
    pronoun = _pronoun(action_phrases)
    verb = either(action.verb, f"(?:go ahead|proceed) with {action.gerund}")
    as_noun = f"(?:(?:go ahead|proceed) with|{_CARRY_OUT}) {action.noun}"
    by_reference = remainders([f"{verb} {pronoun}", as_noun], clause)
    if any(action_phrases.only_adds_terms(rest) for rest in by_reference):
        return True
    objects = remainders([verb, f"{as_noun} (?:of|for)"], clause)
    if not any(action_phrases.is_restated_object(rest) for rest in objects):
        return False
    if action_phrases.is_one_of_several and not action_phrases.item_count:
        return action_phrases.target.is_named_in(clause)
    return True
