"""Shows the commands in mmtau's sentences, which are written between backticks, as code."""

import re

from markupsafe import Markup, escape

_TAG_OR_CODE = re.compile(r"<[^>]*>|`(?P<code>[^`<>]+)`")


def code_spans(text: str) -> Markup:
    """Puts what is between backticks in <code>. Plain text is escaped first, and HTML is kept."""

    def replace(match: re.Match[str]) -> str:
        return f"<code>{match['code']}</code>" if match["code"] else match[0]

    return Markup(_TAG_OR_CODE.sub(replace, str(escape(text))))
