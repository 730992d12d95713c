"""Replaces personal values with *stand-ins*: invented values of the same kind."""

import re
import string
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from faker import Faker
from rapidfuzz.distance import OSA

from mmtau import fields
from mmtau.fields.kind import ParsedKind
from mmtau.runner.calls.scenarios.personal_values import CODE, PersonalValue

_Span = tuple[int, int]

_TITLES = ("mr", "mrs", "ms", "miss", "dr", "jr", "sr", "the", "and")
_ID_PREFIX = re.compile(r"#?[A-Za-z]{1,4}(?=[-_ #]?\d{4})|")
_AREA_CODES = (202, 212, 312, 415, 617)
# No real social security number begins with 9.
_SHAPES = {"expiry": "0%/3#", "passcode": "%###", "ssn": "9##-##-####"}
_CARD_DIGITS = range(13, 20)
_LAST_DIGITS = 4
_ATTEMPTS = 100


class StandIns:
    """The stand-ins of one row. A value gets the same one wherever and however it is written."""

    def __init__(self, values: Sequence[PersonalValue], seed: int) -> None:
        self._faker = Faker("en_US")
        self._faker.seed_instance(seed)
        # A whole comes before its parts, whose stand-ins follow it.
        self._originals = sorted(
            dict.fromkeys(_with_parts(values)),
            key=lambda each: (each.kind == CODE, -len(_characters(each))),
        )
        full_names = [each.value.split() for each in values if each.kind == "name"]
        self._surnames = {word for words in full_names for word in words[1:]}
        self._stand_ins: dict[PersonalValue, str] = {}
        self._by_characters: dict[str, str] = {}
        for original in self._originals:
            characters = _characters(original)
            if characters not in self._by_characters:
                self._by_characters[characters] = self._new_stand_in(original)
            self._stand_ins[original] = self._by_characters[characters]

    def replace(self, text: str) -> str:
        return _substituted(text, [(span, self._stand_ins[each]) for span, each in self._in(text)])

    def mask(self, text: str) -> str:
        """The text with each value's kind in its place, so that rows can be compared."""
        return _substituted(text, [(span, each.kind) for span, each in self._in(text)])

    def has_original(self, text: str) -> bool:
        """Whether any personal value is in the text, outside the stand-ins."""
        for stand_in in sorted(self._by_characters.values(), key=len, reverse=True):
            text = text.replace(stand_in, " ; ")
        if self._in(text):
            return True
        # A long value is also found where it runs into other characters.
        squeezed = re.sub(r"[^\w;]|_", "", text.casefold())
        return any(len(each) >= 7 and each in squeezed for each in self._by_characters)

    def used_in(self, text: str) -> set[str]:
        """The stand-ins that a text has."""
        return {stand_in for stand_in in self._by_characters.values() if stand_in in text}

    def _in(self, text: str) -> list[tuple[_Span, PersonalValue]]:
        """Where the originals are. Of two that overlap, the longer counts."""
        mentions = [(span, each) for each in self._originals for span in _spans(each, text)]
        mentions.sort(key=lambda mention: mention[0][0] - mention[0][1])
        kept: list[tuple[_Span, PersonalValue]] = []
        for (start, end), original in mentions:
            if all(end <= first or last <= start for (first, last), _ in kept):
                kept.append(((start, end), original))
        return kept

    def _new_stand_in(self, original: PersonalValue) -> str:
        if related := self._from_related(original):
            return related
        for _ in range(_ATTEMPTS):
            stand_in = self._invent(original)
            is_taken = stand_in in self._by_characters.values()
            if not is_taken and not any(_spans(each, stand_in) for each in self._originals):
                break
        return stand_in

    def _from_related(self, original: PersonalValue) -> str | None:
        """Keeps "ending in 1111" the end of its card, and a misheard number one digit off."""
        short = _characters(original)
        if original.kind == "birth_date" or not re.search(r"\d{4}", short):
            return None
        for other, stand_in in sorted(self._by_characters.items(), key=lambda each: len(each[0])):
            new = re.sub(r"[\W_]", "", stand_in)
            if len(new) != len(other) or not re.search(r"\d{4}", other):
                continue
            if other.endswith(short):
                return new[-len(short) :]
            if len(other) == len(short) > _LAST_DIGITS and OSA.distance(other, short) == 1:
                slip = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), stand_in)
                return None if slip in self._by_characters.values() else slip
        return None

    def _invent(self, original: PersonalValue) -> str:
        faker, value = self._faker, original.value
        match original.kind:
            case "name" if original.is_placeholder:
                return f"{faker.first_name()} {faker.last_name()}"
            case "name":
                return str(faker.last_name() if value in self._surnames else faker.first_name())
            case "phone":  # These numbers are kept for fiction.
                return str(faker.numerify(f"{faker.random_element(_AREA_CODES)}-555-01##"))
            case "email":
                return f"{faker.first_name()}.{faker.last_name()}@example.com".lower()
            case "address":
                street = f"{faker.numerify('%##')} {faker.last_name()} Street"
                return f"{street}, {faker.city()}" if "," in value else street
            case "birth_date":
                return self._birth_date_near(value).isoformat()
            case "zip" if original.is_placeholder:
                return str(faker.numerify("%####"))
        return self._code_for(value.lower()) if original.is_placeholder else self._code_like(value)

    def _code_like(self, value: str) -> str:
        if re.fullmatch(r"\d\d?/\d\d(\d\d)?", value):
            return self._code_for("expiry")
        digits = re.sub(r"[ -]", "", value)
        if digits.isdecimal() and len(digits) in _CARD_DIGITS and _passes_luhn(digits):
            return self._card(len(digits))
        return self._same_shape(value)

    def _code_for(self, label: str) -> str:
        if "card" in label:
            return self._card(16)
        shape = next((shape for word, shape in _SHAPES.items() if word in label), "%#######")
        return str(self._faker.numerify(shape))

    def _birth_date_near(self, written: str) -> date:
        """Within a year or so, since a policy may depend on the caller's age."""
        kind = fields.kind_named("birth_date")
        assert isinstance(kind, ParsedKind)
        try:
            born = date.fromisoformat(kind.parse(written) or "")
        except ValueError:
            born = date(1980, 1, 1)
        return born - timedelta(days=self._faker.random_int(35, 330))

    def _card(self, length: int) -> str:
        """A number that passes a card's checksum, in groups of four."""
        start = self._faker.numerify("4" + "#" * (length - 2))
        number = next(start + last for last in string.digits if _passes_luhn(start + last))
        return " ".join(re.findall(r".{1,4}", number))

    def _same_shape(self, value: str) -> str:
        """Other digits and letters in the same places. A prefix such as `RX-` stays."""
        prefix = _ID_PREFIX.match(value)
        kept = prefix[0] if prefix else ""
        characters = list(kept)
        for character in value[len(kept) :]:
            if character.isdecimal():
                # A spreadsheet would drop a leading zero.
                follows_digit = "".join(characters[-1:]).isdecimal()
                character = self._faker.numerify("#" if follows_digit else "%")
            elif character.isalpha():
                letter = self._faker.random_element(string.ascii_lowercase)
                character = letter.upper() if character.isupper() else letter
            characters.append(character)
        return "".join(characters)


def _with_parts(values: Sequence[PersonalValue]) -> Iterator[PersonalValue]:
    """The values, with the parts that are said alone: "Lee", or "ending in 1111"."""
    for each in values:
        if each.kind == "name" and not each.is_placeholder:
            words = re.findall(r"[^\W\d_][\w'’-]+", each.value)
            yield from (
                PersonalValue("name", word) for word in words if word.lower() not in _TITLES
            )
        else:
            yield each
        if each.kind == CODE and (digits := re.fullmatch(r"\D+(\d{5,})", each.value)):
            yield PersonalValue(CODE, digits[1])
        if each.kind in (CODE, "phone") and re.search(r"\d{7}$", _characters(each)):
            yield PersonalValue(CODE, _characters(each)[-_LAST_DIGITS:])


def _characters(original: PersonalValue) -> str:
    """What is the same for all ways of writing a value."""
    if original.is_placeholder:
        return re.sub(r" part \d+", "", original.value.casefold())
    normal_form = fields.normalize(original.kind, original.value) or original.value
    return re.sub(r"[\W_]", "", normal_form.casefold())


def _spans(original: PersonalValue, text: str) -> list[_Span]:
    """Where the value is written as it stands, or is spoken or spelled."""
    # A name such as "Will" or "Bill" is also a word, and then has no capital.
    is_a_word = original.kind == "name" and len(original.value) <= 4 and original.value.istitle()
    as_written = rf"(?<![^\W_]){re.escape(original.value)}(?![^\W_])"
    spans = [each.span() for each in re.finditer(as_written, text, 0 if is_a_word else re.I)]
    if original.is_placeholder:
        return spans
    for start, end in fields.spans(original.kind, original.value, text):
        if not (is_a_word and text[start:end] == original.value.lower()):
            is_possessive = text[start:end].endswith(("'s", "’s"))
            opens_bracket = text[:start].endswith("(") and ")" in text[start:end]
            spans.append((start - 1 if opens_bracket else start, end - 2 if is_possessive else end))
    return spans


def _substituted(text: str, replacements: list[tuple[_Span, str]]) -> str:
    for (start, end), replacement in sorted(replacements, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _passes_luhn(digits: str) -> bool:
    doubled = [sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2]]
    return (sum(map(int, digits[-1::-2])) + sum(doubled)) % 10 == 0
