import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.call.participants.reference.telecom.gigabytes import parse_gigabytes, say_gigabytes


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
    assert parse_gigabytes(heard) == amount


@given(st.integers(1, 200))
def test_an_amount_that_is_said_is_heard(halves):
    assert parse_gigabytes(say_gigabytes(halves / 2)) == halves / 2
