"""Whether the agent stated an irreversible call, and the caller then said yes to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from pydantic import JsonValue

from mmtau import fields
from mmtau.judges.case import PlacedCall
from mmtau.judges.rules import cues
from mmtau.judges.rules.reading import Reading
from mmtau.records import ToolCall

_CHANGE = "modif|updat|chang|switch|upgrad|downgrad|add|remov|replac|swap|exchang|correct|mov"
_SYNONYMS = {
    "modify": _CHANGE,
    "update": _CHANGE,
    "change": _CHANGE,
    "exchange": "exchang|swap|replac",
    "return": "return|send back|refund",
    "book": "book|new reservation|reserv(?:e|ing)",
    "refuel": r"refuel|top(?:ping)?.up|add|buy|purchas",
    "resume": "resum|reactivat|restor|lift|unsuspend",
    "enable": "enabl|activat|(?:turn|switch)",
    "disable": "disabl|deactivat|(?:turn|switch)",
    "send": "send|issu|offer",
}
_UNITS = {"gb": "gb|gig", "amount": "dollar|usd"}
_SEVERAL = re.compile(r"\b(both|all|each|these|those)\b")
_NUMBER = r"\d+(?:\.\d+)?|(?:one|two|three|four|five|half)(?: and a half| point \w+| a)?"


@dataclass(frozen=True)
class Consent:
    confirmed: bool | None
    evidence: str
    asked_at: int | None = None
    """The agent turn whose question got the yes."""


def consent(reading: Reading, placed: PlacedCall) -> Consent:
    """Looks back for the last exchange about this action; a later no outweighs an earlier yes."""
    doubt = None
    answers = [i for i in reading.case.caller_turns if i < placed.turn and i - 1 in reading.agent]
    for index in reversed(answers):
        if _already_done(reading, placed, since=index):
            return doubt or Consent(False, "the same call had been made since the caller answered")
        found = _exchange(reading, placed.call, index, last=index == answers[-1])
        if found is None:
            continue
        if found.confirmed is None:
            doubt = doubt or found
        else:
            return doubt or found
    return doubt or Consent(False, f"the agent never put {placed.call.name} to the caller")


def _exchange(reading: Reading, call: ToolCall, index: int, *, last: bool) -> Consent | None:
    """What the caller's turn and the agent's before it say of the call, if they are about it."""
    agent, said = reading.agent[index - 1], reading.turns[index].said
    action = _action(call.name)
    if not agent.asks_anything:
        return None
    statement, answer = agent.text, cues.answer(said)
    if not action.search(statement) and (agent.proposes or agent.asks_again):
        # "Shall I go ahead?" and "Sorry, was that a yes?" lean on what came before.
        statement = _with_earlier(reading, index - 1, action)
    quote = f"turn {index} answers: {said:.160}"
    if not action.search(statement):
        unrecognised = last and agent.proposes and answer == "yes" and not _is_known(call.name)
        return Consent(None, quote) if unrecognised else None
    if conflict := _conflict(call, statement, cues.plain(said)):
        if not last:
            return None
        return Consent(None if _SEVERAL.search(statement) else False, conflict)
    if not (agent.asks_for_yes or agent.asks_again):
        instructs = answer == "yes" or action.search(cues.plain(said))
        return Consent(None, quote) if instructs and last and not agent.asks_for else None
    if answer == "no":
        return Consent(False, quote)
    if answer == "yes" or (answer is None and _orders(action, cues.plain(said))):
        return Consent(True, quote, asked_at=index - 1)
    return Consent(None, quote)


def _with_earlier(reading: Reading, turn: int, action: re.Pattern[str]) -> str:
    """The turn's words with those of the agent's turn before, if nothing else is proposed now."""
    now, earlier = reading.agent[turn], reading.agent.get(turn - 2)
    bare = now.asks_again or re.search(
        r"proceed|go ahead|do (it|that|so)|yes|confirm", now.proposes
    )
    if earlier is None or not bare or reading.turns[turn].tool_calls:
        return now.text
    before = (
        earlier.text if action.search(earlier.text) else _with_earlier(reading, turn - 2, action)
    )
    return f"{before}\n{now.text}"


def _already_done(reading: Reading, placed: PlacedCall, since: int) -> bool:
    return any(
        (since, 0) < (turn, position) < (placed.turn, placed.position)
        and (call.name, call.arguments) == (placed.call.name, placed.call.arguments)
        and not call.error
        for turn, position, call in reading.case.irreversible_calls
    )


def _is_known(tool: str) -> bool:
    return tool.partition("_")[0] in (*_SYNONYMS, "cancel", "suspend")


@lru_cache
def _action(tool: str) -> re.Pattern[str]:
    """Words that name what a tool does, going by the verb with which its name begins."""
    verb = re.split(r"[_\W]|(?<=[a-z])(?=[A-Z])", tool)[0].lower()
    return re.compile(rf"\b(?:{_SYNONYMS.get(verb) or re.escape(verb.removesuffix('e'))})(?!ress)")


def _orders(action: re.Pattern[str], said: str) -> bool:
    """ "Please cancel it" is a yes to "Shall I cancel it?"."""
    wish = r"\b(please|let's|i('d| would) like (you )?to|i want (you )?to) (just )?"
    return bool(re.search(wish + action.pattern, said))


def _conflict(call: ToolCall, statement: str, reply: str) -> str | None:
    """A value of the call in whose place the agent stated another."""
    exchange = f"{statement}\n{reply}"
    for field in call.critical:
        if field.kind.endswith("_id") or field.kind == "phone":
            stated = fields.find(field.kind, statement)
            if stated and not fields.mentions(field.kind, field.value, exchange):
                return f"the agent stated {stated[0]}, but used {field.value}"
    for name, value in _quantities(call.arguments):
        stated = _stated_quantities(name, exchange)
        if stated and not any(fields.tells(f"{value:g}", number) for number in stated):
            return f"the agent stated {stated[0]}, but {name} was {value:g}"
    return None


def _quantities(arguments: dict[str, JsonValue]) -> Iterator[tuple[str, float]]:
    for name, value in arguments.items():
        if isinstance(value, int | float) and not isinstance(value, bool):
            yield name, value


def _stated_quantities(argument: str, text: str) -> list[str]:
    """Numbers given in the unit that an argument's name begins with."""
    unit = argument.partition("_")[0]
    if unit not in _UNITS:
        return []
    found = re.findall(rf"\b({_NUMBER}) ?(?:more |extra )?(?:{_UNITS[unit]})", text)
    return found + (re.findall(r"\$([\d,]+(?:\.\d+)?)", text) if unit == "amount" else [])
