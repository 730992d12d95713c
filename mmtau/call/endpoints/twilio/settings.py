"""The keys that a `twilio:` agent takes under `params`."""

from typing import Annotated

from pydantic import AfterValidator, Field, PositiveFloat

from mmtau.call.participants.remote.tool_settings import ToolServerSettings
from mmtau.inputs.settings import Text


def _with_plus(number: str) -> str:
    """Restores the sign that is lost when YAML reads +12025550100 as a number."""
    return f"+{number}" if number.isdigit() else number


PhoneNumber = Annotated[Text, AfterValidator(_with_plus)]


class TwilioParams(ToolServerSettings):
    # North American numbers from 555-0100 to 555-0199 are set aside for fiction.
    from_number: PhoneNumber = "+12025550100"
    to_number: PhoneNumber = "+12025550199"
    account_sid: Text = "AC" + "0" * 32
    parameters: dict[str, Text] = Field(default_factory=dict)
    """Custom parameters for the stream. They replace the TwiML's of the same name."""
    answer_seconds: PositiveFloat = 15
    """How long the webhook, and then the stream, may take to answer. Twilio's own limit is 15 s."""
