"""Recognises background, with which an agent leads up to a request.

    Agent: "You've used all 15 GB on your plan, which is why your data stopped working.
            Shall I add 2 GB for $4?"

The first sentence reports what the agent found, and the request must be whole without it. Such a
report may use any words, as long as it gives a value from the records, has no other figure, and
says nothing of money, of time to come, of a condition or of the action.
"""

from collections.abc import Sequence
from functools import lru_cache

from pydantic import JsonValue

from mmtau.fields.locales.en.vocabulary import AIRPORTS, word_set
from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.claims import unknown_words
from mmtau.judges.rules.consent.facts import Facts, Tag, facts_of
from mmtau.judges.rules.consent.facts.target import lookalike_ids, rivals
from mmtau.judges.rules.consent.facts.values import day, phrase
from mmtau.judges.rules.consent.figures import in_digits, money
from mmtau.judges.rules.consent.patterns import either, is_in, without

# With any of these, a sentence may be about the deal and not about its background.
_MAY_CHANGE_THE_DEAL = either(
    r"<act>|<acted>|<charge>|<refund>|<method>|<member>|<other_id>|<listed_id>|\?",
    r"\w*refund\w*|forfeit\w*|charg\w*|back|fees?|free|pay\w*|money|bill\w*",
    r"cover\w*|waive\w*|credit\w*|vouchers?|cards?|discount\w*",
    r"no|not|never|none|nothing|neither|nor|cannot|\w+n't|without|unable|wrong|mistake\w*|error",
    r"if|unless|until|when|once|provided|assuming|except|or|either|instead|only|half|twice|other",
    r"will|would|\w+'ll|\w+'d|can|could|may|might|must|shall|should|going|needs?|please|let",
    r"later|tomorrow|tonight|soon|next|after\w*|before|yet|\w+day|weeks?|months?|years?",
    r"quote|example|estimate|test|pretend\w*|suppos\w+|hypothetical\w*|keep\w*|stay\w*",
)
# Findings that have such a word, but mean no harm by it.
_FINDINGS = either(
    r"(?:for )?this (?:month|month's|(?:billing )?cycle)",
    r"(?:(?<=gb )|(?<=<detail> ))(?:per|a) month",
    r"(?:is not|isn't|aren't|won't|can't|stopped) (?:be )?(?:working|sending|work|send|sent)",
    r"no <part> left|option \d|(?:is|are) not available|(?:isn't|aren't) available|the only",
    r"(?:<old>|basic economy)(?: \S+){0,2} (?:can't|cannot) be <acted>(?: directly)?",
    r"(?:there are|there's|there is) no (?:direct|nonstop) (?:<part>|flights?)",
)
_VALUE = "<detail>|<new>|<old>|<id>|<route>|<time>|<amount>|<other_item>"
# The words of a report on data usage that gives no figure: "You're out of data."
_USAGE_WORDS = word_set(
    """but however though out over up past usage limit allowance cap exceeded exceeds reached hit
    run gone active fine likely probably why cause problem issue explains slow slowed stopped
    blocked cut off noticed phone phone's plan's settings look everything monthly correctly"""
)
_PERSONAL = ("first_name", "last_name", "dob", "zip", "address1", "address2", "city", "message")
# Words for a report on an action that the agent has just taken.
_REPORT_WORDS = word_set("done successfully complete completed through went way sent get email")
_REPORTS = r"(?:been|is|are|i've|i have|it's|that's|all)(?: \w+)? (?:<acted>|done|set|\w+ed)|^done"
# What the caller has just decided against: "No problem, I won't make the exchange."
_DROPS_AN_ACTION = (
    r"^(?:(?:understood|okay) )?i won't (?:make|process|go ahead with) the"
    r" (?:exchange|swap|return|cancellation|booking|upgrade)$"
)


def is_background(facts: Facts, sentence: str) -> bool:
    """Whether a normalised sentence only says what the agent found, did or won't do."""
    if sentence.endswith("?"):
        return False
    text = facts.tagged(sentence).text
    if is_in(_DROPS_AN_ACTION, text):
        return True
    is_seen = set(lookalike_ids(facts.action, sentence)) <= set(map(phrase, rivals(facts.action)))
    if is_seen and _is_about_another_record(text):
        return True
    if is_in(_MAY_CHANGE_THE_DEAL, without(_FINDINGS, text)):
        return False
    finding = without(_FINDINGS, _seen_values(facts.action).tagged(text).text)
    if any(map(str.isdigit, finding)):
        return False
    is_about_usage = facts.action.kind == "refuel" and unknown_words(facts, finding) <= _USAGE_WORDS
    return is_about_usage or is_in(_VALUE, finding)


def _is_about_another_record(text: str) -> bool:
    """Whether the sentence opens with a rival, as in "Order #W2 has shipped, so it must stay"."""
    opens_with_it = is_in(r"^(?:\S+ ){0,4}<(?:other|listed)_id>", text)
    reaches_further = r"<id>|both|all|each|too|also|same|other|orders|if you (?:agree|confirm|say)"
    return opens_with_it and not is_in(reaches_further, text)


def count_reports(just_done: Sequence[Action], message: list[str]) -> int:
    """How many sentences at the start of a message report the actions that were just taken."""
    done = [facts_of(each, " ".join(message)) for each in just_done]
    count, has_reported = 0, False
    for sentence in message:
        readings = [(facts, facts.tagged(sentence).text) for facts in done]
        true = [text for facts, text in readings if unknown_words(facts, text) <= _REPORT_WORDS]
        if not true or is_in(r"\?|(?:i'll|i will|i can|to) <act>", true[0]):
            break
        has_reported = has_reported or is_in(_REPORTS, true[0])
        count += 1
    return count if has_reported else 0


@lru_cache(maxsize=4)
def _seen_values(action: Action) -> Facts:
    """A table of the values in all the records that the agent saw, except for people's details."""
    seen = Facts(action)
    for record in action.seen.all:
        for name, value in record.items():
            if name not in _PERSONAL and value != "":
                seen.add(Tag.DETAIL, *_phrases_of(name, value))
    return seen


def _phrases_of(name: str, value: JsonValue) -> list[str]:
    if isinstance(value, str):
        return day(value) or [phrase(value), phrase(AIRPORTS.get(value))]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return []
    return (
        [f"{in_digits(value)}{unit}" for unit in ("gb", " of")] if "gb" in name else [money(value)]
    )
