"""Turns Markdown into the plain sentences that someone would read out."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest

from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import has_conventions
from mmtau.fields.locales.en.vocabulary import ORDINALS

# A web address, such as https://example.com/help, without any punctuation that follows it.
URL = re.compile(
    r"\b(?i:https?://|www\.)"  # the start
    r"[^\s<>\"”’`*|)\]]*"  # anything up to a space, quote, bracket or Markdown symbol
    r"[^\s<>\"”’`*|)\].,;:!?']"  # the last character, which can't be punctuation either
)

# The line under a table's headings, such as |---|:--:|. It needs at least one bar and one dash.
_TABLE_DIVIDER = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]++")
# A line that opens or closes a code block, such as ```python.
_FENCE = re.compile(r"\s*+(?:```|~~~)\w*+\s*")
# The Markdown at the start of a line, such as "> ", "## " or "- [x] ".
_LINE_PREFIX = re.compile(
    r"""
    \s*+
    (?:>(?![=$€£\d])\s?)*+    # quote markers, but not the comparisons >= and >5
    \s*+
    (?:
        \#{1,6}\s             # a heading
      | [-*+•◦▪‣]\s++         # or a bullet,
        (?:\[[ xX]\]\s)?      # perhaps with a check box
    )?
    """,
    re.VERBOSE,
)
# The number of a list item: "1. " or "1) ".
_ITEM_NUMBER = re.compile(r"(\d{1,2})[.)]\s")
_ORDINAL_WORDS = {value: word.title() for word, value in ORDINALS.items()}
# A link or an image: [label](address) or ![label](address).
_LINK = re.compile(r"!?\[(?P<label>[^\[\]]*+)\]\((?P<address>[^()\s]*+)\)")
# A common HTML tag, such as <br/>, </b> or <a href="...">.
_TAG = re.compile(r"</?(?:a|b|br|code|div|em|i|li|ol|p|span|strong|u|ul)(?:\s[^<>]*+)?/?>")
# Struck-out text: ~~$20~~ or <del>$20</del>.
_STRUCK_OUT = re.compile(r"~~[^~]++~~|<(s|del|strike)>[^<]*+</\1>")
# An HTML entity, such as &amp; or &#36;.
_ENTITY = re.compile(r"&#?\w{2,8};")
# Inline formatting characters, which are not read out.
_EMPHASIS = re.compile(
    r"""
      \*\*++               # the stars of **bold**
    | `++                  # the backticks of `code`
    | ~~                   # an unpaired strike-out marker
    | (?<![^\W_])_++       # underscores before a word, as in _italics_
    | (?<!_)_++(?![^\W_])  # underscores after a word (those within user_id stay)
    | \\(?=[^\w\s]|_)      # a backslash that escapes punctuation
    """,
    re.VERBOSE,
)


def has_table(text: str) -> bool:
    """Whether a text contains a Markdown table."""
    return any(_TABLE_DIVIDER.fullmatch(line) for line in text.splitlines())


def sentences(text: str, language: str = ENGLISH) -> Iterator[str]:
    """Yields one sentence for each text line, list item or table row."""
    lines = [line for line in text.splitlines() if line.strip() and not _FENCE.fullmatch(line)]
    headings: list[str] = []
    for index, line in enumerate(lines):
        if _TABLE_DIVIDER.fullmatch(line):
            continue
        if "|" not in line:
            headings = []
            yield _sentence(line, len(lines) > 1, language)
        elif _is_heading_row(lines, index):
            headings = _cells(line)
        else:
            row = zip_longest(headings, _cells(line), fillvalue="")
            yield "; ".join(_with_heading(heading, cell) for heading, cell in row if cell)


def _is_heading_row(lines: list[str], index: int) -> bool:
    """Whether a table row has the headings: a divider and at least one more row follow it."""
    if index + 2 >= len(lines):
        return False
    return bool(_TABLE_DIVIDER.fullmatch(lines[index + 1])) and "|" in lines[index + 2]


def _sentence(line: str, may_be_list_item: bool, language: str) -> str:
    """Returns a text line without its Markdown. The `1.` of a list becomes `First,`."""
    line = _without_markup(_LINE_PREFIX.sub("", line, count=1))
    item = _ITEM_NUMBER.match(line)
    if not may_be_list_item or not item or int(item[1]) not in _ORDINAL_WORDS:
        return line
    ordinal = _ORDINAL_WORDS[int(item[1])]
    if has_conventions(language):
        from num2words import num2words

        ordinal = num2words(int(item[1]), to="ordinal", lang=language).capitalize()
    return f"{ordinal}, {line[item.end() :]}"


def _cells(row: str) -> list[str]:
    return [
        _without_markup(cell) for cell in row.strip().removeprefix("|").removesuffix("|").split("|")
    ]


def _with_heading(heading: str, cell: str) -> str:
    """Returns `Price: $5` for a cell under a heading, or only the cell if the heading is blank."""
    return f"{heading}: {cell}" if any(map(str.isalnum, heading)) else cell


def _link_as_text(link: re.Match[str]) -> str:
    """Returns a link's label and address, or only the label if it is part of the address."""
    label, address = link["label"], link["address"]
    if label in address:
        return label
    return f"{label}, {address},"


def _without_markup(text: str) -> str:
    """Removes links' brackets, HTML tags, emphasis and struck-out words."""
    text = _LINK.sub(_link_as_text, text)
    text = _STRUCK_OUT.sub("", text)
    text = _TAG.sub(" ", text).replace("\\_", "_")
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _EMPHASIS.sub("", text).strip()
