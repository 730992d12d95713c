"""Turns Markdown into the plain sentences that someone would read out."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest

from mmtau.fields.vocabulary import ORDINALS

# A web address, without any punctuation that follows it.
URL = re.compile(r"\b(?i:https?://|www\.)[^\s<>\"”’`*|)\]]*[^\s<>\"”’`*|)\].,;:!?']")

# The |---|---| under a table's headings.
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]++")
_FENCE = re.compile(r"\s*+(?:```|~~~)\w*+\s*")
# The marks of a quote, heading, bullet or check box. ">=" and ">5" are comparisons.
_BLOCK_MARK = re.compile(
    r"\s*+(?:>(?![=$€£\d])\s?)*+\s*+(?:#{1,6}\s|[-*+•◦▪‣]\s++(?:\[[ xX]\]\s)?)?"
)
_ITEM_NUMBER = re.compile(r"(\d{1,2})[.)]\s")
_ORDINAL_WORDS = {value: word.title() for word, value in ORDINALS.items()}
# [text](address)
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\(([^()\s]*+)\)")
_TAG = re.compile(r"</?(?:a|b|br|code|div|em|i|li|ol|p|span|strong|u|ul)(?:\s[^<>]*+)?/?>")
_STRUCK_OUT = re.compile(r"~~[^~]++~~|<(s|del|strike)>[^<]*+</\1>")
# The marks of bold, italics and code, and a backslash that escapes a mark.
_EMPHASIS = re.compile(r"\*\*++|`++|~~|(?<![^\W_])_++|(?<!_)_++(?![^\W_])|\\(?=[^\w\s]|_)")


def has_table(text: str) -> bool:
    """Whether a text holds a Markdown table."""
    return any(_TABLE_RULE.fullmatch(line) for line in text.splitlines())


def sentences(text: str) -> Iterator[str]:
    """Yields one sentence for each text line, list item or table row."""
    lines = [line for line in text.splitlines() if line.strip() and not _FENCE.fullmatch(line)]
    headings: list[str] = []
    for line, next_line, line_after_next in zip_longest(lines, lines[1:], lines[2:], fillvalue=""):
        if _TABLE_RULE.fullmatch(line):
            continue
        if "|" not in line:
            headings = []
            yield _sentence(line, may_be_list_item=len(lines) > 1)
        elif _TABLE_RULE.fullmatch(next_line) and "|" in line_after_next:
            headings = _cells(line)
        else:
            row = zip_longest(headings, _cells(line), fillvalue="")
            yield "; ".join(_with_heading(heading, cell) for heading, cell in row if cell)


def _sentence(line: str, may_be_list_item: bool) -> str:
    """Returns a text line without its marks. The `1.` of a list becomes `First,`."""
    line = _without_markup(_BLOCK_MARK.sub("", line, count=1))
    item = _ITEM_NUMBER.match(line)
    if may_be_list_item and item and int(item[1]) in _ORDINAL_WORDS:
        return f"{_ORDINAL_WORDS[int(item[1])]}, {line[item.end() :]}"
    return line


def _cells(row: str) -> list[str]:
    return [
        _without_markup(cell) for cell in row.strip().removeprefix("|").removesuffix("|").split("|")
    ]


def _with_heading(heading: str, cell: str) -> str:
    return f"{heading}: {cell}" if any(map(str.isalnum, heading)) else cell


def _without_markup(text: str) -> str:
    """Removes links' brackets, HTML tags, emphasis and struck-out words."""
    text = _LINK.sub(lambda link: link[1] if link[1] in link[2] else f"{link[1]}, {link[2]},", text)
    text = _STRUCK_OUT.sub("", text)
    text = _TAG.sub(" ", text).replace("\\_", "_")
    text = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
    return _EMPHASIS.sub("", text).strip()
