"""Recognises the ways in which an agent asks for a yes, in a sentence whose facts are tagged.

"Shall I go ahead?"                 Asks to act.
"Is that okay?"                     Asks for approval, of the action or of the last remark.
"Is that right?"                    Asks whether the last remark is true.
"Which card should I use?"          Asks for a detail, which the caller may give with the yes.
"""

from enum import Enum, auto

from mmtau.judges.rules.consent.claims import DETERMINER
from mmtau.judges.rules.consent.patterns import either, is_in, without


class Ask(Enum):
    """What a sentence asks for."""

    TO_ACT = auto()
    DETAIL = auto()
    APPROVAL = auto()
    TRUTH = auto()
    PROMISE = auto()  # "Once you confirm, I'll do it."


_CONFIRM = r"(?:(?:can|could|would|do) you )?(?:please |kindly |just )?confirm"
_TELL_ME = rf"(?:{_CONFIRM}|(?:(?:can|could) you )?(?:please |just )?(?:let me know|tell me))"
_YOU_WANT = (
    r"(?:that |if |whether )?you(?:(?:'d| would)? (?:still )?(?:like|want|wish|agree)"
    r"|(?:'re| are) (?:ready|happy))(?: me| us| for me)? to"
)
_THIS = r"(?:this|that|everything|all(?: of)? (?:this|that)|(?:all )?(?:the |these )?details)"
_IS_CORRECT = rf"(?:if |that |whether )?{_THIS}(?:'s| is| are| looks?)(?: all)? (?:correct|good)"
_SAY_YES = (
    r"(?:please |just )?(?:(?:reply|say|respond|answer|type)(?: with)?|confirm(?: with"
    r"| by (?:saying|typing|replying)(?: with)?)?) (?:a )?yes(?: or no)?"
)
_OFFER = either(
    r"(?:shall|should|may|can) (?:i|we)(?! confirm (?:that|this|everything|all|these))",
    r"(?:would|do) you (?:still )?(?:like|want|wish|agree)(?: me| us| for me)? to",
    r"(?:is it |are you )?(?:ok|okay|alright|good|ready)(?: with you)? (?:if i|for me to|to)",
    r"(?:are you )?happy (?:for me )?to|are you sure (?:that )?you want (?:me )?to|^want me to",
    r"do i have your (?:permission|consent|approval|go ahead|okay) to",
    rf"{_TELL_ME}(?: {_IS_CORRECT} and)? {_YOU_WANT}",
    rf"(?:{_SAY_YES}|{_CONFIRM}(?: {_IS_CORRECT}| {_THIS})?|(?:just )?say the word)"
    rf"(?: if so)? (?:to|and i'll|and i will|so (?:that )?i can|before i|if {_YOU_WANT})",
)
_WHICH = f"(?:{DETERMINER}|both(?: of these)?|all(?: of)? these)"
THE_ACTION = rf"{_WHICH}(?: <\w+>| cabin| necessary)*? <act>"
_PROCEED = r"(?:go ahead and proceed|go ahead|proceed|continue|move forward)"
CARRY_OUT = (
    r"(?:process|make|complete|start|submit|initiate|finali[sz]e|set up|request|arrange|confirm"
    r"|place|apply|put through)"
)
_IT = (
    r"(?:it|th(?:at|is)(?! <record>)|both(?: steps| actions)?|everything|all of (?:this|that|it)"
    r"|(?:the(?! details)|these|all these) (?:details|actions|steps)|these(?= <part>))"
)
# With other words, "continue" may mean to leave things be: "continue on your current plan".
_ENDS_THE_QUESTION = either(
    r"(?: now| today| then| right away| for you)?(?: \?|$)",
    r" (?:yes|please|if|by|once|as (?:described|outlined|listed)|for <charge>)",
    r" (?:using|on) (?:your |the )?<method>",
)
# "Confirm the cancellation reason" is about the reason.
_NOT_ABOUT_IT = r"(?! reason| details| summary| was| (?:request )?is for)"
# "Do that in your account" and "process it as it is" are about something else.
_NOT_ELSEWHERE = r"(?! as (?:it )?is| in| an? )"
_DO_IT = either(
    rf"{_PROCEED} with (?:<act>|{THE_ACTION}|{_IT}{_NOT_ELSEWHERE})",
    rf"(?:{_PROCEED} (?:and|to) )?(?:{CARRY_OUT} (?:{THE_ACTION}{_NOT_ABOUT_IT}|<act>)|<act>)",
    rf"(?:{_PROCEED} (?:and|to) )?(?:{CARRY_OUT}|do|take care of|put) {_IT}(?: through)?"
    + _NOT_ELSEWHERE,
    rf"{_PROCEED}(?={_ENDS_THE_QUESTION})|do so|confirm(?= \?|$)",
)
_USUAL_REASONS = r"(?:<reason> or ordered by mistake|no longer needed or <reason>)"
_METHODS = r"(?:(?:to|on|back|your|the|or|<method>|<other_method>) ?)+"
_DETAIL = either(
    rf"(?:{_TELL_ME}|(?:please )?provide) (?:your preferred|a|the) (?:payment|refund) method"
    r"(?= for|$)",
    rf"(?:{_TELL_ME} )?(?:the|which|what) (?:payment method|card) (?:you(?:'d| would) like"
    r"|would you like|should i)(?: me)?(?: to)? use(?: from your profile)?",
    rf"should (?:the |i (?:put|charge|refund) the )?(?:<charge>|<refund>|refund|difference|it|that)"
    rf"(?: refund| difference)?(?: go)? {_METHODS} or {_METHODS}(?= \?)",
    rf"(?:{_TELL_ME}|please provide|what(?:'s| is)) (?:the|your) reason(?: for (?:the )?<act>)?"
    rf"(?: (?:either )?{_USUAL_REASONS})?|is (?:the reason|it) {_USUAL_REASONS}",
    r"is that everything you(?:'d like| want) to <act>(?= \?)",
    rf"(?:{_CONFIRM} (?:that |if )?(?:this|that|the <item>)(?:'s| is)|is (?:this|that|the <item>))"
    r" the only (?:<part>|<act>|item|change)(?: you(?:'d like| want) to <act>)?",
    rf"{_CONFIRM} that (?:these are|you have (?:listed|provided)) all (?:of )?the (?:<part>|items)"
    r" you(?:'d like| want| wish) to <act>",
)
_APPROVAL = either(
    r"(?:(?:is|would) (?:that|this) (?:be )?|^)(?:ok|okay|alright|acceptable)(?: with you)?(?= \?)",
    r"(?:does (?:that|this) )?(?:all )?(?:sounds? (?:good|ok|okay)|work(?: for you)?)(?= \?)",
    r"(?:do you (?:agree|approve|consent|accept)|are you (?:ok|okay|happy) with that)(?= \?)",
    rf"{_CONFIRM}(?: the following(?: details)?)?(?= \?|$)",
)
_TRUTH = either(
    rf"(?:(?:is|are|does) {_THIS} (?:all )?(?:look |sound )?|^)(?:correct|right)(?= \?)",
    r"would you like that(?= \?)",
    rf"{_CONFIRM} (?:{_IS_CORRECT}|{_THIS})(?= \?|$)",
)
_ONCE_YOU_CONFIRM = r"(?:if|once) (?:you (?:confirm|agree|say yes)|confirmed)|if (?:so|yes)"
_TO_ACT = either(
    rf"{_OFFER}(?: now| also)? {_DO_IT}",
    r"by (?:saying|typing|replying)(?: with)? yes",
    rf"{_CONFIRM} {THE_ACTION}{_NOT_ABOUT_IT}",
    rf"{_SAY_YES}(?: to confirm(?: and proceed)?| if so)?"
    r"(?! your| the(?! <act>)| you| that you)",  # Not "Say yes to confirm your account".
    rf"{_CONFIRM} (?:that )?you(?:'re| are) (?:ok|okay|happy) with th(?:is|e)"
    r"(?: <charge>)? charge",
    r"(?:are we good to go|do i have your (?:permission|consent|approval|go ahead))(?= \?)",
    r"(?:shall i|would you like me to|do you want me to)(?= \?)",
    r"^<act>(?= .*\?)",
)
# The first that fits decides, so "Is it correct, and shall I go ahead?" asks to act.
_PATTERN_OF_ASK = {
    Ask.TO_ACT: _TO_ACT,
    Ask.DETAIL: _DETAIL,
    Ask.APPROVAL: _APPROVAL,
    Ask.TRUTH: _TRUTH,
    Ask.PROMISE: rf"(?:{_ONCE_YOU_CONFIRM}) i(?:'ll| will| can)(?: {_DO_IT})?",
}
WILL_ACT = (
    r"(?:(?:i|we)(?:'ll| will| can|'d| would)|(?:i'm|i am|we're) (?:about|going|ready) to|i'm"
    r"|you(?:'d| would)? (?:like|want|wish)(?: me)? to|you(?:'re| are) requesting to)"
    rf"(?: (?:now|also|then|be))? (?:{_DO_IT}|{CARRY_OUT} an? <act>)"
)
"""How a statement of the action begins: "I'll cancel", "you'd like to proceed with"."""


def find_ask(text: str) -> Ask | None:
    """What a tagged sentence asks for, or None if it asks for nothing that the rules know."""
    return next((ask for ask, pattern in _PATTERN_OF_ASK.items() if is_in(pattern, text)), None)


def without_asking(text: str) -> str:
    """The rest of a tagged sentence, which must be true of the action."""
    return without(either(*_PATTERN_OF_ASK.values(), WILL_ACT, _ONCE_YOU_CONFIRM), text)
