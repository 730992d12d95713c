"""Properties that every locale must have. English has its own in `test_round_trips.py`."""

import re
from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from mmtau import InputError, fields
from tests.fields.test_round_trips import DIGITS, VALUES, digits

every_language = pytest.mark.parametrize("language", fields.languages())
other_languages = pytest.mark.parametrize("language", fields.languages()[1:])
TEMPLATES = {"money": "${}", "quantity": "{} GB"}


def written(kind, value):
    return f"Ok, {TEMPLATES.get(kind, '{}').format(value)}."


def with_one_wrong_digit(value, at, digit):
    changes = {"", digit, digit + value[at], value[at] + digit} - {value[at]}
    return [value[:at] + change + value[at + 1 :] for change in sorted(changes)]


@other_languages
@pytest.mark.parametrize("kind", VALUES)
@settings(max_examples=15)
@given(data=st.data())
def test_a_value_survives_its_spoken_form_and_no_wrong_digit_does(language, kind, data):
    value = data.draw(VALUES[kind])
    text = written(kind, value)
    spoken = fields.spoken_form(text, language=language)
    assert not re.search(r"\d", spoken)
    assert fields.word_errors(text, spoken, language=language)[0] == 0
    for form in (text, spoken):
        assert fields.find(kind, form, language=language) == [value]
        assert fields.mentions(kind, value, form, language=language)

    places = [match.start() for match in re.finditer(r"\d", value)]
    if not places:
        return
    at, digit = data.draw(st.sampled_from(places)), data.draw(st.sampled_from(DIGITS))
    for wrong in with_one_wrong_digit(value, at, digit):
        # A zero more or less may leave an amount or a date as it was: 1.50 is 1.5.
        by_value = kind in ("money", "quantity", "date", "birth_date", "time")
        if by_value and wrong.replace("0", "") == value.replace("0", ""):
            continue
        text = written(kind, wrong)
        for form in (text, fields.spoken_form(text, language=language)):
            assert not fields.mentions(kind, value, form, language=language)


@every_language
@settings(max_examples=40)
@given(st.integers(2, 1000) | st.integers(2, 10**10))
def test_a_number_in_words_tells_that_number_and_not_the_next(language, number):
    text = num2words(number, lang=language)
    assert fields.tells(str(number), text, language=language)
    assert not fields.tells(str(number + 1), text, language=language)


@every_language
@settings(max_examples=25)
@given(digits(10))
def test_a_phone_number_may_be_said_in_pairs(language, number):
    def said(digits):
        return " ".join(num2words(int(each), lang=language) for each in digits)

    pairs = re.findall("..", number)
    text = ", ".join(said(pair if pair < "10" else [pair]) for pair in pairs)
    assert fields.mentions("phone", number, text, language=language)
    assert not fields.mentions("phone", number, f"{text}, {said('7')}", language=language)


@every_language
@settings(max_examples=20)
@given(st.integers(1, 10**9), st.dates(date(1940, 1, 1), date(2029, 12, 31)))
def test_prices_and_dates_are_read_as_babel_writes_them(language, cents, day):
    price = f"{cents // 100}.{cents % 100:02}"
    cases = [("money", price, format_currency(price, "EUR", locale=language))]
    for style in ("short", "medium", "long"):
        cases.append(("date", str(day), format_date(day, style, locale=language)))
    for kind, value, text in cases:
        for form in (text, fields.spoken_form(text, language=language)):
            assert fields.find(kind, form, language=language) == [value]


PIECES = [
    *"$€@_.,:-/|\n#+%'aeoyAY½º",
    "1",
    "00",
    "15",
    "1985",
    "1.234",
    "p. m.",
    "é٣²中😊\u0301\x02",
]


@other_languages
@settings(max_examples=40)
@given(data=st.data())
def test_any_text_can_be_spoken_searched_and_compared(language, data):
    sample = "$1001.21, 2024-05-01, 13:30, a.b@c.de, 2000000"
    words = fields.spoken_form(sample, language=language).split()
    pieces = st.lists(st.sampled_from([*PIECES, *words]), max_size=12)
    text, other = (data.draw(st.sampled_from(["", " "])).join(data.draw(pieces)) for _ in "12")
    assert not re.search(r"\d", fields.spoken_form(text, language=language))
    assert fields.word_errors(text, text + " ", language=language)[0] == 0
    assert fields.tells(other, text, language=language) in (True, False)
    for kind in VALUES:
        for value in fields.find(kind, text, language=language):
            places = fields.spans(kind, value, text, language=language)
            assert all(0 <= start < end <= len(text) for start, end in places)


@other_languages
@pytest.mark.parametrize("unit", ["7", "7,", "7 ", "A-", "1000 "])
def test_a_recogniser_or_model_that_loops_is_survived(language, unit):
    text = unit * (2000 // len(unit))
    spoken = fields.spoken_form(text, language=language)
    assert not re.search(r"\d", spoken)
    for kind in ("phone", "money"):
        assert fields.find(kind, text, language=language) == []
        assert fields.find(kind, spoken, language=language) == []


def test_text_of_a_stored_run_is_read_although_its_locale_is_missing():
    assert fields.mentions("zip", "19122", "Yebo, 19122.", language="zu")
    assert fields.word_errors("Yebo, 19122.", "Yebo, 19123.", language="zu") == (1, 6)
    with pytest.raises(InputError, match="unknown language 'zu'; the languages are en, "):
        fields.locale_named("zu")
