"""Lists what a text may also mean, where the locale's rules had to choose one reading."""

from mmtau.fields.locales.conventions import conventions, has_conventions
from mmtau.fields.reading.number_words import with_digits
from mmtau.fields.reading.rewritten import WORD_END, WORD_START, Rewritten, any_of

_DAY_OR_MONTH = r"(0?[1-9]|1[0-2])"


def other_readings(text: str, language: str) -> list[str]:
    """Returns the text with `una maleta` as 1 bag, `05/10` as May 10 or `2.125` as a decimal.

    Agents in the United States often keep American notation in another language.
    """
    if not has_conventions(language):
        return []
    written = Rewritten.unchanged(text)
    article = rf"{WORD_START}{any_of(conventions(language).numbers.articles)}{WORD_END}"
    readings = [
        with_digits(written, language, frozenset()).sub(article, "1"),
        written.sub(rf"(?<![\d/]){_DAY_OR_MONTH}/{_DAY_OR_MONTH}\b", r"\2/\1"),
        # Four decimals can't be taken for thousands.
        written.sub(r"(?<![\d.,])\d{1,3}[.,]\d{3}(?![.,]?\d)", r"\g<0>0"),
    ]
    return [reading.text for reading in readings if reading.text != text]
