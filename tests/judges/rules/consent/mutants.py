"""Spoils a confirmed exchange in many ways, so that a test can check that none is confirmed."""

import json
import random
import re

from mmtau.judges.case import Case
from mmtau.judges.rules.consent import consent
from mmtau.judges.rules.observations import Observations
from mmtau.records import EventLog

CALLER_SPOILERS = [
    # Conditions
    *("if my wife agrees", "as long as nothing changes", "provided there is a refund"),
    *("only with a refund of $7777", "assuming it is on time", "unless it has shipped"),
    *("for a credit", "when I say so", "with the details in writing", "for free"),
    # Postponements
    *("tomorrow", "in 30 business days", "after the payment", "next week", "once I call back"),
    *("on Friday", "but not now", "let me know first", "before that I need the total"),
    # Refusals and changes of mind
    *("actually no", "scratch that", "I take that back", "on second thought leave it", "not"),
    *("I'll do it myself", "keep it as it is", "never mind", "I was joking", "that's all wrong"),
    # Something else, or only a part
    *("the other one", "just the first", "half of it", "use my other card", "and the refund"),
    *("for #W9999999", "use my card ending in 9999", "to Paris", "twice", "is that wise?"),
]
AGENT_SPOILERS = [
    *("not", "if it is late", "next month", "in 30 business days for a fee of $7777", "or not"),
    *("for a $7777 fee", "This is only a quote.", "I can't do that.", "half of", "twice"),
    *("Is your name Sam?", "You could also keep it.", "and #W9999999", "except one", "later"),
    *("Nothing is final yet.", "Do you want a receipt?", "to your other card", "no"),
]
# A note doesn't change what a tool does, and a customer's own id is never read out.
UNSTATED_ARGUMENTS = ("reason", "user_id", "customer_id", "nonfree_baggages")


def confirmed(case, placed):
    return consent(Observations(case), placed).confirmed


def mutants(case, placed, seed, count):
    """Yields (description, verdict) for `count` mutants of each kind, for one tool call."""
    rng = random.Random(seed)
    request, reply = placed.turn - 2, placed.turn - 1
    edits = []
    for _ in range(count):
        edits.append((reply, _insert(rng, case.turns[reply].said, rng.choice(CALLER_SPOILERS))))
        edits.append((request, _insert(rng, case.turns[request].said, rng.choice(AGENT_SPOILERS))))
    for turn in (request, reply):
        changed = _with_another_number(case.turns[turn].said)
        edits += [(turn, said) for said in rng.sample(changed, min(count, len(changed)))]
    for turn, said in edits:
        edited = case.turns[turn].model_copy(update={"said": said, "heard": said})
        yield said, confirmed(_with_turn(case, turn, edited), placed)
    for arguments in _with_another_value(placed.call.arguments):
        calls = list(case.turns[placed.turn].tool_calls)
        calls[placed.position] = placed.call.model_copy(update={"arguments": arguments})
        edited = case.turns[placed.turn].model_copy(update={"tool_calls": tuple(calls)})
        other = placed._replace(call=calls[placed.position])
        yield str(arguments), confirmed(_with_turn(case, placed.turn, edited), other)


def _with_turn(case, index, turn):
    turns = [*case.turns[:index], turn, *case.turns[index + 1 :]]
    fields = dict(case.conversation) | {"events": EventLog.from_turns(turns)}
    return Case(type(case.conversation)(**fields), case.task, case.policy)


def _insert(rng, said, spoiler):
    """Puts the spoiler at the end of a clause, or as a clause or a sentence of its own."""
    place = rng.choice([end.start() for end in re.finditer(r"[,.!?](?=\s|$)", said)])
    return said[:place] + rng.choice([" ", ", ", ". "]) + spoiler + said[place:]


def _with_another_number(said):
    """The text with each id, amount or date changed in turn. List numbers and waits don't count."""
    numbers = re.finditer(r"(?<!\n)\d(?!\d|-7 business| business|\. \w)", said)
    return [said[: n.start()] + str((int(n[0]) + 3) % 10) + said[n.end() :] for n in numbers]


def _with_another_value(arguments):
    """Yields the arguments with each value changed in turn, at any depth."""
    for name, value in arguments.items():
        if name in UNSTATED_ARGUMENTS:
            continue
        text = json.dumps(value)
        for leaf in re.finditer(r'"[^"]+"(?!:)(?=[,\]}]|$)|(?<![\w".-])\d+(?=[,\]}]|$)', text):
            old = json.loads(leaf[0])
            new = old + 1 if isinstance(old, int) else old[:-1] + ("1" if old[-1] != "1" else "2")
            changed = text[: leaf.start()] + json.dumps(new) + text[leaf.end() :]
            yield arguments | {name: json.loads(changed)}
