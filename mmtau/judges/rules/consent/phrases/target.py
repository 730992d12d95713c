"""Phrases for the target, which is the record that a tool call acts on.

The agent's statement must show which record it means. If the caller has two pending orders:

    "Shall I cancel order #W1?"                    Identifies the target by its id.
    "Shall I cancel the order with the kettle?"    Identifies it if only one order has a kettle.
    "Shall I cancel your pending order?"           Ambiguous, unless #W1 was introduced and nothing
                                                   else was said that could mean another order.

A rival is another record of the same kind that the statement could be taken to mean.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from mmtau import fields
from mmtau.judges.rules.consent import patterns
from mmtau.judges.rules.consent.action import Action, is_id, name_words
from mmtau.judges.rules.consent.patterns import NOTHING, code, either, is_in, list_of, literal
from mmtau.judges.rules.consent.text import sentences, words
from mmtau.judges.rules.records import Record, records_under

# Other nouns for a whole record. "Flight" and "ticket" are parts of a reservation, so they aren't.
_SYNONYMS = {
    "reservation": ("booking",),
    "booking": ("reservation",),
    "slot": ("appointment", "visit"),
    "appointment": ("visit",),
    "line": ("phone line", "phone number", "number"),
    "rx": ("prescription",),
    "certificate": ("travel certificate", "voucher"),
}
_DRUG_KEYS = ("drug", "drug_name", "medication", "medicine")
_ANY_RECORD_IS = ("whole", "entire", "current", "existing")
_LONGEST_ADJECTIVE = 30  # characters; longer values are free text
# The words around an id in a sentence that only says which record the conversation is about.
_INTRODUCES = re.compile(
    r"(?:(?:hi|hello|sure|yes|okay|and|please|i'd like to|i want to|i need to|cancel|it's|it is"
    r"|about|my|the|is|trouble|on|phone|number|order|reservation|line|id|\?)(?: |$))*"
)
_ANOTHER_LINE = either(
    r"(?:other|another|second|both|different|spare|old|work) (?:line|number|phone|mobile|one)s?",
    r"lines|tablet|watch|hotspot|ending|ends in|behalf|he|she|he's|she's|him|his|her|their",
    r"(?:my|your) (?!(?:phone|line|plan|account)'s)\w+'s (?:line|number|phone|mobile|data)",
    r"son|daughter|wife|husband|partner|mother|father|mom|dad|kid|child|sister|brother|friend",
)
# The text before "my number is" in "I'm Ann, and my number is 555-0100".
_BEFORE_MY_NUMBER = re.compile(r".*(?:,| and) (?=my (?:phone )?number is)")


class Target:
    """The record that is acted on, such as an order, among the others of its kind."""

    def __init__(self, action: Action) -> None:
        self._action = action
        self._key = action.target_key
        self._id = str(action.call.arguments[self._key]) if self._key else ""
        self._record = action.target

    @cached_property
    def noun(self) -> str:
        """A pattern for the kind of record, from the name of its id or else of the tool."""
        named = name_words(self._key)[:-1] if self._key else []
        named = named or self._action.things[-1:]
        if not named:
            return NOTHING
        return either(re.escape(" ".join(named)), *_SYNONYMS.get(named[-1], ()))

    @cached_property
    def phrase(self) -> str:
        """A pattern for the record: "your pending order #W1", "the order with the kettle"."""
        adjectives = either(*_ANY_RECORD_IS, *self._tool_adjectives(), *_adjectives(self._record))
        own_ids = self._identifiers(self._id, self._record)
        by_noun = (
            f"(?:all of )?(?:(?:the|your|my|this|that) )?(?:{adjectives} (?:class )?){{0,3}}"
            f"{self.noun}(?: (?:(?:with )?id |number |associated with )?{own_ids})?"
        )
        # The id is tried first, since it may begin with the noun, as RX-4471902 does.
        return either(own_ids, f"the {own_ids} {self.noun}", *self._by_drug(), by_noun)

    def _by_drug(self) -> list[str]:
        """Patterns for a prescription by its drug, as in "your lisinopril"."""
        found = []
        own_id = f"(?: (?:{self.noun} )?(?:number )?{code(self._id)})?"
        for key in _DRUG_KEYS:
            if isinstance(drug := self._record.get(key), str) and drug:
                named = f"(?:{self.noun} for )?{literal(drug)}"
                found.append(f"(?:the|your|my) {named}{own_id}(?: {self.noun})?")
        return found

    @cached_property
    def when(self) -> str:
        """A pattern for the record's weekday, date or time: "on March 3", "at 10 am"."""
        return f"(?:(?:on|at) )?{either(*_date_patterns(self._record))}"

    def distinguishing_patterns(self) -> list[str]:
        """Patterns for the record's id, and for each value by which it may be described."""
        return [self._identifiers(self._id, self._record), *_descriptions(self._record)]

    def is_introduced_by(self, sentence: str) -> bool:
        """Whether the sentence only says which record it is about: "It's about order #W1"."""
        own = self._identifiers(self._id, self._record)
        return is_in(own, words(sentence)) and _only_introduces(own, sentence)

    def modifiers(self) -> list[str]:
        """Patterns for what may follow the record's noun: "on Tuesday", "with the dentist"."""
        found = []
        if adjectives := _adjectives(self._record):
            found.append(f"(?:with|to) the {either(*adjectives)}")
        found.append(self.when)
        found += [f"in {place}" for place in _places(self._record)]
        contents = _contents(self._record)
        if contents and "item_ids" not in self._action.call.arguments:
            item = f"(?:the|a|an|your) {either(*contents)}"
            found.append(f"(?:with|which has|containing) {list_of(item)}")
        return found

    def plain_list(self) -> str:
        """A pattern for a list of ids that includes this record's id: "orders #W1 and #W2"."""
        if not self._key:
            return NOTHING
        one = f"(?:{self.noun}s? )?{self._id_shape}"
        has_own = f"(?=(?:(?:{one}|and) )*(?:{self.noun}s? )?{code(self._id)}(?!\\S))"
        return f"(?:both )?{has_own}{one}(?: {one})* and {one}"

    def is_named_in(self, text: str) -> bool:
        """Whether the text has the record's id, or its phone number."""
        return is_in(self._identifiers(self._id, self._record), text)

    def other_ids_in(self, text: str) -> list[str]:
        """The ids in the text, written or read out, that look like the record's but aren't."""
        found = re.findall(rf"(?<!\S){self._id_shape}(?!\S)", text)
        for field in self._action.call.critical:
            if field.value == self._id:
                found += map(words, fields.find(field.kind, text))
        return [id_ for id_ in found if id_ != words(self._id)]

    def is_singled_out(
        self, statement: str, earlier: Sequence[str], is_harmless: Callable[[str], bool]
    ) -> bool:
        """Whether the caller can tell which record the statement means.

        The statement should name the record, or describe it so that no rival fits. If it does
        neither, every sentence of the `earlier` messages must pass `is_harmless`, which means that
        it can't point to another record. The record must then be the only one, or the last one that
        was introduced. A phone line is also clear if it is the only one in the task and in the
        talk. A record that no tool returned must always be named.
        """
        if not self._key or self.is_named_in(statement):
            return True
        if not self._record and self._id not in self._action.seen.listed_ids(self._key):
            return False
        if self._is_the_only_line_discussed([*earlier, statement]):
            return True
        rivals = self._rivals()
        spoken_of = self.other_ids_in("\n".join([*map(words, earlier), statement]))
        seen_ids = {words(id_) for id_, record in rivals.items() if record}
        # Even without rivals, the caller may have in mind a record that the agent never saw.
        described = all(
            self._differs_from(rival, statement) for rival in [*rivals.values()] or [{}]
        )
        if described and seen_ids.issuperset(spoken_of):
            return True
        if (rivals or spoken_of) and not self._is_current_topic(rivals, earlier):
            return False
        return all(is_harmless(sentence) for message in earlier for sentence in sentences(message))

    def _is_the_only_line_discussed(self, messages: Sequence[str]) -> bool:
        """Whether the task is about this phone line alone, and no other line has come up."""
        key, talk = str(self._key), "\n".join(map(words, messages))
        in_solution = {str(each[key]) for each in self._action.solution if key in each}
        if in_solution != {self._id} or not self._record.get("phone_number"):
            return False
        if any(map(self._has_other_phone, messages)) or self.other_ids_in(talk):
            return False
        first_mention = next((each for each in messages if self.is_named_in(words(each))), "")
        return self.is_introduced_by(first_mention) and not is_in(_ANOTHER_LINE, talk)

    def _rivals(self) -> dict[str, Record]:
        """The other records of the same kind, by id. A record that wasn't looked up is {}."""
        action, key = self._action, str(self._key)
        rivals: dict[str, Record] = {id_: {} for id_ in action.seen.listed_ids(key)}
        for other in action.calls_on_same_yes:
            rivals[str(other.arguments.get(key))] = {}
        rivals |= action.seen.by_id(key)
        rivals.pop(self._id, None)
        return rivals

    def _differs_from(self, rival: Record, statement: str) -> bool:
        """Whether the statement mentions a value that the target has and the rival doesn't."""
        own = dict(self._record)
        if not rival:
            own.pop("status", None)  # A rival that wasn't looked up may have the same status.
        return any(
            is_in(description, statement)
            for description in _descriptions(own) - _descriptions(rival)
        )

    def _is_current_topic(self, rivals: dict[str, Record], earlier: Sequence[str]) -> bool:
        """Whether this was the last record named, in a sentence like "It's about order #W1"."""
        own = self._identifiers(self._id, self._record)
        others = either(*(self._identifiers(id_, record) for id_, record in rivals.items()))
        answer = ""
        for message in reversed(earlier):
            text = words(message)
            if is_in(others, text) or self.other_ids_in(text) or self._has_other_phone(message):
                return False
            if is_in(own, text):
                is_asked = any(is_in(own, words(s)) and "?" in s for s in sentences(message))
                if is_asked and not answer.startswith("yes"):
                    return False
                return _only_introduces(own, message)
            answer = text
        return False

    def _has_other_phone(self, message: str) -> bool:
        """Whether the record has a phone number, and the message gives a different one."""
        own = self._record.get("phone_number")
        found = fields.find("phone", message) if own else []
        return any(not fields.mentions("phone", str(own), number) for number in found)

    def _tool_adjectives(self) -> list[str]:
        """The words in the middle of the tool's name, as in cancel_pending_order."""
        before_noun: list[str] = []
        for word in self._action.things:
            if re.fullmatch(self.noun, word):
                return before_noun
            before_noun.append(re.escape(word))
        return []

    @cached_property
    def _id_shape(self) -> str:
        """A pattern for any id that has digits where this one has."""
        if not re.search(r"[a-z]", words(self._id)) and len(self._id) < 6:
            return NOTHING  # A short numeric pattern would also match amounts and zip codes.
        if not re.search(r"\d", self._id):
            return NOTHING
        return re.sub(r"\d", r"\\d", re.escape(words(self._id)))

    @staticmethod
    def _identifiers(id_: str, record: Record) -> str:
        """A pattern for a record's id or phone number."""
        found = [code(id_)]
        if record.get("phone_number"):
            found.append(code(record["phone_number"]))
        return either(*found)


def _only_introduces(identifier: str, message: str) -> bool:
    """Whether each sentence that has the identifier says no more than "my number is ..."."""
    for whole in sentences(message):
        sentence = words(_BEFORE_MY_NUMBER.sub("", whole))
        rest = " ".join(re.sub(identifier, "", sentence).split())
        if rest != sentence and not _INTRODUCES.fullmatch(rest):
            return False
    return True


def _descriptions(record: Record) -> set[str]:
    """Patterns for all the values by which a statement may describe a record."""
    return {*_adjectives(record), *_date_patterns(record), *_places(record), *_contents(record)}


def _adjectives(record: Record) -> list[str]:
    """The record's own values that are words, such as "pending" or "dentist"."""
    found = []
    for name, value in record.items():
        if not isinstance(value, str) or is_id(name) or value.lower() in ("yes", "no"):
            continue
        if re.fullmatch(rf"[^\d]{{3,{_LONGEST_ADJECTIVE}}}", value):
            found.append(literal(value))
    return found


def _date_patterns(record: Record) -> list[str]:
    """Patterns for a record's scheduled date and time, or [] unless it has exactly one date."""
    dates = [found for found in map(patterns.day_and_time, record.values()) if found]
    is_booked_time = any(name.startswith(("start", "date", "time", "when")) for name in record)
    return dates[0] if len(dates) == 1 and is_booked_time else []


def _places(record: Record) -> list[str]:
    return [f"room {literal(record['room'])}"] if "room" in record else []


def _contents(record: Record) -> list[str]:
    """The names of an order's items, the longest first."""
    names = {literal(item["name"]) for item in records_under(record, "items") if "name" in item}
    return sorted(names, key=lambda name: (-len(name), name))
