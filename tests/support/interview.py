"""Calls for the top-up domain with several questions, on a line that mishears as a test plans."""

import random
import re

from mmtau.audio.speech import Transmission
from tests.support.model_server import tool_call

QUESTIONS = ["How are you?", "Which line is it?", "Which phone is it?", "Anything to add?"]
LINE_TURN = 5
"""The index of the caller's turn that names the line."""
GOODBYE = "It is done. Goodbye."

luck = random.Random()
"""Randomness that mmtau doesn't know of, as a model has. A test seeds it."""


def answer_to(heard, line):
    if "Goodbye" in heard:
        return "###STOP###"
    return f"It is line {line}" if "Which line" in heard else "That is all fine"


class Caller:
    def __init__(self, context):
        self.line = str(context.instructions).split()[-1]

    async def reply(self, heard):
        return answer_to(heard, self.line)


class Agent:
    """Asks its questions, and tops up the line that it heard."""

    def __init__(self, context):
        self.context, self.heard = context, []

    def reply(self, heard):
        self.heard.append(heard)
        if len(self.heard) <= len(QUESTIONS):
            return self.ask(QUESTIONS[len(self.heard) - 1])
        if self.does_its_job():
            self.context.call("refuel_data", line_id=self.heard[2].split()[-1], gb=2)
        return GOODBYE

    def ask(self, question):
        return question

    def does_its_job(self):
        return True


class Unreliable(Agent):
    def does_its_job(self):
        return luck.random() < 0.85


class CoinToss(Agent):
    def does_its_job(self):
        return luck.random() < 0.5


class Idle(Agent):
    def does_its_job(self):
        return False


class Crashes(Agent):
    def reply(self, heard):
        if "wine" in heard and not self.heard:
            raise ValueError("no such word")
        return super().reply(heard)


class LongWinded(Agent):
    """Is thrown by a misheard first turn, and asks more questions than `explain` tests turns."""

    def reply(self, heard):
        self.heard.append(heard)
        if len(self.heard) <= 13:
            return "Which line is it?" if len(self.heard) == 1 else f"Question {len(self.heard)}?"
        if "wine" not in self.heard[0]:
            self.context.call("refuel_data", line_id=self.heard[1].split()[-1], gb=2)
        return GOODBYE


class Chatty(Agent):
    """Never words a question the same way twice, and can start from the call's history."""

    def __init__(self, context):
        super().__init__(context)
        self.heard = [turn.text for turn in context.history if turn.speaker == "caller"]

    def ask(self, question):
        return f"Ticket {luck.getrandbits(40)}. {question}"


def as_model(request):
    """A model server's script that does what `Agent` and `Caller` do, from the messages alone."""
    messages = request["messages"]
    heard = [each["content"] for each in messages if each["role"] == "user"]
    if not request.get("tools"):
        line = re.search(r"line (L\d+)", messages[0]["content"])
        return answer_to(heard[-1], line[1]) if line else "OK"
    heard = heard[1:]
    if len(heard) <= len(QUESTIONS):
        return QUESTIONS[max(len(heard), 1) - 1]
    if messages[-1]["role"] == "tool":
        return GOODBYE
    return tool_call("refuel_data", line_id=heard[2].split()[-1], gb=2)


def mishear(monkeypatch, line_errors):
    """Makes every call mishear "fine", which is harmless, and the line at the given rate."""

    async def transmit(_, text, channel, *, seed, **__):
        heard = text.replace("fine", "wine")
        if random.Random(seed).random() < line_errors:
            heard = re.sub(r"L(\d+)", lambda line: f"L{(int(line[1]) + 1) % 30}", heard)
        return Transmission(heard if channel else text)

    monkeypatch.setattr("mmtau.audio.speech.Speech.transmit", transmit)
