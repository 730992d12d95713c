"""Times of day, such as `16:45`."""

from collections.abc import Iterator

from mmtau.fields.kind import ParsedKind
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.spoken.dates import AM_OR_PM
from mmtau.fields.locales.en.vocabulary import DIGITS
from mmtau.fields.parsers.times import half_of_day, times
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import in_words
from mmtau.fields.text.tokens import Found, Tokens

_WORDS_OF_CONTEXT = 6  # How many words around a time are searched for "morning" and the like.


def _say_time(match: Match) -> str:
    """Says a time on the twelve-hour clock. `half` is the `a` of AM or the `p` of PM."""
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    is_24_hour_clock = hour > 12 or match[1].startswith("0")
    if not half and is_24_hour_clock:
        half = "p" if 12 < hour < 24 else "a"
    words = [in_words(hour % 12 or 12)]
    if minute:
        words.append(in_words(minute) if minute > 9 else f"oh {DIGITS[minute]}")
    if half:
        words.append(f"{half.upper()}M")
    elif not minute:
        words.append("o'clock")
    return " ".join(words) + " "


class Time(ParsedKind):
    """A time on the 24-hour clock. `The 3 o'clock` counts as a mention of both 03:00 and 15:00."""

    name = "time"
    title = "Time of day"
    order = 130
    speech_rules = (
        # 15:05, 15:05:00 or 3:05 PM
        (rf"(?i)\b([01]?\d|2[0-4]):([0-5]\d)(?::[0-5]\d)?(?!\d)(?:{AM_OR_PM})?", _say_time),
        # 3 PM or 3.05 PM
        (rf"(?i)\b(1[0-2]|0?[1-9])(?:\.([0-5]\d))?{AM_OR_PM}", _say_time),
    )

    def find(self, tokens: Tokens) -> Iterator[Found]:
        return times(tokens)

    def locate_well_formed(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        hour, minute = normal_form.split(":")
        twelve_hours_earlier = f"{int(hour) - 12:02}:{minute}" if int(hour) > 12 else None
        for found in times(tokens):
            may_mean_it = found.value == twelve_hours_earlier and _may_be_after_noon(tokens, found)
            if found.value == normal_form or may_mean_it:
                yield found


def _may_be_after_noon(tokens: Tokens, time: Found) -> bool:
    """Whether a time such as `at 3:30` can mean PM, because no nearby word says otherwise."""
    if tokens[time.first].text.startswith("0"):
        return False
    for at in range(max(0, time.first - _WORDS_OF_CONTEXT), time.stop + _WORDS_OF_CONTEXT):
        if tokens[at].kind == "edge":  # the end of the text
            break
        is_am = half_of_day(tokens, at)[0] == "am" and tokens[at - 1].text != "i"  # not "I am"
        if is_am or tokens[at].text in ("morning", "night", "tonight"):
            return False
    is_oclock = tokens[time.stop - 1].text in ("oclock", "clock")
    return is_oclock or tokens[time.first - 1].text in context_words.BEFORE_TIME


KIND = Time()
