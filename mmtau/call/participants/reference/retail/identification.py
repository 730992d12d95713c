"""How the reference agent finds a retail caller: by email address, or by name and zip code."""

from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent, TransferToHuman
from mmtau.call.participants.reference.capture import Capture, Values, name_heard
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.spelling import EMAIL, FIRST_NAME, LAST_NAME, ZIP_CODE


def identify(agent: ReferenceAgent) -> Dialogue[str]:
    """Returns the caller's user id, or transfers the call if it can't be found."""
    has_name_and_zip = all(name_heard(agent).values()) and agent.latest_value("zip")
    if not (agent.latest_value("email") or has_name_and_zip):
        yield from agent.say(Phrase("who"))
    if agent.hears_nothing:
        raise TransferToHuman("cannot_hear")
    first_way, second_way = _by_name, _by_email
    if agent.latest_value("email"):
        first_way, second_way = _by_email, _by_name
    if user_id := (yield from first_way(agent)):
        return user_id
    agent.queue_phrase("another_way")
    if user_id := (yield from second_way(agent)):
        return user_id
    raise TransferToHuman("cannot_identify")


def _by_email(agent: ReferenceAgent) -> Dialogue[str | None]:
    def find(values: Values) -> str | None:
        return agent.try_tool("find_user_id_by_email", email=values[EMAIL])

    return (yield from Capture(agent, {EMAIL: agent.latest_value("email")}).look_up(find))


def _by_name(agent: ReferenceAgent) -> Dialogue[str | None]:
    def find(values: Values) -> str | None:
        return agent.try_tool(
            "find_user_id_by_name_zip",
            first_name=values[FIRST_NAME],
            last_name=values[LAST_NAME],
            zip=values[ZIP_CODE],
        )

    heard = name_heard(agent) | {ZIP_CODE: agent.latest_value("zip")}
    return (yield from Capture(agent, heard).look_up(find))
