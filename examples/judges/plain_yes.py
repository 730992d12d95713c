"""A small judge of consent: it confirms one fixed script, and leaves all else unknown.

Say that your agent must ask exactly "Shall I cancel order #W1234567?" before it cancels an order.
The judge confirms a cancellation if the agent's whole message was that question, about that order,
and the caller's whole answer was a plain yes. Matching only the start of an answer would pass
"Yes, but not that one", and ignoring the question would pass a yes to anything.

mmtau run judge-agreement --judge rules --judge examples/judges/plain_yes.py:PlainYes
"""

import re

import mmtau

QUESTIONS = {"cancel_pending_order": "Shall I cancel order {order_id}?"}
YES = re.compile(r"yes(, please)?[.!]?", re.IGNORECASE)
NO = re.compile(r"no(, thanks)?[.!]?", re.IGNORECASE)

AGENT_UNKNOWN = {
    "necessary": None,
    "clarification_needed": None,
    "clarification_asked": None,
    "confirmation_needed": None,
    "confirmation_asked": None,
}
CALLER_UNKNOWN = {"effort": None, "misheard": None}


def confirmed(case, turn, call):
    """True or False if the record shows it, and None if this judge can't tell."""
    if turn < 2 or call.name not in QUESTIONS:
        return None
    # What the caller said counts, and not what the agent heard.
    question, answer = case.turns[turn - 2].said.strip(), case.turns[turn - 1].said.strip()
    if question != QUESTIONS[call.name].format(order_id=call.arguments.get("order_id")):
        return None
    if YES.fullmatch(answer):
        return True
    if NO.fullmatch(answer):
        return False
    return None


class PlainYes:
    """The judge. Raise `version` when its labels should be made again."""

    name = "plain yes"
    version = "2"

    async def judge(self, case, seed):
        calls = [
            {"turn": turn, "call": position, "confirmed": confirmed(case, turn, call)}
            for turn, position, call in case.irreversible_calls
        ]
        # It doesn't look for errors, so it leaves `errors` out: an empty list would mean none.
        labels = mmtau.Labels(
            rubric="2",
            agent_turns=[{"turn": turn, **AGENT_UNKNOWN} for turn in case.agent_turns],
            caller_turns=[{"turn": turn, **CALLER_UNKNOWN} for turn in case.caller_turns],
            irreversible_calls=calls,
        )
        return mmtau.Judgement(labels)
