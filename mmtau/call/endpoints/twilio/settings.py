"""The keys that a `twilio:` agent takes under `params`."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveFloat

from mmtau.call.participants.remote.tool_settings import ToolServerSettings
from mmtau.fields.parsers.phone_numbers import standard_phone_number
from mmtau.inputs.settings import Text

# North American numbers from 555-0100 to 555-0199 are set aside for fiction.
_STRANGERS_NUMBER, _BOTS_NUMBER = "+12025550100", "+12025550199"


def _with_plus(number: str) -> str:
    """Restores the sign that is lost when YAML reads +12025550100 as a number."""
    return f"+{number}" if number.isdigit() else number


PhoneNumber = Annotated[Text, AfterValidator(_with_plus)]


class TwilioParams(ToolServerSettings):
    from_number: PhoneNumber = _STRANGERS_NUMBER
    """The caller's number, or `own` for the one that each task's caller knows."""
    to_number: PhoneNumber = _BOTS_NUMBER
    account_sid: Text = "AC" + "0" * 32
    parameters: dict[str, Text] = Field(default_factory=dict)
    """Custom parameters for the stream. They replace the TwiML's of the same name."""
    answer_seconds: PositiveFloat = 15
    """How long the webhook, and then the stream, may take to answer. Twilio's own limit is 15 s."""
    wrap_up_seconds: Annotated[float, Field(ge=0, le=600)] = 5
    """How long after a hang-up the bot may still use tools and report its own."""

    def callers_number(self, known: str | None) -> str:
        """The number that a call comes from, given the one that its caller knows, if any."""
        if self.from_number.lower() != "own":
            return self.from_number
        written = (known or "").strip()
        number = standard_phone_number(re.sub(r"\D", "", written), written.startswith("+"))
        if number is None:
            return _STRANGERS_NUMBER
        return number if number.startswith("+") else "+1" + number.replace("-", "")
