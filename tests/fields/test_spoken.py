import pytest

from mmtau.fields import spoken_form, unlistenable

TABLE = "| Flight | Price |\n|---|--:|\n| HAT139 | $15 |\n| HAT002 | $20 |"


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("555-123-2002", "five five five, one two three, two zero zero two"),
        ("02139", "zero two one three nine"),
        ("#W0089143", "W, zero zero eight, nine one four three"),
        ("3RK2A9", "three, R, K, two, A, nine"),
        ("IFOYYZ", "I, F, O, Y, Y, Z"),
        ("D-A-V-I-S", "D, A, V, I, S"),
        ("lu_ng_0935", "L, U, underscore, N, G, underscore, zero nine three five"),
        ("gift_card_123", "gift, underscore, card, underscore, one two three"),
        ("al.b2@example.com", "A, L, dot, B, two, at example dot com"),
        ("C1001, 19122", "C, one zero zero one; one nine one two two"),
        ("$15", "fifteen dollars"),
        ("$1.01", "one dollar and one cent"),
        ("$1,286.50", "one thousand two hundred eighty-six dollars and fifty cents"),
        ("-$0.99", "minus ninety-nine cents"),
        ("$-16.63", "minus sixteen dollars and sixty-three cents"),
        ("$5-10", "five dollars to ten dollars"),
        ("$1.5M", "one point five million dollars"),
        ("$184/person", "one hundred eighty-four dollars per person"),
        (
            "2.5GB at 275 Mbps",
            "two point five gigabytes at two hundred seventy-five megabits per second",
        ),
        ("4G/5G at 80%", "four G, five G at eighty percent"),
        ("APN, MMS, SIM or VPN", "A-P-N, M-M-S, sim or V-P-N"),
        ("ORD→LAX", "O-R-D to L, A, X"),
        ("PLEASE HOLD ON", "please hold on"),
        ("1985-06-15", "June fifteenth, nineteen eighty-five"),
        ("May 21, 2005", "May twenty-first, two thousand five"),
        ("the 21st", "the twenty-first"),
        ("10:00 AM", "ten AM"),
        ("15:05:00", "three oh five PM"),
        ("At 4 p.m. Then go.", "At four PM. Then go."),
        ("5-7 days", "five to seven days"),
        ("20 5", "twenty, five"),
        ("See www.example.com/help.", "See W, W, W dot example dot com, slash, help."),
        ("Run `check_status()` 👍🏽 **now**!", "Run check status, now!"),
        ("## Steps\n1. Open it\n2. Close it", "Steps. First, Open it. Second, Close it"),
        ("- one\n- [two](two.html)\n> three &amp; four", "one. two. three and four"),
        ("19122.", "one nine one two two."),
        ("Ça va, José? 你好", "Ça va, José? 你好"),
    ],
)
def test_text_is_put_as_a_person_would_say_it(text, spoken):
    assert spoken_form(text) == spoken
    assert spoken_form(spoken) == spoken


def test_each_cell_of_a_table_is_read_with_its_heading():
    assert spoken_form(TABLE) == (
        "Flight: H, A, T, one three nine; Price: fifteen dollars. "
        "Flight: H, A, T, zero zero two; Price: twenty dollars"
    )


@pytest.mark.parametrize("text", ["", " \n\t", "😊👍", "✈️", "...", "---\n***", "```\n```", "|-|-|"])
def test_what_has_no_words_is_skipped(text):
    assert spoken_form(text) == ""


def test_a_long_turn_is_not_cut_off():
    text = "Please restart the phone. " * 400 + "Goodbye."
    assert spoken_form(text) == text


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("Your bill is $15. Shall I send it to mia@example.com?", []),
        (TABLE, ["table"]),
        ("Set it to http://mms.example.com/mms.", ["URL"]),
        ("Run check_status() now.", ["code"]),
        ('It returned {"status": "ok"}', ["code"]),
        ("Please restart the phone. " * 30, []),
        ("Please restart the phone. " * 40, ["a minute of speech or more"]),
        ("Item 6086499569. " * 15, ["a minute of speech or more"]),
    ],
)
def test_a_reply_that_cannot_be_followed_by_ear_says_why(text, reasons):
    assert unlistenable(text) == reasons
