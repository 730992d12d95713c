"""Finds what a caller couldn't follow by ear in a reply, such as a table or a URL."""

import re

from mmtau.fields.text.markdown import URL, has_table

_WORDS_IN_A_MINUTE = 150
# Matches a word, a digit, or one capital of an initialism. Each takes about as long to say.
_SPOKEN_WORD = re.compile(r"\d|[A-Z](?![a-z])|[^\W\d_]++(?:['’][a-z]++)?")
# A code fence, a function call such as check_status(, or the start of a JSON object.
_CODE = re.compile(r"```|~~~|\b[a-z]++(?:_[a-z]++)++\(|[{\[]\s*+\"\w++\"\s*+:")


def unlistenable(text: str) -> list[str]:
    """Returns the reasons why a caller couldn't follow this reply by ear, if there are any."""
    faults = {
        "table": has_table(text),
        "URL": URL.search(text),
        "code": _CODE.search(text),
        "a minute of speech or more": len(_SPOKEN_WORD.findall(text)) >= _WORDS_IN_A_MINUTE,
    }
    return [reason for reason, present in faults.items() if present]
