"""Properties that tie the spoken form to the matcher."""

import json
import re
from datetime import date

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from benchmarks.fields import entities, outcome, wrong_digits
from mmtau import fields
from mmtau.fields.registry import built_in_kinds

DIGITS, CAPITALS = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def characters(alphabet, size):
    return st.text(alphabet, min_size=size, max_size=size)


def written(template, *parts):
    return st.builds(template.format, *parts)


def digits(size):
    return characters(DIGITS, size)


given_names = st.sampled_from(["Mei", "Aarav", "Mike", "Juliet", "Ian", "May", "Yusuf"])
family_names = st.sampled_from(["Li", "Davis", "Ito", "Lima", "Kovacs", "Johansson"])
days = st.dates(date(1900, 1, 1), date(2099, 12, 31)).map(str)
cents = st.integers(0, 10**8).map(lambda n: f"{n // 100}.{n % 100:02}")

VALUES = {
    "phone": written("{}-{}-{}", digits(3), digits(3), digits(4)),
    "customer_id": written("C{}", digits(4)),
    "user_id": written("{}_{}_{}", given_names, family_names, digits(4)).map(str.lower),
    "order_id": written("#W{}", digits(7)),
    "reservation_id": written(
        "{}{}{}",
        characters(CAPITALS + DIGITS, 3),
        characters(CAPITALS, 1),
        characters(CAPITALS + DIGITS, 2),
    ),
    "name": written("{} {}", given_names, family_names),
    "birth_date": days,
    "address": written("{} Maple Drive", st.integers(1, 99999)),
    "zip": digits(5),
    "email": written("{}.{}{}@example.com", given_names, family_names, digits(4)).map(str.lower),
    "money": cents,
    "quantity": st.integers(0, 10**5).map(lambda n: f"{n / 100:g}"),
    "date": days,
    "time": written("{:02}:{:02}", st.integers(0, 23), st.integers(0, 59)),
    "code": st.one_of(
        written("L{}", digits(4)),
        written("B{}", digits(7)),
        written("HAT{}", digits(3)),
        written("gift_card_{}", digits(7)),
        digits(10),
    ),
}
SENTENCES = {"money": "It is ${}, I think.", "quantity": "It is {} GB, I think."}


def sentence(kind, value):
    return SENTENCES.get(kind, "It is {}, I think.").format(value)


def test_the_kinds_tried_here_are_built_in():
    assert set(VALUES) <= set(built_in_kinds())


@pytest.mark.parametrize("kind", VALUES)
@settings(max_examples=30)
@given(data=st.data())
def test_a_value_survives_its_spoken_form(kind, data):
    value = data.draw(VALUES[kind])
    text = sentence(kind, value)
    spoken = fields.spoken_form(text)
    assert not re.search(r"\d", spoken)
    assert fields.word_errors(text, spoken)[0] == 0
    for form in (text, spoken):
        assert fields.find(kind, form) == [value]
        assert fields.mentions(kind, value, form)


@pytest.mark.parametrize("kind", sorted(set(VALUES) - {"name"}))
@settings(max_examples=20)
@given(data=st.data())
def test_a_changed_missing_or_extra_digit_is_never_accepted(kind, data):
    value = data.draw(VALUES[kind].filter(lambda value: re.search(r"\d", value)))
    at = data.draw(st.sampled_from([match.start() for match in re.finditer(r"\d", value)]))
    digit = data.draw(st.sampled_from(DIGITS))
    for change in {"", digit, digit + value[at], value[at] + digit} - {value[at]}:
        wrong = value[:at] + change + value[at + 1 :]
        # A zero more or less may leave an amount or a date as it was: 1.50 is 1.5.
        by_value = kind in ("money", "quantity", "date", "birth_date", "time")
        if by_value and wrong.replace("0", "") == value.replace("0", ""):
            continue
        text = sentence(kind, wrong)
        assert not fields.mentions(kind, value, text)
        assert not fields.mentions(kind, value, fields.spoken_form(text))


def foreign_phone(region, ending, style):
    """The library's example for a country, with other last digits: as tools take it, as written."""
    example = phonenumbers.example_number(region)
    number = f"+{example.country_code}{phonenumbers.national_significant_number(example)}"
    number = number[:-4] + ending
    return number, phonenumbers.format_number(phonenumbers.parse(number), style)


def priced(template, marks, amount):
    """The amount, and how it is written with these marks for thousands and decimals."""
    number = f"{float(amount):,.2f}".translate(str.maketrans(",.", marks))
    return amount, template.format(number)


def dated(pattern, day):
    return str(day), day.strftime(pattern)


def street(number, point, place):
    short, full = point
    nth = num2words(place, to="ordinal_num")
    return f"{number} {full} {nth} Street", f"{number} {short} {nth} St"


def unchanged(value):
    return value, value


one_of = st.sampled_from
recent_days = st.dates(date(1940, 1, 1), date(2029, 12, 31))
regions = one_of(["GB", "IN", "DE", "FR", "AU", "BR", "JP", "MX", "IT", "SG", "NG", "CN"])
styles = one_of([phonenumbers.PhoneNumberFormat.E164, phonenumbers.PhoneNumberFormat.INTERNATIONAL])
points = one_of([("N", "North"), ("E.", "East"), ("SW", "Southwest")])
WRITTEN_FORMS = {
    "foreign phone": ("phone", st.builds(foreign_phone, regions, digits(4), styles)),
    "toll-free": ("phone", digits(4).map(lambda n: (f"800-555-{n}", f"1-800-555-{n}"))),
    "long zip": ("zip", st.tuples(digits(5), digits(4)).map(lambda z: (z[0], "-".join(z)))),
    "short year": ("date", st.builds(dated, one_of(["%m/%d/%y", "%d-%b-%y"]), recent_days)),
    "day first": ("birth_date", st.builds(dated, one_of(["%d %B %Y", "%d %b '%y"]), recent_days)),
    "decimal point": (
        "money",
        st.builds(priced, one_of(["£{}", "₹{}", "{} USD"]), st.just(",."), cents),
    ),
    "decimal comma": ("money", st.builds(priced, one_of(["{} €", "€{}"]), st.just(".,"), cents)),
    "apostrophe": (
        "email",
        written("o'{}+{}@example.com", one_of(["neil", "hara"]), digits(2)).map(unchanged),
    ),
    "numbered street": (
        "address",
        st.builds(street, st.integers(1, 9999), points, st.integers(1, 199)),
    ),
}


@pytest.mark.parametrize("form", WRITTEN_FORMS)
@settings(max_examples=25)
@given(data=st.data())
def test_each_written_form_survives_speech_and_no_other_digit_is_accepted(form, data):
    kind, strategy = WRITTEN_FORMS[form]
    value, as_written = data.draw(strategy)
    at = data.draw(one_of([match.start() for match in re.finditer(r"\d", value)]))
    wrong = value[:at] + data.draw(one_of(DIGITS.replace(value[at], ""))) + value[at + 1 :]
    text = f"It is {as_written}, I think."
    spoken = fields.spoken_form(text)
    assert fields.word_errors(text, spoken)[0] == 0
    for heard in (text, spoken):
        found = [fields.normalize(kind, each) for each in fields.find(kind, heard)]
        assert found == [fields.normalize(kind, value)]
        assert fields.mentions(kind, value, heard)
        assert not fields.mentions(kind, wrong, heard)


@given(digits(10), st.lists(one_of([", ", ", um, ", ", uh... "]), min_size=10, max_size=10))
def test_fillers_neither_break_a_number_nor_hide_an_extra_digit(number, gaps):
    text = "".join(digit + gap for digit, gap in zip(number, gaps, strict=True))
    assert fields.mentions("phone", number, text)
    assert not fields.mentions("phone", number, f"{text}7")


@given(st.integers(10, 10**6))
def test_a_price_said_digit_by_digit_is_that_price_and_no_part_of_it(price):
    text = " ".join(num2words(int(digit)) for digit in str(price)) + " dollars"
    assert fields.find("money", text) == [f"{price}.00"]


@given(digits(10), st.lists(st.sampled_from(["", " ", "-", ", ", ". "]), min_size=10, max_size=10))
def test_digits_may_be_grouped_in_any_way(number, gaps):
    text = "".join(digit + gap for digit, gap in zip(number, gaps, strict=True))
    assert fields.mentions("phone", number, text)
    assert not fields.mentions("phone", number, f"{text}7")
    assert not fields.mentions("phone", number, f"7{gaps[-1]}{text}")


@given(st.integers(0, 10**10))
def test_a_number_in_words_tells_that_number_and_not_the_next(number):
    text = f"It comes to {num2words(number)} dollars."
    assert fields.tells(str(number), text)
    assert not fields.tells(str(number + 1), text)


PIECES = "oh o double hundred and a as in at dot point may first plus underscore dollar am I A name"
odd_text = st.lists(
    st.sampled_from([*PIECES.split(), *"$@_.,:-|\n#+", "1", "00", "1985", "June", "Maple Drive"])
    | st.text("aZ9é٣²ſ中😊\u0301\x02", max_size=3)
    | st.just(" "),
    max_size=14,
).flatmap(lambda pieces: st.sampled_from(["".join(pieces), " ".join(pieces)]))


@settings(max_examples=60)
@given(odd_text, odd_text)
def test_any_text_can_be_spoken_searched_and_compared(text, other):
    assert not re.search(r"\d", fields.spoken_form(text))
    assert fields.word_errors(text, text + " ")[0] == 0
    assert fields.tells(other, text) in (True, False)
    for kind in VALUES:
        assert all(fields.find(kind, text))
        assert fields.mentions(kind, other, text) == bool(fields.spans(kind, other, text))


@pytest.mark.parametrize(
    "unit", ["7", "7,", "7 ", "a ", "a_", "a at ", "A-", "*", "[", "oh ", "| "]
)
def test_a_recogniser_or_model_that_loops_is_survived(unit):
    text = unit * (5000 // len(unit))
    assert not re.search(r"\d", fields.spoken_form(text))
    for kind in ("phone", "email", "birth_date", "user_id", "money", "time"):
        assert fields.find(kind, text) == []
    assert not fields.tells("777", text.replace(",", " "))


def test_the_matcher_agrees_with_peoples_labels(reference_data):
    outcomes = [outcome(entity) for entity in entities(reference_data)]
    assert outcomes.count("agree") / len(outcomes) >= 0.949


def test_no_real_transcript_is_accepted_for_a_value_with_a_wrong_digit(reference_data):
    accepted = list(wrong_digits(reference_data))
    assert len(accepted) > 1000
    assert not any(accepted)


def test_every_required_string_of_the_official_tasks_is_told_by_its_spoken_form(reference_data):
    required = {
        text
        for domain in ("retail", "airline")
        for task in json.loads((reference_data / f"tau2/data/{domain}/tasks.json").read_bytes())
        for text in task["evaluation_criteria"].get("communicate_info") or ()
    }
    assert required
    for text in required:
        assert fields.tells(text, fields.spoken_form(f"It is {text}, as you asked."))
