"""Reads a language as people write it: `es`, `ES`, `Spanish` or `español`."""

import re
from typing import Annotated

from pydantic import AfterValidator

from mmtau.errors import InputError
from mmtau.fields.locales import languages
from mmtau.wording import language_name

_WITH_REGION = re.compile(r"(?P<language>[^\W\d_]+) ?[-_(].+")


def language_code(written: str) -> str:
    """The code of a locale, if the text names one. Any other text is returned as it is."""
    if written in languages():
        return written
    from anyascii import anyascii
    from babel import Locale

    for code in languages():
        names = (code, language_name(code), Locale.parse(code).language_name or code)
        if anyascii(written).strip().lower() in (anyascii(name).lower() for name in names):
            return code
    return written


def require_locale(code: str) -> None:
    """Raises `InputError` if the language has no locale.

    A config doesn't check this itself, so that a stored run opens without the locale.
    """
    if code in languages():
        return
    regional = _WITH_REGION.fullmatch(code)
    if regional and (plain := language_code(regional["language"])) in languages():
        raise InputError(
            f"language '{code}' names a region, but {language_name(plain)} has one locale for all "
            f"regions; use {plain}"
        )
    known = ", ".join(f"{each} ({language_name(each)})" for each in languages())
    raise InputError(f"language '{code}' has no locale; choose from {known}")


Language = Annotated[str, AfterValidator(language_code)]
