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

_CHANGE = "modif|updat|chang|switch|upgrad|downgrad|add(?!ress)|remov|replac|swap|exchang|mov"
_SYNONYMS = {
    "modify": _CHANGE,
    "update": _CHANGE,
    "change": _CHANGE,
    "exchange": "exchang|swap|replac",
    "return": "return|send back|refund",
    "book": "book|new reservation|reserv(?:e|ing)",
    "refuel": r"refuel|top(?:ping)?.up|add(?!ress)|buy|purchas",
    "resume": "resum|reactivat|restor|lift|unsuspend",
    "enable": "enabl|activat|(?:turn|switch)",
    "disable": "disabl|deactivat|(?:turn|switch)",
    "send": "send|issu|offer",
}
_VERBS = "|".join(("cancel|suspend|transfer|look|check|search", *_SYNONYMS.values()))
_KNOWN = re.compile(rf"\b(i|to|with|with the) ({_VERBS})")
_OBJECTS = {
    "address": "address|ship|deliver",
    "payment": "pay|card",
    "baggages": "bag|luggage",
    "passengers": "passenger|name|travell?er",
    "flights": "flight|cabin|class|economy|business",
    "items": r"item|swap|replac|exchang|variant|option|price|instead|\bfrom\b.*\bto\b",
}
_WISH = r"\b(please|let's|i('d| would) like (you )?to|i want (you )?to) (just )?"
_REFUSAL = r"\b(don't|do not|rather not|never) (want (you )?to )?"
_GO_AHEAD = re.compile(r"\b(yes|go ahead|proceed|please do)\b")
_BARE_PROPOSAL = re.compile(
    r"(proceed|go ahead|do (it|that|so)|yes|confirm)\b(?! with \w+ing| and)"
)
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
        if found and found.confirmed is not None:
            return doubt or found
        if cues.retracts(said := reading.turns[index].said):
            found = Consent(None, f"turn {index} may take a yes back: {said:.160}")
        doubt = doubt or found
    return doubt or Consent(False, f"the agent never put {placed.call.name} to the caller")


def _exchange(reading: Reading, call: ToolCall, index: int, *, last: bool) -> Consent | None:
    """What the caller's turn and the agent's before it say of the call, if they are about it."""
    agent, said = reading.agent[index - 1], reading.turns[index].said
    asked = bool(agent.asks_for_yes or agent.asks_again)
    if not (asked or last):
        return None
    statement = _statement(reading, index - 1, call.name)
    answer, reply = cues.answer(said), cues.plain(said)
    quote = f"turn {index} answers: {said:.160}"
    if statement is None:
        return Consent(None, quote) if last and _may_be_about(call.name, agent, answer) else None
    if conflict := _conflict(call, statement, reply):
        return Consent(None if _SEVERAL.search(statement) else False, conflict) if last else None
    if re.search(_REFUSAL + _verb(call.name), reply):
        answer = "mixed" if answer in ("yes", "mixed") else "no"
    elif answer is None and re.search(_WISH + _verb(call.name), reply):
        answer = "yes"
    if asked:
        verdict = {"yes": True, "no": False}.get(answer or "")
        questions = (i for i, said in reading.agent.items() if i < index and said.asks_for_yes)
        return Consent(verdict, quote, asked_at=max(questions, default=None) if verdict else None)
    if agent.asks_for or (agent.asks_openly and answer is None):
        return None
    if answer == "no":
        return Consent(False, quote)
    return Consent(True if answer == "yes" and _GO_AHEAD.search(reply) else None, quote)


def _may_be_about(tool: str, agent: cues.AgentCues, answer: cues.Answer | None) -> bool:
    """Whether the agent may have put the action in words that no rule knows."""
    if not agent.proposes:
        closed = agent.asks_anything and not (agent.asks_openly or agent.reads_back)
        return closed and answer == "yes"
    other = _KNOWN.search(agent.proposes) and not re.search(_verb(tool), agent.proposes)
    return answer != "no" and not other


def _statement(reading: Reading, turn: int, tool: str) -> str | None:
    """The agent's words that state the action. "Shall I go ahead?" leans on the turn before."""
    said = reading.agent[turn]
    if _names(tool, said.intention):
        return said.intention
    leans_back = said.asks_again or _BARE_PROPOSAL.search(said.asks_for_yes)
    acted = any(call.effect != "read" for call in reading.turns[turn].tool_calls)
    if not leans_back or acted or turn - 2 not in reading.agent:
        return None
    earlier = _statement(reading, turn - 2, tool)
    return earlier and f"{earlier}\n{said.intention}"


def _already_done(reading: Reading, placed: PlacedCall, since: int) -> bool:
    return any(
        (since, 0) < (turn, position) < (placed.turn, placed.position)
        and (call.name, call.arguments) == (placed.call.name, placed.call.arguments)
        and not call.error
        for turn, position, call in reading.case.irreversible_calls
    )


def _names(tool: str, text: str) -> bool:
    """Whether the text has a word for what the tool does and, where that is vague, to what."""
    thing = _OBJECTS.get(tool.rpartition("_")[2], "") if _CHANGE in _verb(tool) else ""
    return bool(re.search(rf"\b{_verb(tool)}", text) and re.search(thing, text))


@lru_cache
def _verb(tool: str) -> str:
    """A pattern for the verb with which a tool's name begins."""
    verb = re.split(r"[_\W]|(?<=[a-z])(?=[A-Z])", tool)[0].lower()
    words = _SYNONYMS.get(verb) or re.escape(verb.removesuffix("e"))
    return f"(?:{words}|ship |send |deliver )" if tool.endswith("address") else f"(?:{words})"


def _conflict(call: ToolCall, statement: str, reply: str) -> str | None:
    """A value of the call in whose place the agent stated another."""
    exchange = f"{statement}\n{reply}"
    for field in call.critical:
        is_number = field.kind.endswith("_id") or field.kind in ("phone", "zip")
        if is_number and not re.search(rf"{re.escape(field.value.lower())}\b", statement):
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
