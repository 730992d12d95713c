"""The English words for numbers, dates, letters, symbols, units and the parts of an address."""


def word_set(words: str) -> frozenset[str]:
    """Returns the set of the words in a string, which is shorter to write than a literal."""
    return frozenset(words.split())


def _listed(words: str) -> list[str]:
    return words.split()


def _pairs(entries: str) -> dict[str, str]:
    """Turns `mon monday, tue tuesday` into a dictionary. A key is an entry's first word."""
    return dict(entry.strip().split(" ", 1) for entry in entries.split(","))


def _month_numbers() -> dict[str, int]:
    """Maps each month's name and its short forms to its number."""
    numbers = {}
    for number, name in enumerate(MONTHS, 1):
        numbers[name.lower()] = number
        numbers[name[:3].lower()] = number
    return numbers | {"sept": 9}


def _denominators() -> dict[str, int]:
    denominators = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4}
    for word, value in ORDINALS.items():
        if value in (3, 4, 5, 6, 8, 10, 16):
            denominators |= {word: value, f"{word}s": value}
    return denominators


DIGITS = _listed("zero one two three four five six seven eight nine")
_TEENS = _listed("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
_TENS = _listed("twenty thirty forty fifty sixty seventy eighty ninety")
CARDINALS = (
    {word: value for value, word in enumerate(DIGITS + _TEENS)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
)
_IRREGULAR_ORDINALS = _pairs(
    "one first, two second, three third, five fifth, eight eighth, nine ninth, twelve twelfth"
)
ORDINALS = {
    _IRREGULAR_ORDINALS.get(word, word.replace("ty", "tie") + "th"): value
    for word, value in CARDINALS.items()
}
# The words for the denominator of a common fraction, such as "thirds".
DENOMINATORS = _denominators()
# Words that multiply the number before them.
MULTIPLIERS = {word: value for word, value in CARDINALS.items() if value >= 100} | {
    "dozen": 12,
    "grand": 1000,
    "lakh": 10**5,
    "lakhs": 10**5,
    "crore": 10**7,
    "crores": 10**7,
}
# Letters that multiply a price, as in $5K.
PRICE_SUFFIXES = _pairs("k thousand, m million, b billion, bn billion")

MONTHS = _listed(
    "January February March April May June July August September October November December"
)
MONTH_NUMBERS = _month_numbers()
WEEKDAYS = _pairs(
    """mon monday, tue tuesday, tues tuesday, wed wednesday, thu thursday, thur thursday,
    thurs thursday, fri friday, sat saturday, sun sunday"""
)
PARTS_OF_DAY = _pairs("morning am, afternoon pm, evening pm")

SPELLING_ALPHABET = word_set(
    """alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike
    november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu"""
)
# Those of its words that are seldom a name or an ordinary word, unlike "Mike" and "hotel".
SPELLING_ONLY = word_set("alpha alfa bravo echo foxtrot tango whiskey whisky xray yankee zulu")
# How a recogniser may write a letter that was said by its name.
LETTER_NAMES = _pairs(
    """ay a, bee b, be b, cee c, see c, sea c, dee d, ee e, ef f, eff f, gee g, aitch h, eye i,
    jay j, kay k, el l, ell l, em m, en n, oh o, pee p, pea p, cue q, queue q, ar r, are r, ess s,
    tee t, tea t, you u, vee v, ex x, why y, zee z, zed z"""
)
# The words for punctuation that are said within a code or an email address.
SEPARATORS = _pairs(
    "underscore _, dot ., period ., dash -, hyphen -, plus +, slash /, apostrophe '"
)
TWO_WORD_PUNCTUATION = {
    ("full", "stop"): "period",
    ("at", "sign"): "at",
    ("at", "symbol"): "at",
    ("plus", "sign"): "plus",
    ("minus", "sign"): "dash",
}
SYMBOLS = _pairs(
    """_ underscore, @ at, & and, % percent, + plus, = equals, × times, ÷ over, → to, ↔ to,
    ° degrees, ≈ about, ¢ cents, ± plus or minus, ≤ at most, ≥ at least"""
)
SYMBOLS_BEFORE_NUMBERS = _pairs("~ about, < less than, > more than")

UNITS = _pairs(
    """kb kilobyte, mb megabyte, gb gigabyte, tb terabyte, kbps kilobits per second,
    mbps megabits per second, gbps gigabits per second, hz hertz, mhz megahertz, ghz gigahertz,
    mah milliamp hour, mp megapixel, kg kilogram, lb pound, lbs pound, oz ounce, ml milliliter,
    cm centimeter, km kilometer, ft feet, hr hour, hrs hour, min minute, mins minute,
    mg milligram, mcg microgram, kwh kilowatt hour"""
)
ABBREVIATIONS = _pairs(
    """mr mister, mrs missus, vs versus, approx approximately, etc etcetera, ok okay,
    eg for example, ie that is, gig gigabyte, gigs gigabyte, ext extension"""
)

STREET_WORDS = _pairs(
    """st street, ave avenue, rd road, dr drive, ln lane, blvd boulevard, ct court, pl place,
    hwy highway, pkwy parkway, cir circle, ter terrace, sq square, trl trail, plz plaza,
    fwy freeway, expy expressway, ste suite, apt apartment, bldg building"""
)
# Abbreviations that start a name, as in "St. Louis".
BEFORE_PLACE_NAME = _pairs("st saint, dr doctor, mt mount, ft fort")
COMPASS_POINTS = _pairs(
    "n north, s south, e east, w west, ne northeast, nw northwest, se southeast, sw southwest"
)
STATES = _pairs(
    """al alabama, ak alaska, az arizona, ar arkansas, ca california, co colorado, ct connecticut,
    de delaware, dc district of columbia, fl florida, ga georgia, hi hawaii, id idaho, il illinois,
    in indiana, ia iowa, ks kansas, ky kentucky, la louisiana, me maine, md maryland,
    ma massachusetts, mi michigan, mn minnesota, ms mississippi, mo missouri, mt montana,
    ne nebraska, nv nevada, nh new hampshire, nj new jersey, nm new mexico, ny new york,
    nc north carolina, nd north dakota, oh ohio, ok oklahoma, or oregon, pa pennsylvania,
    ri rhode island, sc south carolina, sd south dakota, tn tennessee, tx texas, ut utah,
    vt vermont, va virginia, wa washington, wv west virginia, wi wisconsin, wy wyoming,
    pr puerto rico, gu guam, usa united states"""
)

# Common words that are never part of a name or an address, and never the thing that a number
# counts.
FUNCTION_WORDS = word_set(
    """about actually again also am and are as at be because been but by can correct could did
    does for from had has have hello her here heres hey hi him his how id if ill im in is isnt it
    its ive just me my no not now oh ok okay on or our please right sir so sorry spelled spelt sure
    thank thanks that thats the their them then there these they this to uh um under us was we well
    were what when where which who why with would yeah yes you your"""
)

AIRPORTS = {
    "SFO": "San Francisco",
    "JFK": "New York",
    "LAX": "Los Angeles",
    "ORD": "Chicago",
    "DFW": "Dallas",
    "DEN": "Denver",
    "SEA": "Seattle",
    "ATL": "Atlanta",
    "MIA": "Miami",
    "BOS": "Boston",
    "PHX": "Phoenix",
    "IAH": "Houston",
    "LAS": "Las Vegas",
    "MCO": "Orlando",
    "EWR": "Newark",
    "CLT": "Charlotte",
    "MSP": "Minneapolis",
    "DTW": "Detroit",
    "PHL": "Philadelphia",
    "LGA": "LaGuardia",
}
"""The name by which each airport of the airline domain is known, by its code."""
