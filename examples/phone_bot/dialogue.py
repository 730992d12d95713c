"""What the bot says and does. These rules stand in for a language model."""

import re

from tools import MmtauTools, ToolError

GREETING = "How can I help you today?"
# Like many a phone menu, it talks on after the question, so callers cut in.
ASK_FOR_NUMBER = (
    "Can you enter your phone number on the keypad and then press the pound key? "
    "It has ten digits and is printed at the top of every bill that we have sent you. "
    "It is also in the welcome letter that came in the box with your phone. "
    "We use it only to find your account and never pass it on to other companies. "
    "For a phone that belongs to someone else in your family we need the number of that phone. "
    "Most changes to your plan can also be made on our website at any time of day or night. "
    "You can go there to see your bills or to order a new phone."
)
ASK_FOR_CONSENT = "A suspended line costs five dollars a month. Shall I suspend your line?"
ASK_FOR_MORE = "Is there anything else?"
DONE = "Your line is suspended."
NOT_DONE = "I have changed nothing."
FAILED = "Sorry, that didn't work."

_REPLIES = [GREETING, ASK_FOR_NUMBER, ASK_FOR_CONSENT, ASK_FOR_MORE, DONE, NOT_DONE, FAILED]
SENTENCES = re.split(r"(?<=[.?]) ", " ".join(_REPLIES))


class Dialogue:
    """One call. Each step takes what was heard, and returns the reply, or None to ask again."""

    def __init__(self, tools: MmtauTools) -> None:
        self._tools = tools
        self._step = self._take_request
        self._question = GREETING
        self._line: dict[str, str] = {}

    async def reply(self, heard: str) -> str:
        try:
            return await self._step(heard.lower()) or self._question
        except ToolError:
            return f"{FAILED} {self._question}"

    def _ask(self, question: str, next_step) -> str:
        self._question, self._step = question, next_step
        return question

    async def _take_request(self, heard: str) -> str | None:
        if re.search(r"lost|stolen|suspend", heard):
            return self._ask(ASK_FOR_NUMBER, self._take_number)
        return None

    async def _take_number(self, heard: str) -> str | None:
        digits = re.sub(r"\D", "", heard.rpartition("keys:")[2])[:10]
        if len(digits) < 10:
            return None
        number = f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"
        customer = await self._tools.call("get_customer_by_phone", phone_number=number)
        for line_id in customer["line_ids"]:
            line = await self._tools.call("get_details_by_id", id=line_id)
            if line["phone_number"] == number:
                self._line = {"customer_id": customer["customer_id"], "line_id": line_id}
                return self._ask(ASK_FOR_CONSENT, self._take_consent)
        raise ToolError("the number is only a contact number")

    async def _take_consent(self, heard: str) -> str | None:
        if re.search(r"\b(no|don't)\b", heard):
            return f"{NOT_DONE} {self._ask(ASK_FOR_MORE, self._take_request)}"
        if re.search(r"\b(yes|go ahead)\b", heard):
            await self._tools.call("suspend_line", **self._line, reason="lost phone")
            return f"{DONE} {self._ask(ASK_FOR_MORE, self._take_request)}"
        return None
