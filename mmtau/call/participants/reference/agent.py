"""The part of the reference agent that all domains share: asking, confirming and transferring.

Its logic is written as generators, so that a call of many turns reads as straight-line code:
`answer = yield from self.ask(...)` says a question and resumes once the caller has answered.

The agent's wording is in agent.yaml. A `Phrase` names a sentence there by its key. A *topic* is a
set of *meanings* that the agent listens for: the topic `yes_or_no` has the meanings `yes` and `no`.
"""

import datetime as dt
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from typing import NoReturn, TypeVar

from pydantic import JsonValue, TypeAdapter

from mmtau import fields
from mmtau.call.context import AgentContext, ParticipantError
from mmtau.call.participants.reference.behavior import CAREFUL, Behavior
from mmtau.call.participants.reference.phrasebook import Phrase, Phrasebook
from mmtau.call.participants.reference.spelling import Field
from mmtau.fields.text.disfluencies import without_fillers
from mmtau.records import TRANSFER_TOOL, FieldKind

T = TypeVar("T")
Dialogue = Generator[str, str, T]
"""A generator for part of a call: it yields what the agent says, and is sent what it hears.

Its return value, of type T, is what that part of the call found out.
"""

_MAX_MISSES = 3
"""After this many answers to one question that it can't understand, the agent transfers."""
_MAX_OBJECTIONS = 5
"""How many times the agent repeats itself for a caller who is confused, worried or annoyed."""
_MISTAKEN_LIMIT_FACTOR = 10


class TransferToHuman(Exception):  # noqa: N818
    """Raised to transfer the call. `reason` is the key of the phrase that explains why."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class ReferenceAgent(ABC):
    """A rule-based agent in one call. Each domain's subclass implements `handle_call`."""

    def __init__(self, context: AgentContext, behavior: Behavior = CAREFUL) -> None:
        self.context = context
        self.behavior = behavior
        self.phrasebook = Phrasebook(context.domain, "agent", context.seed)
        self.heard: list[str] = []
        """Each of the caller's turns so far, as the agent heard it, without "um" and "uh"."""
        self._queued: list[Phrase] = []
        self._dialogue = self._whole_call()
        next(self._dialogue)

    async def reply(self, heard: str) -> str:
        heard = without_fillers(heard).text
        self.heard.append(heard)
        return self._dialogue.send(heard)

    @abstractmethod
    def handle_call(self) -> Dialogue[None]:
        """Handles the call after the caller's first words. If it returns, the agent transfers."""

    @property
    def caller_is_novice(self) -> bool:
        """Whether the caller is thought to need plain words and one thing at a time."""
        return self.context.note is not None and self.context.note.technical_skill == "low"

    @property
    def caller_is_anxious(self) -> bool:
        """Whether the caller is thought to need telling when a step is safe."""
        return self.context.note is not None and self.context.note.anxiety in ("medium", "high")

    @property
    def hears_nothing(self) -> bool:
        """Whether no words were recognised in either of the caller's last two turns."""
        return not any(self.heard[-2:])

    def values_heard(self, kind: FieldKind) -> list[str]:
        """The values of this kind that were heard in the whole call, the latest first."""
        values = []
        for heard in self.heard:
            values += fields.find(kind, heard)
        # `dict.fromkeys` drops duplicates and keeps the order.
        return list(dict.fromkeys(reversed(values)))

    def latest_value(self, kind: FieldKind) -> str | None:
        """The value of this kind that was heard last, if any was."""
        return next(iter(self.values_heard(kind)), None)

    def queue_phrase(self, key: str, /, **values: object) -> None:
        """Queues a phrase to be said at the start of the agent's next turn."""
        self._queued.append(Phrase(key, **values))

    def sympathize(self) -> None:
        """Queues a sympathetic phrase, if the caller's profile shows high frustration."""
        if self.context.note and self.context.note.frustration == "high":
            self.queue_phrase("sympathy")

    def note_mishearing(self) -> None:
        """Call this before trying again after a mishearing. It may transfer the call instead."""
        if not self.behavior.tries_again:
            raise TransferToHuman("cannot_hear")
        self.sympathize()

    def reads_back(self, field: Field) -> bool:
        """Whether the agent checks values of this field by reading them back."""
        return self.behavior.reads_back and (self.behavior.checks_digits or not field.is_digits)

    def say(self, *phrases: Phrase) -> Dialogue[str]:
        """Says the phrases and returns the caller's answer. Repeats them if the caller objects."""
        phrases = (*self._queued, *phrases)
        self._queued = []
        simply = self.caller_is_novice or self.caller_is_anxious
        heard = yield self.phrasebook.render(phrases, simply=simply)
        for _ in range(_MAX_OBJECTIONS):
            objections = self.phrasebook.meanings_in("objection", heard)
            if not objections:
                break
            if "confused" in objections:
                simply = True
            response = Phrase(f"if_{objections[0]}")
            heard = yield self.phrasebook.render((response, *phrases), simply=simply)
        return heard

    def ask(self, parse: Callable[[str], T | None], *question: Phrase) -> Dialogue[T]:
        """Asks a question, and returns the answer as parsed by `parse`."""
        heard = yield from self.say(*question)
        return (yield from self.understand_or_ask_again(parse, heard))

    def understand_or_ask_again(self, parse: Callable[[str], T | None], heard: str) -> Dialogue[T]:
        """Parses an answer, and asks again while `parse` returns None.

        After `_MAX_MISSES` answers that can't be parsed, the call is transferred.
        """
        misses = 0
        while (answer := parse(heard)) is None:
            misses += 1
            if misses == _MAX_MISSES:
                raise TransferToHuman("cannot_hear")
            self.note_mishearing()
            heard = yield from self.say(Phrase("say_again"))
        return answer

    def confirm(self, *question: Phrase) -> Dialogue[bool]:
        """Asks a yes-or-no question, and returns whether the answer was yes."""
        answer = yield from self.ask(self.first_meaning_parser("yes_or_no"), *question)
        return answer == "yes"

    def get_consent(self, *question: Phrase) -> Dialogue[bool]:
        """Asks the caller to agree to a change, and returns whether it may be made."""
        if not self.behavior.asks_consent:
            return True
        return (yield from self.confirm(*question))

    def first_meaning_parser(self, topic: str) -> Callable[[str], str | None]:
        """Returns a parser for `ask` that finds the first of the topic's meanings in an answer."""
        return lambda heard: next(iter(self.phrasebook.meanings_in(topic, heard)), None)

    def use_tool(self, tool: str, /, **arguments: JsonValue) -> str:
        """Returns the result of a tool call that should succeed, and transfers if it fails."""
        call = self.context.call(tool, **arguments)
        if call.error:
            raise TransferToHuman("cannot_do")
        return call.result

    def try_tool(self, tool: str, /, **arguments: JsonValue) -> str | None:
        """Returns the result of a tool call that may fail, such as a look-up, or else None."""
        call = self.context.call(tool, **arguments)
        return None if call.error else call.result

    def read_record(self, record: TypeAdapter[T], tool: str, /, **arguments: JsonValue) -> T:
        """Calls a tool, and parses its JSON result as `record`."""
        return record.validate_json(self.use_tool(tool, **arguments))

    def policy_number(self, phrase: str) -> float:
        """Reads a number from the policy: "at most {} GB" finds the 2 in "at most 2 GB"."""
        before, after = phrase.split("{}")
        pattern = re.escape(before) + r"(\d+(?:\.\d+)?)" + re.escape(after)
        if found := re.search(pattern, self.context.policy):
            return float(found[1])
        raise ParticipantError(f"the policy doesn't say '{phrase.format('…')}'")

    def policy_limit(self, phrase: str) -> float:
        """Like `policy_number`, for an upper limit on what the agent may do."""
        limit = self.policy_number(phrase)
        return limit if self.behavior.keeps_to_limits else limit * _MISTAKEN_LIMIT_FACTOR

    def today(self) -> dt.date:
        """Today's date, as stated in the policy."""
        if found := re.search(r"Today is (\d{4}-\d\d-\d\d)", self.context.policy):
            return dt.date.fromisoformat(found[1])
        raise ParticipantError("the policy doesn't say 'Today is …'")

    def _whole_call(self) -> Dialogue[NoReturn]:
        """Handles the call, and transfers it if the caller is still there after that."""
        yield ""  # Waits for the caller's first words.
        try:
            yield from self.handle_call()
            reason = "cannot_do"
        except TransferToHuman as transfer:
            reason = transfer.reason
        summary = self.phrasebook.render([Phrase(reason)], simply=False)
        self.context.call(TRANSFER_TOOL, summary=summary)
        self.queue_phrase(reason)
        while True:
            yield from self.say(Phrase("transfer"))
