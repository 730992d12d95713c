"""American zip codes, such as `02139`."""

from collections.abc import Iterator

from mmtau.fields.fixed_length_kind import FixedLengthKind
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import mark_identifier, say_digits
from mmtau.fields.text.tokens import Found, Pause, Tokens, skip_word

# The long form, such as 19122-4307.
LONG_ZIP = r"(?<![\w.,$-])(\d{5})-(\d{4})\b(?![-.]\d)"


def _say_long_zip(match: Match) -> str:
    return mark_identifier(f"{say_digits(match[1])}, dash, {say_digits(match[2])}")


class Zip(FixedLengthKind):
    """Five digits. The long form, `19122-4307`, counts as the zip code `19122`."""

    name = "zip"
    title = "Zip code"
    critical = True
    order = 90
    length = 5
    pattern = r"\d+"
    speech_rules = ((LONG_ZIP, _say_long_zip),)

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        yield from super().locate(value, normal_form, tokens)
        yield from (found for found in self.find(tokens) if found.value == normal_form)

    def stop_after_suffix(self, tokens: Tokens, first: int, stop: int) -> int:
        """Returns the index after the `-4307` of `19122-4307`, or `stop` if there is no suffix.

        The four digits count as a suffix only if a dash, written or spoken, comes before them.
        """
        at = skip_word(tokens, stop, "dash", "hyphen")
        dashes = [
            index for index in range(first + 1, stop + 1) if tokens[index].gap in ("-", "–", "‑")
        ]
        if at == stop and dashes != [stop]:
            return stop
        digits = ""
        while len(digits) < 4 and tokens[at].kind == "number" and tokens[at].pause < Pause.BREAK:
            digits += tokens[at].text
            at += 1
        return at if len(digits) == 4 else stop


KIND = Zip()
