"""The reference agent for the airline.

Its methods are generators: `yield from` says something and waits for the caller's answer (see
../agent.py). An *intent* is the kind of request that the caller makes, such as "cancel".
"""

from collections.abc import Callable

from mmtau.call.context import AgentContext
from mmtau.call.participants.reference.agent import Dialogue
from mmtau.call.participants.reference.airline import changes
from mmtau.call.participants.reference.airline.booking import book
from mmtau.call.participants.reference.airline.identification import identify
from mmtau.call.participants.reference.airline.lookups import Lookups
from mmtau.call.participants.reference.airline.policy import Refusal
from mmtau.call.participants.reference.airline.proposal import Proposal
from mmtau.call.participants.reference.airline.request_details import RequestDetails
from mmtau.call.participants.reference.behavior import CAREFUL, Behavior
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.requests import Correction, RequestTakingAgent

_PROPOSALS: dict[str, Callable[[RequestDetails], Dialogue[Proposal]]] = {
    "book": book,
    "cancel": changes.cancel,
    "change_flight": changes.change_flight,
    "change_cabin": changes.change_cabin,
    "add_bags": changes.add_bags,
    "remove_bag": changes.remove_bag,
    "replace_passenger": changes.replace_passenger,
    "remove_passenger": changes.remove_passenger,
    "compensate": changes.compensate,
}
"""For each intent but the questions, the function that works out what to do."""


class AirlineAgent(RequestTakingAgent):
    """Identifies the caller, and then handles their requests one at a time, by the policy."""

    max_corrections = 4

    def __init__(self, context: AgentContext, behavior: Behavior = CAREFUL) -> None:
        super().__init__(context, behavior)
        self._lookups = Lookups(self)
        self._last_amount: int | None = None
        """What the latest change in this call cost the customer."""

    def identify_caller(self) -> Dialogue[str]:
        return identify(self)

    def handle_request(self, intent: str, user_id: str, request: str) -> Dialogue[bool]:
        details = RequestDetails(self, self._lookups, user_id, request)
        try:
            if intent == "amount":
                self._tell_last_amount()
            elif intent == "total_paid":
                trip = yield from details.trip()
                paid = changes.total_paid(trip)
                self.queue_phrase("tell_total_paid", trip=details.trip_in_words, amount=paid)
            else:
                proposal = yield from _PROPOSALS[intent](details)
                yield from self._confirm_and_do(proposal)
        except Refusal as refusal:
            # Saying what is refused lets the caller notice if the request was misheard.
            self.sympathize()
            self.queue_phrase(f"cannot_{intent}", trip=details.trip_in_words)
            self.queue_phrase(refusal.rule, **refusal.values)
        except Correction:
            return False
        return True

    def _confirm_and_do(self, proposal: Proposal) -> Dialogue[None]:
        """States the proposal, and carries it out if the caller says yes."""
        if not (yield from self.get_consent(proposal.statement, Phrase("go_ahead"))):
            raise Correction
        self.use_tool(proposal.tool, **proposal.arguments)
        self._lookups.forget_records()
        self._last_amount = proposal.amount
        self.queue_phrase("done")

    def _tell_last_amount(self) -> None:
        if self._last_amount is None:
            self.queue_phrase("no_amount")
        else:
            self.queue_phrase("tell_amount", amount=abs(self._last_amount))
