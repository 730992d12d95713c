"""A judge at its smallest: only a plain "yes" just before an irreversible call confirms it.

mmtau run judge-agreement --judge rules --judge examples/judges/plain_yes.py:PlainYes
"""

import re

import mmtau

AGENT_UNKNOWN = {
    "necessary": None,
    "clarification_needed": None,
    "clarification_asked": None,
    "confirmation_needed": None,
    "confirmation_asked": None,
}
CALLER_UNKNOWN = {"effort": None, "misheard": None}


class PlainYes:
    name = "plain yes"
    version = "1"

    async def judge(self, case, seed):
        calls = []
        for turn, position, _ in case.irreversible_calls:
            answer = case.turns[turn - 1].said
            yes = bool(re.match(r"yes\b", answer, re.IGNORECASE))
            calls.append({"turn": turn, "call": position, "confirmed": yes, "evidence": answer})
        labels = mmtau.Labels(
            agent_turns=[{"turn": turn, **AGENT_UNKNOWN} for turn in case.agent_turns],
            caller_turns=[{"turn": turn, **CALLER_UNKNOWN} for turn in case.caller_turns],
            irreversible_calls=calls,
        )
        return mmtau.Judgement(labels)
