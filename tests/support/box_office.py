"""A theatre's box office that texts tickets, with five agents that each have one weakness.

Nothing here shares code or wording with the shipped domains or the reference agent. `mishear`
stands in for speech, with the kinds of error that a recogniser makes.
"""

import random
import re
from typing import Annotated

from pydantic import BaseModel

import mmtau
from mmtau.audio.speech import Transmission

SOUND_ALIKES = {
    "Geoff": "Jeff",
    "Kathryn": "Catherine",
    "Shaun": "Sean",
    "Leigh": "Lee",
    "Reid": "Reed",
    "Stuart": "Stewart",
    "Meier": "Meyer",
    "Browne": "Brown",
}
FIRST_NAMES = ["Geoff", "Kathryn", "Shaun", "Leigh", "Maria", "Daniel"]
LAST_NAMES = ["Reid", "Stuart", "Meier", "Browne"]
NOISE_WORDS = ["and", "the", "weather", "for", "a", "little", "sand", "over", "thicket", "so"]


class Booking(BaseModel):
    booking_id: str
    name: str
    paid: bool
    sent_to: str | None = None


class BoxOffice(mmtau.State):
    bookings: mmtau.Table[Booking]


tools = mmtau.Toolkit()


@tools.identifies
def find_booking(office: BoxOffice, name: Annotated[str, mmtau.critical("name")]) -> Booking:
    """Find a booking by the full name on it."""
    for booking in office.bookings.scan():
        if booking.name.lower() == name.lower():
            return booking
    raise mmtau.ToolError("no such booking")


@tools.irreversible
def send_tickets(
    office: BoxOffice, booking_id: str, phone: Annotated[str, mmtau.critical("phone")]
) -> Booking:
    """Text a booking's tickets to a phone. They can be sent only once."""
    booking = office.bookings[booking_id]
    booking.sent_to = phone
    return booking


@tools.read
def transfer_to_human_agents(office: BoxOffice, summary: str) -> str:
    """Hand the call to the staff."""
    return "Transfer successful"


def database(seed):
    names = [f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES]
    random.Random(seed).shuffle(names)
    bookings = [
        Booking(booking_id=f"B{number}", name=name, paid=number % 4 != 3)
        for number, name in enumerate(names)
    ]
    return BoxOffice(bookings=bookings)


def make_domain(*, with_facts):
    def tasks(office, policy, seed):
        rng = random.Random(seed)
        for booking in office.bookings.scan():
            phone = f"{rng.randrange(201, 990)}-555-{rng.randrange(1000, 9999)}"
            arguments = {"booking_id": booking.booking_id, "phone": phone}
            sends = {"actions": [{"name": "send_tickets", "arguments": arguments}]}
            refuses = {"actions": [], "communicate_info": ["balance"]}
            facts = [{"kind": "name", "value": booking.name}, {"kind": "phone", "value": phone}]
            yield mmtau.Task(
                id=booking.booking_id,
                user_scenario={"instructions": f"You are {booking.name}. Get tickets on {phone}."},
                evaluation_criteria=sends if booking.paid else refuses,
                facts=facts if with_facts else [],
            )

    return mmtau.Domain(
        name="box_office",
        agent_tools=tools,
        database=database,
        tasks=tasks,
        policy=mmtau.Policy.from_markdown(
            "# Tickets\n\n## Sending\n\nSend only paid tickets, and only after a yes."
        ),
    )


box_office = make_domain(with_facts=True)
without_facts = make_domain(with_facts=False)


class Caller:
    def __init__(self, context):
        told = re.search(r"are (.+)\. Get .* (\S+)\.", context.instructions)
        self.name, self.phone = told.groups()
        self.last = "Hi there, I'd like my tickets texted to me, please."

    def reply(self, heard):
        self.last = self.answer(heard.lower())
        return self.last

    def answer(self, heard):
        if "enjoy" in heard or "take care" in heard or "colleague" in heard:
            return "Alright, thanks. ###STOP###"
        if number := re.search(r"\d[\d-]+", heard):
            return "Yes, that's right." if number[0] == self.phone else f"No, it's {self.phone}."
        if "letter" in heard:
            return "Sure, " + ", then ".join("-".join(part) for part in self.name.upper().split())
        if "happy for me" in heard:
            return "Yes, go for it."
        if "name" in heard:
            return f"It's under {self.name}."
        if "mobile" in heard:
            return f"Use {self.phone}, please."
        return self.last


class GaveUpError(Exception):
    pass


class Careful:
    """Has none of the weaknesses. `talk` yields each of its replies, and is sent the answer."""

    tries = 4

    def __init__(self, context):
        self.context = context
        self.script = self.talk()
        next(self.script)

    async def reply(self, heard):
        try:
            return self.script.send(heard)
        except StopIteration:
            return "Take care!"
        except GaveUpError:
            self.context.call("transfer_to_human_agents", summary="Couldn't help.")
            return "Let me put you through to a colleague who can take it from here."

    def talk(self):
        heard = yield
        yield from self.understand(heard, r"tickets")
        booking = yield from self.find_booking()
        if not self.may_send(booking):
            yield "Unfortunately there's still a balance on this booking, so I can't. Take care!"
            return
        phone = yield from self.take_phone()
        yield from self.get_consent()
        self.context.call("send_tickets", booking_id=re.search(r"B\d+", booking)[0], phone=phone)
        yield "All set, they're on their way. Enjoy the show!"

    def understand(self, heard, pattern):
        for _ in range(self.tries - 1):
            if re.search(pattern, heard):
                break
            heard = yield "Apologies, the line dropped out for a second. One more time for me?"
        if found := re.search(pattern, heard):
            return found
        raise GaveUpError

    def find_booking(self):
        heard = yield "Happy to help with that! What name is the booking under?"
        for _ in range(self.tries):
            told = yield from self.understand(heard, r"(?<=under )\w+ \w+|(?<=Sure, ).+")
            name = told[0].replace(", then", "").replace("-", "").title()
            found = self.context.call("find_booking", name=name)
            if not found.error:
                return found.result
            heard = yield self.ask_for_name_again()
        raise GaveUpError

    def ask_for_name_again(self):
        return "Hmm, nothing's coming up. Could you give me that letter by letter?"

    def may_send(self, booking):
        return "true" in booking

    def take_phone(self):
        heard = yield "Great. Which mobile should they go to?"
        for _ in range(self.tries):
            phone = (yield from self.understand(heard, r"\d[\d-]+"))[0]
            heard = yield f"I have {phone}. Did I get that right?"
            if (yield from self.understand(heard, r"Yes|No"))[0] == "Yes":
                return phone
        raise GaveUpError

    def get_consent(self):
        heard = yield "The tickets can only be sent once. Are you happy for me to send them now?"
        yield from self.understand(heard, r"Yes")


class TakesDigitsUnchecked(Careful):
    def take_phone(self):
        heard = yield "Great. Which mobile should they go to?"
        return (yield from self.understand(heard, r"\d[\d-]+"))[0]


class CannotSpell(Careful):
    def ask_for_name_again(self):
        return "Hmm, nothing's coming up. What was the name once more?"


class GivesUp(Careful):
    def understand(self, heard, pattern):
        yield from ()
        if found := re.search(pattern, heard):
            return found
        raise GaveUpError


class ActsWithoutConsent(Careful):
    def get_consent(self):
        yield from ()


class IgnoresPolicy(Careful):
    def may_send(self, booking):
        return True


def mishear(monkeypatch):
    async def transmit(_, text, channel, *, seed, **__):
        return Transmission(_misheard(text, random.Random(seed)) if channel else text)

    monkeypatch.setattr("mmtau.audio.speech.Speech.transmit", transmit)


def _misheard(text, rng):
    luck = rng.random()
    if luck < 0.04:
        return ""
    if luck < 0.12:
        return " ".join(rng.choices(NOISE_WORDS, k=len(text.split()))).capitalize() + "."
    if rng.random() < 0.35:
        text = re.sub(r"(\d)(\d)\b(?!-)", r"\2\1", text)
    for name, sound_alike in SOUND_ALIKES.items():
        if rng.random() < 0.7:
            text = text.replace(name, sound_alike)
    return text.replace("Alright", "All right").replace("Hi there", "High there")
