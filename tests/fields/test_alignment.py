import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.fields import spoken_form, tells, word_alignment, word_errors


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("ninety five", "95"),
        ("the twenty-first", "The 21st."),
        ("10:00 AM", "ten a.m."),
        ("16:45", "4.45 p.m."),
        ("555-867-4410", "555, 867, 441, 0"),
        ("555-867-4410", "5.5.5.867.4410"),
        ("19122", "19,122"),
        ("#W2378156", "W-2378-156"),
        ("1985-06-15", "June 15th, 1985"),
        ("$45.90", "forty-five dollars and ninety cents"),
        ("2.5GB, 80%", "two point five gigabytes, 80 percent"),
        ("mei_davis_8935", "M-E-I underscore D-A-V-I-S underscore 8935"),
        ("mia.g@example.com", "mia dot g at example dot com"),
        ("**OK**, I’m on Wi-Fi 😊", "Okay, I am on wifi."),
        ("the APN in 5-7 days", "the A.P.N. in five to seven days"),
    ],
)
def test_another_way_of_writing_the_same_speech_is_no_error(said, heard):
    assert word_errors(said, heard)[0] == word_errors(heard, said)[0] == 0


@pytest.mark.parametrize(
    ("said", "heard", "expected"),
    [
        ("my mobile data is off", "my mobile danger is off", (1, 5)),
        ("it is 555-123-2002", "it is 555-123-202", (1, 12)),
        ("02139", "2139", (1, 5)),
        ("2.5 GB", "25 GB", (1, 4)),
        ("4 PM", "4 AM", (1, 2)),
        ("I can", "I can't", (1, 2)),
        ("yes please", "", (2, 2)),
        ("😊", "thank you", (2, 0)),
        ("", "", (0, 0)),
    ],
)
def test_errors_are_counted_against_the_words_said(said, heard, expected):
    assert word_errors(said, heard) == expected


@pytest.mark.parametrize(
    ("said", "heard", "expected"),
    [
        ("मेरा नाम राम है", "मेरी नीम रोम हो", (4, 4)),
        ("मुझे पानी चाहिए", "मुझे पान चाहिए", (1, 3)),
        ("मैं जा", "मैं जी", (1, 2)),
        ("நான் பால்", "நான் பல்", (1, 2)),
        ("كَتَبَ", "كُتُب", (1, 1)),
        ("мой дом", "мои дом", (1, 2)),
        ("tôi bán xe", "tôi bạn xe", (1, 3)),
        ("我想买手机", "我想卖手机", (1, 5)),
        ("我想买手机", "我想 买 手机。", (0, 5)),
        ("かぎです", "かきです", (1, 4)),
        ("ข้าว", "ขาว", (1, 3)),
        ("저는 밥 먹어요", "저는 밤 먹어요", (1, 3)),
        ("Søren Núñez", "Soren Nunez", (0, 2)),
        ("caf\u00e9 noir", "cafe\u0301 noir", (0, 2)),
    ],
)
def test_errors_are_counted_in_every_script(said, heard, expected):
    assert word_errors(said, heard) == expected


sentences = st.lists(st.sampled_from(["my", "phone", "has", "no", "signal"]), min_size=1).map(
    " ".join
)


@given(sentences, sentences)
def test_plain_words_have_the_usual_error_rate(said, heard):
    errors, words = word_errors(said, heard)
    assert errors / words == pytest.approx(jiwer.wer(said, heard))


def test_the_alignment_points_at_the_words_that_differ():
    said, heard = "My data costs $15, sadly.", "Well, my danger costs sixteen dollars."
    pairs = [(said[slice(*m.said)], heard[slice(*m.heard)]) for m in word_alignment(said, heard)]
    assert pairs == [("", "Well"), ("data", "danger"), ("$15", "sixteen dollars"), ("sadly", "")]


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("The refund is $1.5M.", "The refund is $1.5 million."),
        ("$5K", "$5,000"),
        ("It is -$15.00", "It is minus $15."),
        ("Option #1", "Option number 1"),
        ("$184/person", "$184 per person"),
        ("$10–15", "$10 to $15"),
        ("from 2 to 4", "from 2-4"),
        ("from 9 to 5", "from 9-5"),
        ("Monday to Friday", "Monday-Friday"),
        ("suite three five", "suite 3-5"),
    ],
)
def test_writing_down_what_was_spoken_is_no_error(said, heard):
    assert word_errors(said, heard)[0] == 0
    assert word_alignment(said, heard) == []


SHORT_FORMS = (
    "$1.5M $5K -$15.00 #1 US$5 N/A $10–15 $5/mo <= 1/2 1990s e.g. 5-7 ~~no~~ OR 4G *67 3:05"
)
short_forms = st.sampled_from(SHORT_FORMS.split()) | st.text("aAI019 $#/-.,:%\n", max_size=6)


@given(st.lists(short_forms, max_size=6).map(" ".join))
def test_perfect_recognition_of_any_text_is_no_error(text):
    assert word_errors(text, spoken_form(text))[0] == 0
    assert word_alignment(text, spoken_form(text)) == []


def test_a_real_error_beside_a_short_form_is_the_only_one_counted_and_marked():
    said, heard = "Option #1 has more data", "Option number one has more danger"
    [mismatch] = word_alignment(said, heard)
    assert said[slice(*mismatch.said)] == "data"
    assert word_errors(said, heard)[0] == 1


@pytest.mark.parametrize(
    ("said", "heard"),
    [("5-7 days", "57 days"), ("from 2 to 4", "from 24"), ("57 days", "5 to 7 days")],
)
def test_a_range_is_not_the_number_that_its_digits_make(said, heard):
    assert word_errors(said, heard)[0] == 1
    assert not tells(said, heard)
