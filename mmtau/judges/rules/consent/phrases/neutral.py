"""Words and stock phrases that can't change what a caller is agreeing to.

They join the true values in a wordy message: "*Here are the details for the* cancellation". This is
a list of what is safe, so whatever is missing from it makes consent unknown. It must never have a
negation, a condition, a time, a quantity, a choice, or a verb for doing something.
"""

from mmtau.judges.rules.consent.patterns import either

CONNECTIVES = either(*"the my your a an of for with and please".split())  # noqa: SIM905
"""The only words that a caller may put between the terms of an action."""

_GRAMMAR = """
    is are was has have it it's this that that's these which you you're you've its there there's
    here here's to in on at as by from since because so also currently still therefore
"""
_HEADINGS = """
    details summary following follows information note id number status total amount price
    difference paid
"""
_WAYS_TO_PRESENT = either(
    r"(?:will|would) be|(?:i|i've|i have) (?:found|checked|retrieved|located)|i see|i understand",
    r"(?:let me|i need to|i'll need to|(?:just )?to) (?:confirm|summari[sz]e|recap)",
    r"(?:before (?:i|we)|to) (?:proceed|go ahead)(?: with)?|before proceeding|for confirmation",
    r"i(?:'ll| will) proceed(?= with the following details$)",
    r"(?<=the )(?:specifics|action)$|requested(?= change| cancel| exchange| return)",
    r"what (?:will happen(?: next)?|i'll do|i will do|i'll be (?:updating|changing))",
    r"you (?:requested|want to make)|i'll make",
    r"(?:thanks|thank you) for (?:confirming|clarifying|(?:providing )?the details|your patience)",
    r"(?:thanks|thank you) for providing the (?:reason|information)|i need your confirmation",
    r"payment(?: method)?|includes|(?:will|would) result in",
)
_WARNINGS = either(
    r"(?:it|this|that)(?: action)? (?:can't|cannot) be (?:undone|reversed)",
    r"(?:it's|it is|this is|that's) (?:quite |perfectly )?(?:safe|final)",
    r"you(?:'ll| will) (?:get|receive) (?:a confirmation email|an email)"
    r"(?: with (?:return )?instructions)?(?: (?:on|about|regarding|for) how to return the items?)?",
)
NEUTRAL = [either(*_GRAMMAR.split(), *_HEADINGS.split()), CONNECTIVES, _WAYS_TO_PRESENT, _WARNINGS]
"""What an agent may put between the terms and the details of an action."""

MISLEADING = [
    # A new value is given as the present one: "The payment is currently to PayPal."
    r"\b(?:is|are|was|has|it's|that's|currently|still) to (?!confirm|proceed|summar|recap)",
    # The action is put somewhere else: "I'll cancel the order in the summary."
    r"\b(?:in|on|as|from) (?:the|a|your) (?:summary|note|status|information)$",
    # The last thing asked is whether the caller wants more, so that a yes may answer that.
    r"if you want any other changes[^?]*\Z",
    # An amount is given twice, which may mean a second one: "2 GB and also 2 GB".
    r"\b(\S+ (?:gb|gigabytes?))\b.* and (?:also )?\1\b",
]
"""Ways in which neutral words do change the meaning. Each is searched for in every sentence."""
