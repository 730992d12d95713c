"""Markdown as the sentences that someone would read out, and what can't be read out well."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest

from mmtau.fields.vocabulary import ORDINALS

URL = re.compile(r"\b(?i:https?://|www\.)[^\s<>\"”’`*|)\]]*[^\s<>\"”’`*|)\].,;:!?']")

_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]++")
_FENCE = re.compile(r"\s*+(?:```|~~~)\w*+\s*")
_BLOCK_MARK = re.compile(
    r"\s*+(?:>(?![=$€£\d])\s?)*+\s*+(?:#{1,6}\s|[-*+•◦▪‣]\s++(?:\[[ xX]\]\s)?)?"
)
_ITEM_NUMBER = re.compile(r"(\d{1,2})[.)]\s")
_PLACES = {value: word.title() for word, value in ORDINALS.items()}
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\(([^()\s]*+)\)")
_TAG = re.compile(r"</?(?:a|b|br|code|div|em|i|li|ol|p|span|strong|u|ul)(?:\s[^<>]*+)?/?>")
_STRUCK_OUT = re.compile(r"~~[^~]++~~|<(s|del|strike)>[^<]*+</\1>")
_EMPHASIS = re.compile(r"\*\*++|`++|~~|(?<![^\W_])_++|(?<!_)_++(?![^\W_])|\\(?=[^\w\s]|_)")


def has_table(text: str) -> bool:
    return any(_TABLE_RULE.fullmatch(line) for line in text.splitlines())


def sentences(text: str) -> Iterator[str]:
    """A line of prose for each line, list item or table row."""
    lines = [line for line in text.splitlines() if line.strip() and not _FENCE.fullmatch(line)]
    headings: list[str] = []
    for line, following, second_next in zip_longest(lines, lines[1:], lines[2:], fillvalue=""):
        if _TABLE_RULE.fullmatch(line):
            continue
        if "|" in line and _TABLE_RULE.fullmatch(following) and "|" in second_next:
            headings = _cells(line)
        elif "|" in line:
            row = zip_longest(headings, _cells(line), fillvalue="")
            yield "; ".join(_labelled(heading, cell) for heading, cell in row if cell)
        else:
            headings = []
            line = _inline(_BLOCK_MARK.sub("", line, count=1))
            item = _ITEM_NUMBER.match(line) if len(lines) > 1 else None
            place = item and _PLACES.get(int(item[1]))
            yield f"{place}, {line[item.end() :]}" if item and place else line


def _cells(row: str) -> list[str]:
    return [_inline(cell) for cell in row.strip().removeprefix("|").removesuffix("|").split("|")]


def _labelled(heading: str, cell: str) -> str:
    return f"{heading}: {cell}" if any(map(str.isalnum, heading)) else cell


def _inline(text: str) -> str:
    text = _LINK.sub(lambda link: link[1] if link[1] in link[2] else f"{link[1]}, {link[2]},", text)
    text = _STRUCK_OUT.sub("", text)
    text = _TAG.sub(" ", text).replace("\\_", "_")
    text = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
    return _EMPHASIS.sub("", text).strip()
