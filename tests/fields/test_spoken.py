import pytest

from mmtau.fields import spoken_form, word_errors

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
        ("$5k-10k", "five thousand dollars to ten thousand dollars"),
        ("R$ 20,50", "twenty reais and fifty centavos"),
        ("C$20", "twenty Canadian dollars"),
        ("4/5 stars", "four out of five stars"),
        (
            "3/15/24-3/20/24",
            "March fifteenth, twenty twenty-four to March twentieth, twenty twenty-four",
        ),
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


NATURAL = [
    ("It leaves 3/4 at 5 pm", "It leaves March fourth at five PM"),
    ("It arrives 1/2.", "It arrives January second."),
    ("Friday, 1/2", "Friday, January second"),
    ("That leaves 1/2 of it", "That leaves one half of it"),
    ("after 1/2 hour", "after one half hour"),
    ("<= 50 lbs", "at most fifty pounds"),
    ("< 5", "less than five"),
    (">= 3 bags", "at least three bags"),
    ("if it is > 3", "if it is more than three"),
    ("1-800-FLOWERS", "one, eight hundred, flowers"),
    ("1-888-GO-FEDEX", "one, eight eight eight, go, fedex"),
    ("€1.200", "one thousand two hundred euros"),
    ("$1 000", "one thousand dollars"),
    ("$1 250 000 in all", "one million two hundred fifty thousand dollars in all"),
    ("$15 200 minutes", "fifteen dollars two hundred minutes"),
    ("100 Mb/s", "one hundred megabits per second"),
    ("12 MB/s", "twelve megabytes per second"),
    ("$5/mo", "five dollars per month"),
    ("$5/seat", "five dollars per seat"),
    ("~~$20~~ $15", "fifteen dollars"),
    ("the 1990s", "the nineteen nineties"),
    ("the '80s", "the eighties"),
    ("25 m²", "twenty-five square meters"),
    ("1/2 off", "half off"),
    ("3/4 full", "three quarters full"),
    ("1/3 of it", "one third of it"),
    ("1 1/2 hours", "one and a half hours"),
    ("2½ days", "two and a half days"),
    ("⅝ inch", "five eighths inch"),
    ("45¢", "forty-five cents"),
    ("1¢", "one cent"),
    ("£1.50", "one pound and fifty pence"),
    ("£0.01", "one penny"),
    ("50p", "fifty pence"),
    ("12,50 €", "twelve euros and fifty cents"),
    ("€12,50", "twelve euros and fifty cents"),
    ("1.234,56 €", "one thousand two hundred thirty-four euros and fifty-six cents"),
    ("1 200 €", "one thousand two hundred euros"),
    ("¥500", "five hundred yen"),
    ("₹1,00,000", "one hundred thousand rupees"),
    ("20 EUR", "twenty euros"),
    ("GBP 3.20", "three pounds and twenty pence"),
    ("$5-$10", "five dollars to ten dollars"),
    ("press * then #", "press star then pound"),
    ("Dial *67 first", "Dial star six seven first"),
    ("Enter *#06#.", "Enter star pound zero six pound."),
    ("Use the # key", "Use the pound key"),
    ("Press *Save* now", "Press Save now"),
    ("Call 911", "Call nine one one"),
    ("Dial 611 for help", "Dial six one one for help"),
    ("You have 911 points", "You have nine hundred eleven points"),
    ("ext. 204", "extension two zero four"),
    ("card ending in 2024", "card ending in two zero two four"),
    ("+44 20 7946 0958", "plus four four, two zero, seven nine four six, zero nine five eight"),
    ("+919876543210", "plus nine one, nine eight seven six five, four three two one zero"),
    ("19122-4307", "one nine one two two, dash, four three zero seven"),
    ("born 6/15/85", "born June fifteenth, nineteen eighty-five"),
    ("born 6-15-35", "born June fifteenth, nineteen thirty-five"),
    ("until 1/2/35", "until January second, twenty thirty-five"),
    ("15.06.1985", "June fifteenth, nineteen eighty-five"),
    ("15 Jun 1985", "June fifteenth, nineteen eighty-five"),
    ("June 15, '85", "June fifteenth, nineteen eighty-five"),
    ("due on 5/10", "due on May tenth"),
    ("May 20-22", "May twentieth to twenty-second"),
    ("May 20–22, 2024", "May twentieth to twenty-second, twenty twenty-four"),
    ("20-22 May", "May twentieth to twenty-second"),
    ("May 30 - June 2", "May thirtieth to June second"),
    ("6/15-6/20", "June fifteenth to June twentieth"),
    ("from 6/15 to 6/20", "from June fifteenth to June twentieth"),
    ("2020-2024", "twenty twenty to twenty twenty-four"),
    ("125-175 dollars", "one hundred twenty-five to one hundred seventy-five dollars"),
    ("€5-10", "five euros to ten euros"),
    ("Call 311 or 411", "Call three one one or four one one"),
    ("top 5 May deals", "top five May deals"),
    ("Mon-Fri", "Monday to Friday"),
    ("9-5 PM", "nine to five PM"),
    ("1.5-2 hours", "one point five to two hours"),
    ("~5 days", "about five days"),
    ("Portland, OR", "Portland, Oregon"),
    ("Gary, IN 46402", "Gary, Indiana four six four zero two"),
    ("Austin TX 78701", "Austin Texas seven eight seven zero one"),
    ("from Tulsa, OK to Bangor, ME.", "from Tulsa, Oklahoma to Bangor, Maine."),
    ("Great, OK.", "Great, OK."),
    ("Mei Li, ID 12345", "Mei Li, ID one two three four five"),
    ("12 N. 1st St., St. Louis", "twelve North first Street, Saint Louis"),
    ("20 First Ave NW", "twenty, First Avenue Northwest"),
    ("Ask Dr. Lee", "Ask Doctor Lee"),
    ("o'neil@example.com", "O, apostrophe, N, E, I, L, at example dot com"),
    ("a+b@example.com", "A, plus, B, at example dot com"),
    ("مَرْحَبًا नमस्ते", "مَرْحَبًا नमस्ते"),
]


@pytest.mark.parametrize(("text", "spoken"), NATURAL)
def test_symbols_and_short_forms_keep_their_meaning(text, spoken):
    assert spoken_form(text) == spoken
    assert spoken_form(spoken) == spoken


@pytest.mark.parametrize(("text", "spoken"), NATURAL)
def test_hearing_the_spoken_form_perfectly_is_no_word_error(text, spoken):
    assert word_errors(text, spoken)[0] == 0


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
