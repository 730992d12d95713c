"""English words that help to identify a nearby value. For example, `born` signals a birth date.

A list named `BEFORE_X` has words that typically come before an X, and `AFTER_X` has words that
typically follow one.
"""

from mmtau.fields.locales.conventions import basics
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, word_set

HESITATIONS = word_set(basics("en").hesitations)
# Phrases that count as fillers only where commas set them off.
ASIDES = basics("en").asides
# Words that mean the same when said twice. None is an answer, a negation, a name or a value.
REPEATABLE = word_set(basics("en").repeatable)

# Dates
BIRTH = word_set("born birth birthday birthdate dob")
BEFORE_DATE = word_set("on by until till due since before after dated starting effective")
VERBS_BEFORE_DATE = word_set(
    """arrive arrives arrived arriving leave leaves leaving depart departs departed departing ship
    ships shipped shipping returns returning start starts started begin begins end ends ended
    delivered placed ordered booked scheduled renews"""
)
# Words that show the "1/2" before them to be a fraction.
AFTER_FRACTION = word_set("of off price full inch inches hour hours mile miles cup day percent")
RANGE_LINKS = word_set("to through thru")

# Times
BEFORE_TIME = word_set("the at by around about until till before after for from")
# The words between minutes and their hour: "ten past three", "ten till three".
MINUTES_AFTER = word_set("past after")
MINUTES_BEFORE = word_set("to till til before of")
# Words before opening hours: "open ten till three".
BEFORE_HOURS = word_set("from between open hours daily weekdays")

# Amounts
VAGUE_COUNTS = word_set("few several couple many")
# Words that show a "one" to be a pronoun or part of a set phrase, and not a count.
BEFORE_PRONOUN_ONE = word_set("which this that the a an no any every each another either your my")
AFTER_ONE_IN_A_SET_PHRASE = word_set("moment second sec another") | {
    "more thing",
    "more question",
    "more moment",
    "last thing",
    "last question",
    "of our",
    "of my",
}
# A number without a currency can be a price only if it follows a word in BEFORE_PRICE and precedes
# a word in AFTER_PRICE (or punctuation), as in "it costs 15 per month".
BEFORE_PRICE = (FUNCTION_WORDS - {"am", "im", "id"}) | word_set(
    """cost costs costing pay pays paid paying owe owes owed charge charges charged refund refunded
    credit credited bill billed spend spent save saves saved price priced total totals fee fare
    balance amount difference budget of over above below around roughly approximately only exactly
    than between extra additional another plus minus worth within a an say said get got"""
)
AFTER_PRICE = (FUNCTION_WORDS - {"am"}) | word_set(
    """each per a an total altogether fee charge refund credit voucher off back plus including max
    maximum tops today instead before after apiece monthly"""
)

# Email addresses
EMAIL = word_set("email emails mail address username")
SENDING = EMAIL | word_set("send sent sending write forward change changed update updated receipt")
BEFORE_EMAIL = EMAIL | word_set(
    "is its thats be was use using try under with as at or and not yes yeah contact said have"
)
# Words before "at example.com" that show it to be a website. Each verb form is listed, because a
# rule for the endings -ed and -ing would also match names such as Jared and Fleming.
BEFORE_WEBSITE = word_set(
    """register online available shop visit apply buy bought pay paid book order login log sign up
    out more look see find found check track download subscribe enroll start sold free cheaper live
    open back work works account website site page store form app details information only
    listed posted located hosted published offered provided described explained documented shown
    displayed stored saved purchased ordered booked registered enrolled tracked managed updated
    changed cancelled canceled checked viewed downloaded submitted completed processed handled
    requested returned redeemed renewed activated created opened started placed priced advertised
    accepted reached contacted looked tried worked shopped applied logged signed shopping booking
    ordering looking working registering paying buying checking tracking starting waiting pending
    selling streaming browsing trying applying accessible visible possible payable downloadable
    viewable redeemable reachable unavailable"""
)

# Names
NAME_PARTICLES = word_set("van von der den de del della di da dos du la le bin ibn al el ter")
FIRST_NAME_LABELS = word_set("first given")
LAST_NAME_LABELS = word_set("last family")
ANNOUNCES_SPELLING = word_set("spell spelled spelt spelling thats")
# What may stand between a name and its spelling.
BEFORE_SPELLING = ANNOUNCES_SPELLING | word_set(
    "that which is its it name my the and no sorry but actually ill let me you first last with"
)
# Words that are often capitalised in a call, but are not names.
NOT_NAMES = FUNCTION_WORDS | word_set(
    "good morning afternoon evening mode data network service settings calling saver card"
)
TITLES = word_set("mr mrs ms miss dr")

# Words that come before the number of a room, as in "Suite 200".
ROOMS = word_set("suite ste apartment apt unit")
# Words that come before a letter which is a value by itself, as in "size L".
LETTERED = word_set("size option plan gate seat type class zone terminal")
# State codes that are also words or abbreviations of something else.
STATE_LOOKALIKES = word_set("ok id hi in or me oh")
# Capitalised words before ", OK" that are not towns.
INTERJECTIONS = word_set("great good fine perfect alright done understood cool")

# Words that show a * or # to be a key of the phone.
KEYPAD = word_set("press presses pressing dial dialing dialling hit tap enter key keys keypad")
