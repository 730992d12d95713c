"""Whether the caller's reply is a plain yes or a plain refusal.

A reply is a plain yes only if all of it is made of the phrases listed here, or restates the action.
Any word left over makes it unknown, so a refusal needs no listing to be kept out.
"""

import re
from functools import cache

from mmtau.inputs.presets import preset_names
from mmtau.judges.rules import cues
from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.patterns import either, is_in, remainders
from mmtau.judges.rules.consent.phrases import Phrases
from mmtau.judges.rules.consent.phrases.arguments import reason, reason_phrase
from mmtau.judges.rules.consent.text import sentences, words
from mmtau.personas.persona import load_persona

_THAT = r"(?:that|this|it|everything|all|all that|(?:all )?(?:the|those|these) details)"
_ASSENT = either(
    r"yes|yeah|yep|yup|sure(?: thing)?|ok|okay|alright|all right|absolutely|certainly|definitely",
    r"of course|by all means|agreed|confirmed|correct|exactly|perfect|fine|i do",
    r"i (?:do )?(?:confirm|agree|accept|approve|consent)(?: that| it| (?:the|these) details)?",
    r"(?:go (?:right )?ahead|proceed)"
    r"(?: with (?:it|that|this|(?:the|those|these) (?:change|action)s?))?",
    r"go for it|please do|do (?:it|that|so)|make (?:the|that|those|these) changes?",
    rf"{_THAT}(?:'s| is| are)(?: all)? (?:right|correct|confirmed)",
    r"(?:that|this)(?:'s| is) (?:fine|great|perfect)",
    rf"(?:{_THAT} )?(?:sounds?|looks?) (?:good|great|fine|right|correct|perfect)",
    r"(?:that |this )?works for me|that works|that(?:'d| would) be (?:great|fine|perfect)",
    r"that's (?:the one|(?:exactly )?what i want)|you have my (?:permission|consent)",
    r"i(?:'d| would) like that|i'm sure|i'm (?:fine|happy|ok|okay) with that|go on then",
)
# What may come before the verb when the caller restates the action.
_LEAD = either(
    r"let's|just|you (?:can|may)|i(?:'d| would) like (?:you )?to|i want (?:you )?to",
    r"(?:go ahead|proceed) and",
)
_COURTESY = either(
    r"please|and|oh|ah|great|wonderful|lovely|excellent|no problem|no worries|cheers|dear",
    r"(?:thanks|thank you)(?: (?:so|very) much| a lot)?"
    r"(?: for (?:(?:your|the) (?:help|assistance|details)|checking|confirming|explaining|asking))?",
    r"i (?:really )?appreciate (?:it|that|your help(?: with this)?)|much appreciated",
    r"now|right away|then|sir|ma'am|to me|by me|with me|for me",
)
_PHRASES = {
    "assent": re.compile(_ASSENT),
    "courtesy": re.compile(_COURTESY),
    "lead": re.compile(_LEAD),
}
_HOW_LONG = r"how long (?:will|does) (?:it|that|the refund) take"
_QUESTION_ABOUT_AFTERWARDS = re.compile(
    rf"(?:when will i (?:get|see|receive) (?:the|my) (?:refund|money)|{_HOW_LONG}"
    r"|what do i (?:need to )?do next|will i get (?:an email|a confirmation(?: email)?))\?"
)
_QUESTION_ABOUT_TERMS = re.compile(rf"(?:oh dear, )?(?:is (?:it|that) (?:free|safe)|{_HOW_LONG})\?")
# "Fine, thanks" and "oh, sure" are as often a no.
_OFTEN_A_NO = re.compile(
    r"(?:oh )?(?:(?:it's|that's) )?(?:fine|all right|alright) thank.*|oh (?:sure|ok|okay)"
)
# Before a question, these only show that the caller has understood.
_MERE_ACKNOWLEDGEMENT = re.compile(r"(?:ok|okay|alright|all right|fine|sure|yeah)[.!]?")
_REFUSAL = either(
    r"no|nope|nah|wait(?: a (?:second|moment|minute))?|stop|(?:hold|hang) (?:on|off)|never ?mind",
    r"not (?:yet|now|today|so fast|confirmed)|(?:absolutely|certainly|definitely|of course) not",
    r"i(?:'ve| have)? changed my mind|i(?:'d| would) rather (?:not|you didn't)(?: for now)?",
    r"(?:i )?(?:don't|do not|cannot|can't|won't)(?: want (?:you )?to)?"
    r" (?:go ahead|proceed|do (?:it|that)|confirm|agree|consent)(?: with that)?(?: just)?(?: yet)?",
    r"don't|do not|that(?:'s| is) (?:wrong|not right|not correct)|wrong|i (?:refuse|decline)",
)
_LONGEST_PHRASE = 10  # words


def is_plain_yes(phrases: Phrases, said: str) -> bool:
    """Whether the reply agrees to the action and says nothing more."""
    reply = _without_small_talk(sentences(said))
    while len(reply) > 1 and _QUESTION_ABOUT_AFTERWARDS.fullmatch(reply[-1]):
        reply.pop()
        if _MERE_ACKNOWLEDGEMENT.fullmatch(" ".join(reply)):
            return False
    whole = re.sub(r"^(?:um|uh),? ", "", " ".join(reply))
    if ".." in whole or _OFTEN_A_NO.fullmatch(words(whole)):
        return False
    agrees = False
    for clause in map(words, re.split(r"[,;!.] | - ", whole)):
        if re.fullmatch(reason_phrase(phrases.action), clause):
            continue
        rest, assented = _skip_assent(clause)
        if rest and not _restates(phrases, rest):
            return False
        # "Please cancel it" is a yes. A bare "cancel it" may call off the offer instead.
        is_polite_order = bool(rest) and rest != clause
        agrees = agrees or assented or is_polite_order
    return agrees


def is_plain_refusal(action: Action, said: str) -> bool:
    """Whether the reply opens with a refusal, and nothing after it could be a yes."""
    first, *others = sentences(said) or [""]
    stop_it = rf"(?:i )?(?:don't|do not)(?: want (?:you )?to)? {action.verb}(?: it| that)?(?: yet)?"
    refusal = either(_REFUSAL, stop_it)
    opening = words(first)
    if not re.fullmatch(rf"(?:{_COURTESY} )*{refusal}(?: (?:{refusal}|{_COURTESY}))*", opening):
        return False
    if re.search(r"\bno (problem|worries)\b|(don't|do not) (wait|stop|hold|hang)", opening):
        return False
    rest = " ".join(_without_small_talk(others))
    if not rest:
        return True
    # A bare no may answer something else: "No. Just the one order."
    return opening != "no" and not re.search(rf"\b(?:{_ASSENT}|go on|kidding)\b", rest)


def only_gives_the_reason(action: Action, said: str) -> bool:
    """Whether the reply is the tool call's own reason, word for word, and no more."""
    lead = r"(?:(?:it's|it is|it was|because it's|the reason is) )?"
    return bool(re.fullmatch(lead + reason(action), words(said)))


def only_asks_about_terms(said: str) -> bool:
    """Whether the reply is one question such as "Is it free?"."""
    return bool(_QUESTION_ABOUT_TERMS.fullmatch(cues.plain(said)))


def _without_small_talk(reply: list[str]) -> list[str]:
    return [sentence for sentence in reply if sentence not in _small_talk()]


@cache
def _small_talk() -> frozenset[str]:
    """The remarks of the shipped personas, which the scripted caller adds to its replies."""
    found = set()
    for name in preset_names("personas"):
        for remark in load_persona(name).traits.remarks:
            found.update(sentences(remark))
    return frozenset(found)


def _skip_assent(clause: str) -> tuple[str, bool]:
    """What is left of a clause after its words of assent and courtesy, and if any was assent."""
    if clause in ("i would", "you may", "you can"):
        return "", True
    assented = expects_verb = False
    while found := _opening_phrase(clause):
        phrase, kind = found
        rest = clause.removeprefix(phrase).lstrip()
        if kind == "lead" and not rest:
            break
        if phrase in ("go ahead", "proceed") and rest.startswith("with "):
            return clause, True  # What follows must restate the action.
        if kind == "assent" and expects_verb and not re.match(r"go|proceed|do|make|yes", clause):
            break  # "Please correct" is no assent.
        expects_verb = kind == "lead" or phrase == "please"
        assented = assented or kind == "assent" or phrase == "go ahead and"
        clause = rest
    return clause, assented


def _opening_phrase(clause: str) -> tuple[str, str] | None:
    """The longest listed phrase that opens the clause, so that "please do" isn't just "please"."""
    opening = clause.split()[:_LONGEST_PHRASE]
    while opening:
        phrase = " ".join(opening)
        for kind, pattern in _PHRASES.items():
            if pattern.fullmatch(phrase):
                return phrase, kind
        opening.pop()
    return None


def _restates(phrases: Phrases, clause: str) -> bool:
    """Whether the clause asks for this same action, and for the whole of it."""
    action = phrases.action
    clause = re.sub(r"( (please|now|thanks|thank you|for me))+$", "", clause)
    if is_in("free|no (?:extra )?(?:cost|charge)", clause):
        return False  # From the caller, it is a condition.
    # "Cancel that" is left out, because it may call off the offer.
    pronoun = (
        "(?:them(?: both| all)?|both)" if phrases.is_one_of_several else "(?:it|them|that one)"
    )
    as_noun = f"(?:(?:go ahead|proceed) with|process|make|start) {action.noun}"
    by_reference = remainders([f"{action.verb} {pronoun}", as_noun], clause)
    if any(phrases.are_modifiers(rest) for rest in by_reference):
        return True
    if not any(phrases.is_object(rest) for rest in remainders([action.verb], clause)):
        return False
    if phrases.is_one_of_several and not phrases.items:
        return phrases.target.is_named_in(clause)
    return True
