"""Fields and word errors in hesitant speech, as people say it and as Whisper writes it."""

import pytest

from mmtau import fields


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("phone", "202, um, 555, uh, 0143", "202-555-0143"),
        ("phone", "202 Um, 555. Uh, 0143.", "202-555-0143"),
        ("phone", "202-um-555-0143", "202-555-0143"),
        ("phone", "two oh two... five double five, oh one forty-three", "202-555-0143"),
        ("zip", "oh fifty-one fifty", "05150"),
        ("customer_id", "Charlie, ten oh one", "C1001"),
        ("code", "H as in Henry, A, as in apple, T as in Tom, six seven nine", "HAT679"),
        ("money", "oh twenty dollars", "20.00"),
    ],
)
def test_a_value_is_read_through_fillers_and_ways_of_grouping(kind, text, value):
    assert fields.find(kind, text) == [value]


@pytest.mark.parametrize(
    ("kind", "text", "meant", "slip"),
    [
        ("quantity", "five, sorry, nine", "9", "5"),
        ("money", "$15, sorry, $50", "50.00", "15.00"),
        ("time", "3 pm, I mean 4 pm", "16:00", "15:00"),
        ("zip", "one nine one two five, sorry, two", "19122", "19125"),
        ("zip", "19125. Sorry. 2.", "19122", "19125"),
        ("zip", "19122, no, 80279", "80279", "19122"),
        ("zip", "19122, sorry, it's 80279", "80279", "19122"),
        ("phone", "My phone number is 202-555-0141. I mean 3.", "202-555-0143", "202-555-0141"),
        ("phone", "202, 555, 0143, sorry, 0144", "202-555-0144", "202-555-0143"),
        ("order_id", "order W232 Sorry 7 Um 8156", "#W2378156", "#W2328156"),
        ("reservation_id", "Zulu, Golf, sorry, Foxtrot, Alpha, 04, Yankee", "ZFA04Y", "ZGA04Y"),
        ("address", "12 Maple Drive, sorry, 21 Maple Drive", "21 Maple Drive", "12 Maple Drive"),
    ],
)
def test_a_self_correction_gives_what_was_meant_and_not_the_slip(kind, text, meant, slip):
    assert fields.find(kind, text) == [meant]
    assert fields.mentions(kind, meant, text)
    assert not fields.mentions(kind, slip, text)


@pytest.mark.parametrize(
    "apology",
    ["one second", "one sec", "one moment", "one more thing", "2 items are missing", "two of them"],
)
def test_an_apology_after_a_value_corrects_nothing(apology):
    assert fields.find("zip", f"It's 19122, sorry, {apology}.") == ["19122"]
    assert fields.find("money", f"It's $15, sorry, {apology}.") == ["15.00"]


@pytest.mark.parametrize("text", ["It is $54, no $5 fee.", "It was $54. Sorry, $5 was added."])
def test_a_second_amount_that_is_no_correction_leaves_the_first(text):
    assert fields.find("money", text) == ["54.00", "5.00"]


def test_a_corrected_value_spans_its_slip():
    text = "Um, it's 1915, sorry, 22."
    [(start, end)] = fields.spans("zip", "19122", text)
    assert text[start:end] == "1915, sorry, 22"


HESITANT = "Um, my, my zip is one nine one five, sorry, two two."


@pytest.mark.parametrize(
    "heard",
    [
        "Um, my, my zip is 1915, sorry, 22.",
        "my my zip is 1915 sorry 22",
        "My zip is 1915. Sorry, 22.",
        "Uh, my zip is 19122.",
    ],
)
def test_keeping_or_dropping_a_disfluency_is_no_word_error(heard):
    assert fields.word_errors(HESITANT, heard) == (0, 8)


@pytest.mark.parametrize(
    ("said", "heard"),
    [("forty-one ten", "4110"), ("one oh oh, double five", "100-55"), ("B as in boy", "B")],
)
def test_a_way_of_grouping_or_spelling_is_no_word_error(said, heard):
    assert fields.word_errors(said, heard)[0] == 0


def test_a_real_error_in_hesitant_speech_is_counted_and_located():
    heard = "My ship is 1915, sorry, 22."
    assert fields.word_errors(HESITANT, heard) == (1, 8)
    [change] = fields.word_alignment(HESITANT, heard)
    assert (HESITANT[slice(*change.said)], heard[slice(*change.heard)]) == ("zip", "ship")


def test_losing_the_sorry_of_a_correction_is_an_error():
    heard = "My zip is 191522."
    assert fields.word_errors(HESITANT, heard)[0] == 1
    assert not fields.mentions("zip", "19122", heard)


def test_a_recogniser_that_loops_makes_errors():
    assert fields.word_errors("Um, I want it.", "I want, I want, I want it.")[0] == 4
