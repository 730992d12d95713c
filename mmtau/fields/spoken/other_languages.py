"""Rewrites text for a synthesiser in a language other than English, by its locale's conventions.

Ids are spelled with the language's own digits and letter names. Names and streets stay as written.
"""

import re
import unicodedata
from fractions import Fraction
from functools import cache

from mmtau.fields.kinds.identifiers.code import CODE_IN_PARTS
from mmtau.fields.kinds.personal.email import WRITTEN_EMAIL
from mmtau.fields.kinds.personal.phone import AMERICAN_PHONE, FOREIGN_PHONE, foreign_groups
from mmtau.fields.kinds.personal.zip import LONG_ZIP
from mmtau.fields.locales.conventions import conventions
from mmtau.fields.locales.en.spoken.identifiers import SNAKE_CASE
from mmtau.fields.locales.en.spoken.words import TIDYING_RULES, say_places
from mmtau.fields.parsers.amounts import is_range
from mmtau.fields.parsers.fractions import FRACTION_SIGNS
from mmtau.fields.reading.amounts import spaced_thousands
from mmtau.fields.reading.glossary import glossary_of
from mmtau.fields.reading.rewritten import any_of, key_of
from mmtau.fields.registry import configured_kinds
from mmtau.fields.rewriting import Match, Rules, apply_rules
from mmtau.fields.spoken.measures import NUMBER, Measures
from mmtau.fields.spoken.pronunciation import (
    ID_END,
    ID_START,
    in_words,
    mark_identifier,
    say_digits,
    say_letters,
    say_pairs,
    spell,
)
from mmtau.fields.text.markdown import URL
from mmtau.fields.text.writing_systems import is_combining_mark

# The signs that are said wherever they stand. Others are said only within an id or an address.
_SIGNS_IN_PROSE = "_@&%+=×→°≤≥"


class Speaker:
    """Says sentences in one language. Each `_say_` method replaces a match of one pattern."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._conventions = conventions(language)
        self._signs = {sign: names[0] for sign, names in self._conventions.signs.items()}
        self._measures = Measures(language)
        self._identifier_rules = self._rules_for_identifiers()
        self._number_rules = self._rules_for_numbers()
        self._word_rules = self._rules_for_words()

    def prepare(self, text: str) -> str:
        """Says what Unicode normalisation would spoil, such as `2º`, `2½` and `n.º`."""
        short_forms = self._conventions.abbreviations
        ordinal = rf"(?<![\w.,])([1-9]\d?)({self._conventions.numbers.ordinal_ending})"
        rules: Rules = (
            ("[™℠]", ""),
            (spaced_thousands(self._language), lambda m: re.sub(r"\s", ".", m[0])),
            (rf"(?<![\w/]){any_of(short_forms)}(?![\w/])", lambda m: short_forms[m[0]]),
            (ordinal, self._say_ordinal),
            (rf"(?<![\d.,])(\d*+) ?([{FRACTION_SIGNS}])", self._as_decimal),
        )
        return apply_rules(rules, unicodedata.normalize("NFC", text))

    def say(self, sentence: str) -> str:
        """Rewrites one sentence, going from the most specific rules to the most general."""
        sentence = apply_rules([(URL.pattern, lambda m: self._say_in_words(m[0]))], sentence)
        for kind in configured_kinds().values():
            sentence = apply_rules(kind.speech_rules_in(self._language), sentence)
        sentence = say_places(apply_rules(self._identifier_rules, sentence))
        if re.search(r"\d", sentence):
            sentence = apply_rules(self._number_rules, self._measures.say_dates(sentence))
        return apply_rules(self._word_rules, sentence)

    def _rules_for_identifiers(self) -> Rules:
        return (
            (WRITTEN_EMAIL, self._say_email),
            (SNAKE_CASE, self._say_snake_case),
            (FOREIGN_PHONE, self._say_foreign_phone),
            (AMERICAN_PHONE, self._say_american_phone),
            (LONG_ZIP, self._say_code),
            (CODE_IN_PARTS, self._say_code),
            # The T of 2024-05-10T15:00
            (r"(?<=\d{4}-\d\d-\d\d)T(?=\d\d?:)", ", "),
        )

    def _rules_for_numbers(self) -> Rules:
        numbers = self._conventions.numbers
        fraction = any_of(numbers.fractions)
        return (
            # 06 12 34 56 78
            (r"(?<![\w.,:/-])\d\d([ .])\d\d(?:\1\d\d){2,}+(?![\w:/])", self._say_pairs),
            # 10x15
            (r"(?<![\w.,])(\d++)x(?=\d++\b)", r"\1 × "),
            # 5-7 días
            (rf"(?<![\w.,:/-])({NUMBER})[-–]({NUMBER})(?![-:/\w])", self._say_range),
            # 2 1/2 and 1/2
            (rf"(?<![\w.,/])(\d++) ({fraction})(?![\w/])", self._as_decimal),
            (rf"(?<![\w.,/]){fraction}(?![\w/])", lambda m: numbers.fractions[m[0]]),
            *self._measures.rules(),
            # A pause keeps "20 5" and "30 y 5" from sounding like 25 and 35.
            (r"(?<=\d)[ :](?=\d)|(?<=[2-9]0) (?=[^\W\d]{1,2} \d\b)", ", "),
            (r"(?<![\w.,-])911(?![\w%-]|[.,]\d| \w+s\b)", lambda m: self._say_groups([m[0]])),
            # 555-0196
            (r"(?<![\w.])\d++(?:-\d++)++", lambda m: self._say_groups(re.findall(r"\d+", m[0]))),
            # A numbered street keeps its English name: 21st.
            (r"\b(\d{1,3})(?:st|nd|rd|th)\b", lambda m: f", {in_words(int(m[1]), 'ordinal')}"),
            (r"\b(?=[^\W\d]*+\d)(?=\d*+[^\W\d])\w++", self._say_letters_and_digits),
            (r"(?<!\S)[~<>](?= ?\d)", lambda m: f"{self._signs.get(m[0], '')} "),
            (r"(?<=\d)/(?=\d)", f" {self._signs['/']} "),
            (r"(?<!\S)-(?=\d)", f"{numbers.minus} "),
            (NUMBER, lambda m: self._measures.say_number(m[0])),
        )

    def _rules_for_words(self) -> Rules:
        number = any_of(in_words(number, language=self._language) for number in range(101))
        return (
            # The keys of a phone
            (r"(?<=\w )[*#](?=[ .,]|$)(?! \d)", lambda m: self._signs.get(m[0], "")),
            # D-A-V-I-S
            (r"(?<![\w'-])[A-Z](?:-[A-Z](?![\w']))++", lambda m: self._say_letters(m[0][::2])),
            # POR FAVOR NO CUELGUE
            (r"\b[A-ZÀ-Þ]{2,}+(?: [A-ZÀ-Þ]++\b)++", self._say_shouted_words),
            (r"\b[A-Z]{2,}+\b", self._say_capitals),
            (f"[{_SIGNS_IN_PROSE}]", lambda m: f" {self._signs.get(m[0], '')} "),
            # Slashes, dashes and brackets become pauses, and other symbols are dropped.
            (rf"(?<=[\w{ID_END}])/(?=[\w{ID_START}])|[—–()\[\]]|(?<!\S)[-/]++(?!\S)", ", "),
            (
                rf"[^\w\s.,;:!?¡¿'{ID_START}{ID_END}-]",
                lambda m: m[0] if is_combining_mark(m[0]) else " ",
            ),
            # A pause ends an identifier, or its last letter could be taken for a word.
            # Beside a number, the pause is longer than those within the identifier.
            (rf"{ID_END}[\s,]*+(?={ID_START}|{number}\b)", "; "),
            (rf"\b({number})[\s,]++{ID_START}(?={number}\b)", r"\1; "),
            (rf"{ID_END}(?=\s++[^\WA-Z])", ","),
            *TIDYING_RULES,
            *self._conventions.after_saying.items(),
        )

    def _as_decimal(self, match: Match) -> str:
        """Rewrites `2½` or `2 1/2` as `2,5`."""
        fraction = Fraction(unicodedata.normalize("NFKC", match[2]).replace("⁄", "/"))
        decimals = f"{float(fraction):.4g}".removeprefix("0.")
        mark = next(iter(self._conventions.numbers.decimal_marks))
        # A fourth decimal keeps 2,125 from being taken for thousands.
        return f" {match[1] or 0}{mark}{decimals}{'0' if len(decimals) == 3 else ''}"

    def _say_ordinal(self, match: Match) -> str:
        words = in_words(int(match[1]), "ordinal", self._language)
        agreement = self._conventions.numbers.ordinal_agreement.get(match[2].lstrip("."))
        return apply_rules([agreement], words) if agreement else words

    def _say_in_words(self, address: str) -> str:
        """Says a web address or a domain, keeping its words whole."""
        dot = self._signs["."]
        said = spell(address, keep_words=True, language=self._language)
        return said.replace(f", {dot}, ", f" {dot} ")

    def _say_email(self, match: Match) -> str:
        user = spell(match[1], language=self._language)
        return mark_identifier(f"{user}, {self._signs['@']} {self._say_in_words(match[2].lower())}")

    def _say_snake_case(self, match: Match) -> str:
        """Spells a user id. The words of `gift_card_123` and `toggle_data` stay whole."""
        if not match[0][-1].isdecimal():
            return match[0].replace("_", " ")
        is_user = re.fullmatch(r"[^_]+_[^_]+_\d{4}", match[0])
        return mark_identifier(spell(match[0], keep_words=not is_user, language=self._language))

    def _say_foreign_phone(self, match: Match) -> str:
        groups = foreign_groups(match[0])
        return f"{self._signs['+']} {self._say_groups(groups)}" if groups else match[0]

    def _say_american_phone(self, match: Match) -> str:
        country_code, *groups = match.groups()
        if country_code:
            return f"{self._signs['+']} {self._say_groups(['1', *groups])}"
        return self._say_groups(groups)

    def _say_groups(self, groups: list[str]) -> str:
        return mark_identifier(", ".join(say_digits(group, self._language) for group in groups))

    def _say_pairs(self, match: Match) -> str:
        return mark_identifier(say_pairs(match[0].replace(match[1], ""), self._language))

    def _say_code(self, match: Match) -> str:
        return mark_identifier(spell(match[0], language=self._language))

    def _say_letters(self, letters: str) -> str:
        return mark_identifier(say_letters(letters, self._language))

    def _say_range(self, match: Match) -> str:
        low, high = (number.replace(",", ".") for number in match.groups())
        are_numbers = max(low.count("."), high.count(".")) <= 1
        if are_numbers and is_range(low, high):
            return f"{match[1]} {self._conventions.numbers.range} {match[2]}"
        return match[0]

    def _say_letters_and_digits(self, match: Match) -> str:
        """Says `5G` and `12A` as a number and a letter, and spells anything longer."""
        word = match[0]
        if seat := re.fullmatch(r"([1-9]\d?)([^\W\d_])", word):
            return f"{seat[1]}, {self._say_letters(seat[2])}"
        has_word = len(word) > 6 and re.search("[a-z]{4}", word)
        return mark_identifier(spell(word, keep_words=bool(has_word), language=self._language))

    def _say_shouted_words(self, match: Match) -> str:
        """Puts a run of words in capitals into lower case, if it contains a common word."""
        has_common_word = glossary_of(self._language).keys() & set(key_of(match[0]).split())
        is_shouted = has_common_word and len(match[0].split()) > 2
        return match[0].lower() if is_shouted else match[0]

    def _say_capitals(self, match: Match) -> str:
        """Spells initialisms and six-letter booking codes, and says other capitals as a word."""
        word = match[0]
        is_word = re.search("[AEIOU]", word) and len(word) not in (2, 3, 6)
        if is_word or word.lower() in self._conventions.said_as_words.split():
            return word.lower()
        return self._say_letters(word)


speaker_of = cache(Speaker)
