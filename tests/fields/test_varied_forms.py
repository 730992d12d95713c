"""Each kind of field in the many forms that callers and recognisers give it."""

import pytest

from mmtau.fields import find, mentions, normalize, spans, tells

FOUND = [
    ("birth_date", "1988-05-10", "5/10/88"),
    ("birth_date", "1988-05-10", "I was born 05-10-88."),
    ("birth_date", "1988-05-10", "five ten eighty-eight"),
    ("birth_date", "1988-05-10", "May 10th, '88"),
    ("birth_date", "1988-05-10", "May tenth, eighty-eight"),
    ("birth_date", "1988-05-10", "May, um, 10th, uh, 1988"),
    ("birth_date", "2005-05-10", "May tenth, oh five"),
    ("birth_date", "1988-05-25", "25/5/88"),
    ("birth_date", "1935-05-10", "5/10/35"),
    ("date", "2035-05-10", "5/10/35"),
    ("date", "1988-05-10", "5.10.88"),
    ("date", "2012-06-15", "15-Jun-12"),
    ("date", "--05-10", "It is due on 5/10."),
    ("time", "15:00", "this afternoon at 3 o'clock"),
    ("time", "19:30", "7:30 tomorrow evening"),
    ("phone", "202-555-0143", "202, um, 555, uh, 0143"),
    ("phone", "202-555-0143", "It's two, um, oh two... uh... triple five, er, oh one four three"),
    ("phone", "202-555-0143", "202. Um, 555, let me see, 0143"),
    ("phone", "202-555-0143", "202 uh 555 uh 0143"),
    ("phone", "202-555-0143", "1-202-555-0143"),
    ("phone", "202-555-0143", "two oh two, treble five, oh one four three"),
    ("phone", "800-555-1200", "one eight hundred, five five five, twelve hundred"),
    ("phone", "888-555-2000", "one, triple eight, five five five, two thousand"),
    ("phone", "+442079460958", "+44 20 7946 0958"),
    ("phone", "+442079460958", "Call +44 (0)20 7946 0958, 2 times."),
    ("phone", "+442079460958", "011 44 20 7946 0958"),
    ("phone", "+447700900123", "plus forty-four, double seven double oh, nine double oh, 123"),
    ("phone", "+919876543210", "+91 98765 43210"),
    ("phone", "+919876543210", "+91-9876543210"),
    ("phone", "+33142685300", "+33 1 42 68 53 00"),
    ("phone", "+6561234567", "+65 6123 4567"),
    ("zip", "19122", "19122-4307"),
    ("zip", "19122", "one nine one two two dash four three oh seven"),
    ("zip", "19122", "one nine, uh, one two two"),
    ("order_id", "#W2378156", "W, um, 237, uh, 8156"),
    ("money", "278.00", "two seven eight dollars"),
    ("money", "278.00", "two seventy-eight dollars"),
    ("money", "205.00", "two oh five euros"),
    ("money", "278.50", "2-7-8 dollars and five zero cents"),
    ("money", "278.25", "two seven eight point two five dollars"),
    ("money", "0.45", "45¢"),
    ("money", "0.50", "It is 50p."),
    ("money", "1.50", "one pound and fifty pence"),
    ("money", "12.50", "12,50 €"),
    ("money", "1234.56", "1.234,56 €"),
    ("money", "1234.56", "1 234,56 €"),
    ("money", "100000.00", "₹1,00,000"),
    ("money", "500.00", "Rs. 500"),
    ("money", "20.00", "EUR 20"),
    ("quantity", "0.5", "1/2 GB"),
    ("quantity", "0.5", "half a gigabyte"),
    ("quantity", "1.75", "1 3/4 inches"),
    ("quantity", "1.75", "one and three quarters"),
    ("email", "anna@example.com", "a double n a at example dot com"),
    ("email", "anna@example.com", "It's A, double N, A, at example dot com."),
    ("email", "bill@example.com", "b i double l at example dot com"),
    ("email", "pat@example.com", "P for Peter, A for apple, T for Tom at example dot com"),
    ("email", "pat@example.com", "P like Paul, A as in Adam, T like in Texas, at example.com"),
    ("email", "mia.li@example.com", "mia period li at example period com"),
    ("email", "mia.li@example.com", "mia full stop li at sign example point com"),
    ("email", "mia@example.com", "It's mia at example dot com period. Thanks."),
    ("email", "mia.li@example.com", "It's, um, mia dot li, uh, at example dot com"),
    ("email", "o'neil@example.com", "Write to 'o’neil@example.com'."),
    ("email", "o'neil@example.com", "o apostrophe neil at example dot com"),
    ("email", "sean.o'neil@example.com", "Sean dot O'Neil at example.com"),
    ("email", "mia+shop@example.com", "mia plus sign shop at example dot com"),
    ("email", "mary-jane@my-host.org", "It is mary-jane at my-host dot org"),
    ("email", "register@example.com", "My email is register at example.com"),
    ("email", "mia@example.com", "Send it to mia at example.com"),
    ("email", "help@example.com", "Reach us at help at example dot com"),
    ("name", "Mei Li", "first name Mei, last name Li"),
    ("name", "Mei Li", "My last name is Li and my first name is Mei."),
    ("name", "Mei Li", "Mei is my first name, Li is my last name."),
    ("email", "mia@gmail.com", "mia at the rate of gmail dot com"),
    ("name", "Mei Li", "Surname: Li. Given name: Mei."),
    ("name", "Mei Li", "first name mei last name li"),
    ("name", "Mei Li", "First name M-E-I, last name L-I."),
    ("name", "Mei Li", "First name May, M-E-I, last name Lee, spelled L-I."),
    ("name", "Shayne Cole", "My name is Shane Cole, that's S-H-A-Y-N-E."),
    ("name", "Shayne Cole", "My name is Shane, S-H-A-Y-N-E, Cole."),
    ("name", "Shayne Cole", "First name Shane, last name Cole, that's S-H-A-Y-N-E."),
    ("name", "John Smyth", "I'm John Smith. The last name is spelled S-M-Y-T-H."),
    ("name", "Shane Cole", "My name is Shane Cole, that's C-O-L-E."),
    ("name", "Maria de la Cruz", "My name is Maria de la Cruz."),
    ("name", "Mary-Jane Cole", "This is Mary-Jane Cole."),
    ("name", "Ji Er", "My name is, um, Ji Er."),
    ("address", "12 North 1st Street", "12 N 1st St"),
    ("address", "12 Saint James Place", "It is 12 St. James Pl., St. Louis."),
    ("address", "12 Main Street", "12 Main St, St. Louis, MO"),
    ("address", "1600 Pennsylvania Avenue Northwest", "1600 Pennsylvania Ave NW, Washington"),
]


@pytest.mark.parametrize(("kind", "value", "text"), FOUND)
def test_a_value_is_found_in_each_of_its_forms(kind, value, text):
    assert find(kind, text) == [value]
    assert mentions(kind, value, text)


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("time", "15:00", "the 3 o'clock"),
        ("time", "15:00", "I am on the three o'clock flight"),
        ("time", "15:30", "the three thirty flight"),
        ("time", "15:30", "It leaves at 3:30."),
        ("date", "2024-05-20", "May 20-22, 2024"),
        ("date", "2024-05-22", "May 20th through the 22nd, 2024"),
        ("date", "--05-22", "20–22 May"),
        ("phone", "+44 20 7946 0958", "020 7946 0958"),
        ("phone", "+91 98765 43210", "nine one, 98765 43210"),
        ("phone", "020 7946 0958", "oh two oh, seven nine four six, oh nine five eight"),
        ("zip", "19122-4307", "1 9 1 2 2, 4 3 0 7"),
        ("quantity", "7", "5-7 days"),
        ("quantity", "5", "5–7 business days"),
        ("quantity", "2", "1.5-2 hours"),
        ("quantity", "175", "125-175 dollars"),
        ("date", "--06-20", "6/15-6/20"),
        ("quantity", "20", "10-20%"),
        ("money", "$10", "$5-10"),
        ("money", "$5", "5 to 10 dollars"),
        ("money", "$15", "It costs 15 a month."),
        ("money", "$15", "a 15-dollar fee"),
        ("money", "$45.99", "I was billed 45.99 twice."),
        ("name", "May Kovacs", "May Kovacs, spelled Mike, Echo Indier, Kilo"),
        ("name", "Søren Kierkegaard", "Soren Kierkegaard"),
        ("name", "Lukasz Weiss", "Łukasz Weiß"),
        ("name", "Đặng Þór", "Dang Thor"),
        ("name", "Mary-Jane Cole", "Mary Jane Cole"),
        ("name", "O'Neil", "O, apostrophe, N, E, I, L"),
        ("name", "Cole", "Shane Cole, that's S-H-A-Y-N-E"),
        ("name", "John Smith", "John Smith, J-S-M-I-T-H at example dot com"),
        ("name", "John Smith", "John Smith, U.S.A."),
        ("address", "St. Louis", "Saint Louis"),
        ("address", "Saint Paul, MN", "St. Paul, Minnesota"),
        ("address", "Port St. Lucie", "Port Saint Lucie"),
        ("address", "12 St. Mark's St.", "twelve Saint Mark's Street"),
        ("address", "N 1st St", "North First Street"),
        ("address", "12 North First Street", "12 N. 1st St."),
        ("address", "400 SW 42nd Ave", "400 southwest forty-second avenue"),
        ("address", "400 Northwest Oak Street", "400 N.W. Oak St"),
        ("address", "5 Mt. Vernon Sq, Ft. Worth", "5 Mount Vernon Square, Fort Worth"),
        ("address", "Omaha, NE", "Omaha, Nebraska"),
    ],
)
def test_a_known_value_is_recognised(kind, value, text):
    assert mentions(kind, value, text)


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("birth_date", "1988-10-05", "5/10/88"),
        ("birth_date", "2088-05-10", "5/10/88"),
        ("date", "1945-06-15", "On June 15, 45 people came."),
        ("date", "2012-10-11", "sort code 10-11-12"),
        ("birth_date", "1930-01-02", "departure 1-2-30 p.m."),
        ("date", "--05-21", "May 20-22"),
        ("time", "15:00", "3 o'clock in the morning"),
        ("time", "15:00", "the 3 AM"),
        ("time", "15:00", "at 03:00"),
        ("time", "15:00", "from 3:00 to 4:00 AM"),
        ("time", "03:00", "this afternoon at 3 o'clock"),
        ("phone", "202-555-0143", "202, um, 555, uh, 0143, uh, 5"),
        ("phone", "202-555-0143", "2-202-555-0143"),
        ("phone", "987-654-3210", "+91 98765 43210"),
        ("phone", "656-123-4567", "+65 6123 4567"),
        ("phone", "+919876543210", "987-654-3210"),
        ("phone", "+442079460958", "+33 20 7946 0958"),
        ("zip", "19122", "19122-430"),
        ("zip", "19122", "19122-43071"),
        ("zip", "19122-4307", "19122-4308"),
        ("money", "$15", "a 15-year-old phone"),
        ("money", "$15", "It is 15 miles away, with 15 items"),
        ("money", "$15", "gate 15, my iPhone 15, order #15"),
        ("money", "$15", "I'm 15."),
        ("money", "$15", "in 15 to 20 minutes"),
        ("money", "$15", "15¢, ¥15 or 15 €"),
        ("money", "$5", "5-7 days"),
        ("money", "$8", "two seven eight dollars"),
        ("money", "$25", "two five dollar bills"),
        ("money", "€50", "12,50 €"),
        ("quantity", "2", "1/2 off"),
        ("quantity", "3", "three quarters"),
        ("quantity", "196", "555-0196 works"),
        ("quantity", "6", "5-7 days"),
        ("name", "Jane Cole", "Mary-Jane Cole"),
        ("name", "Jane Cole", "Jane Cole-Smith"),
        ("name", "Jun", "Kim Min-jun"),
        ("name", "Shane Cole", "Shane Cole, that's S-H-A-Y-N-E"),
        ("name", "Shane Cole", "shane cole, spelled s h a y n e"),
        ("name", "Shane Cole", "It's Shane Cole. That's Shane, S-H-A-Y-N-E."),
        ("name", "Ann Lee", "Ann Lee, A-N-N-E"),
        ("name", "May Kovacs", "This is May Kovacs, spelled M-E-I-K-O-V-A-C-S."),
        ("name", "Li Mei", "first name Mei, last name Li"),
        ("address", "12 N 1st St", "12 South First Street"),
        ("address", "12 1st St", "1 21st Street"),
        ("address", "12 1st St", "121 Street"),
        ("address", "12 E St", "12 East Street"),
        ("address", "12 Main St", "12 Main St NW"),
        ("address", "12 Main St", "12 North Main Street"),
    ],
)
def test_another_value_is_not_accepted(kind, value, text):
    assert not mentions(kind, value, text)


@pytest.mark.parametrize(
    "text",
    [
        "You can register at example.com",
        "Register at example dot com.",
        "You need to enrol at example.com",
        "It is available at example.com",
        "It's listed at example.com",
        "I bank at example.com",
        "Get a refund at example.com",
        "See the manual at example.com",
        "Boston at 8 a.m. arriving at noon",
        "Tickets at example.com are cheap",
        "Manuals at example.com/help",
    ],
)
def test_a_website_is_no_email_address(text):
    assert find("email", text) == []


def test_a_phone_number_has_one_normal_form():
    forms = ["+44 20 7946 0958", "+44 (0)20-7946-0958", "0044 20 7946 0958"]
    assert {normalize("phone", form) for form in forms} == {"+442079460958"}


def test_a_span_covers_the_fillers_within_a_value():
    text = "Um, it's 202, um, 555, uh, 0143, uh, yes."
    [(start, end)] = spans("phone", "202-555-0143", text)
    assert text[start:end] == "202, um, 555, uh, 0143"


@pytest.mark.parametrize(
    ("required", "text"),
    [("7", "5-7 days"), ("278", "two seven eight dollars"), ("12,50 €", "12 euros 50")],
)
def test_a_range_or_a_price_in_pieces_tells_its_numbers(required, text):
    assert tells(required, text)


@pytest.mark.parametrize("name", ["jared", "mohammed", "ahmed", "fleming", "sterling", "mable"])
@pytest.mark.parametrize("lead", ["It's", "Sure,", "", "You can reach me on"])
def test_a_name_that_ends_like_a_verb_is_still_an_email_address(lead, name):
    assert find("email", f"{lead} {name} at example dot com") == [f"{name}@example.com"]


@pytest.mark.parametrize(
    ("kind", "text", "meant", "part"),
    [
        ("time", "ten minutes past 3 pm", "15:10", "15:00"),
        ("time", "twenty minutes to 3 pm", "14:40", "15:00"),
        ("time", "ten till 3 pm", "14:50", "15:00"),
        ("time", "five of three pm", "14:55", "15:00"),
        ("time", "a quarter after three pm", "15:15", "15:00"),
        ("time", "open from ten till 3 pm", "15:00", "14:50"),
        ("time", "It is $10 after 3 pm", "15:00", "15:10"),
        ("money", "half a million dollars", "500000.00", "$1,000,000"),
        ("money", "a quarter of a million dollars", "250000.00", "$1,000,000"),
        ("money", "two and a half million dollars", "2500000.00", "$1,000,000"),
        ("money", "a few hundred dollars", None, "$100"),
        ("money", "several hundred dollars", None, "$100"),
        ("money", "a couple of thousand dollars", None, "$1000"),
        ("money", "$5K", "5000.00", "$5"),
        ("money", "£1.5m", "1500000.00", "£1.50"),
        ("quantity", "two dozen", "24", "2"),
        ("quantity", "half a dozen", "6", "0.5"),
        ("quantity", "15 grand", "15000", "15"),
        ("email", "john dot smith@example.com", "john.smith@example.com", "smith@example.com"),
        ("email", "It's jo underscore li@example.com", "jo_li@example.com", "li@example.com"),
        ("email", "anna@example.com dot au", "anna@example.com.au", "anna@example.com"),
        ("email", "anna at example.com, that's A-N-A", "ana@example.com", "anna@example.com"),
        ("email", "anne@example.com, spelled A-N-N", "ann@example.com", "anne@example.com"),
        ("email", "jo.li@example.com, that's L-I", "jo.li@example.com", "li@example.com"),
        ("email", "sara at example.com, Sara with an H", None, "sara@example.com"),
        ("name", "Shane Cole, Shayne with a Y", "Shayne Cole", "Shane Cole"),
        ("name", "Shane Cole, Cole with a K", None, "Shane Cole"),
        ("name", "Ana Cole, with two Ns", None, "Ana Cole"),
        ("name", "Shayne Cole, with a Y", "Shayne Cole", "Shane Cole"),
        ("name", "I'm Jo Cole with a T-Mobile plan", "Jo Cole", "Jo Colt"),
        ("name", "first name Mei, last name Li Wang", "Mei Li Wang", "Mei Li"),
        ("name", "first name Mary Jane, last name Cole", "Mary Jane Cole", "Jane Cole"),
    ],
)
def test_the_words_around_a_value_can_change_it(kind, text, meant, part):
    assert find(kind, text) == ([meant] if meant else [])
    assert meant is None or mentions(kind, meant, text)
    assert not mentions(kind, part, text)
