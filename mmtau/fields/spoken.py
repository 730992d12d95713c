"""Text as a person would say it on the phone, so that a synthesiser can't misread it."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from mmtau.fields.layout import URL, has_table, sentences
from mmtau.fields.vocabulary import (
    CARDINALS,
    CURRENCIES,
    DIGITS,
    FUNCTION_WORDS,
    MONTH_NUMBERS,
    MONTHS,
    STREET_WORDS,
    SYMBOLS,
    UNITS,
    word_set,
)

Match = re.Match[str]
Replacement = str | Callable[[Match], str]

_WORDS_IN_A_MINUTE = 150
# Digits and the letters of an initialism take about as long as a word each.
_SPOKEN_WORD = re.compile(r"\d|[A-Z](?![a-z])|[^\W\d_]++(?:['’][a-z]++)?")
_CODE = re.compile(r"```|~~~|\b[a-z]++(?:_[a-z]++)++\(|[{\[]\s*+\"\w++\"\s*+:")
_MARKS = {".": "dot", "_": "underscore", "-": "dash", "+": "plus", "@": "at", "/": "slash"}
_MARKS |= {":": "colon", "?": "question mark", "=": "equals", "&": "and", "%": "percent"}
_SAID_AS_WORDS = (FUNCTION_WORDS - {"id", "am", "us", "ok"}) | word_set(
    """sim pin ram led all any bad do end fix get go new of off one out two too try use way why
    active always amoled before cancel change denied failed locked really refund return urgent"""
)
_SHORTHAND = {"e.g.": "for example", "i.e.": "that is", "w/o": "without", "w/": "with"}
_SHORTHAND |= {"n/a": "not applicable", "24/7": "twenty-four seven", "and/or": "and or"}
_SHORTHAND |= {"mr.": "Mister", "mrs.": "Missus", "vs.": "versus", "approx.": "approximately"}
_SCALES = {"K": "thousand", "M": "million", "B": "billion"}
_OPEN, _CLOSE = "\x02", "\x03"
_CHARACTER = rf"(?:[A-Z]|{'|'.join(CARDINALS)})"
_NUMBER = r"(?:\d{1,3}(?:,\d{3})++|\d++)(?:\.\d++)?"
_MONTH = "|".join(name.title() for name in MONTH_NUMBERS)
_HALF_OF_DAY = r"[ ]?([ap])(?:m\b|\.m\b(?:\.(?![ ](?-i:[A-Z])|$))?)"


@lru_cache(maxsize=256)
def spoken_form(text: str) -> str:
    """What a synthesiser should be given; empty if nothing is speakable."""
    lines = [line for line in map(_say, sentences(unicodedata.normalize("NFKC", text))) if line]
    closed = [line if line[-1] in ".!?:;," else f"{line}." for line in lines[:-1]]
    return " ".join(closed + lines[-1:])


def unlistenable(text: str) -> list[str]:
    """Why a caller couldn't follow this reply by ear; empty if they could."""
    faults = {
        "table": has_table(text),
        "URL": URL.search(text),
        "code": _CODE.search(text),
        "a minute of speech or more": len(_SPOKEN_WORD.findall(text)) >= _WORDS_IN_A_MINUTE,
    }
    return [reason for reason, present in faults.items() if present]


def _say(line: str) -> str:
    for rules in (_ADDRESSES, _NUMBERS, _WORDS):
        if rules is not _NUMBERS or re.search(r"\d", line):
            for pattern, replacement in rules:
                line = pattern.sub(replacement, line)
    return line.strip() if any(map(str.isalnum, line)) else ""


@lru_cache(maxsize=1024)
def _in_words(number: int, form: str = "cardinal") -> str:
    from num2words import num2words

    words: str = num2words(number, to=form)
    return words.replace(",", "").replace(" and ", " ").replace("oh-", "oh ")


def _digits(digits: str) -> str:
    """One by one, in groups of three, of which the last may be of four or five."""
    groups = re.findall(r"\d{4,5}$|\d{1,3}", digits)
    return ", ".join(" ".join(DIGITS[int(digit)] for digit in group) for group in groups)


def _letters(letters: str) -> str:
    # Unless a comma follows it, synthesisers take an A for the article.
    return ", ".join(letters.upper())


def _amount(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    words = _in_words(int(whole or 0)) if len(whole) < 15 else _digits(whole)
    return f"{words} point {_digits(fraction).replace(',', '')}" if fraction else words


def _spelled(text: str, keep_words: bool = False) -> str:
    """Character by character. With `keep_words`, only what isn't a word is spelled."""
    said = []
    for piece in re.findall(r"\d+|[^\W\d_]+|.", text):
        if piece.isdecimal():
            said.append(_digits(piece))
        elif piece.isalpha():
            is_word = keep_words and len(piece) > 1 and re.search("[aeiouy]", piece)
            said.append(piece if is_word else _letters(piece))
        elif piece in _MARKS:
            said.append(_MARKS[piece])
    return ", ".join(said)


def _whole(identifier: str) -> str:
    """Marks where an identifier starts and ends, until its neighbours are known."""
    return f"{_OPEN}{identifier}{_CLOSE}"


def _url(match: Match) -> str:
    return _spelled(match[0], keep_words=True).replace(", dot, ", " dot ")


def _email(match: Match) -> str:
    domain = _spelled(match[2].lower(), keep_words=True).replace(", dot, ", " dot ")
    return _whole(f"{_spelled(match[1])}, at {domain}")


def _snake_case(match: Match) -> str:
    """A user id is spelled; `gift_card_123` keeps its words; `toggle_data` is only words."""
    if not re.search(r"\d$", match[0]):
        return match[0].replace("_", " ")
    is_user = re.fullmatch(r"[^_]+_[^_]+_\d{4}", match[0])
    return _whole(_spelled(match[0], keep_words=not is_user))


def _date(year: str, month: str, day: str, otherwise: str) -> str:
    if int(month) > 12:
        month, day = day, month
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31):
        return otherwise
    return f"{MONTHS[int(month) - 1]} {_in_words(int(day), 'ordinal')}, {_year(year)}"


def _year(year: str) -> str:
    return _in_words(int(year), "year")


def _named_date(match: Match) -> str:
    date = f"{MONTHS[MONTH_NUMBERS[match[1].lower()] - 1]} {_in_words(int(match[2]), 'ordinal')}"
    return f"{date}, {_year(match[3])}" if match[3] else date


def _time(match: Match) -> str:
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    if not half and (hour > 12 or match[1].startswith("0")):
        half = "p" if 12 < hour < 24 else "a"
    words = [_in_words(hour % 12 or 12)]
    if minute:
        words.append(_in_words(minute) if minute > 9 else f"oh {DIGITS[minute]}")
    if half or not minute:
        words.append(f"{half.upper()}M" if half else "o'clock")
    return " ".join(words) + " "


def _money(match: Match) -> str:
    currency = CURRENCIES[match["sign"]]
    whole, _, cents = match["number"].partition(".")
    minus = "minus " if match["minus"] else ""
    if match["scale"] or len(cents) > 2:
        scale = (match["scale"] or "").strip()
        scale = _SCALES.get(scale.upper(), scale)
        return f" {minus}{_amount(match['number'])} {scale} {currency}s "
    parts = [_counted(whole or "0", currency)]
    if cents.strip("0"):
        small = _counted(cents.ljust(2, "0"), "cent")
        parts = [*parts, small] if whole.strip("0") or currency != "dollar" else [small]
    return f" {minus}{' and '.join(parts)} "


def _counted(number: str, unit: str) -> str:
    words = _amount(number)
    invariable = unit.endswith(("second", "hertz", "feet"))
    return f"{words} {unit}" if words == "one" or invariable else f"{words} {unit}s"


def _digit_groups(match: Match) -> str:
    """`3-4` is a range, but `555-0196` and `5-5-5` are digits."""
    groups = re.findall(r"\d+", match[0])
    if len(groups) == 2 and "." not in match[0] and all(len(group) <= 4 for group in groups):
        plain = all(group[0] != "0" and len(group.rstrip("0")) <= 2 for group in groups)
        if plain and int(groups[0]) < int(groups[1]):
            return " to ".join(groups)
    pause = " " if all(len(group) == 1 for group in groups) else ", "
    return _whole(pause.join(map(_digits, groups)))


def _mixed(match: Match) -> str:
    """`5G` and `i5` are said as they stand; anything longer is a code."""
    if short := re.fullmatch(r"([1-9]\d?)([^\W\d_])|([^\W\d_])([1-9]\d?)", match[0]):
        said = f"{short[1] or short[3].upper()} {short[4] or short[2].upper()}"
        return re.sub(r"\bA\b", "A,", said)
    has_word = len(match[0]) > 6 and re.search("[a-z]{4}", match[0])
    return _whole(_spelled(match[0], keep_words=bool(has_word)))


def _number(match: Match) -> str:
    number = match[0]
    if number.isdecimal() and len(number) > 1:
        if re.fullmatch(r"(19|20)\d\d", number):
            return _year(number)
        is_round = len(number) <= 4 and number.endswith("00")
        if int(number[0]) == 0 or (len(number) > 3 and not is_round):
            return _whole(_digits(number))
    return _amount(number)


def _capitals(match: Match) -> str:
    """Initialisms and six-letter booking codes are spelled; a shouted word isn't."""
    letters, plural = match[1], "'s" if match[2] else ""
    if letters in ("AM", "PM", "ID", "OK"):
        return match[0]
    has_vowel = re.search("[AEIOU]", letters)
    if letters.lower() in _SAID_AS_WORDS or (has_vowel and len(letters) not in (2, 3, 6)):
        return match[0].lower()
    if len(letters) > 4:
        return _whole(_letters(letters))
    return (_letters(letters) if "A" in letters[1:] else "-".join(letters)) + plural


def _shouting(match: Match) -> str:
    return match[0].lower() if _SAID_AS_WORDS & set(match[0].lower().split()) else match[0]


def _street(match: Match) -> str:
    return f"{match[1]} {STREET_WORDS[match[2].lower()].title()}"


def _rules(*rules: tuple[str, Replacement]) -> list[tuple[re.Pattern[str], Replacement]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


# In order: each rule leaves words, which the later ones have no reason to touch.
_ADDRESSES = _rules(
    ("[’‘]", "'"),
    ("[‐‑−]", "-"),
    (f"[\u00ad\u200b-\u200d\ufeff{_OPEN}{_CLOSE}]", ""),
    (URL.pattern, _url),
    (r"(?<![\w.+-])([\w.+-]++)@([\w-]++(?:\.[\w-]++)++)", _email),
    (r"\b[^\W_]++(?:_++[^\W_]++)++", _snake_case),
    (
        rf"(?ai)(?<![\w/])(?:{'|'.join(map(re.escape, _SHORTHAND))})(?![\w/])",
        lambda m: _SHORTHAND[m[0].lower()],
    ),
    (r"\(s\)", "s"),
    (r" ?(?:->|[⇒➔➡⟶]) ?", " to "),
)
_NUMBERS = _rules(
    (
        r"(?<![\w.,$-])(\+1[ -]?)?\(?(\d{3})\)?[ .-]?(\d{3})[ .-](\d{4})\b(?!-\d)",
        lambda m: "plus one " * bool(m[1]) + _whole(_digits(m[2] + m[3] + m[4])),
    ),
    (
        rf"(?<=\w )([A-Z][a-z]++) ({'|'.join(map(str.title, STREET_WORDS))})\b(?! ?\.? [A-Z])",
        _street,
    ),
    (r"(?<=\d{4}-\d\d-\d\d)[T ](?=\d\d?:)", " at "),
    (r"(?<=\d) (?=\d)", ", "),
    (r"\b((?:19|20)\d\d)[-/](\d\d?)[-/](\d\d?)\b", lambda m: _date(m[1], m[2], m[3], m[0])),
    (r"\b(\d\d?)[-/](\d\d?)[-/]((?:19|20)\d\d)\b", lambda m: _date(m[3], m[1], m[2], m[0])),
    (r"(?<=[\dmM])–(?=\$?\d)|(?:(?<=[ap]m|[AP]M)|(?<=:\d\d))-(?=\d)|(?<=\d)-(?=\$\d)", " to "),
    (
        rf"\b({_MONTH})\.? (0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?\b(?![:.]\d)"
        r"(?:,? ((?:19|20)\d\d)\b)?",
        _named_date,
    ),
    (rf"(?i)\b([01]?\d|2[0-4]):([0-5]\d)(?::[0-5]\d)?(?!\d)(?:{_HALF_OF_DAY})?", _time),
    (rf"(?i)\b(1[0-2]|0?[1-9])(?:\.([0-5]\d))?{_HALF_OF_DAY}", _time),
    (r"([$€£])-(?=\d)", r"-\1"),
    (rf"([$€£])({_NUMBER})-(?=\d)", r"\1\2 to \1"),
    (r"(?<=\d)/(?=person|month|day|night|year|line|bag|passenger|GB)", " per "),
    (
        rf"(?P<minus>(?<!\S)-)?(?P<sign>[$€£]) ?(?P<number>{_NUMBER}|\.\d++)"
        r"(?P<scale>[kKMB]\b| (?:thousand|million|billion)\b)?(?: dollars\b| USD\b)?",
        _money,
    ),
    (r"(?<![\w.])\d++(?:(?:-\d++)++|(?:\.\d++){2,}+)(?!\.\d)", _digit_groups),
    (
        # Six capitals and digits, such as 1234GB, may be a booking code.
        rf"(?<![\w.,])(?![A-Z\d]{{6}}\b)({_NUMBER}) ?((?ai:{'|'.join(UNITS)}))\b",
        lambda m: _counted(m[1], UNITS[m[2].lower()]),
    ),
    (r"\b(\d{1,3})(?:st|nd|rd|th)\b", lambda m: _in_words(int(m[1]), "ordinal")),
    (r"#(?=\d)", " number "),
    (r"\b(?=[^\W\d]*+\d)(?=\d*+[^\W\d])\w++", _mixed),
    (r"(?<!\S)-(?=\d)", "minus "),
    (rf"{_NUMBER}|(?<![\w.])\.\d++", _number),
)
_WORDS = _rules(
    (r"\b[KMGT](?:B|bps)\b", lambda m: UNITS.get(m[0].lower(), m[0])),
    (r"\b[A-Z]{2,}+(?: [A-Z]++\b){2,}+", _shouting),
    (r"\b([A-Z]{2,}+)(s)?\b", _capitals),
    (
        r"(?<![\w'-])[A-Z](?:[ -][A-Z](?![\w'])){2,}+",
        lambda m: _letters(m[0][::2]) if "A" in m[0][1:] else m[0],
    ),
    (rf"[{''.join(SYMBOLS)}]", lambda m: f" {SYMBOLS[m[0]]} "),
    (r"(?<=[\w\x03])/(?=[\w\x02])|[—–()\[\]]|(?<!\S)[-/]++(?!\S)", ", "),
    # Python counts the vowel signs of many scripts as no letters.
    (rf"[^\w\s.,;:!?'\u0300-\u036f\u0900-\u0eff{_OPEN}{_CLOSE}-]", " "),
    # The pause between an identifier and more letters or digits must outlast those within it.
    (rf"{_CLOSE}[\s,]*+(?={_OPEN}|(?!I[ ']){_CHARACTER}\b)", "; "),
    (rf"\b((?!I\b){_CHARACTER})[\s,]++{_OPEN}", r"\1; "),
    (f"[{_OPEN}{_CLOSE}]", ""),
    (r"\s++", " "),
    (r" (?=[.,;:!?])|^[ .,;:!?]++", ""),
    (r"(?<=[.,;:!?]),++|,++(?=[.;:!?]| ?$)", ""),
)
