import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.call.participants.reference.spelling import (
    EMAIL,
    FIRST_NAME,
    LAST_NAME,
    ZIP_CODE,
    dictated_parts,
)

names = st.from_regex(r"(O')?[A-Z][a-z]{1,9}([- ][A-Z][a-z]{1,9})?", fullmatch=True)
emails = st.from_regex(r"[a-z]{2,8}[._]?[a-z]{2,8}([1-9][0-9])?@example\.org", fullmatch=True)


def test_a_name_is_spelled_by_its_letters_or_in_the_spelling_alphabet():
    assert LAST_NAME.spell("O'Dea-Li") == "O, apostrophe, D-E-A, hyphen, L-I"
    assert LAST_NAME.spell("De Wu", in_alphabet=True) == "Delta, Echo, space, Whiskey, Uniform"


@settings(max_examples=40)
@given(names, emails, st.booleans())
def test_what_is_spelled_is_read_back_exactly(name, email, in_alphabet):
    assert LAST_NAME.read(LAST_NAME.spell(name, in_alphabet=in_alphabet)) == name
    assert EMAIL.read(EMAIL.spell(email, in_alphabet=in_alphabet)) == email


@pytest.mark.parametrize(
    "heard",
    [
        "S-H-A-Y-N-E.",
        "s h a why n e",
        "SHAYNE",
        "S, H, um, A, Y, N, E",
        "S, H, E, sorry, A, Y, N, E",
        "S as in Sam, H, A, Y, N as in Nancy, E",
        "Sarah, hotel, alfa, Yankee, November, eco.",
        "Tiara, Hotel, Alphur. Yankees, November, Echo.",
    ],
)
def test_a_spelling_is_read_however_it_was_said_or_written_down(heard):
    assert FIRST_NAME.read(heard) == "Shayne"


def test_a_short_name_is_read_though_no_word_of_the_alphabet_was_heard_exactly():
    assert LAST_NAME.read("Lemus in deer.") == "Li"


def test_names_in_a_written_email_address_are_not_taken_for_the_alphabet():
    assert EMAIL.read(" mike.lima@example.com. ") == "mike.lima@example.com"


def test_a_value_ends_where_another_starts_even_if_its_label_was_misheard():
    parts = dictated_parts([LAST_NAME, ZIP_CODE], "The last name is L-I. Susit code is 33100.")
    assert LAST_NAME.read(parts[LAST_NAME]) == "Li"


def test_each_value_goes_with_the_label_before_it():
    heard = "Let me check, the fist name is M-E-I. The zip code is 02139. Is that right?"
    parts = dictated_parts([FIRST_NAME, LAST_NAME, ZIP_CODE], heard)
    assert {field: field.read(part) for field, part in parts.items()} == {
        FIRST_NAME: "Mei",
        ZIP_CODE: "02139",
    }
