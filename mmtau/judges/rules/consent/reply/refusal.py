"""Decides whether the caller's reply to a request plainly refuses it, or puts it off.

Caller: "No, wait."                              A refusal.
Caller: "Before we proceed, is there a fee?"     Puts it off.
Caller: "No. Just the one order."                Neither, since it may be a correction.
"""

import re

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.patterns import either
from mmtau.judges.rules.consent.reply.assent import ASSENT, COURTESY
from mmtau.judges.rules.consent.routine import without_small_talk
from mmtau.judges.rules.consent.text import sentences, words

# Ways to refuse: "no", "hold on", "I changed my mind".
_REFUSAL = either(
    r"no|nope|nah|wait(?: a (?:second|moment|minute))?|stop|(?:hold|hang) (?:on|off)|never ?mind",
    r"not (?:yet|now|today|so fast|confirmed)|(?:absolutely|certainly|definitely|of course) not",
    r"i(?:'ve| have)? changed my mind|i(?:'d| would) rather (?:not|you didn't)(?: for now)?",
    r"(?:i )?(?:don't|do not|cannot|can't|won't)(?: want (?:you )?to)?"
    r" (?:go ahead|proceed|do (?:it|that)|confirm|agree|consent)(?: with that)?(?: just)?(?: yet)?",
    r"don't|do not|that(?:'s| is) (?:wrong|not right|not correct)|wrong|i (?:refuse|decline)",
)
_ONLY_PAUSES = re.compile(r"wait|(?:hold|hang) on")
# These start like a refusal but mean yes: "no problem", "don't wait".
_FALSE_REFUSAL = re.compile(r"\bno (problem|worries)\b|(don't|do not) (wait|stop|hold|hang)")
# Words that may take back a refusal: "No way. Just kidding, go on."
_MAY_RETRACT_REFUSAL = re.compile(rf"\b(?:{ASSENT}|go on|kidding)\b")
_STILL_REFUSES = re.compile(r"\b(?:not|never|changed my mind|keep|think|first)\b|n't\b|\?$")
_BEFORE_WE_PROCEED = re.compile(
    r"(?:(?:wait|actually) )?before (?:we|you|i) (?:proceed|go ahead|confirm|agree|do that)\b.*\?$"
)
_ANY_YES = re.compile(
    r"\b(?:yes|yeah|if so|otherwise|never ?mind|just|please (?:go ahead|proceed|do))\b"
)


def is_plain_refusal(action: Action, said: str) -> bool:
    """Whether the reply opens with a refusal, and nothing after it could be a yes."""
    first, *others = sentences(said) or [""]
    stop_it = rf"(?:i )?(?:don't|do not)(?: want (?:you )?to)? {action.verb}(?: it| that)?(?: yet)?"
    refusal = either(_REFUSAL, stop_it)
    opening = words(first)
    only_refuses = rf"(?:{COURTESY} )*{refusal}(?: (?:{refusal}|{COURTESY}))*"
    if not re.fullmatch(only_refuses, opening) or _FALSE_REFUSAL.search(opening):
        return False
    rest = " ".join(without_small_talk(others))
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
