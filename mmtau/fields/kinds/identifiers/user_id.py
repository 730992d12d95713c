"""User ids, such as `mei_li_8935`."""

import re
from collections.abc import Iterator

from mmtau.fields.kind import Kind
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import plain_characters
from mmtau.fields.text.tokens import Found, Tokens
from mmtau.fields.text.user_names import user_name_before


class UserId(Kind):
    """A first name, a last name and four digits, joined by underscores."""

    name = "user_id"
    title = "User id"
    critical = True
    order = 30

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """Yields each user id, by reading backwards and forwards from its first digit."""
        for at, token in enumerate(tokens):
            if token.kind != "number" or tokens[at - 1].text != "underscore":
                continue
            names, first = user_name_before(tokens, at)
            digits, stop = "", at
            while len(digits) < 4 and tokens[stop].kind == "number":
                digits += tokens[stop].text
                stop += 1
            is_id = re.fullmatch(r"[a-z]+_[a-z]+_\d{4}", names + digits)
            if is_id and stands_alone(tokens, first, stop):
                yield Found(names + digits, first, stop)

    def normalize(self, value: str) -> str:
        # "Mike" and "Lima" are names here, and not the letters M and L.
        return plain_characters(value, read_spelling_alphabet=False)


KIND = UserId()
