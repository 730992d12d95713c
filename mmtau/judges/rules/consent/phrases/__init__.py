"""Accounts for every word that is said about one tool call.

The phrases are regular expressions, built from the tool call's arguments and from the records that
the agent looked up. For a cancellation of order #W1, which cost $54.04:

    "I'll cancel order #W1 and refund $54.04."    Every word is a true value or a neutral word.
    "I'll cancel order #W1 and refund $60."       Nothing accounts for "$60".

A sentence is accepted only if all of it is accounted for. So a wrong value, an added condition or a
delay is rejected, however it is worded. wording.py defines object, term and detail, and neutral.py
lists the neutral words.
"""

import re
from collections.abc import Callable, Sequence

from mmtau.judges.rules.consent.action import CALLER_IDS, Action
from mmtau.judges.rules.consent.patterns import (
    either,
    is_in,
    is_made_of,
    literal,
    number,
    remainders,
)
from mmtau.judges.rules.consent.phrases.arguments import GIGABYTES, add_arguments
from mmtau.judges.rules.consent.phrases.details import add_details
from mmtau.judges.rules.consent.phrases.flights import add_booking, add_new_flights, books_flights
from mmtau.judges.rules.consent.phrases.items import add_items
from mmtau.judges.rules.consent.phrases.neutral import CONNECTIVES, MISLEADING, NEUTRAL
from mmtau.judges.rules.consent.phrases.payment import (
    add_payment,
    any_method,
    fee_kept,
    method_used,
    says_it_is_used,
)
from mmtau.judges.rules.consent.phrases.target import Target
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.consent.text import words

_MOST_WORDS = 120  # Longer sentences are rejected, to keep matching fast.
_AT_ONCE = r"for you|right away|now|today|please"
# What may follow a verb's object. Anything else may be part of it, as in "cancel the order refund"
# or "cancel the order and the refund".
_ENDS_OBJECT = either(
    r"to|for|from|with|without|on|in|at|as|using|because|since|which|so|one way|round trip",
    r"less|minus|keeping|containing|charged|billed|right|now|today|please|reason",
    r"and(?! (?:the|your|my|an?|this|that|its) (?!.*\b(?:will|would|is|goes)\b))",
)
_CALLERS_TERMS = either(
    r"on file|(?:price )?difference|payment|any (?:additional )?(?:charges|difference)|to cover",
    r"(?<=and )(?:process|issue|send|put)(?= the)|(?<=charge the )amount|to pay(?= for any)",
)
# Words for the part of a record that a tool changes, by the last word of the tool's name.
_PARTS = {
    "address": "(?:shipping |delivery )?address",
    "payment": "payment(?: method)?",
    "flights": "(?:flights?|cabin)",
    "passengers": "passengers?",
}
_WHY_MORE_DATA = either(
    r"(?:to|(?:that|this|which|it) (?:should|will)) (?:restore|get|fix) (?:it|this|that|you|your"
    r" (?:mobile )?(?:data|internet|connection|service))(?: back online| working)?(?: again)?",
    r"so (?:that )?you can get back online|(?:more|extra|additional) data(?= is| costs)|top ups?",
    r"(?:a )?(?:data )?refuel(?:l?ing)?(?: data)?(?= is| costs)|on your plan|for your plan",
)
_WHICH_METHOD = re.compile(r"should (?P<money>.+) go (?:to|on) (?P<methods>.+ or .+) \?")
_HOME_ADDRESS = "(?:your|my|the) (?:home|default|account|profile) address"


class Phrases:
    """Checks sentences against one action. `said` is the agent's message that states the action.

    `is_one_of_several` is True if the caller is asked about several records or items at once.
    """

    def __init__(self, action: Action, said: str) -> None:
        self.action = action
        self.said = said
        self.statement = words(said)
        """The normalised sentences of `said` that are about this action, one on each line."""
        self.target = Target(action)
        item_ids = action.call.arguments.get("item_ids")
        self.item_count = len(item_ids) if isinstance(item_ids, list) else 0
        self.is_one_of_several = bool(
            action.calls_on_same_yes
            or action.companions
            or self.item_count > 1
            or self.target.other_ids_in(words(said))
        )
        self._items_required: list[str] = []
        self._wording = wording = Wording(terms=[_AT_ONCE], forbidden=[*MISLEADING])
        if books_flights(action):
            add_booking(wording, action)
        else:
            if action.changed_part == "flights":
                add_new_flights(wording, action)
            add_arguments(wording, action, self.target.noun)
            self._add_what_is_acted_on()
            add_payment(wording, action, said)
        wording.details += [self.target.phrase, action.bare_noun]
        add_details(wording, action, words(said))
        wording.details.append(f"^{self.target.noun} to {action.verb}")
        # "The cost of upgrading your reservation is $300." This long pattern is slow to compile.
        if is_in(either(action.gerund, f"to {action.verb}"), words(said)):
            leads_to = either(action.gerund, f"^to {action.verb}")
            ends = f"(?= {_ENDS_OBJECT}| is| will| here| the (?!refund)| i(?:'ll| will)|$)"
            wording.details.append(f"{leads_to} {either(*wording.objects)}{ends}")

    def is_object(self, text: str, then: str = "") -> bool:
        """Whether the agent's text names what is acted on, and is all accounted for.

        `then` is a pattern that must come straight after the object, such as "will be cancelled".
        """
        lists_them = text.startswith("the following item")
        if self.action.kind == "return" and not (lists_them or self._names_every_item(text)):
            return False
        rests = remainders(self._wording.objects, text)
        if then:
            rests = [after for rest in rests for after in remainders([then], rest)]
        return any(self.may_follow_object(rest) for rest in rests)

    def has_verb_with_object(self, text: str) -> bool:
        """Whether the text says what is acted on straight after the verb, and not by "it"."""
        action = self.action
        verbs = either(action.verb, action.gerund, f"{action.bare_noun} (?:of|for)")
        return is_in(f"{verbs} {either(*self._wording.objects)}", text)

    def may_follow_object(self, text: str) -> bool:
        """Whether the agent's text starts afresh after an object, and is all accounted for."""
        return _ends_object(text) and self.is_accounted_for(text)

    def is_accounted_for(self, text: str) -> bool:
        """Whether the agent's text has only true terms, true details and neutral words."""
        phrases = [*NEUTRAL, *self._wording.terms, *self._wording.details]
        return text.count(" ") <= _MOST_WORDS and is_made_of(phrases, text)

    def gives_every_argument(self, text: str) -> bool:
        """Whether the agent's text, which has one sentence on each line, has all that it must."""
        # A long pattern is slow to compile, so the short ones get to fail first.
        return all(is_in(each, text) for each in sorted(self._wording.required, key=len))

    def is_restated_object(self, text: str) -> bool:
        """Whether the caller's text names what is acted on, and then has only true terms.

        With several items it must name them all, since naming one may turn down the others.
        """
        if not self._names_every_item(text):
            return False
        return any(map(self.only_adds_terms, remainders(self._wording.objects, text)))

    def has_only_terms(self, text: str) -> bool:
        """Whether the caller's text has only true terms of the action."""
        if is_in("full", text) and fee_kept(self.action) != 0:
            return False  # "With a full refund" is a condition, which the record must show to hold.
        phrases = [CONNECTIVES, *self._wording.terms, f"{_CALLERS_TERMS}|for {self.action.noun}"]
        return text.count(" ") <= _MOST_WORDS and is_made_of(phrases, text)

    def only_adds_terms(self, text: str) -> bool:
        """Whether what the caller put after an object is empty, or has only true terms."""
        return _ends_object(text) and self.has_only_terms(text)

    def rules_out_other_items(self, text: str) -> bool:
        """Whether the caller's text says "it's just the teapot", of the only item acted on."""
        return text.startswith("it's just ") and self.has_only_terms(text)

    def names_payment_method(self, text: str) -> bool:
        """Whether the caller's text has only true terms, among them the method that was used."""
        return is_in(method_used(self.action), text) and self.has_only_terms(text)

    def is_complete(
        self, statement: str, earlier: Sequence[str], is_harmless: Callable[[str], bool]
    ) -> bool:
        """Whether the statement gives every required argument and identifies the record.

        It has one sentence on each line. `Target.is_singled_out` explains the other arguments.
        """
        return (
            self.gives_every_argument(statement)
            and not any(
                re.search(each, statement, re.MULTILINE) for each in self._wording.forbidden
            )
            and self._is_for_the_caller()
            and self.target.is_singled_out(statement, earlier, is_harmless)
        )

    def payment_is_settled(self, reply: str) -> bool:
        """Whether the request or the reply names the payment method, if one had to be named."""
        method = self._wording.payment_method
        return not method or says_it_is_used(method, self.statement) or is_in(method, words(reply))

    def asks_which_method(self, sentence: str) -> bool:
        """Whether the sentence only offers a choice of the caller's own payment methods."""
        asks = _WHICH_METHOD.fullmatch(sentence)
        if asks is None or not self._wording.payment_method:
            return False
        choices = ["or", "to|on", any_method(self.action)]
        return self.is_accounted_for(asks["money"]) and is_made_of(choices, asks["methods"])

    def essentials(self) -> list[str]:
        """Patterns for what the caller must hear correctly: the verb, record and arguments."""
        action, wording = self.action, self._wording
        verbs = [action.verb, action.participle, action.gerund, action.noun]
        method = [wording.payment_method] if wording.payment_method else []
        return verbs + self.target.distinguishing_patterns() + wording.required + method

    def _names_every_item(self, text: str) -> bool:
        return all(is_in(item, text) for item in self._items_required)

    def _add_what_is_acted_on(self) -> None:
        """Adds the patterns for the verb's object: items, an address, an amount or the record."""
        wording, action, record = self._wording, self.action, self.target.phrase
        part = action.changed_part
        wording.terms += self.target.modifiers()
        if "item_ids" in action.call.arguments:
            others = len(wording.required)
            add_items(wording, action, record)
            self._items_required = wording.required[others:]
        elif part == "address" and action.target_key is None:
            wording.objects = [_HOME_ADDRESS]
            wording.required.append(_HOME_ADDRESS)
        elif wording.objects:
            # An amount is the object, and the record is where it goes.
            wording.terms.append(f"(?:to|on|for) {record}")
            wording.details += wording.objects
            wording.details.append("(?:to|on) (?:your|the) (?:plan|account)")
            if action.kind == "send":
                wording.details.append("as (?:compensation|a gesture)(?: for the inconvenience)?")
            if action.kind == "refuel":
                wording.objects.append(f"{record}(?= with )")
                wording.details.append(self._data_allowance())
                wording.details.append(_WHY_MORE_DATA)
        elif action.things and not is_in(self.target.noun, action.things[-1]):
            # The tool acts on a part, as cancel_insurance does, so the part must be named.
            thing = _PARTS.get(part, literal(action.things[-1]))
            the_part = f"(?:(?:the|your|my) )?{thing}"
            wording.objects = [f"{the_part} (?:for|of|on|from) {record}"]
            if part != "address":  # "Change your address" alone could mean the home address.
                wording.objects.append(the_part)
            if part and (wording.required or part == "payment"):
                wording.objects.append(record)  # The new value shows which part changes.
                wording.terms.append(f"(?:for|on) {record}")
                wording.details.append(the_part)
            else:
                wording.required.append(thing)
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
            f"(?:(?:i|you) can (?:add|refuel) up to|the most i can add(?: in a billing cycle)? is)"
            f" {either(*limits)} {GIGABYTES}(?: of (?:extra )?data)?"
            r"(?=$| at \$| for \$| to your)",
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


def _ends_object(text: str) -> bool:
    return not text or bool(remainders([_ENDS_OBJECT], text))


def _is_at_least(limit: float, amount: object) -> bool:
    return isinstance(amount, int | float) and limit >= amount
