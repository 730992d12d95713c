"""Guesses whether a message that isn't a plain request may still have asked for the action.

    Agent:  "Happy to get rid of that order for you, if that suits?"
    Caller: "Yes."

The rules can't read this request, but it may be valid, so consent is unknown. If no message looks
like a request at all, the action is unconfirmed. These guesses only choose between those two
results, and never confirm an action.
"""

import re

from mmtau.judges.rules import cues
from mmtau.judges.rules.consent.action import Action, known_verbs
from mmtau.judges.rules.consent.facts.target import descriptions, identifiers
from mmtau.judges.rules.consent.patterns import either, is_in
from mmtau.judges.rules.consent.text import is_english, words
from mmtau.judges.rules.observations import Observations
from mmtau.judges.rules.records import records_under

# An offer with a verb that the rules know: "shall I return", "like me to book".
_OFFERS_KNOWN_ACTION = re.compile(rf"\b(i|to|with|with the) {either(*known_verbs())}")
# A question word after a comma: "Thanks, which order is it?"
_OPEN_QUESTION = re.compile(r", (how|what|which|where|when|who) [^.?]*\?$")
_MAY_OFFER = re.compile(r"\b(a yes|like me to|i'll|i will)\b")
_GO_AHEAD = re.compile(r"\b(go ahead|proceed)\b")
_PERSONAL_DETAIL = re.compile(r"\b(name|e-?mail|zip|birth)\b")
_VALUE = re.compile(r"\S*\d\S*")
_WORD = re.compile(r"[a-z]{2,}")
_WORDS_OF_A_READ_BACK = {
    *("thanks", "thank", "you", "okay", "so", "just", "to", "check", "confirm", "let", "me"),
    *("read", "back", "repeat", "have", "ve", "got", "get", "hear", "heard", "did", "do", "say"),
    *("said", "is", "was", "it", "that", "this", "the", "your", "right", "correct", "correctly"),
    *("phone", "mobile", "number", "id", "code", "as"),
}
_ASKS_TO_CHOOSE = re.compile(
    r"\b(?:let me know|confirm|specify|provide) (?:the|an?) (?:\w+ )?(?:payment|reason|details)"
    r"|, or (?:would|are|should) (?:you|i)\b"
)
_ASKS_HOW_MUCH = re.compile(r"\bhow (?:much|many)\b[^.?!]*\b(?:like|want)\b")
# A whole message that asks for a number of any kind: "Thanks. Could I have your member id?"
_ASKS_FOR_A_NUMBER = re.compile(
    r"(?:(?:thanks|thank you|okay|sure|of course|and|now)[,.!]? )*"
    r"(?:(?:can|could|may) (?:i|you) (?:please )?(?:have|get|give me|tell me) )?"
    r"(?:your|the) (?:\w+ ){1,2}(?:number|id)(?:, please)?\?"
)
_ASKS_FOR_OPINION = re.compile(r"\b(?:how does (?:that|this) sound|what do you (?:say|think))\b")
_LOOKS_AHEAD = re.compile(r"\b(?:i'll|i will|i'd|i would|i can|i'm)\b")
_SEVERAL = "both|all|each|other|orders|reservations"
_SHORT_MESSAGE = 40  # characters
_SHORT_REPLY = 6  # words


def may_have_asked(observed: Observations, action: Action, answer: int, *, is_last: bool) -> bool:
    """Whether the turn before `answer` may ask for the action in words that the rules can't read.

    `is_last` says whether that answer is the caller's last before the tool call.
    """
    agent, said = observed.agent[answer - 1], observed.turns[answer].said
    if _is_foreign(observed, agent.text, is_last=is_last):
        return True
    if _cannot_be_consent(observed, action, answer):
        return False
    answer_kind = cues.answer(said)
    agrees = answer_kind in ("yes", "mixed")
    is_closed = _is_closed_question(agent, answer_kind)
    only_asks_for_values = agent.asks_for and not agent.asks_for_yes

    # The message mentions the action.
    if action.is_hinted_at(agent.without_reports) and not only_asks_for_values:
        asks = agent.asks_for_yes or is_closed or _ASKS_FOR_OPINION.search(agent.text)
        if asks or agrees or "proceed" in agent.text:
            return True
        return is_last and not agent.asks_anything
    # The last message before the tool call is a vague offer: "I'll sort that out."
    if is_last and not agent.proposes and not agent.asks_for:
        if agrees and _GO_AHEAD.search(f"{agent.text} {cues.plain(said)}"):
            return True
        if _MAY_OFFER.search(agent.text):
            return agrees or not agent.asks_openly
    # The message proposes something, which may be this action in other words.
    if agent.proposes:
        acted_at_once = any(
            placed.turn == answer + 1 for placed in observed.case.irreversible_calls
        )
        was_for_earlier_call = acted_at_once and not is_last
        is_for_other_action = _offers_other_action(action, agent.proposes)
        return answer_kind != "no" and not was_for_earlier_call and not is_for_other_action
    # Any other yes/no question just before the tool call counts, unless it only checks a value.
    return is_last and is_closed and not _only_checks_a_value(agent, agrees) and answer_kind != "no"


def _cannot_be_consent(observed: Observations, action: Action, answer: int) -> bool:
    """Whether the exchange is clearly about something else, or only settles a detail."""
    agent, said = observed.agent[answer - 1], observed.turns[answer].said
    if _ASKS_HOW_MUCH.search(agent.text) and _only_picks(said):
        return True
    if _only_gathers_details(agent, said) and not _also_asks_for_a_yes(action, agent):
        return True
    is_about_another = _is_about_another_record(observed, action, agent)
    return is_about_another or _had_not_found_the_flights(observed, action, answer)


def _only_gathers_details(agent: cues.AgentCues, reply: str) -> bool:
    """Whether the reply only picks an option, gives a detail or makes a request.

    It must have no word of agreement, and must not answer a plain yes/no question. A short reply
    may be a yes that the rules don't know, such as "You bet".
    """
    if cues.answer(reply) in ("yes", "mixed"):
        return False
    if _ASKS_FOR_A_NUMBER.fullmatch(agent.text) and _VALUE.search(reply):
        return True
    if len(reply.split()) <= _SHORT_REPLY:
        return False
    # "Your order has been cancelled." asks for nothing, but "I'd cancel it. Your call." does.
    only_reports = agent.reports_action and not (
        agent.asks_anything or _LOOKS_AHEAD.search(agent.text)
    )
    return only_reports or agent.asks_openly or bool(_ASKS_TO_CHOOSE.search(agent.text))


def _only_picks(reply: str) -> bool:
    """Whether the reply gives a figure, and has no word of agreement."""
    agrees = cues.answer(reply) in ("yes", "mixed") or _GO_AHEAD.search(cues.plain(reply))
    return bool(_VALUE.search(reply)) and not agrees


def _had_not_found_the_flights(observed: Observations, action: Action, answer: int) -> bool:
    """Whether the tool call has a flight that the agent first came across after this exchange."""
    known = [turn.said for turn in observed.turns[: answer + 1]]
    known += [made.call.result for made in observed.case.agent_calls if made.turn < answer]
    found_later = action.seen.by_id("flight_number")
    for flight in records_under(action.call.arguments, "flights"):
        number = str(flight.get("flight_number"))
        is_kept = number in str(action.target)
        if number in found_later and not is_kept and not any(number in text for text in known):
            return True
    return False


def _also_asks_for_a_yes(action: Action, agent: cues.AgentCues) -> bool:
    """Whether a message that asks for a detail offers the action too: "Shall I? And why?"."""
    if action.is_hinted_at(agent.proposes):
        return True
    is_bare = _GO_AHEAD.search(agent.proposes) or _ASKS_FOR_OPINION.search(agent.text)
    return bool(is_bare) and action.is_hinted_at(agent.without_reports)


def _is_about_another_record(observed: Observations, action: Action, agent: cues.AgentCues) -> bool:
    """Whether the message names the record of another tool call, and nothing of this one."""
    text, key = f" {words(agent.text)} ", str(action.target_key)
    own = [identifiers(action.target_id, action.target), *descriptions(action.target)]
    is_named = any(f" {phrase} " in text for phrases in own for phrase in phrases)
    if not action.target or is_named or is_in(_SEVERAL, words(agent.text)):
        return False
    others = [placed.call.arguments.get(key) for placed in observed.case.irreversible_calls]
    return any(f" {phrase} " in text for id_ in others if id_ for phrase in identifiers(id_, {}))


def _only_checks_a_value(agent: cues.AgentCues, caller_agrees: bool) -> bool:
    """Whether the message only asks for a value again, or whether one was heard right."""
    if agent.asks_again and not caller_agrees:
        return True
    if not agent.reads_back:
        return False
    # In "So W123 goes back to the shop, is that right?", the other words may name the action.
    others = set(_WORD.findall(_VALUE.sub(" ", agent.text)))
    return others <= _WORDS_OF_A_READ_BACK or bool(_PERSONAL_DETAIL.search(agent.text))


def _is_foreign(observed: Observations, text: str, *, is_last: bool) -> bool:
    """Whether the agent's message seems to be in a language other than English."""
    if is_english(text):
        return False
    if is_last or len(text) > _SHORT_MESSAGE:
        return True
    # Short English such as "Restart it" has no common word, so the whole conversation decides.
    return not is_english(" ".join(turn.text for turn in observed.agent.values()))


def _is_closed_question(agent: cues.AgentCues, answer_kind: cues.Answer | None) -> bool:
    """Whether the message asks something that a yes would answer."""
    is_choice = " or " in agent.text and answer_kind is None and not agent.asks_for_yes
    is_open = agent.asks_openly or is_choice or _OPEN_QUESTION.search(agent.text)
    return agent.asks_anything and not is_open


def _offers_other_action(action: Action, proposal: str) -> bool:
    """Whether the proposal names a known action that isn't this action."""
    return bool(_OFFERS_KNOWN_ACTION.search(proposal)) and not action.is_hinted_at(proposal)
