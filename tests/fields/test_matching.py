import pytest

from mmtau.fields import find, mentions, normalize, spans

PHONE = "555-123-2002"

HEARD = [
    ("phone", "555-867-4410", "The number is 555, 867, 441, 0, and I have had it for 6 years."),
    ("phone", "555-867-4410", "It's 5.5.5.867.4410. And it's mine."),
    ("phone", "555-867-4410", "It's 555-867-4,410 and it's mine."),
    ("phone", PHONE, "triple five, one two three, two double oh two"),
    ("phone", PHONE, "five five five, one twenty-three, two thousand two"),
    ("phone", PHONE, "Oh, it's +1 (555) 123-2002. One more thing."),
    ("phone", PHONE, "+15551232002"),
    ("phone", PHONE, "**5551232002**, 2 lines"),
    ("phone", PHONE, "５５５-１２３-２００２"),
    ("phone", "800-555-0196", "eight hundred five five five oh one nine six"),
    ("customer_id", "C1001", "My I.D. is see 1,001."),
    ("customer_id", "C1001", "C as in Charlie, ten oh one"),
    ("customer_id", "C1001", "C1001, 555-123-2002"),
    ("order_id", "#W2378156", "My order number is W-2378-156."),
    ("zip", "32245", "3, double, 2, 4, 5."),
    ("zip", "32455", "3, 2, 4, double, 5"),
    ("order_id", "#W2378156", "hash double U2378156"),
    ("order_id", "#W2378156", "double you, 2, 3, 7, 8, 1, 5, 6."),
    ("order_id", "#W0089143", "Cancel order whiskey. 0-0-8-9143. I ordered it by mistake."),
    ("reservation_id", "3RK2T9", "It's three, Romeo, Kilo, two, T as in Tom, nine, I think."),
    ("reservation_id", "B5ODZX", "B five O D Z X"),
    ("reservation_id", "A2SIX9", "Reservation A2SIX9's flights"),
    ("reservation_id", "IFOYYZ", "PLEASE HOLD while I cancel IFOYYZ."),
    ("user_id", "mei_davis_8935", "My user ID is ME. I underscore D-A-V-I-S under score 8,935."),
    ("user_id", "mike_lima_0012", r"It is `mike\_lima\_0012`."),
    ("zip", "19122", "My zip code is 19,122."),
    ("zip", "86825", "ava_ito_0689, 86825, 4TN3QB"),
    ("user_id", "ava_ito_9777", "SGP3YF, ava_ito_9777"),
    ("zip", "60621", "Suite 356, 60621"),
    ("zip", "02139", "oh two one three nine"),
    ("email", "mia.garcia2723@example.com", "It is m-i-a-dot-g-a-r-c-i-a-2-7-2-3 at example.com."),
    ("email", "john.smith@gmail.com", "Send it to John dot Smith at g mail dot com, please."),
    ("email", "kbrown42@yahoo.co.uk", "I signed up with K Brown 42 at Yahoo.co.uk and left."),
    ("email", "a-b+c_d@my-host.org", "Write to <A-b+c_d@my-host.org>."),
    ("name", "John Smith", "Good morning. The account is under John Smith."),
    ("name", "Mary-Ann O'Neil", "Hi, I'm Mary-Ann O'Neil and my phone is dead."),
    ("name", "Garcia", "My last name is spelled G-A-R-C-I-A, I said."),
    ("name", "Mei Davis", "M, E, I; D, A, V, I, S"),
    ("birth_date", "1985-06-15", "I was born on June 15th, 1985."),
    ("birth_date", "1985-06-15", "the fifteenth of June, nineteen eighty-five"),
    ("birth_date", "1985-06-15", "6/15/1985"),
    ("birth_date", "1985-06-15", "15.06.1985"),
    ("birth_date", "2005-05-20", "May the twentieth, two thousand and five"),
    ("birth_date", "1905-09-01", "Sept. 1, nineteen oh five"),
    ("address", "943 Maple Drive", "Ship it to nine forty-three Maple Dr. today."),
    ("date", "--03-25", "You may first try March twenty fifth."),
    ("time", "16:45", "It leaves at 445 p.m."),
    ("time", "08:05", "eight oh five in the morning"),
    ("time", "00:30", "12.30 A.M."),
    ("time", "12:00", "by noon"),
    ("time", "16:30", "at half past four PM"),
    ("time", "23:45", "a quarter to midnight"),
    ("time", "20:00", "eight o'clock tonight"),
    ("date", "--05-10", "on the tenth of may"),
    ("money", "0.50", "It costs $.50."),
    ("quantity", "0.5", "Add point five gigabytes on June 10 at 4 PM."),
    ("quantity", "2.5", "2½ GB"),
    ("money", "45.99", "forty-five dollars and ninety-nine cents for 2 items"),
    ("money", "45.99", "It was 45 dollars 99."),
    ("money", "1250.00", "The refund should have been $1,250.00."),
    ("money", "150.00", "a hundred and fifty bucks"),
    ("money", "1500000.00", "$1.5 million"),
    ("quantity", "2.5", "Add two and a half gigs to L1002."),
    ("quantity", "2.05", "two point oh five GB"),
    ("code", "HAT139", "Flight H, A, T, one three nine leaves on 2024-05-19 at 4:00."),
    ("code", "6086499569", "item 608, 649, 9569"),
    ("code", "gift_card_123", "Use gift underscore card underscore one two three."),
]


@pytest.mark.parametrize(("kind", "value", "text"), HEARD)
def test_a_value_is_read_however_it_was_written_down(kind, value, text):
    assert find(kind, text) == [value]
    assert mentions(kind, value, text)


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("phone", PHONE, "555-123-202"),
        ("phone", PHONE, "555-123-20020"),
        ("phone", PHONE, "1-555-123-2002"),
        ("phone", PHONE, "555-123-2002, 5 and that's all"),
        ("phone", PHONE, "five, five five five, one two three, two zero zero two"),
        ("phone", PHONE, "555-123\n2002"),
        ("zip", "02139", "2139"),
        ("zip", "19122", "555-19122"),
        ("zip", "19122", "$19,122"),
        ("zip", "27500", "275.00 Mbps"),
        ("zip", "10012", "C10012"),
        ("customer_id", "C1001", "ABC1001"),
        ("customer_id", "C1001", "C1001, 2."),
        ("order_id", "#W0089143", "W89143"),
        ("order_id", "#W2378156", "wiki 2378156"),
        ("reservation_id", "ZK3FFW", "Z K three F F W X"),
        ("user_id", "mei_davis_8935", "mei_davis_8935_2"),
        ("name", "John", "Johnson"),
        ("birth_date", "1985-06-15", "June 15th"),
        ("birth_date", "1985-06-15", "June 15, 19850"),
        ("birth_date", "1985-06-15", "June 50th, 1985"),
        ("email", "john.smith@gmail.com", "Mail me at gmail.com or look at www.gmail.com"),
        ("address", "943 Maple Drive", "nine forty-three Maple"),
        ("money", "45.99", "555-45.99"),
        ("time", "04:00", "4 items"),
        ("date", "--05-02", "It may 2 or 3 times"),
        ("date", "--05-10", "All 10 may be returned"),
        ("date", "--06-20", "June 20 1st"),
    ],
)
def test_a_damaged_value_is_neither_accepted_nor_guessed(kind, value, text):
    assert not mentions(kind, value, text)
    assert find(kind, text) == []


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("email", "john.smith@gmail.com", "John Smith at gmail.com"),
        ("phone", PHONE, "+44 555-123-2002"),
        ("email", "smith@gmail.com", "john dot smith at gmail dot com"),
        ("email", "mia@example.com", "mia at example.com.au"),
        ("name", "Johansson", "My name is Johansen."),
        ("name", "Lee", "L-E-E-D-S"),
        ("name", "John", "My name is Johnson, spelled J-O-H-N-S-O-N."),
        ("address", "943 Maple Drive", "1943 Maple Drive"),
        ("address", "943 Maple Drive", "1, 943 Maple Drive"),
        ("address", "943 Maple Drive", "nine, nine, four, three Maple Drive"),
        ("address", "Suite 35", "Suite 3, 5, 6"),
        ("address", "Suite 35", "Suite 35B"),
        ("money", "$15", "15 euros"),
        ("money", "$15", "15 GB for 15 days, at 15% off, from June 15"),
        ("time", "4 PM", "ten past four PM"),
        ("money", "$15", "Why is there a dollar 15 fee?"),
        ("money", "$15", "fifteen dollars and ten cents"),
        ("time", "4:30 PM", "4:30 AM"),
        ("code", "YLCNSG", "REF-YLCNSG-001"),
        ("code", "4410", "555, 867, 4410"),
    ],
)
def test_a_near_value_is_another_value(kind, value, text):
    assert not mentions(kind, value, text)


@pytest.mark.parametrize("text", ["Metformin 500", "Take metformin.", "my metformin 500 mg"])
def test_a_value_made_of_words_is_found_beside_a_number(text):
    assert mentions("code", "metformin", text)


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("user_id", "omar_lopez_3107", "My user ID is Omar Lopez 3107."),
        ("name", "Mei", "This is May Kovacs, spelled M-E-I-K-O-V-A-C-S."),
        ("name", "John Smith", "John Smith 555-123-2002"),
        ("name", "Lee", "L-E-E, 19122"),
        ("name", "José Núñez", "It's Jose Nunez's line."),
        ("address", "12 Elm St, Austin, TX", "twelve Elm Street, Austin, Texas"),
        ("address", "943 Maple Drive", "The new one, 943 Maple Drive"),
        ("address", "943 Maple Drive", "Suite 356, 943 Maple Drive"),
        ("date", "June 15", "1985-06-15"),
        ("birth_date", "1985-06-31", "It is 1985-06-31."),
        ("money", "$150", "Keep it under 150."),
        ("code", "14C", "seat 14, Charlie"),
        ("code", "HAT139", "HAT 139 - 4:00 PM"),
        ("code", "6086499569", '{"item_ids":["1008292230","6086499569"]}'),
    ],
)
def test_a_known_value_is_recognised_in_more_forms(kind, value, text):
    assert mentions(kind, value, text)


def test_neighbouring_values_are_found_apart_once_each_and_in_order():
    text = "555-123-2003, 555-123-2002, 19122 or 555-123-2003"
    assert find("phone", text) == ["555-123-2003", PHONE]
    assert find("zip", text) == ["19122"]


def test_a_name_that_is_said_and_spelled_differently_is_found_both_ways():
    assert find("name", "This is May Kovacs, spelled M-E-I-K-O-V-A-C-S.") == [
        "May Kovacs",
        "Mei Kovacs",
    ]


def test_ordinary_talk_holds_no_identifier():
    text = "Airplane Mode is ON, I have 1000 GB on 4G/3G/2G, and flight HAT139 left June 1, 2024."
    for kind in ("phone", "zip", "customer_id", "order_id", "reservation_id", "email", "name"):
        assert find(kind, text) == []


@pytest.mark.parametrize(
    ("kind", "one", "same", "other"),
    [
        ("phone", PHONE, "+1 (555) 123 2002", "555-123-200"),
        ("order_id", "#W0089143", "w0089143", "#W89143"),
        ("zip", "02139", " 02139 ", "2139"),
        ("user_id", "mike_lima_1", "Mike_Lima_1", "m_l_1"),
        ("name", "José O'Neil", "jose  oneil", "Jose Neil"),
        ("email", "Mia.G@Example.com", "mia.g@example.com", "miag@example.com"),
        ("birth_date", "1985-06-15", "June 15th, 1985", "1985-06-31"),
        ("address", "943 Maple Dr.", "943 maple drive", "934 Maple Drive"),
        ("money", "$1,286.00", "1286", "12.86"),
        ("time", "16:00", "4 p.m.", "4 a.m."),
    ],
)
def test_normal_forms_are_equal_only_for_equal_values(kind, one, same, other):
    assert normalize(kind, one) == normalize(kind, same) != normalize(kind, other)


def test_spans_are_the_characters_that_carry_the_value():
    text = "It's C 1001, that's C as in cat, one double oh one. Not C1002."
    found = [text[start:end] for start, end in spans("customer_id", "C1001", text)]
    assert found == ["C 1001", "C as in cat, one double oh one"]


@pytest.mark.parametrize(
    ("kind", "value", "whole", "with_extra_letter"),
    [
        ("code", "2275533", "Size L, 2275533", "Bravo, 2275533"),
        ("code", "2275533", "It's L, I, N, 2275533", "It's B, 2275533"),
        ("code", "2275533", "Mike, 2275533", "B as in boy, 2275533"),
        ("zip", "19122", "Mike, one nine one, two two", "Bravo, one nine one, two two"),
        ("reservation_id", "K7BM4Q", "Kilo, 7, Bravo, Mike, 4, Q", "Kilo, 7, B, M, 4, Q, Delta"),
        (
            "user_id",
            "an_li_12",
            "Alpha, N, underscore, LI_12",
            "Delta, Alpha, N, underscore, LI_12",
        ),
        ("name", "Lee", "Lima, Echo, Echo", "Lima, Echo, Echo, Sierra"),
        ("name", "Mike Lima", "Oscar, Mike Lima", "Mike, India, Kilo, Echo, Lima, Sierra"),
    ],
)
def test_an_extra_letter_makes_another_value_in_the_spelling_alphabet_too(
    kind, value, whole, with_extra_letter
):
    assert mentions(kind, value, whole)
    assert not mentions(kind, value, with_extra_letter)


def test_double_before_a_comma_repeats_nothing_in_prose():
    assert find("money", "I was charged double, 5 dollars in all.") == ["5.00"]
