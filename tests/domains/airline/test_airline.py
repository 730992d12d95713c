import json
from datetime import datetime, timedelta

import pytest

from mmtau.domains.airline import DOMAIN
from mmtau.domains.catalog import generate_suite
from mmtau.domains.environment import Environment
from mmtau.records import ToolRequest


@pytest.fixture(scope="module")
def suite():
    return generate_suite(DOMAIN, seed=0, count=200)


def uses(suite, tool):
    found = [(t, a.arguments) for t in suite.tasks for a in t.actions if a.name == tool]
    assert found
    return found


def ask(suite, tool, **arguments):
    return Environment(suite, suite.tasks[0]).call(
        "agent", ToolRequest(name=tool, arguments=arguments)
    )


def test_a_cancellation_is_granted_only_on_the_policys_grounds(suite):
    for task, arguments in uses(suite, "cancel_reservation"):
        held = suite.state.reservations.peek(arguments["reservation_id"])
        statuses = {
            ask(suite, "get_flight_status", flight_number=leg.flight_number, date=leg.date).result
            for leg in held.flights
        }
        assert "landed" not in statuses
        assert (
            datetime.fromisoformat(held.created_at)
            > datetime(2024, 5, 15, 15) - timedelta(hours=24)
            or held.cabin == "business"
            or "cancelled" in statuses
            or (held.insurance == "yes" and "illness" in str(task.user_scenario.instructions))
        )


def test_a_booking_takes_the_one_cheapest_flight_with_room_and_pays_for_bags_over_the_allowance(
    suite,
):
    allowance = {"regular": (0, 1, 2), "silver": (1, 2, 3), "gold": (2, 3, 4)}
    for _, booking in uses(suite, "book_reservation"):
        (leg,), cabin, party = booking["flights"], booking["cabin"], len(booking["passengers"])
        route = {key: booking[key] for key in ("origin", "destination")}
        offers = json.loads(ask(suite, "search_direct_flight", **route, date=leg["date"]).result)
        fares = {
            o["flight_number"]: o["prices"][cabin]
            for o in offers
            if o["available_seats"][cabin] >= party
        }
        paid = fares.pop(leg["flight_number"])
        assert all(paid < fare for fare in fares.values())
        membership = suite.state.users.peek(booking["user_id"]).membership
        free = allowance[membership][("basic_economy", "economy", "business").index(cabin)] * party
        assert booking["nonfree_baggages"] == max(0, booking["total_baggages"] - free)


@pytest.mark.parametrize("tool", ["update_reservation_baggages", "update_reservation_passengers"])
def test_no_bag_or_passenger_has_to_be_put_on_a_cancelled_flight(suite, tool):
    for _, arguments in uses(suite, tool):
        for leg in suite.state.reservations.peek(arguments["reservation_id"]).flights:
            assert suite.state.flights.peek(leg.flight_number).dates[leg.date].status != "cancelled"


def test_after_a_booking_two_cities_still_pick_out_one_trip(suite):
    for _, booking in uses(suite, "book_reservation"):
        own = suite.state.users.peek(booking["user_id"]).reservations
        trips = [{t.origin, t.destination} for t in map(suite.state.reservations.peek, own)]
        assert {booking["origin"], booking["destination"]} not in trips


def test_passengers_names_and_birth_dates_are_critical(suite):
    passengers = [{"first_name": "Pat", "last_name": "Lee", "dob": "1990-01-02"}]
    made = ask(suite, "update_reservation_passengers", reservation_id="X", passengers=passengers)
    assert [(field.kind, field.value) for field in made.critical] == [
        ("reservation_id", "X"),
        ("name", "Pat"),
        ("name", "Lee"),
        ("birth_date", "1990-01-02"),
    ]


def test_a_booking_that_lists_a_certificate_twice_leaves_it_unspent(suite):
    task, booking = next(
        (task, booking)
        for task, booking in uses(suite, "book_reservation")
        if "certificate" in booking["payment_methods"][0]["payment_id"]
    )
    certificate = booking["payment_methods"][0]["payment_id"]
    twice = [*booking["payment_methods"], {"payment_id": certificate, "amount": 0}]
    environment = Environment(suite, task)
    request = ToolRequest(name="book_reservation", arguments=booking | {"payment_methods": twice})
    assert "only once" in environment.call("agent", request).result
    assert certificate in environment.state.users.peek(booking["user_id"]).payment_methods
