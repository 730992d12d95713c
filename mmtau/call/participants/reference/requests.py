"""The course of a call in retail and airline: identify the caller, then take their requests.

An *intent* is the kind of request that the caller makes, such as "cancel".
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent
from mmtau.call.participants.reference.phrasebook import Phrase

T = TypeVar("T")

_MAX_REQUESTS = 12


class Correction(Exception):  # noqa: N818
    """Raised when the caller says that the agent got their request wrong."""


class RequestTakingAgent(ReferenceAgent):
    """Identifies the caller, and then handles their requests one at a time."""

    max_corrections: int
    """If the caller corrects the agent more often than this in a row, the call is transferred."""

    @abstractmethod
    def identify_caller(self) -> Dialogue[str]:
        """Finds out who is calling, and returns their user id."""

    @abstractmethod
    def handle_request(self, intent: str, user_id: str, request: str) -> Dialogue[bool]:
        """Carries out, answers or refuses one request. Returns False if the caller corrected it."""

    def handle_call(self) -> Dialogue[None]:
        parse_intent = self.first_meaning_parser("intent")
        intent = parse_intent(self.heard[0])
        if intent is None:
            intent = yield from self.ask(parse_intent, Phrase("ask_intent"))
        request = self.heard[-1]
        user_id = yield from self.identify_caller()
        corrections = 0
        for _ in range(_MAX_REQUESTS):
            if intent == "nothing":
                yield from self.say(Phrase("farewell"))
            elif (yield from self.handle_request(intent, user_id, request)):
                corrections = 0
                yield from self.say(Phrase("anything_else"))
            else:
                corrections += 1
                if corrections > self.max_corrections:
                    return
            intent = yield from self.understand_or_ask_again(parse_intent, self.heard[-1])
            request = self.heard[-1]


def ask_for_detail(
    agent: ReferenceAgent, parse: Callable[[str], T | None], question: Phrase
) -> Dialogue[T]:
    """Asks for a detail. Raises `Correction` if the caller answers with another request."""

    def parse_unless_corrected(heard: str) -> T | None:
        begins_with_no = agent.phrasebook.meanings_in("yes_or_no", heard)[:1] == ["no"]
        if begins_with_no and agent.phrasebook.meanings_in("intent", heard):
            raise Correction
        return parse(heard)

    return (yield from agent.ask(parse_unless_corrected, question))
