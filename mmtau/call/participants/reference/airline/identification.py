"""How the reference agent finds an airline caller: by their user id."""

from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent, TransferToHuman
from mmtau.call.participants.reference.airline.wording import USER_ID
from mmtau.call.participants.reference.capture import Capture, Values
from mmtau.call.participants.reference.phrasebook import Phrase


def identify(agent: ReferenceAgent) -> Dialogue[str]:
    """Returns the caller's user id, or transfers the call if it can't be found."""

    def existing_id(values: Values) -> str | None:
        user_id = values[USER_ID]
        return user_id if agent.try_tool("get_user_details", user_id=user_id) else None

    if not agent.latest_value("user_id"):
        yield from agent.say(Phrase("who"))
    heard = agent.latest_value("user_id")
    if heard is None:
        agent.note_mishearing()
    user_id = yield from Capture(agent, {USER_ID: heard}).look_up(existing_id)
    if user_id is None:
        raise TransferToHuman("cannot_identify")
    return user_id
