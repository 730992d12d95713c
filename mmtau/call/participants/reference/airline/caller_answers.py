"""The scripted airline caller's answers to the agent's questions about a request."""

from mmtau.call.participants.reference.airline.caller_checks import trip_of
from mmtau.call.participants.reference.airline.wording import say_cabin, say_count, say_day
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.domains.airline.goal import (
    AddBags,
    Book,
    Cancel,
    ChangeCabin,
    ChangeFlight,
    KnownTrip,
    Question,
    ReplacePassenger,
    Request,
)
from mmtau.domains.people import Name


def trip_in_words(trip: KnownTrip, *, by_id: bool) -> str:
    if by_id:
        return f"reservation {trip.reservation_id}"
    return f"my trip from {trip.origin} to {trip.destination}"


def answers_about(request: Request | Question, caller: Name) -> dict[str, Phrase]:
    """The answer to each question that the agent may ask about a request, by the question."""
    answers = {}
    if trip := trip_of(request):
        answers["trip"] = Phrase("trip", origin=trip.origin, destination=trip.destination)
    if isinstance(request, ChangeFlight | ChangeCabin | AddBags):
        answers["payment"] = Phrase("card")
    if isinstance(request, Book | ChangeFlight):
        answers["day"] = Phrase("day", day=say_day(request.date))
    if isinstance(request, Book | ChangeCabin):
        answers["cabin"] = Phrase("cabin", cabin=say_cabin(request.cabin))
    if isinstance(request, Book | AddBags):
        answers["bags"] = Phrase("bags", bags=say_count(request.bags, "checked bag"))
    match request:
        case Cancel():
            answers["reason"] = Phrase(request.reason)
        case ChangeFlight():
            answers["leg"] = Phrase("leg", origin=request.origin, destination=request.destination)
        case ReplacePassenger():
            answers["leaving"] = Phrase("leaving", name=request.leaving)
        case Book():
            answers |= _answers_about_booking(request, caller)
    return answers


def _answers_about_booking(booking: Book, caller: Name) -> dict[str, Phrase]:
    voucher = booking.voucher
    is_travelling = booking.passengers[0].name == caller
    return {
        "route": Phrase("route", origin=booking.origin.city, destination=booking.destination.city),
        "passenger_count": Phrase(
            "passenger_count", count=say_count(len(booking.passengers), "passenger")
        ),
        "insurance": Phrase("insured" if booking.insured else "uninsured"),
        "payment": Phrase("voucher", **voucher.model_dump()) if voucher else Phrase("card"),
        "travelling": Phrase("travelling" if is_travelling else "not_travelling"),
    }
