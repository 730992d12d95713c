import pytest

from mmtau.call.participants.reference.retail.addresses import parse_street, parse_town


def test_an_address_is_heard_in_its_parts():
    heard = "It's 792 Oak Road, apartment twelve, Dallas, Texas, 7 5 2 1 3."
    assert parse_street(heard) == ("792 Oak Road", "Apartment 12")
    assert parse_town(heard) == ("Dallas", "TX", "75213")


@pytest.mark.parametrize(
    ("heard", "town"),
    [
        ("Blorp, Ohio 02139", ("Blorp", "OH", "02139")),
        ("It's 5 Washington Street, Kansas City, Missouri 64101.", ("Kansas City", "MO", "64101")),
        ("12 Oak Road new york New York 10001", ("New York", "NY", "10001")),
        ("12 Oak Road apartment twenty-one El Paso TX 79901", ("El Paso", "TX", "79901")),
        ("It's St. Louis, Missouri, zip code 63101.", ("St. Louis", "MO", "63101")),
        (
            "The city is Elkins. West Virginia, and the zip code is 26241.",
            ("Elkins", "WV", "26241"),
        ),
        ("Boston 02139", None),
        ("It's 12 Oak Road, Massachusetts 02139", None),
        ("My zip code is 02139. It's Boston, Massachusetts.", None),
    ],
)
def test_a_town_is_what_was_heard_and_no_part_of_it_is_guessed(heard, town):
    assert parse_town(heard) == town


@pytest.mark.parametrize(
    ("heard", "street"),
    [
        ("It's 903, Hurst, Road, Denver, Colorado, 80297.", "903 Hurst Road"),
        ("It's 682 and the Lani Drive. Denver, Colorado 80297", "682 And The Lani Drive"),
        ("Order W 611 5805. The new address is 40. Nassie-Ir Lane", "40 Nassie-Ir Lane"),
    ],
)
def test_a_garbled_street_is_taken_down_so_that_it_can_be_read_back(heard, street):
    assert parse_street(heard) == (street, "")
