"""Detects whether the caller's message agrees, refuses or corrects, from common phrases."""

import re
from typing import Literal

from mmtau.judges.rules.cues.text import SENTENCE_END, any_of, plain

Answer = Literal["yes", "no", "mixed"]

_OPENING_SENTENCES = 3  # An answer usually comes first, so these are read before the rest.

# Words of agreement.
_YES = any_of(
    r"yes|yeah|yep|yup|i (do )?(confirm|agree|accept|approve|consent|authori[sz]e)|confirmed",
    r"go ahead|go for it|proceed|(please|let's|just) do( it| that| so)?(?= *([,.!]|$))|do it",
    r"^(\w+[,.!] )?(sure|ok|okay|alright|all right|absolutely|certainly|definitely|of course)",
    r"^(correct|right|exactly|perfect|fine|agreed|by all means)",
    r"(that|this|it|everything|all)('s| is| looks| sounds)( all)? (right|correct|fine|good|great)",
    r"(that's|that is|sounds|looks) (perfect|acceptable)",
    r"(sounds|looks) (good|great|fine|right)|(that|this) works|works for me",
    r"i'm (ok|okay|fine|happy|willing) (with|to)",
)
# Words of refusal, or of putting it off.
_NO = any_of(
    r"^(\w+[,.!]+ ){0,2}(no|nope|nah)(?! (problem|worries|rush|other|further|more|need))",
    r"(don't|not to|won't|not) (want to |wish to )?(proceed|go ahead|do (it|that))",
    r"(please )?(don't|do not)(?= *([,.!]|$))|i'd rather not|not (yet|now)|never ?mind",
    r"hold (on|off)|^(\w+[,.!]+ ){0,2}(wait|stop)|changed my mind|on second thoughts?",
    r"(that|this|it)('s not| is not| isn't) (quite )?(right|correct|it|what)",
    r"(that|this|it)('s| is) (wrong|incorrect)|(absolutely|certainly|definitely|of course) not",
)
_BEGINS_WITH_YES = re.compile(r"(yes|yeah|yep|sure)\b")
# Words that take back part of a yes: "Yes, but only if it's free."
_QUALIFICATION = any_of(
    r"instead|actually|before (you|we|i) (proceed|go|do|confirm|decide|say|agree)|only if",
    r"but (only|first|not|don't|use|change|make)|^[^.!]* but|not sure",
)
# Words with which a caller repeats or corrects: "As I said", "You misheard".
_CORRECTION = any_of(
    r"i (already|just) (said|told|gave|provided|mentioned)|(as|like) i (said|mentioned|told)",
    r"i (said(?! to)|meant)|i('ve| have) already (said|told|given|provided)|(?<!n't )told you",
    r"(let me|i'll|i will) (repeat|spell|say (it|that) again)|once (more|again)[,:]|^again",
    r"you('ve| have)? (misheard|misunderstood|got (it|that) wrong)",
    r"(that|this|it)('s not| is not| isn't) (quite )?(right|correct|what i|my|the (one|right))",
    r"(a|some) (misunderstanding|confusion)|(there's|is|be|been) (a|some) mix-?up|going in circles",
    r"i (didn't|did not|never) (say|ask)|(was|is|been) already (provided|given)",
    r"^(no|actually|sorry)\b[^.?]{0,60}, not (?!now|yet|today|really|at|right|that i|this time)\w+",
    r"^(\w+[,.!]+ )?no,? (it's|it is|it was)(?! (ok|okay|fine|all))",
    r"(that|this|it|you mentioned)('s| is) (wrong|incorrect)",
    r"(?<!sure )(?<!if )the (correct|right) (\w+ ){1,8}is",
)
# Words that may correct the agent, or may only argue with it or own up to a slip.
_DISPUTE = any_of(
    r"i'm (really |quite |pretty |absolutely )?(sure|certain|positive) (that )?i|my mistake",
    r"that's (odd|strange)|(doesn't|does not) (sound|seem|look) (right|correct)",
)
# Words with which a caller says that they can't give what was asked for.
_LACKS_VALUE = any_of(r"(don't|do not|can't|cannot) (have|remember|recall|know|find)")
# Words with which a caller asks for a person: "Let me speak to a supervisor."
_ASKS_FOR_PERSON = any_of(
    r"(speak|talk) (to|with) (\w+ ){0,3}(human|person|someone|supervisor|manager|representative)",
    r"(transfer|connect) me|put me through|(get me|want|need) an? (\w+ )?(human|person|supervisor)",
)
_DECLINES = any_of(r"(don't|do not|not|no need to) (want|need|wish|transfer|speak|talk)")
# Words with which a caller goes off to do something: "Give me a moment."
_BUSY = any_of(
    r"(give me|just|one) (a )?(moment|minute|second|sec)|(hold|hang) on|get back to you",
    r"let me (just )?(check|try|do|look|find|run|restart)|i('ll| will) (\w+ ){1,8}now|now,? i'll",
)
# Words with which a caller wants to be told again: "Could you explain that more simply?"
_ASKS_TO_RESTATE = any_of(
    r"repeat|explain|pardon|(say|tell me) .*again|at a time|don't understand|in (numbers|numeric)"
)
# Words with which a caller objects to what has just been done: "I wanted the gift card."
_OBJECTION = any_of(
    r"(i|had|actually) (wanted|asked)(?! to (confirm|check|ask|know|see|make sure|say|thank))",
    r"actually prefer|(was|were) supposed to|(you|it|that) should have",
)


def answer(said: str) -> Answer | None:
    """Classifies an answer as "yes", "no", "mixed" ("Yes, but...") or None (no answer found).

    This is a heuristic. Consent is decided by the stricter rules in `rules.consent`.
    """
    sentences = SENTENCE_END.split(plain(said))
    found = _classify(sentences[:_OPENING_SENTENCES])
    if found is None and len(sentences) > _OPENING_SENTENCES:
        return _classify(sentences)
    return found


def correction(said: str) -> str:
    """The words that show a repeat or a correction, such as "as i said", or "" if none do."""
    found = _CORRECTION.search(plain(said))
    return found[0] if found else ""


def disputes(said: str) -> bool:
    """Whether the caller doubts something, in words that may or may not correct the agent."""
    return bool(_DISPUTE.search(plain(said)))


def lacks_a_value(said: str) -> bool:
    """Whether the caller says that they don't have or don't remember something."""
    return bool(_LACKS_VALUE.search(plain(said)))


def asks_for_person(said: str) -> bool:
    """Whether the caller asks to be transferred to a person."""
    sentences = SENTENCE_END.split(plain(said))
    return any(_ASKS_FOR_PERSON.search(each) and not _DECLINES.search(each) for each in sentences)


def is_busy(said: str) -> bool:
    """Whether the caller says that they are about to do or check something."""
    return bool(_BUSY.search(plain(said)))


def asks_to_restate(said: str) -> bool:
    """Whether the caller asks to be told something again, or in another way."""
    return bool(_ASKS_TO_RESTATE.search(plain(said)))


def objects(said: str) -> bool:
    """Whether the caller says that they had wanted something else."""
    return bool(_OBJECTION.search(plain(said)))


def _classify(sentences: list[str]) -> Answer | None:
    statements = " ".join(sentence for sentence in sentences if not _is_only_a_question(sentence))
    says_no = _NO.search(" ".join(sentences))
    # Refusals are blanked first, so that "don't go ahead" isn't read as "go ahead".
    says_yes = _YES.search(_NO.sub("-", statements))
    if says_yes and (says_no or _QUALIFICATION.search(statements)):
        return "mixed"
    if says_no:
        return "no"
    return "yes" if says_yes else None


def _is_only_a_question(sentence: str) -> bool:
    return sentence.endswith("?") and not _BEGINS_WITH_YES.match(sentence)
