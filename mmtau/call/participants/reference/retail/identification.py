"""How the reference agent finds a retail caller: by email address, or by name and zip code."""

from collections.abc import Iterator
from itertools import islice

from mmtau import fields
from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent, TransferToHuman
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.records import ToolRequest

_FOLLOW_UP_QUESTIONS = ("ask_name_and_zip", "ask_spelling_and_zip", "ask_email")
_MAX_LOOK_UPS_PER_TURN = 2


def identify(agent: ReferenceAgent) -> Dialogue[str]:
    """Returns the caller's user id, or transfers the call if it can't be found.

    The agent doesn't ask for a second fact to verify the caller, because a misheard email address,
    or name and zip code, hardly ever matches another customer.
    """
    tried: list[ToolRequest] = []
    # The first attempt asks nothing (None), since the caller may already have said who they are.
    for question in (None, "who", *_FOLLOW_UP_QUESTIONS):
        if question in _FOLLOW_UP_QUESTIONS:
            agent.sympathize()
            agent.queue_phrase("not_found" if tried else "not_all_heard")
        if question:
            yield from agent.say(Phrase(question))
        untried = (look_up for look_up in _look_ups(agent) if look_up not in tried)
        for look_up in islice(untried, _MAX_LOOK_UPS_PER_TURN):
            tried.append(look_up)
            call = agent.context.call(look_up.name, **look_up.arguments)
            if not call.error:
                return call.result
        if agent.hears_nothing:
            raise TransferToHuman("cannot_hear")
    raise TransferToHuman("cannot_identify")


def _look_ups(agent: ReferenceAgent) -> Iterator[ToolRequest]:
    """The tool calls that might find the caller, the likeliest first."""
    for email in fields.find("email", agent.heard[-1]):
        yield ToolRequest(name="find_user_id_by_email", arguments={"email": email})
    # A name from one turn may go with a zip code from another.
    for name in agent.values_heard("name"):
        first, _, last = name.partition(" ")
        if not last:
            continue
        for zip_code in agent.values_heard("zip"):
            yield ToolRequest(
                name="find_user_id_by_name_zip",
                arguments={"first_name": first, "last_name": last, "zip": zip_code},
            )
