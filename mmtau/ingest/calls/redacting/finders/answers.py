"""Finds an email or a street address that is known only by the question that it answers."""

from collections.abc import Iterator, Sequence

from mmtau.fields.text.tokens import EDGE_TOKENS
from mmtau.fields.vocabulary import FUNCTION_WORDS, word_set
from mmtau.ingest.calls.redacting.finders.addresses import ADDRESS
from mmtau.ingest.calls.redacting.finders.emails import EMAIL
from mmtau.ingest.calls.redacting.passages import Mention, Passage

_IN_NO_ANSWER = word_set("i no not dont cant why what same hold hang moment")
_MOST_TOKENS = 12


def find_unclear_answers(passage: Passage, found: Sequence[Mention]) -> Iterator[Mention]:
    """Yields a short answer as a whole, if nothing of the requested kind was `found` in it."""
    tokens = passage.tokens[:-EDGE_TOKENS]
    requested = set(passage.requested)
    if requested not in ({EMAIL}, {ADDRESS}) or any(each.kind in requested for each in found):
        return
    content = [at for at, token in enumerate(tokens) if token.text not in FUNCTION_WORDS]
    is_an_answer = _IN_NO_ANSWER.isdisjoint(token.text for token in tokens)
    if content and is_an_answer and len(tokens) <= _MOST_TOKENS:
        yield passage.mention(requested.pop(), content[0], content[-1] + 1)
