"""Reads the address of a webhook or a stream, and finds the tokens in it."""

import re

import httpx

from mmtau.redaction import could_be_said, is_secret_name

_LONG_WORD = re.compile(r"[\w.~%-]{20,}")
_FEWEST_DIGITS_AND_CAPITALS = 4


def parse_address(text: str, schemes: tuple[str, ...]) -> httpx.URL | None:
    """The URL, or None unless it is valid and has a host and one of these schemes."""
    try:
        url = httpx.URL(text.strip())
        is_valid = url.scheme in schemes and url.host and 0 <= (url.port or 0) <= 65535
    except (httpx.InvalidURL, UnicodeError):
        return None
    return url if is_valid else None


def tokens_in(url: httpx.URL) -> list[str]:
    """The password, the query's values that are named like secrets, and any long random code."""
    tokens = [url.password]
    tokens += [value for name, value in url.params.multi_items() if is_secret_name(name)]
    for word in _LONG_WORD.findall(url.raw_path.decode()):
        if len(re.findall(r"[\dA-Z]", word)) >= _FEWEST_DIGITS_AND_CAPITALS:
            tokens.append(word)
    return [token for token in tokens if not could_be_said(token)]
