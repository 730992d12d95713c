"""Escapes any text for LaTeX, as ASCII that needs no package and no particular font encoding.

Libraries for this emit commands from many packages, so one odd character in a transcript would
stop a paper from compiling. Here such a character is transliterated instead.
"""

import re
import unicodedata

from anyascii import anyascii

from mmtau.wording import printable

_SYMBOLS = {
    **{special: rf"\{special}" for special in "#$%&_{}"},
    # After the \\ that ends a row, these would be read as its options.
    **{option: f"{{{option}}}" for option in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "…": r"\ldots{}",
    "€": r"\texteuro{}",
    "£": r"\pounds{}",
    "¢": r"\textcent{}",
    "°": r"\textdegree{}",
    "¿": r"\textquestiondown{}",
    "¡": r"\textexclamdown{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "œ": r"\oe{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_MATHS = {
    "−": "-",
    "±": r"\pm",
    "×": r"\times",
    "·": r"\cdot",
    "≤": r"\leq",
    "≥": r"\geq",
    "≈": r"\approx",
    "→": r"\rightarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "²": "^2",
    "³": "^3",
    "Δ": r"\Delta",
    "λ": r"\lambda",
    # Unicode and LaTeX have the same names for these letters.
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].lower()
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    },
}
_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "`",
    "\N{COMBINING ACUTE ACCENT}": "'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "\N{COMBINING TILDE}": "~",
    "\N{COMBINING MACRON}": "=",
    "\N{COMBINING BREVE}": "u",
    "\N{COMBINING DIAERESIS}": '"',
    "\N{COMBINING RING ABOVE}": "r",
    "\N{COMBINING CARON}": "v",
    "\N{COMBINING CEDILLA}": "c",
}
_LIGATURE = re.compile(r"([-',])(?=\1)")
"""The first of two characters that LaTeX would join into one, as it makes a dash of "--"."""


def escape_latex(text: str) -> str:
    """Returns LaTeX that prints the text. Other scripts than Latin and Greek are transliterated."""
    composed = unicodedata.normalize("NFC", printable(text))
    return _LIGATURE.sub(r"\1{}", "".join(map(_escape_character, composed)))


def _escape_character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character in _MATHS:
        return rf"\ensuremath{{{_MATHS[character]}}}"
    if character.isascii():
        return character
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return rf"\{_ACCENTS[accent]}{{{letter}}}"
    return escape_latex(anyascii(character))
