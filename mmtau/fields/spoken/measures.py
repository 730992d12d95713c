"""Says numbers, prices, dates and times in a language other than English."""

import re

from mmtau.fields.currencies import BY_CODE, BY_SIGN
from mmtau.fields.locales import cldr
from mmtau.fields.locales.conventions import conventions
from mmtau.fields.parsers.dates import dates
from mmtau.fields.reading import for_measures
from mmtau.fields.reading.amounts import plain_number
from mmtau.fields.reading.number_words import scale_words
from mmtau.fields.reading.rewritten import Rewritten, any_of, compiled, without_accents
from mmtau.fields.reading.times import AM_OR_PM
from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import in_words, mark_identifier, say_digits
from mmtau.fields.text.tokenizer import tokenize

NUMBER = r"\d++(?:[.,]\d++)*+"
_SIGN = f"[{''.join(BY_SIGN)}]"
# Larger numbers are said digit by digit, because text2num can't read them back.
_MOST_DIGITS = 12
_SUFFIXES = {"k": 10**3, "K": 10**3, "M": 10**6}


class Measures:
    """The rules of one language. Each `_say_` method replaces a match of a pattern in `rules`."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._conventions = conventions(language)
        self._scales = scale_words(language)

    def rules(self) -> Rules:
        """Returns the rules for times, prices and numbers with a unit."""
        money, numbers = self._conventions.money, self._conventions.numbers
        code = any_of([*BY_CODE, *money.currencies])
        names = any_of(name for each in money.currencies.values() for name in each.unit)
        units = cldr.units(self._language)
        amount = rf"(?P<number>{NUMBER})(?P<scale>[kKM]\b| {any_of(self._scales)}\b)?"
        return (
            # 9:00-17:00 and $5-$10
            (rf"(?:(?<=:\d\d)|(?<=\d)(?= ?[-–] ?{_SIGN})) ?[-–] ?(?=\W?\d)", f" {numbers.range} "),
            # 9-5 p. m.
            (rf"(?i)(?<=\d)[-–](?=\d\d?(?::\d\d)?{AM_OR_PM})", f" {numbers.range} "),
            # 15:05, 15 h 05 or 3:05 p. m.
            (
                r"(?i)\b(?P<hour>[01]?\d|2[0-3])(?::| ?h ?)(?P<minutes>[0-5]\d)(?::[0-5]\d)?(?!\d)"
                rf"(?:{AM_OR_PM}| ?{any_of([*units['h'], 'h', 'hrs'])}\b)?",
                self._say_time,
            ),
            (rf"(?i)\b(?P<hour>1[0-2]|0?[1-9])(?P<minutes>){AM_OR_PM}", self._say_time),
            # $5/mes
            (rf"({_SIGN}{NUMBER}|\d ?{_SIGN}) ?/ ?(?=[^\W\d]{{2}})", rf"\1 {numbers.per} "),
            (rf"({_SIGN})-(?=\d)", r"-\1"),
            (rf"(?<!\S)-(?={_SIGN}?\d)", f"{numbers.minus} "),
            # 45¢
            (r"(?<![\w.,])(\d\d?) ?¢", lambda m: f"$0.{m[1]:0>2}"),
            # $5-10
            (rf"({_SIGN})({NUMBER})[-–](?=\d)", rf"\1\2 {numbers.range} \1"),
            # $15, US$15, USD 15 or $15 MXN
            (
                rf"(?:\bUS(?=\$))?(?P<unit>{_SIGN}|\b{code}(?= ))(?<!\d.)(?<!\d .) ?{amount}"
                rf"(?: (?P<named>{code}|{names})\b)?",
                self._say_price,
            ),
            # 12,50 €, 20 EUR or 21 dólares
            (
                rf"(?<![\w.,]){amount} ?(?P<unit>(?:US)?{_SIGN}|(?<= )(?:{code}|{names})\b)",
                self._say_price,
            ),
            # 2,5 GB. Six capitals and digits, such as 1234GB, may be a booking code.
            (
                rf"(?<![\w.,])(?![A-Z\d]{{6}}\b)({NUMBER}) ?((?ai:{any_of(units)}))\b",
                lambda m: self._say_count(m[1], units[m[2].lower()]),
            ),
        )

    def say_dates(self, sentence: str) -> str:
        """Says the dates that start with digits, which are found just as in a transcript."""
        read = for_measures(sentence, self._language)
        tokens = tokenize(read.text)
        edits = []
        for found in dates(tokens):
            start, end = read.in_original(tokens[found.first].start, tokens[found.stop - 1].end)
            # The "20" and the "22, 2024" of a range are left, as they have no month of their own.
            if re.fullmatch(r"\d+(?:[/.-]\d+)+|\d.*[^\W\d]{3}.*", sentence[start:end]):
                edits.append((start, end, self._say_date(found.value)))
        return Rewritten.unchanged(sentence).edited(edits).text

    def say_number(self, written: str) -> str:
        """Says a bare number as an amount or, if it is long and not round or a year, as digits."""
        if written.isdecimal() and len(written) > 1:
            is_amount = len(written) <= 3 or re.fullmatch(r"(?:19|20)\d\d|\d\d00", written)
            if int(written[0]) == 0 or not is_amount:
                return mark_identifier(say_digits(written, self._language))
        return self._say_amount(written)

    def _say_amount(self, written: str) -> str:
        plain = plain_number(written, self._language)
        if plain is None:
            groups = re.findall(r"\d+", written)
            return mark_identifier(", ".join(say_digits(each, self._language) for each in groups))
        whole, _, decimals = plain.partition(".")
        if not decimals:
            return self._say_whole(whole)
        mark = self._conventions.numbers.decimal_marks[written[-len(decimals) - 1]]
        digits = " ".join(self._say_whole(digit) for digit in decimals)
        return f"{self._say_whole(whole)} {mark} {digits}"

    def _say_whole(self, digits: str) -> str:
        if len(digits) > _MOST_DIGITS:
            return say_digits(digits, self._language)
        words = in_words(int(digits), language=self._language)
        return self._shortened(words, before=rf" {any_of(self._scales)}\b")

    def _shortened(self, words: str, before: str) -> str:
        """Puts in the forms that numbers take before a noun: `veintiún mil`, `un dólar`."""
        forms = self._conventions.numbers.before_noun
        return re.sub(rf"\b{any_of(forms)}(?={before})", lambda match: forms[match[0]], words)

    def _say_count(self, written: str, names: list[str]) -> str:
        """Says a number and its noun, whose singular and plural are the first of `names`."""
        plain = plain_number(written, self._language) or "0"
        words = self._say_amount(written)
        if plain.isdecimal():
            words = self._shortened(words, before="$")
        is_singular = len(plain) <= _MOST_DIGITS and cldr.is_singular(plain, self._language)
        return f"{words} {names[0 if is_singular else 1]}"

    def _say_price(self, match: Match) -> str:
        code = self._currency_code(match.groupdict().get("named") or match["unit"])
        names = cldr.currency(code, self._language)
        money = self._conventions.money
        if scale := (match["scale"] or "").strip():
            return f" {self._say_scaled_price(match['number'], scale, names[1])} "
        whole, _, cents = (plain_number(match["number"], self._language) or "").partition(".")
        if not whole or len(cents) > 2 or (cents.strip("0") and code not in money.currencies):
            return f" {self._say_count(match['number'], names)} "
        units = self._say_count(whole, names)
        if whole.endswith("000000"):
            units = money.say_millions.format(number=self._say_whole(whole), currency=names[1])
        if not cents.strip("0"):
            return f" {units} "
        small = self._say_count(cents.ljust(2, "0"), money.currencies[code].cent)
        # Cents alone are taken for those of a dollar.
        needs_units = whole.strip("0") or code != "USD"
        return f" {money.say.format(units=units, cents=small) if needs_units else small} "

    def _say_scaled_price(self, written: str, scale: str, currency: str) -> str:
        """Says `$5K` or `$1,5 millones`."""
        size = _SUFFIXES.get(scale) or self._scales[scale]
        if scale in _SUFFIXES:
            scale = in_words(2 * size, language=self._language).split()[-1]
        number = f"{self._shortened(self._say_amount(written), before='$')} {scale}"
        if size < _SUFFIXES["M"]:
            return f"{number} {currency}"
        return self._conventions.money.say_millions.format(number=number, currency=currency)

    def _currency_code(self, unit: str) -> str:
        """Returns the ISO code for a sign, a code or a name."""
        if unit[-1] in BY_SIGN:
            return BY_SIGN[unit[-1]].code
        currencies = self._conventions.money.currencies
        return next((code for code, names in currencies.items() if unit in names.unit), unit)

    def _say_date(self, value: str) -> str:
        rules = self._conventions.dates
        year, month, day = value.rsplit("-", 2)
        parts = {
            "day": rules.first_day[0] if int(day) == 1 else self._say_whole(day),
            "month": cldr.months(self._language)[int(month)],
        }
        if year == "-":
            return rules.say.format(**parts)
        return rules.say_with_year.format(**parts, year=self._say_whole(year))

    def _say_time(self, match: Match) -> str:
        """Says a time, with its part of the day if the text shows it and doesn't already say it."""
        rules = self._conventions.times
        hour, minutes = int(match["hour"]), int(match["minutes"] or 0)
        if match["half"] and hour <= 12:
            hour = hour % 12 + (12 if match["half"] in "pP" else 0)
        is_certain = match["half"] or hour > 12 or match["hour"].startswith("0")
        rest = without_accents(match.string[match.end() :])
        is_said = compiled(rf",? {any_of(rules.parts_of_day)}\b").match(rest)
        part_of_day = ""
        if is_certain and not is_said:
            latest_start = max(start for start in rules.say_part_of_day if start <= hour)
            part_of_day = rules.say_part_of_day[latest_start]
        if not rules.say_24_hour_clock:
            hour = hour % 12 or 12
        template = rules.say if minutes else rules.say_full_hour
        words = template.format(
            hour=self._say_whole(str(hour)), minutes=self._say_whole(str(minutes))
        )
        return f"{words} {part_of_day} "
