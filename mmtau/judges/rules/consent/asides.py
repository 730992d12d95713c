"""Recognises what a caller may say beside a clear yes, without changing it.

    Caller: "Yes, go ahead. I no longer need it. I'd also like to return the boots in order #W2."

An aside is no yes by itself. As in the rest of a reply, each of its words must be known here:
"Thanks for holding off" isn't an aside.
"""

import re

from mmtau.judges.rules.consent.action import Action, known_verbs
from mmtau.judges.rules.consent.patterns import NOTHING, code, either, literal
from mmtau.judges.rules.consent.phrases import Phrases
from mmtau.judges.rules.consent.phrases.arguments import reason
from mmtau.judges.rules.consent.phrases.payment import fee_kept
from mmtau.judges.rules.records import records_under


def _made_of(vocabulary: str) -> str:
    """A pattern for up to twelve more words, all from the vocabulary."""
    return f"(?: {either(*vocabulary.split())}){{1,12}}"


_THANKS = (
    r"(?:(?:thanks|thank you)(?: (?:so|very) much| again| a lot)? for|i (?:really )?appreciate)"
    + _made_of(
        """you your the all this that it me my with and so for to out of being very really help
        helping assistance understanding patient patience kind helpful quick clear explaining
        explanation everything clarifying clarification confirming update information details
        making process easy easier sorting taking care handling through walking today"""
    )
)
_AFTERWARDS = (
    r"(?:and )?(?:please |just )?let me know (?:once|when) (?:it|that|this|everything)(?:'s| is)"
    r"(?: been| all)? (?:done|complete|completed|processed|updated|confirmed|set|added|applied)"
)
_NOTHING_ELSE = either(
    r"no (?:other|further|more) changes(?: (?:are )?needed)?|nothing else(?: to change)?",
    r"(?:that|this)(?:'s| is) (?:all|the only change) i (?:need|want)",
)
# Why a caller wants data or service back: "I really need my internet working again."
_NEEDS_SERVICE = (
    r"i(?: (?:really |just )*(?:need|want)|'m (?:really )?(?:eager|hoping))(?: to (?:get|have))?"
    r" (?:my|the) (?:mobile )?(?:data|internet|connection|service|picture messages)"
    + _made_of("to work working again back up running at with excellent speed as soon possible")
)
_CHANGE_OF_PLANS = r"(?:it's )?(?:a )?change of plans?|my plans (?:have )?changed"
_WANTS_REFUND = (
    r"(?:and )?i(?: want(?: to make sure i get)?|(?:'d| would) like) a (?:full )?refund"
    r"(?: for this cancellation)?"
)
_ACCEPTS = re.compile(
    r"(?:i'm (?:ok|okay|fine|happy) with|i accept|i agree to)(?: paying)? (?P<after>.+)"
    r"|(?P<before>.+) is (?:fine|ok|okay)"
)
_ASKS_FOR_MORE = either(
    r"also (?:i(?:'d| would) like to|i (?:want|need) to|(?:can|could) you)",
    r"i(?:'d| would) also like to|i also (?:want|need) to|(?:can|could) you also",
)


def is_aside(phrases: Phrases, clause: str) -> bool:
    """Whether a normalised clause only thanks, gives the reason, or asks for something apart."""
    action = phrases.action
    asides = [_THANKS, _AFTERWARDS, _NOTHING_ELSE, _reason(action)]
    if phrases.item_count == 1 and not phrases.is_one_of_several:
        asides.append(
            r"(?:that|this|it)(?:'s| is) the only (?:item|thing|one)"
            rf"(?: i(?: want| need|'d like) to {action.verb})?"
            r"(?: (?:in|from) (?:that|this|the|my) order)?"
        )
    if fee_kept(action) == 0:  # This is a condition, and the record shows that it held.
        asides.append(_WANTS_REFUND)
    if re.fullmatch(either(*asides), clause):
        return True
    return _accepts_the_price(phrases, clause) or _asks_about_another_record(phrases, clause)


def _accepts_the_price(phrases: Phrases, clause: str) -> bool:
    """Whether the clause only accepts the true price: "I'm okay with the $4 charge"."""
    found = _ACCEPTS.fullmatch(clause)
    if found is None or "$" not in clause:
        return False
    accepted = found["after"] or found["before"]
    return phrases.has_only_terms(accepted) or phrases.is_restated_object(accepted)


def _reason(action: Action) -> str:
    """A pattern for why the caller wants the action. It must fit the tool call's own reason."""
    if action.kind in ("refuel", "resume"):
        return _NEEDS_SERVICE
    if action.kind != "cancel":
        return NOTHING
    why = _CHANGE_OF_PLANS
    if "reason" in action.call.arguments:
        why = f"(?:(?:it's|it is|it was|they're) )?{reason(action)}"
    return f"(?:(?:because|since|as|the reason is(?: that)?) )?(?:{why})"


def _asks_about_another_record(phrases: Phrases, clause: str) -> bool:
    """Whether the clause adds a request for a record that the agent's message didn't mention."""
    asks = re.match(rf"(?:and )?{_ASKS_FOR_MORE} {either(*known_verbs())} ", clause)
    action = phrases.action
    if asks is None or phrases.is_one_of_several or action.target_key is None:
        return False
    key, noun = action.target_key, phrases.target.noun
    own_items = [item.get("name") for item in records_under(action.target, "items")]
    others = {*action.seen.listed_ids(key), *action.seen.by_id(key)}
    others.discard(str(action.call.arguments[key]))
    items = []
    for id_ in others:
        listed = records_under(action.seen.by_id(key).get(id_, {}), "items")
        items += [literal(item.get("name")) for item in listed if item.get("name") not in own_items]
    record = either(f"(?:{noun} )?{either(*map(code, sorted(others)))}", f"another {noun}")
    item = f"(?:the|my) {either(*sorted(items))}"
    wanted = either(f"(?:{item} (?:from|in) )?{record}", item)
    return bool(re.fullmatch(rf"{wanted}(?: \?)?", clause[asks.end() :]))
