import pytest

from mmtau.fields import tells


@pytest.mark.parametrize(
    ("required", "text"),
    [
        ("95", "That is ninety-five dollars."),
        ("1286", "The total is $1,286.00."),
        ("1286", "twelve eighty-six"),
        ("23553", "twenty-three thousand, five hundred and fifty-three dollars"),
        ("180.1", "one hundred eighty dollars and ten cents"),
        ("481.50", "$481.5"),
        ("54.04", "fifty-four oh four"),
        ("22.55", "a difference of -$22.55"),
        ("4", "You get four free bags."),
        ("4", "At this point four are left."),
        ("4", "Let me see...4 are left."),
        ("10", "There are 10, 12 or 14."),
        ("286422338955", "two eight six, four two two, three three eight, nine five five"),
        ("02139", "zero two one three nine"),
        ("64GB", "sixty-four gigabytes"),
        ("2.5 GB", "I added 2.50GB."),
        ("20 hours", "a twenty-hour battery"),
        ("Suite 356", "Ste. three fifty-six, 60621"),
        ("943 Maple Drive", "nine four three Maple Dr"),
        ("IL", "Chicago, Illinois"),
        ("mastercard", "your Master Card"),
        ("#W0089143", "order W, zero zero eight, nine one four three"),
        ("2025-02-27", "February twenty-seventh, twenty twenty-five"),
        ("$5", "five dollars"),
    ],
)
def test_required_information_is_told_by_value(required, text):
    assert tells(required, text)


@pytest.mark.parametrize(
    ("required", "text"),
    [
        ("10", "100"),
        ("10", "$10.50"),
        ("10", "one hundred and ten"),
        ("10", "ten thousand"),
        ("10", "It leaves on June 10 at 10 AM."),
        ("50", "$.50"),
        ("5", "I added .5 GB."),
        ("2", "two and a quarter"),
        ("95", "ninety-five cents"),
        ("327", "$3.27"),
        ("327", "three dollars and twenty-seven cents"),
        ("1286", "1,286 dollars and 50 cents"),
        ("1286", "seats 12, 86"),
        ("45.99", "4599"),
        ("4", "HAT004 on May 4th at 4:00 over 4G"),
        ("4", "Steps:\n4. Restart"),
        ("5", "five five five"),
        ("123", "555-123-2002"),
        ("02139", "2139"),
        ("64GB", "164 GB or 6.4 GB or 64 MB"),
        ("20 hours", "one hundred twenty hours"),
        ("Suite 356", "Suite 3567"),
        ("IL", "I will"),
        ("full", "successfully"),
    ],
)
def test_part_of_another_value_tells_nothing(required, text):
    assert not tells(required, text)


@pytest.mark.parametrize(
    ("text", "told", "untold"),
    [
        ("The total is $1, 286.", ["1286"], ["1", "286"]),
        ("I refunded $1, 286.50 to your card.", ["1286.50"], ["1", "286.50", "1286"]),
        ("$1, 286 is due.", ["1286"], ["1", "286"]),
        ("It is $15, 200 minutes included.", ["15", "200"], ["15200"]),
        ("I can offer $100, 200 or 300.", ["100", "200"], ["100200"]),
        ("It is $20 100% refundable, or $30 100GB.", ["20", "30"], ["20100", "30100"]),
        ("It is $20, 555-123-2002 is the number.", ["20"], ["20555"]),
        ("That is 45 dollars and 99.", ["45.99"], ["45", "99"]),
        ("forty-five dollars and ninety-nine", ["45.99"], ["45", "99"]),
        ("45 dollars and 99 minutes", ["45", "99"], ["45.99"]),
        ("between 45 dollars and 99", ["45", "99"], ["45.99"]),
    ],
)
def test_a_price_that_is_written_in_pieces_is_one_amount(text, told, untold):
    assert [amount for amount in told + untold if tells(amount, text)] == told


@pytest.mark.parametrize(
    ("required", "told", "untold"),
    [
        ("$15", "It costs 15 a month.", "a 15-year-old phone"),
        ("$15", "fifteen bucks", "in 15 days, with a 15% fee, for 15 GB"),
        ("$15", "15 dollars", "15 euros"),
        ("$15", "-$15.00", "It is due on the 15."),
        ("$1286", "It is twelve eighty-six.", "twelve eighty-six points"),
        ("€54.04", "fifty-four oh four", "fifty-four oh four dollars"),
        ("1", "You get one free bag.", "One moment please"),
        ("1", "That is one.", "Which one? The cheaper one? No one knows."),
        ("1", "It takes one minute.", "Just one minute, and one more thing."),
        ("1", "the one bag", "One of our agents has that one."),
    ],
)
def test_a_price_must_be_told_as_money_and_a_count_as_a_count(required, told, untold):
    assert tells(required, told)
    assert not tells(required, untold)


@pytest.mark.parametrize(
    ("required", "text"),
    [("7", "5-7 days"), ("278", "two seven eight dollars"), ("12,50 €", "12 euros 50")],
)
def test_a_range_or_a_price_in_pieces_tells_its_numbers(required, text):
    assert tells(required, text)
