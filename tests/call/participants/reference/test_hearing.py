import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.call.participants.reference.hearing import spot, spot_names
from mmtau.call.participants.reference.retail.addresses import hear_spelling, hear_street, hear_town
from mmtau.call.participants.reference.telecom.gigabytes import hear_gigabytes, say_gigabytes


@pytest.mark.parametrize(
    ("heard", "names"),
    [
        ("Air plane mode is on, and a V.P.N.", ["airplane", "VPN"]),
        ("The VPN, then aeroplane... no, airplain", ["VPN"]),
        ("the airplan is on", ["airplane"]),
        ("Send it back.", []),
        ("blackberry", []),
        ("black and BLACK", ["black", "black"]),
        ("", []),
    ],
)
def test_long_phrases_survive_small_errors_and_short_ones_must_be_exact(heard, names):
    assert spot_names(["airplane", "VPN", "black"], heard) == names


def test_of_overlapping_phrases_the_one_most_heard_wins():
    cues = {"works": ["working now"], "fails": ["not working now"]}
    assert spot(cues, "It's not working now.") == ["fails"]
    assert spot(cues, "It's working now.") == ["works"]


@pytest.mark.parametrize(
    ("heard", "amount"),
    [
        ("Please add to gigabytes.", 2),
        ("I'd like three Gidabites.", 3),
        ("one point five gigs", 1.5),
        ("1.5GB", 1.5),
        ("I'd like to have some.", None),
        ("0 gigabytes", None),
    ],
)
def test_an_amount_of_data_is_heard_however_it_is_written(heard, amount):
    assert hear_gigabytes(heard) == amount


@given(st.integers(1, 200))
def test_an_amount_that_is_said_is_heard(halves):
    assert hear_gigabytes(say_gigabytes(halves / 2)) == halves / 2


def test_an_address_is_heard_in_its_parts():
    heard = "It's 792 Oak Road, apartment twelve, Dallas, Texas, 7 5 2 1 3."
    assert hear_street(heard) == ("792 Oak Road", "Apartment 12")
    assert hear_town(heard) == ("Dallas", "TX", "75213")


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
    assert hear_town(heard) == town


@pytest.mark.parametrize(
    ("heard", "name"),
    [
        ("The city is spelled E-L, P-A-S-O.", "El Paso"),
        ("The street is spelled O-A-K. The city is spelled m-i-a-m-i", "Miami"),
        ("The city's spelt M, I, A, M, I. The street is spelled O-A-K.", "Miami"),
        ("The city is spelled B-O-S-T-the-N.", None),
        ("The city is spelled DDTR-O-A-T.", None),
        ("The street is spelled O-A-K.", None),
    ],
)
def test_a_spelled_name_is_put_together_only_if_it_is_all_letters(heard, name):
    assert hear_spelling("city", heard) == name
