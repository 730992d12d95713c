"""Checks that what is said about an action is true of it, once the facts are tagged.

    "i'll <act> <record> <id> and refund <refund>"     True.
    "i'll <act> <record> <id> and refund $60"          "$60" is neither a fact nor harmless.
    "i'll <act> the refund for <record> <id>"          Known words, but the verb has another object.

So a wrong value, an added condition or a delay is rejected, however it is worded.
"""

import re
from collections.abc import Sequence

from mmtau.judges.rules.consent.facts import Facts, Tag, Tagged
from mmtau.judges.rules.consent.facts.price import ONLY_REFUND
from mmtau.judges.rules.consent.harmless import REFUND_TIME, TAGGED_REMARKS, WORDS
from mmtau.judges.rules.consent.patterns import any_word, either, is_in, whole_words, without

_NO_PART_OF_IT = {Tag.LISTED_ID, Tag.OTHER_ID, Tag.OTHER_ITEM, Tag.OTHER_METHOD, Tag.AMBIGUOUS}
TRUE_TAGS = frozenset(Tag) - _NO_PART_OF_IT

DETERMINER = any_word("the a an your my this that these those")
_ADJECTIVE = any_word(
    """<detail> <route> <old> all both of whole entire current existing remaining following same
    extra more additional another only just class cabin mobile cheapest new upcoming outbound
    return original old"""
)
# What may follow the verb's object. Anything else may be a part of it: "cancel the order refund".
_ENDS_OBJECT = any_word(
    r"""to for from with without on in at as using because since which that so and is are will would
    costs comes less minus keeping containing charged billed right now today please reason of here
    i i'll you you'll it it's if yes go by thanks thank too then instead the total price priced item
    id number → back class refunds accordingly currently due under within along including \?"""
)
# What may follow the action's name if it has no object: "The cancellation is free."
_FOLLOWS_NOUN = any_word(
    r"""to for from with on in at as using and is are will would was can costs? comes? applies so
    because since by if yes i i'll you'll you're you\s(?:requested|asked|want) which
    now right please thanks thank today
    too then here details the\sdetails summary request requested process reason total amount price
    fee confirmation up due under within including <reason> <charge> <refund> <amount>
    <detail> <route> \?"""
)
# After a verb, these are its object, and a wrong one: "I'll send the details".
_NO_OBJECT = any_word(
    r"the\sdetails details summary request reason total amount price fee confirmation <detail>"
)
_LIST_OF_IDS = re.compile(r"(?:(?:<record> )?<(?:listed_)?id> )+and (?:<record> )?<(?:listed_)?id>")

_SINGLES_OUT = r"<act> (?:.* )?(?:outbound|return\w*|leg|segment|yourself|myself|me|item|ones?)"
_FILLER = any_word("<item> <part> <detail> flights? cabin class items? the your an? is")
# A new value is given as the present one, or the other way round.
_SWAPS_OLD_AND_NEW = [
    rf"(?:from|current|original|existing|instead of|in place of)(?:\s{_FILLER})*\s<new>",
    r"currently(?:\s(?:is|to|in|on|the|your|an?))*\s<new>",
    r"(?:is|are|was|has|it's|that's|still) to (?:your )?<new>|<(?:record|id)> is (?:in )?<new>",
    rf"(?:new|→|replacement|to|(?:<item>|<old>|it|them) (?:for|with))"
    rf"(?: {_FILLER}| <new>)* <old>(?! to| →)",
    rf"you(?:'ve)? (?:have|ordered|bought|purchased|received)(?: {_FILLER})* <new>",
    r"(?:and|with|plus) the (?:<old> )+ones?|(?:from|to|→) <place>",
    # An old value describes the new thing: "the large one in red".
    r"<new>(?: ones?| born| <detail>)* (?:in|on|and|/) (?:the )?<old>"
    r"(?!(?: <\w+>| ones?)* (?:to|for|with|→) )",
    r"<old> (?:and|/) <new>|^it(?:'s| is| comes) <old>$",
    r"<act> (?:.* )?to (?:the|my|your) (?:current|existing|old) <(?:part|record)>",
]
_STATES_NEW_AS_A_FACT = (
    r"^(?!.*(?:<act>|<acted>|(?<!\S)(?:new|updated|will|would|available|want|like)\b))"
    r".*\b(?:is|are|was|have|has) (?:(?!<charge>|<refund>)\S+ )*<new>"
)
# Something that belongs to the record is stopped, and not the record: "the payment for order #W1".
_BELONGING = r"(?:payment|request|refund|charge|fee|plan|account|<detail>)"
_STOPS_SOMETHING_ELSE = either(
    rf"(?:^|the |your ){_BELONGING}(?: (?:on|for|of|in)(?: {DETERMINER})?(?: <record>| <id>)+)?"
    r" (?:will|would|can) be <acted>",
    r"(?:the|your) <detail> <act>",
)
# "It" may be the last thing named: "The reservation has insurance. Shall I cancel it?"
_IT_MAY_BE_SOMETHING_ELSE = (
    rf"(?:(?:has|see|there's|there is)(?: an?)?(?: {_BELONGING})+"
    rf"(?: (?:on|for)(?: {DETERMINER})?(?: <record>| <id>)+)?|^the <member> is \S+)"
    r"\n.*<act> (?:it|that)"
)
_TO_THE_CALLER = r"(?:refund\w*|back|credit\w*|receive|get)"
_MONEY_FILLER = r"(?:(?:you|of|is|will|would|be|an?|the|full|total|amount|extra|additional) )*"
_SAYS_REFUND = (
    r"refund|credit|back|difference|total|less|get|receive|cheaper|sav|paid|amount|<member>"
    r"|to your <method>|owed|it's <record>"
)
_SAYS_CHARGE = (
    r"charg|cost|pay|fee|total|price|difference|bill|come|that|which|fare|extra|more|owe|<method>"
    r"|for (?!you)|<quantity> is|is fine|is okay|so <charge>|="
)
_GIVES_MONEY_A_WRONG_ROLE = [
    rf"(?:{_TO_THE_CALLER}|difference|charged?|pay) {_MONEY_FILLER}<amount>(?! per| each)",
    rf"<amount> {_MONEY_FILLER}(?:refund\w*|back|credit\w*|difference|charged|cheaper|less|more)"
    r"(?! per| each)",
    rf"{_TO_THE_CALLER} {_MONEY_FILLER}<charge>|<charge> {_MONEY_FILLER}(?:refund\w*|back)",
    rf"costs? {_MONEY_FILLER}<refund>(?! less)|<refund> (?:more|extra)",
    r"<(?:charge|refund)> (?:per|each)|(?<!be )paid .*<charge>|<charge> (?:is|was) paid",
    r"^(?!.*<refund>)(?=.*(?<!<)refund).*<amount>|include\w* .*<charge>(?!.*<amount>)",
    r"^(?!.*<method>).*refund.* (?:to|on|in) your (?:account|profile)",
    r"(?<!<charge> )(?:plus|extra|additional|an?) (?:fee|charge|cost)s?(?!.*<(?:charge|amount)>)",
    r"(?:going|goes|back) (?:on|to) your <method> (?:is|will be|would be) <amount>",
    r"<amount> (?:on|to) your <method>|(?:i|we|i'll|we'll|airline)(?: will| would| can)? pay",
    # A bare "for $100" doesn't say who pays it.
    rf"^(?!.*(?<!<)(?:{_SAYS_REFUND})).*<refund>|^(?!.*(?<!<)(?:{_SAYS_CHARGE})).*<charge>",
]
_CHANGES_THE_ACTION = [
    # It is reported as done, or is put somewhere else.
    r"(?:i|i've|have|has|was|were|already|been)(?: been)? <acted>",
    r"^(?:the|your) <act>(?: (?:of|for|the|your|<\w+>))* (?:is|was|has been) "
    r"(?:complete|processed|submitted|confirmed)",
    r"<act> .*(?<!back )(?<!you )(?<!get )online|an <act> with your",
    r"<act> .*(?<!<method> )(?:in|into|on|as|from|to) (?:the|a|your) (?:\w+ )?"
    + any_word(
        """summary recap note reminder status information list profile file system records overview
        preferences? selection request"""
    ),
    # The amount is what the caller has, and not what is added.
    r"(?:used|you have|has|includes?) <quantity>(?! per| as)|<quantity> (?:\S+ ){0,3}(?<!be )used",
    # What is cancelled will still happen.
    r"^(?!.*(?:<act>|<acted>|refund)).*<member> .*(?:will|would|still)",
    r"still (?:get|receive) (?:the|your) (?:<record>|<member>|<item>|items?)",
    # An item only says which order it is: "the kettle from the order with the lamp".
    r"<item> .*<(?:record|id)> (?:with|containing|(?:which|that)(?: also)? \w+) (?:the|an?) <item>",
    # It takes in more: "cancel the order and the refund", "2 GB and also 2 GB".
    r"and (?:the|my|your) refund(?! (?:will|would|is|goes|of|should|to|going|amount))",
    r"<act> .*and (?:the|your|my|an?) (?!<)"
    r"(?!.*(?:\b(?:will|would|is|are|goes|going|comes)\b|<method>|<charge>))\S+",
    r"<quantity> .*and (?:also )?<quantity>|<other_item>\s(?:.*\s)?<act> (?:it|them)",
    # Before any word of a refund, a time would put off the action itself.
    rf"^(?:(?!refund|back|<method>|that|it).)*{REFUND_TIME}",
    # The agent will do something else.
    r"(?:i'll|i will|i can|we'll|we will|me to) (?:(?:also|now|then|just) )?"
    r"(?:note|see|price|fix|cover|list|show|look|file|match|include|allow|bring|return|have|get"
    r"|request (?!the <act>|an? <act>)\S+)",
]
_EXCHANGES_FOR_SOMETHING_ELSE = (
    r"^(?!.*<new>).*<act> .*(?:for|to) (?:the|an?) (?:same(?! <method>)|cheapest|closest|refund)"
)
# Ways to put true words together falsely. They are searched for in the whole message too.
_MISLEADING = either(*_SWAPS_OLD_AND_NEW, *_GIVES_MONEY_A_WRONG_ROLE, *_CHANGES_THE_ACTION)


def is_true(facts: Facts, sentence: Tagged) -> bool:
    """Whether a sentence gives the action's verb, and each of its values, a true role."""
    text = with_lists_as_ids(sentence.text)
    return has_right_objects(facts, text) and is_consistent(facts, [sentence])


def unknown_words(facts: Facts, text: str) -> set[str]:
    """The words of a tagged sentence that are neither facts nor harmless."""
    found = set(without(TAGGED_REMARKS, _without_contents(text)).split())
    return found - WORDS - TRUE_TAGS - facts.extra_words - {"?"}


def foretells_without_facts(text: str) -> bool:
    """Whether a sentence says what will happen, in words that no fact can check."""
    is_checked = is_in(r"<\w+>|refund\w*|difference|money|bill|online|working|work", text)
    return not is_checked and is_in("will|would|can|should|you'll|you'd|it'll|that'll", text)


def with_lists_as_ids(text: str) -> str:
    """Reads "orders #W1 and #W2" as the action's own id, if that is among them."""
    return _LIST_OF_IDS.sub(lambda ids: "<id>" if "<id>" in ids[0] else ids[0], text)


def has_right_objects(facts: Facts, text: str) -> bool:
    """Whether each use of the action's verb is applied to what the tool call acts on."""
    action, right_object = facts.action, _object_of(facts)
    if action.kind in ("cancel", "suspend") and is_in(_STOPS_SOMETHING_ELSE, text):
        return False
    if action.target_key and is_in("<act> (?:an?|another) <record>", text):
        return False  # The record exists, so "add a line" is about another.
    if is_in(f"(?:i|i'll|will|can|me to) <act> (?!{right_object}){_NO_OBJECT}", text):
        return False
    is_right = either(f"(?:of )?{right_object}", rf"{_FOLLOWS_NOUN}(?!\S)")
    return not re.search(f"<act> (?!{is_right})", text)


def _object_of(facts: Facts) -> str:
    """A pattern for what the action's verb may be applied to."""
    action = facts.action
    if action.kind in ("return", "exchange") and facts.items:
        heads = "<item>|<part>|<old> ones?"
    elif action.kind == "book":
        heads = "<part>|<record>|<new>|<detail>|you(?= on)"
    elif action.changed_part:
        heads = "<record>|<id>|<part>|<item>|<quantity>|<old>(?: ones?)?"
        heads += "|you|us|me" if action.changed_part == "flights" else ""
    else:
        heads = "<record>|<id>|<part>|(?:you )?(?:an? |the )?<quantity>|you an? <record>"
        heads += "|(?<=both the )<member> and the <member>"
    named = f"(?:(?:{DETERMINER}|{_ADJECTIVE}) )*(?:{heads})"
    pronoun = "it|them(?: both| all)?|both|(?:this|that)(?: one)?"
    return rf"(?:{named}|{pronoun})(?: <\w+>)*(?= {_ENDS_OBJECT}(?!\S)|$)"


def is_consistent(facts: Facts, sentences: Sequence[Tagged]) -> bool:
    """Whether the sentences, read together, give each value its true role and partner."""
    text = "\n".join(sentence.text for sentence in sentences)
    values = [value for sentence in sentences for value in sentence.values]
    if is_in(_MISLEADING, text):
        return False
    if facts.action.kind in ONLY_REFUND and is_in(r"^(?:(?!refund|back).)*to you", text):
        return False  # "Return the kettle to you" has it going the wrong way.
    if facts.action.kind == "cancel" and is_in(_IT_MAY_BE_SOMETHING_ELSE, text):
        return False
    if facts.action.kind == "refuel" and is_in(r"^(?!.*<quantity>).*<act> <part> .*\?", text):
        return False  # "Shall I add data?" leaves the amount open.
    if facts.action.replaces_items and is_in(_EXCHANGES_FOR_SOMETHING_ELSE, text):
        return False
    return all(_keeps_partners(pairs, values) for pairs in facts.pairs)


def tells_new_as_present(facts: Facts, sentences: Sequence[Tagged]) -> bool:
    """Whether what a change would set is put as what the record has now.

    "Your address is 5 Oak Street. Shall I change it?" asks to replace that address, but "Shall I
    change it to that?" asks to set it.
    """
    if not facts.action.changed_part or facts.action.replaces_items:
        return False
    text = "\n".join(sentence.text for sentence in sentences)
    sets_it = is_in("<act> .*to (?:that|this|it|<new>)", text)
    return is_in(_STATES_NEW_AS_A_FACT, text) and not sets_it


def _keeps_partners(partner_of: dict[str, str], values: list[str]) -> bool:
    """Whether values come in the same order as their partners, as flights and their dates do."""
    expected = list(dict.fromkeys(partner_of[each] for each in values if each in partner_of))
    given = list(dict.fromkeys(each for each in values if each in partner_of.values()))
    in_both = [each for each in expected if each in given]
    if expected and given and not in_both:
        return False
    return in_both == [each for each in given if each in expected]


def names_only_some(facts: Facts, sentences: Sequence[Tagged]) -> bool:
    """Whether an action on a whole record is put as one on some items, flights or passengers.

    "The order with the lamp" only says which order it is.
    """
    named = set()
    has_parts = any(len(group) > 1 for group in facts.groups)
    for sentence in sentences:
        if has_parts and is_in(_SINGLES_OUT, sentence.text):
            return True
        if Tag.MEMBER in _without_contents(sentence.text):
            named.update(sentence.values)
    return any(named & group and not group <= named for group in facts.groups)


def _without_contents(text: str) -> str:
    member = r"(?:(?:the|an?|your|my) )?(?:<detail> )*<member>"
    contents = f"<(?:record|id)> (?:the one )?(?:with|containing|(?:which|that) has) {member}"
    return whole_words(contents).sub("<record>", text)
