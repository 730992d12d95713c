"""Whether the caller's reply is a plain yes or a plain refusal.

A reply is a plain yes only if all of it is made of the phrases listed here. One word that they
don't account for leaves it unknown, so a refusal needs no listing to be kept out.
"""

import re
from functools import cache

from mmtau.inputs.presets import preset_names
from mmtau.judges.rules import cues
from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.text import either, sentences, words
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
_OFTEN_A_NO = re.compile(r"(?:oh )?(?:(?:it's|that's) )?(?:fine|all right|alright) thank.*|oh sure")
_REFUSAL = either(
    r"no|nope|nah|wait(?: a (?:second|moment|minute))?|stop|(?:hold|hang) (?:on|off)|never ?mind",
    r"not (?:yet|now|today|so fast|confirmed)|(?:absolutely|certainly|definitely|of course) not",
    r"i(?:'ve| have)? changed my mind|i(?:'d| would) rather (?:not|you didn't)(?: for now)?",
    r"(?:i )?(?:don't|do not|cannot|can't|won't)(?: want (?:you )?to)?"
    r" (?:go ahead|proceed|do (?:it|that)|confirm|agree|consent)(?: with that)?(?: just)?(?: yet)?",
    r"don't|do not|that(?:'s| is) (?:wrong|not right|not correct)|wrong|i (?:refuse|decline)",
)
_PAYMENT = re.compile(r" (?:using|with) (?:my|the) (\w+(?: card)?(?: ending in \d{4})?)$")
_SMALL_WORDS = frozenset(
    """the my a it that this them both these those one to for of on with from in using and as
    id number""".split()  # noqa: SIM905
)


def is_plain_yes(action: Action, statement: str, said: str, *, alone: bool = True) -> bool:
    """Whether the reply agrees to the statement and says nothing more.

    `alone` is false if the same yes is to cover other calls too.
    """
    reply = [sentence for sentence in sentences(said) if sentence not in _small_talk()]
    while len(reply) > 1 and _QUESTION_ABOUT_AFTERWARDS.fullmatch(reply[-1]):
        reply.pop()
    reply[:1] = [re.sub(r"^(?:um|uh),? ", "", first) for first in reply[:1]]
    whole = " ".join(reply)
    if ".." in whole or _OFTEN_A_NO.fullmatch(" ".join(words(whole))):
        return False
    agrees = False
    for clause in _clauses(reply):
        rest, assented = _skip_assent(clause)
        if _gives_the_reason(action, clause):
            continue
        if rest and not _restates(action, statement, rest, alone=alone):
            return False
        # On its own, "Cancel that" may call off the offer and not the order.
        agrees = agrees or assented or (bool(rest) and rest != clause and rest != "cancel that")
    return agrees


def is_plain_refusal(action: Action, said: str) -> bool:
    """Whether the reply opens with a refusal, and nothing after it could be a yes."""
    first, *others = sentences(said) or [""]
    stop_it = rf"(?:i )?(?:don't|do not)(?: want (?:you )?to)? {action.verb}(?: it| that)?(?: yet)?"
    refusal = either(_REFUSAL, stop_it)
    opening = " ".join(words(first))
    if not re.fullmatch(rf"(?:{_COURTESY} )*{refusal}(?: (?:{refusal}|{_COURTESY}))*", opening):
        return False
    if re.search(r"\bno (problem|worries)\b|(don't|do not) (wait|stop|hold|hang)", opening):
        return False
    rest = " ".join(sentence for sentence in others if sentence not in _small_talk())
    if not rest:
        return True
    # A bare no may answer something else: "No. Just the one order."
    return opening != "no" and not re.search(rf"\b(?:{_ASSENT}|go on|kidding)\b", rest)


def only_gives_a_value(action: Action, said: str) -> bool:
    """Whether the reply gives one of the call's arguments, such as its reason, and no more."""
    filler = _SMALL_WORDS | {"i", "it's", "was", "is", "please", "thanks"}
    given = set(words(cues.plain(said))) - filler
    return len(given - {"no"}) > 0 and given <= action.values.argument_words


def _gives_the_reason(action: Action, clause: str) -> bool:
    reason = " ".join(words(str(action.call.arguments.get("reason", ""))))
    return bool(reason) and clause == f"the reason is {reason}"


def only_asks_about_terms(said: str) -> bool:
    return bool(_QUESTION_ABOUT_TERMS.fullmatch(cues.plain(said)))


@cache
def _small_talk() -> frozenset[str]:
    """The remarks of the shipped personas, which the scripted caller adds to any reply."""
    personas = (load_persona(name) for name in preset_names("personas"))
    remarks = (remark for persona in personas for remark in persona.traits.remarks)
    return frozenset(sentence for remark in remarks for sentence in sentences(remark))


def _clauses(reply: list[str]) -> list[str]:
    """The parts between punctuation marks, each as its words with single spaces."""
    parts = (part for sentence in reply for part in re.split(r"[,;!] | - ", sentence))
    return [" ".join(words(part)) for part in parts]


def _skip_assent(clause: str) -> tuple[str, bool]:
    """What is left of a clause after its words of assent and courtesy, and if any was assent."""
    if clause in ("i would", "you may", "you can"):
        return "", True
    assented = wants_verb = False
    while clause:
        # The longest phrase is taken, so that "please do" isn't read as "please".
        found = [(len(m[0]), kind) for kind, p in _PHRASES.items() if (m := _longest(p, clause))]
        if not found:
            break
        length, kind = max(found)
        if kind == "lead" and length == len(clause):
            break
        if clause[:length] in ("go ahead", "proceed") and clause[length:].startswith(" with "):
            return clause, True  # What follows must restate the action.
        if kind == "assent" and wants_verb and not re.match(r"go|proceed|do|make|yes", clause):
            break  # "Please correct" is no assent.
        wants_verb = kind == "lead" or clause[:length] == "please"
        assented = assented or kind == "assent" or clause.startswith("go ahead and")
        clause = clause[length:].lstrip()
    return clause, assented


def _longest(phrase: re.Pattern[str], clause: str) -> re.Match[str] | None:
    """The longest run of whole words at the start of the clause that is such a phrase."""
    ends = [gap.start() for gap in re.finditer(r" |$", clause)][:10]
    return next(filter(None, (phrase.fullmatch(clause, 0, end) for end in reversed(ends))), None)


def _restates(action: Action, statement: str, clause: str, *, alone: bool) -> bool:
    """Whether the clause asks for the same action, in the statement's own words and order."""
    verb = re.match(
        rf"(?:(?:go ahead|proceed) with|process|make|start) (?:the|this|that|my) {action.noun}"
        rf"|the {action.noun}$"
        rf"|(?:(?:go ahead|proceed) with )?{action.verb}",
        clause,
    )
    if verb is None or action.values.has_other_amount(clause):
        return False
    rest = re.sub(r"( (please|now|thanks|thank you|for me))+$", "", clause[verb.end() :])
    payment = _PAYMENT.search(rest)
    if payment and set(payment[1].split()) - {"ending", "in"} <= action.values.record_words:
        rest = rest[: payment.start()]
    stated = words(statement)
    named = [word for word in rest.split() if word not in _SMALL_WORDS]
    details = [word for word in named if word not in action.nouns]
    own = action.nouns | action.values.record_words
    if re.match(r" (?:the|my) ", rest) and not own.intersection(named[:1]):
        return False  # "Cancel the refund" is another action, though the agent spoke of a refund.
    ids = set(words(" ".join(action.values.ids)))
    if details and (action.values.has_list or not alone) and not ids & set(details):
        return False  # It may pick out a part of what was offered.
    if not alone and not details and not re.search(r"\b(both|them|these|those)\b|s$|^$", rest):
        return False
    if re.search(r"\bone\b", rest) and (action.values.has_list or not rest.endswith("that one")):
        return False
    codes = {word for word in details if re.search(r"[a-z]\d|\d[a-z]", word)}
    if codes and not codes & ids:
        return False
    remaining = iter(stated)
    return all(word in ids or word in remaining for word in details)
