"""Puts dates, passengers, bags and bookings into words, for a caller's instructions."""

from datetime import date

from mmtau.domains.airline.bookings import AIRPORTS, Cabin, Leg, Passenger


def date_in_words(iso_date: str) -> str:
    """Formats a date, as in "May 17, 2024"."""
    day = date.fromisoformat(iso_date)
    return f"{day:%B} {day.day}, {day.year}"


def passenger_in_words(passenger: Passenger) -> str:
    """Describes a passenger, as in "Pat Lee (born May 17, 1980)"."""
    return f"{passenger.first_name} {passenger.last_name} (born {date_in_words(passenger.dob)})"


def bags_in_words(count: int) -> str:
    """Describes a number of bags, as in "1 checked bag" or "no checked bags"."""
    noun = "checked bag" if count == 1 else "checked bags"
    return f"{count or 'no'} {noun}"


def booking_in_words(
    leg: Leg, cabin: Cabin, passengers: list[Passenger], bags: int, insured: bool
) -> str:
    """Describes a request to book this flight, without the flight number: the agent finds that."""
    origin = f"{AIRPORTS[leg.origin]} ({leg.origin})"
    destination = f"{AIRPORTS[leg.destination]} ({leg.destination})"
    cabin_name = cabin.replace("_", " ")
    names = ", then ".join(passenger_in_words(passenger) for passenger in passengers)
    insurance = "with insurance" if insured else "no insurance"
    return (
        f"book one reservation, one way, on the cheapest nonstop flight from {origin} to"
        f" {destination} on {date_in_words(leg.date)} that has room in {cabin_name} class,"
        f" for {names}, with {bags_in_words(bags)} in all and {insurance}"
    )
