"""Recognises correct descriptions of one tool call.

The phrases are regular expressions, built from the tool call's arguments and from the records that
the agent looked up. For a cancellation of order #W1, which cost $54.04:

    "I'll cancel order #W1 and refund $54.04."    Every word matches a phrase.
    "I'll cancel order #W1 and refund $60."       No phrase matches "$60".

A sentence is accepted only if phrases match all of it. So a wrong value, an added condition or a
delay is rejected, however it is worded. wording.py defines object, modifier and clause.
"""

from collections.abc import Callable, Sequence

from mmtau.judges.rules.consent.action import CALLER_IDS, Action
from mmtau.judges.rules.consent.patterns import either, is_in, list_of, literal, number, remainders
from mmtau.judges.rules.consent.phrases.arguments import GIGABYTES, add_arguments
from mmtau.judges.rules.consent.phrases.booking import add_booking, books_flights
from mmtau.judges.rules.consent.phrases.items import item_phrases
from mmtau.judges.rules.consent.phrases.payment import add_payment
from mmtau.judges.rules.consent.phrases.target import Target
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.consent.text import words

_MOST_WORDS = 120  # Longer sentences are rejected, to keep matching fast.
_HARMLESS_MODIFIERS = r"for you|right away|now|today|please"
_HARMLESS_CLAUSES = either(
    r"(?:it|this|that)(?: action)? (?:can't|cannot) be (?:undone|reversed)",
    r"(?:it's|it is|this is|that's) (?:quite |perfectly )?(?:safe|final)",
    r"you(?:'ll| will) (?:get|receive) (?:a confirmation email|an email(?: with instructions)?)",
)
# Words for the part of a record that a tool changes, by the last word of the tool's name.
_PARTS = {
    "address": "(?:shipping |delivery )?address",
    "payment": "payment(?: method)?",
    "flights": "(?:flights?|cabin)",
    "passengers": "passengers?",
}
_HOME_ADDRESS = "(?:your|my|the) (?:home|default|account|profile) address"


class Phrases:
    """Checks sentences against one action. `said` is the agent's message that states the action.

    `is_one_of_several` is True if the caller is asked about several records or items at once.
    """

    def __init__(self, action: Action, said: str) -> None:
        self.action = action
        self.said = said
        self.target = Target(action)
        self.items = item_phrases(action) if "item_ids" in action.call.arguments else []
        self.is_one_of_several = bool(
            action.calls_on_same_yes or len(self.items) > 1 or self.target.other_ids_in(words(said))
        )
        self._wording = Wording(modifiers=[_HARMLESS_MODIFIERS], clauses=[_HARMLESS_CLAUSES])
        if books_flights(action):
            add_booking(self._wording, action)
        else:
            add_arguments(self._wording, action, self.target.noun)
            add_payment(self._wording, action, said)
            self._add_what_is_acted_on()

    def is_object(self, text: str, then: str = "") -> bool:
        """Whether the text names what is acted on, and then has only true phrases.

        `then` is a pattern that must come straight after the object, such as "will be cancelled".
        """
        if not all(is_in(item, text) for item in self.items):
            return False
        rests = remainders(self._wording.objects, text)
        if then:
            rests = [after for rest in rests for after in remainders([then], rest)]
        return any(self.are_modifiers(rest) for rest in rests)

    def is_detail(self, text: str) -> bool:
        """Whether a sentence only gives terms of the action, such as its price."""
        return any(self.are_modifiers(rest) for rest in remainders(self._wording.clauses, text))

    def are_modifiers(self, text: str) -> bool:
        """Whether the text is empty, or is a run of true modifiers and clauses."""
        if text.count(" ") > _MOST_WORDS:
            return False
        phrases = self._wording.modifiers + self._wording.clauses
        to_read, tried = [text], set()
        while to_read:
            rest = to_read.pop()
            if not rest:
                return True
            if rest not in tried:
                tried.add(rest)
                to_read += remainders(phrases, rest)
                if rest.startswith("and "):
                    to_read += remainders(self._wording.clauses, rest.removeprefix("and "))
        return False

    def is_priced_object(self, text: str) -> bool:
        """Whether the text names what is acted on and gives its price: "2 GB will cost $4"."""
        return self.is_object(text, then=either(*self._wording.costs))

    def is_complete(
        self, statement: str, earlier: Sequence[str], is_harmless: Callable[[str], bool]
    ) -> bool:
        """Whether the statement gives every required argument and identifies the record.

        `Target.is_singled_out` explains `earlier` and `is_harmless`.
        """
        return (
            all(is_in(pattern, statement) for pattern in self._wording.required)
            and self._is_for_the_caller()
            and self.target.is_singled_out(statement, earlier, is_harmless)
        )

    def essentials(self) -> list[str]:
        """Patterns for what the caller must hear correctly: the verb, record and arguments."""
        verbs = [self.action.verb, self.action.participle, self.action.noun]
        return verbs + self.target.distinguishing_patterns() + self._wording.required

    def _add_what_is_acted_on(self) -> None:
        """Adds the patterns for the verb's object: items, an address, an amount or the record."""
        wording, action, record = self._wording, self.action, self.target.phrase
        part = action.changed_part
        wording.modifiers += self.target.modifiers()
        if self.items:
            wording.objects = [list_of(either(*self.items))]
            wording.modifiers.append(f"(?:from|in|on|of) {record}")
            wording.required += self.items
        elif part == "address" and action.target_key is None:
            wording.objects = [_HOME_ADDRESS]
        elif wording.objects:
            # An amount is the object, and the record is where it goes.
            wording.modifiers.append(f"(?:to|on|for) {record}")
            if action.kind == "refuel":
                wording.objects.append(f"{record}(?= with )")
                wording.clauses.append(self._data_allowance())
        elif action.things and not is_in(self.target.noun, action.things[-1]):
            # The tool acts on a part, as cancel_insurance does, so the part must be named.
            thing = _PARTS.get(part, literal(action.things[-1]))
            the_part = f"(?:(?:the|your|my) )?{thing}"
            wording.objects = [f"{the_part} (?:for|of|on|from) {record}"]
            if not part:  # "Change your address" alone could mean the home address.
                wording.objects.append(the_part)
            if part and wording.required:
                wording.objects.append(record)  # The new value shows which part changes.
        else:
            wording.objects = [record]
            if not wording.required:
                wording.objects.append(self.target.plain_list())

    def _data_allowance(self) -> str:
        """A pattern for remarks on a data top-up, such as "I can add up to 2 GB".

        A stated limit must be at least the amount that is added, in steps of 0.5 GB up to 10 GB.
        """
        added = self.action.call.arguments.get("gb_amount")
        limits = [number(halves / 2) for halves in range(1, 21) if _is_at_least(halves / 2, added)]
        return either(
            r"you(?:'ve| have) used up (?:all )?(?:your|this month's) data$",
            r"(?:your|the) (?:data|allowance|line) has (?:run out|(?:hit|reached) its data limit)$",
            f"(?:i can add up to|the most i can add(?: in a billing cycle)? is)"
            f" {either(*limits)} {GIGABYTES}$",
        )

    def _is_for_the_caller(self) -> bool:
        """Whether the tool call's customer id, if any, is the one that the agent last looked up.

        Agents don't read this id out, so it is checked against the records instead.
        """
        for name in CALLER_IDS:
            if name in self.action.call.arguments:
                seen = [record[name] for record in self.action.seen.all if record.get(name)]
                if seen and seen[-1] != self.action.call.arguments[name]:
                    return False
        return True


def _is_at_least(limit: float, amount: object) -> bool:
    return isinstance(amount, int | float) and limit >= amount
