"""Values that must be exactly right: how they are spoken, found in speech, and compared."""

import re

_DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_SHAPES = {
    "phone": (r"(\d{3})(\d{3})(\d{4})", r"\1-\2-\3"),
    "customer_id": (r"c(\d{4})", r"C\1"),
    "order_id": (r"w(\d{7})", r"#W\1"),
    "zip": (r"(\d{5})", r"\1"),
}


def _tokens(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+|\d", text.casefold())
    return [str(_DIGITS.index(word)) if word in _DIGITS else word for word in words]


def spoken_form(text: str) -> str:
    """What a synthesiser should be given; empty if nothing is speakable."""
    text = re.sub(r"\d{3,}", lambda m: f" {' '.join(_DIGITS[int(d)] for d in m[0])},", text)
    return " ".join(re.sub(r"[^\w\s.,?!'$%@:]|_", " ", text).split()) if _tokens(text) else ""


def normalize(kind: str, value: str) -> str:
    """A string that is equal for equal values."""
    return "".join(_tokens(value))


def find(kind: str, text: str) -> list[str]:
    """The values of a kind in written or recognised text, in the form that tools take."""
    if kind not in _SHAPES:
        return []
    shape, form = _SHAPES[kind]
    return [m.expand(form) for m in re.finditer(rf"(?<!\d){shape}(?!\d)", normalize(kind, text))]


def mentions(kind: str, value: str, text: str) -> bool:
    """Whether the text carries exactly that value."""
    return bool(re.search(rf"(?<!\d){normalize(kind, value)}(?!\d)", normalize(kind, text)))


def tells(required: str, text: str) -> bool:
    """Whether a required string is told whole."""
    return mentions("code", required, text)


def word_errors(said: str, heard: str) -> tuple[int, int]:
    """The number of word errors, and of words said."""
    import jiwer

    found = jiwer.process_words(" ".join(_tokens(said)), " ".join(_tokens(heard)))
    return found.substitutions + found.deletions + found.insertions, len(_tokens(said))
