"""Whether a message that is no plain request may still have asked for the action.

These are guesses from loose cues. They only choose between unknown and unconfirmed.
"""

import re

from mmtau.judges.rules import cues
from mmtau.judges.rules.consent.action import Action, known_verbs
from mmtau.judges.rules.consent.patterns import either
from mmtau.judges.rules.consent.text import is_english
from mmtau.judges.rules.observations import Observations

_OFFERS_KNOWN_ACTION = re.compile(rf"\b(i|to|with|with the) {either(*known_verbs())}")
_OPEN_QUESTION = re.compile(r", (how|what|which|where|when|who) [^.?]*\?$")
_MAY_OFFER = re.compile(r"\b(a yes|like me to|i'll|i will)\b")
_GO_AHEAD = re.compile(r"\b(go ahead|proceed)\b")
_PERSONAL_DETAIL = re.compile(r"\b(name|e-?mail|zip|birth)\b")
_SHORT_MESSAGE = 40  # characters


def may_have_asked(observed: Observations, action: Action, answer: int, *, is_last: bool) -> bool:
    """Whether the turn before `answer` may ask for the action in words that the rules can't read.

    `is_last` says whether that answer is the caller's last before the tool call.
    """
    agent, said = observed.agent[answer - 1], observed.turns[answer].said
    if _is_foreign(observed, agent.text, is_last=is_last):
        return True
    gist = cues.answer(said)
    agrees = gist in ("yes", "mixed")
    is_closed = _is_closed_question(agent, gist)
    only_asks_for_values = agent.asks_for and not agent.asks_for_yes

    if action.is_hinted_at(agent.without_reports) and not only_asks_for_values:
        if agent.asks_for_yes or is_closed or agrees or "proceed" in agent.text:
            return True
        return is_last and not agent.asks_anything
    if is_last and not agent.proposes and not agent.asks_for:
        if agrees and _GO_AHEAD.search(f"{agent.text} {cues.plain(said)}"):
            return True
        if _MAY_OFFER.search(agent.text):
            return agrees or not agent.asks_openly
    if agent.proposes:
        acted_at_once = any(
            placed.turn == answer + 1 for placed in observed.case.irreversible_calls
        )
        was_for_earlier_call = acted_at_once and not is_last
        is_for_other_action = _offers_other_action(action, agent.proposes)
        return gist != "no" and not was_for_earlier_call and not is_for_other_action
    checks_identity = agent.reads_back and _PERSONAL_DETAIL.search(agent.text)
    return is_last and is_closed and not checks_identity and gist != "no"


def _is_foreign(observed: Observations, text: str, *, is_last: bool) -> bool:
    if is_english(text):
        return False
    if is_last or len(text) > _SHORT_MESSAGE:
        return True
    # Short English such as "Restart it" has no common word, so the whole conversation decides.
    return not is_english(" ".join(turn.text for turn in observed.agent.values()))


def _is_closed_question(agent: cues.AgentCues, gist: cues.Answer | None) -> bool:
    """Whether the message asks something that a yes would answer."""
    is_choice = " or " in agent.text and gist is None and not agent.asks_for_yes
    is_open = agent.asks_openly or is_choice or _OPEN_QUESTION.search(agent.text)
    return agent.asks_anything and not is_open


def _offers_other_action(action: Action, proposal: str) -> bool:
    return bool(_OFFERS_KNOWN_ACTION.search(proposal)) and not action.is_hinted_at(proposal)
