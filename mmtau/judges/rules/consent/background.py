"""Recognises background, with which an agent leads up to a request.

    Agent: "You've used all 15 GB on your plan, which is why your data stopped working.
            Shall I add 2 GB for $4?"

The first sentence reports what the agent found, and the request is whole without it. As in the
rest of a request, each of its words must be known here. An unknown word may change the terms: "I
checked, and the money comes back as vouchers."
"""

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.patterns import either, is_in, is_made_of, literal, number
from mmtau.judges.rules.consent.phrases.arguments import GIGABYTES
from mmtau.judges.rules.records import number_under

_HAS_LOOKED = (
    r"i(?:'ve| have)? (?:checked|found|reviewed|located|looked (?:at|into|up))"
    r" (?:the details of )?(?:your|the) (?:current )?"
    r"(?:account|order|reservation|booking|line|plan|(?:data )?usage)(?: details)?"
)
_SYMPATHY = (
    r"(?:i'm sorry|i am sorry|i apologi[sz]e) (?:for|about) (?:the|your) (?:long )?"
    r"(?:wait|delay|trouble|inconvenience|confusion|mix up)"
)
# What the caller has just decided against: "No problem, I won't make the exchange."
_DROPS_AN_ACTION = (
    r"(?:(?:no problem|understood|okay|of course|all right) )?i won't "
    r"(?:make|process|go ahead with) the (?:exchange|swap|return|cancellation|booking|upgrade)$"
)
# Words for a report on data usage. None of them speaks of money, of time to come or of a top-up.
_USAGE_WORDS = either(
    *"""i see found that the your you you've you're it it's its this that's which and so but of
    all a on for out over up is has have been already now currently line plan plan's account
    mobile data usage limit allowance used exceeded exceeds reached hit run gone means active fine
    likely probably why reason cause problem because internet connection slow stopped
    blocked""".split(),  # noqa: SIM905
    r"this (?:month|month's|(?:billing )?cycle)|monthly(?= data| limit| allowance)",
    r"it looks like|(?:is not|isn't|aren't|stopped) (?:working|sending)|picture messages",
    r"no data left|(?<=gb )(?:per|a) month",
)
_USAGE_FIELDS = ("data_used_gb", "data_limit_gb", "data_refueling_gb")


def is_background(action: Action, sentence: str) -> bool:
    """Whether a normalised sentence only says what the agent found or won't do, or apologises."""
    phrases = [_HAS_LOOKED, _SYMPATHY]
    if not action.is_hinted_at(sentence) and not is_in(action.bare_noun, sentence):
        phrases.append(_DROPS_AN_ACTION)
    if action.kind == "refuel":
        phrases += [_USAGE_WORDS, *_recorded_usage(action)]
    return is_made_of(phrases, sentence)


def _recorded_usage(action: Action) -> list[str]:
    """Patterns for the amounts of data, and the plan's name, that the agent's tools returned."""
    found = []
    for record in action.seen.all:
        for name in _USAGE_FIELDS:
            if (amount := number_under(record, name)) is not None:
                found.append(f"{number(amount)}(?: {GIGABYTES}|(?= of))")
        if "data_limit_gb" in record and "name" in record:
            found.append(literal(record["name"]))
    return found
