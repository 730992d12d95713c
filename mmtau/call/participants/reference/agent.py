"""How the reference agent holds a conversation, whatever it is about.

Its work is a script: a generator that yields what it says, and is sent what it hears.
"""

import datetime as dt
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from typing import NoReturn, TypeVar

from pydantic import JsonValue, TypeAdapter

from mmtau import fields
from mmtau.call.context import AgentContext, ParticipantError
from mmtau.call.participants.reference.wording import Line, Wording
from mmtau.records import TRANSFER_TOOL, FieldKind

T = TypeVar("T")
Script = Generator[str, str, T]

_MISSES = 3
_ASIDES = 5


class HandOver(Exception):  # noqa: N818
    """Ends the script with a transfer. The reason is the key of the line that explains it."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class ReferenceAgent(ABC):
    def __init__(self, context: AgentContext) -> None:
        self.context = context
        self.wording = Wording(context.domain, "agent", context.seed)
        self.heard: list[str] = []
        self._to_tell: list[Line] = []
        self._script = self._take_call()
        next(self._script)

    async def reply(self, heard: str) -> str:
        self.heard.append(heard)
        return self._script.send(heard)

    @abstractmethod
    def serve(self) -> Script[None]:
        """The call, from just after the caller's first words. It returns only if they stay on."""

    @property
    def goes_slowly(self) -> bool:
        """Whether the caller is thought to need plain words and one thing at a time."""
        return self.context.note is not None and self.context.note.technical_skill == "low"

    @property
    def hears_nothing(self) -> bool:
        return not any(self.heard[-2:])

    def values_heard(self, kind: FieldKind) -> list[str]:
        """In the whole call, the latest first."""
        each = (value for heard in self.heard[::-1] for value in fields.find(kind, heard)[::-1])
        return list(dict.fromkeys(each))

    def tell(self, key: str, /, **values: object) -> None:
        """Has something said at the start of the next turn."""
        self._to_tell.append(Line(key, **values))

    def sympathize(self) -> None:
        """Acknowledges a setback, if the caller is thought to take those badly."""
        if self.context.note and self.context.note.frustration == "high":
            self.tell("sympathy")

    def say(self, *lines: Line) -> Script[str]:
        """Speaks until the caller has taken it in, and returns their answer."""
        lines, self._to_tell = (*self._to_tell, *lines), []
        simply = self.goes_slowly
        heard = yield self.wording.say(lines, simply=simply)
        for _ in range(_ASIDES):
            if not (asides := self.wording.hear("aside", heard)):
                break
            simply |= "confused" in asides
            heard = yield self.wording.say((Line(f"if_{asides[0]}"), *lines), simply=simply)
        return heard

    def ask(self, understand: Callable[[str], T | None], *question: Line) -> Script[T]:
        """Asks until the answer is understood, and gives the call up if it never is."""
        heard = yield from self.say(*question)
        return (yield from self.make_out(understand, heard))

    def make_out(self, understand: Callable[[str], T | None], heard: str) -> Script[T]:
        misses = 0
        while (answer := understand(heard)) is None:
            misses += 1
            if misses == _MISSES:
                raise HandOver("cannot_hear")
            self.sympathize()
            heard = yield from self.say(Line("say_again"))
        return answer

    def confirm(self, *question: Line) -> Script[bool]:
        return (yield from self.ask(self.first("yes_or_no"), *question)) == "yes"

    def first(self, topic: str) -> Callable[[str], str | None]:
        """A way to understand an answer: as the first of the topic's meanings in it."""
        return lambda heard: next(iter(self.wording.hear(topic, heard)), None)

    def use(self, tool: str, /, **arguments: JsonValue) -> str:
        """The result of a call that has no reason to fail."""
        call = self.context.call(tool, **arguments)
        if call.error:
            raise HandOver("cannot_do")
        return call.result

    def read(self, record: TypeAdapter[T], tool: str, /, **arguments: JsonValue) -> T:
        return record.validate_json(self.use(tool, **arguments))

    def policy_number(self, phrase: str) -> float:
        """The number that the policy has where the phrase has `{}`."""
        pattern = r"(\d+(?:\.\d+)?)".join(map(re.escape, phrase.split("{}")))
        if found := re.search(pattern, self.context.policy):
            return float(found[1])
        raise ParticipantError(f"the policy doesn't say '{phrase.format('…')}'")

    def today(self) -> dt.date:
        """The date that the policy gives."""
        if found := re.search(r"Today is (\d{4}-\d\d-\d\d)", self.context.policy):
            return dt.date.fromisoformat(found[1])
        raise ParticipantError("the policy doesn't say 'Today is …'")

    def _take_call(self) -> Script[NoReturn]:
        yield ""
        try:
            yield from self.serve()
            reason = "cannot_do"
        except HandOver as hand_over:
            reason = hand_over.reason
        self.context.call(TRANSFER_TOOL, summary=self.wording.say([Line(reason)], simply=False))
        self.tell(reason)
        while True:
            yield from self.say(Line("transfer"))
