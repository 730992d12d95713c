"""Finding the caller's user id, by email address or by name and zip code."""

from collections.abc import Iterator
from itertools import islice

from mmtau import fields
from mmtau.call.participants.reference.agent import HandOver, ReferenceAgent, Script
from mmtau.call.participants.reference.wording import Line
from mmtau.records import ToolRequest

_QUESTIONS = ("ask_name_and_zip", "ask_spelling_and_zip", "ask_email")
_LOOK_UPS_A_TURN = 2


def identify(agent: ReferenceAgent) -> Script[str]:
    """Neither way needs a second check: a misheard address or pair is hardly ever someone's."""
    tried: list[ToolRequest] = []
    for question in (None, "who", *_QUESTIONS):
        if question in _QUESTIONS:
            agent.sympathize()
            agent.tell("not_found" if tried else "not_all_heard")
        if question:
            yield from agent.say(Line(question))
        untried = (look_up for look_up in _look_ups(agent) if look_up not in tried)
        for look_up in islice(untried, _LOOK_UPS_A_TURN):
            tried.append(look_up)
            call = agent.context.call(look_up.name, **look_up.arguments)
            if not call.error:
                return call.result
        if agent.hears_nothing:
            raise HandOver("cannot_hear")
    raise HandOver("cannot_identify")


def _look_ups(agent: ReferenceAgent) -> Iterator[ToolRequest]:
    """The likeliest first. A name from one turn may go with a zip code from another."""
    for email in fields.find("email", agent.heard[-1]):
        yield ToolRequest(name="find_user_id_by_email", arguments={"email": email})
    for name in agent.values_heard("name"):
        first, _, last = name.partition(" ")
        for zip_code in agent.values_heard("zip") if last else ():
            yield ToolRequest(
                name="find_user_id_by_name_zip",
                arguments={"first_name": first, "last_name": last, "zip": zip_code},
            )
