"""Finds a value that is so garbled that it is known only by the question that it answers."""

from collections.abc import Iterator, Sequence

from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, word_set
from mmtau.fields.text.tokens import EDGE_TOKENS
from mmtau.ingest.calls.redacting.finders.addresses import ADDRESS
from mmtau.ingest.calls.redacting.finders.emails import EMAIL
from mmtau.ingest.calls.redacting.finders.measures import measure_tokens
from mmtau.ingest.calls.redacting.passages import Mention, Passage

_IN_NO_ANSWER = word_set("i no not dont cant why what same hold hang moment")
_MOST_TOKENS = 12


def find_unclear_answers(passage: Passage, found: Sequence[Mention]) -> Iterator[Mention]:
    """Yields a short answer as a whole, if the requested value wasn't `found` in it."""
    tokens = passage.tokens[:-EDGE_TOKENS]
    content = [at for at, token in enumerate(tokens) if token.text not in FUNCTION_WORDS]
    is_an_answer = _IN_NO_ANSWER.isdisjoint(token.text for token in tokens)
    if not (passage.requested and content and is_an_answer and len(tokens) <= _MOST_TOKENS):
        return
    kind = passage.requested[0]
    if set(passage.requested) in ({EMAIL}, {ADDRESS}):
        is_missed = all(mention.kind != kind for mention in found)
    else:
        numbers = {at for at in content if tokens[at].kind == "number"} - measure_tokens(passage)
        is_missed = len(numbers) > 1 and not found
    if is_missed:
        yield passage.mention(kind, content[0], content[-1] + 1)
