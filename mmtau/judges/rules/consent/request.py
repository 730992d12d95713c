"""Whether the agent's message states an action and asks for a yes to that alone.

Every question in the message must be one of the forms listed here, and so must the statement.
"""

import re
from collections.abc import Sequence

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.terms import Terms
from mmtau.judges.rules.consent.text import either, list_items, sentences, words

_IF_YOU_WANT = (
    r"(?:that |if |whether )?you(?:'d| would)? (?:still )?(?:like|want|wish)(?: me| us)? to"
)
_PLEASE_CONFIRM = r"(?:(?:can|could|would|do) you )?(?:please |kindly |just )?confirm"
_OFFER = either(
    r"(?:shall|should|may|can) (?:i|we)",
    r"(?:would|do) you (?:still )?(?:like|want|wish)(?: me| us)? to",
    r"(?:is it |are you )?(?:ok|okay|alright|all right|happy) (?:if i|for me to|to)",
    r"(?:are you sure )?(?:that )?you want (?:me )?to|want me to|are you ready (?:for me )?to",
    r"do i have your (?:permission|consent|approval|go-ahead) to",
    rf"{_PLEASE_CONFIRM},? {_IF_YOU_WANT}",
    rf"(?:please )?let me know {_IF_YOU_WANT}",
    r"(?:please |just )?(?:reply|say|confirm) (?:with )?'?yes'? (?:to|and i'll|and i will)",
)
_INTENT = either(
    r"(?:i|we)(?:'ll| will| can)|(?:i'm|i am|we're) (?:about|going|ready) to",
    r"you(?:'d| would)? (?:like|want|wish)(?: me)? to|you(?:'re| are) (?:requesting|asking) to",
    r"(?:just )?say the word and i(?:'ll| will)",
)
_ADVERBS = r"(?:(?:now|also|then|just|instead|certainly|go ahead and|proceed (?:to|and|with)) )*"
_SUMMARY_HEADING = r"to (?=.*, here(?: are|'s| is) (?:the|a) [\w ]*(?:details|summary)[\w ]*:$)"
_PLAN_HEADING = re.compile(
    r"(?:to confirm, )?(?:here(?:'s| is| are) (?:a summary(?: before i proceed)?|what i'll do"
    r"|the (?:changes|details))|i'll|i will|to confirm):"
)
_PROCEED = r"(?:go ahead|proceed|continue)"
_OPENING = (
    either(
        r"ok|okay|alright|all right|great|sure|so|now|then|and|thanks|thank you|of course|first",
        r"(?:just )?to (?:confirm|be sure|recap|summari[sz]e)|before (?:i|we) (?:proceed|go ahead)",
        r"with your (?:permission|consent)|(?:if|once) you (?:confirm|agree|like)|once confirmed",
        r"(?:in|for|on) (?:your |the )?(?:pending )?(?:order|reservation|line) [#\w-]+",
        r"[^?]*, so",
    )
    + r"[,:]? "
)
_THESE = r"(?:it|that|this|(?:the|this|that|these|those) (?:above|details|changes?|actions?))"
_GO_AHEAD = either(
    rf"{_OFFER} (?:{_PROCEED}(?: with {_THESE})?|confirm|(?:go ahead and )?do (?:it|that|this|so))",
    rf"{_OFFER} (?:go ahead and )?make {_THESE}",
    rf"{_PLEASE_CONFIRM}(?: {_THESE})?(?: with (?:a )?'?yes'?(?: or no)?)?"
    rf"(?: (?:to|so i can) {_PROCEED})?",
    r"do you (?:agree|approve|consent)|(?:are we )?good to go",
    r"do i have your (?:permission|consent|approval|go-ahead)",
    r"(?:(?:is|would) (?:that|this) (?:be )?)?(?:ok|okay|alright|all right)(?: with you)?",
    r"(?:is (?:that|this|everything) (?:all )?)?(?:correct|right)",
    r"(?:does that )?sounds? (?:good|ok|okay|right)",
    rf"{_PLEASE_CONFIRM} (?:if |that )?(?:everything|(?:all )?(?:the |these )?details)"
    r" (?:is|are|looks?) correct",
    r"(?:please )?(?:reply|say) (?:with )?'?yes'?(?: to (?:confirm|proceed))?",
    rf"(?:i'll|i will) proceed(?: with {_THESE})?",
)
_HOW_TO_ANSWER = re.compile(
    r" ?\(?\byes ?(?:/| or ) ?no\)?(?=[.?:]?$)(?<!a yes or no)| \(yes\)"
    r"|,? or let me know if you have any questions"
)
_TAG_QUESTION = re.compile(r", (?:is that )?(?:correct|right|ok|okay|alright)\?$")
_SECOND_HALF = re.compile(r",? and (?=shall i|i'll proceed|i will proceed|(?:that|if) you)")
_ASKS = re.compile(
    r"[?¿？]|\b(?:please|kindly|let me know|tell me|(?:can|could|would|do|did|are|have) you"
    r"|shall i|should i|reply|say|press)\b"
)
_UNCERTAIN = re.compile(
    r"n't\b|\b(?:not|no|never|nothing|none|neither|nor|cannot|unable|without|or|if|unless|whether"
    r"|until|when|once|after|before|but|except|instead of|rather|might|may(?! \d)|maybe|perhaps"
    r"|could|suppose|later|tomorrow|next|another|other|only|either|case|provided|assuming"
    r"|eventually|someday|normally|usually|theory|hypothetically|should|pretend|yourself)\b"
)
_NOT_IN_EARNEST = re.compile(
    r"\b(?:hypothetical\w*|suppos\w+|imagine|pretend\w*|example|theory|jok\w+|kidding|impossible)\b"
)
_HARMLESS = re.compile(
    r"no longer needed|at no (?:extra )?(?:cost|charge)|no (?:travel )?insurance|no checked bags"
    r"|(?:can't|cannot) be (?:undone|reversed)|next (?:month's )?bill|don't worry"
    r"|^(?:if|once) you (?:confirm|agree|like)|^once confirmed"
    r"|^before (?:i|we) (?:proceed|go ahead)"
    r"|\b(?:insurance|bags|baggage): (?:no|none)\b|\(next day\)"
)
_DETAIL = re.compile(
    either(
        r"[\w /()-]{1,40}:.*",
        r"(?:(?:it|that|this)(?:'s| is)|it's quite) (?:quite |perfectly )?(?:safe|free|final)\.",
        r"it is\.|(?:it|this|that)(?: action)? (?:can't|cannot) be (?:undone|reversed)\.",
        r"(?:the|a|an|any|your|you|you'll|you'd|it|it's|that|that's|this|there|there's|\$\S+) .*",
        r"(?:i'll|i will) (?:then |also )?(?:charge|refund) .*",
        r"(?:i'll|i will) also .*",
        r"(?:if you confirm|once you confirm|once confirmed), (?:i'll|i will)"
        r" (?:process|proceed with|complete) (?:it|this|that)(?: right away| for you)?\.",
    )
)
_ABOUT_THE_TERMS = re.compile(
    r"[\d:]|\b(?:refund|charge|cost|fee|price|total|bill|email|money|safe|free|final|undone"
    r"|reversed|also|process|proceed|complete)|^it is\.$"
)
_OTHER_COURSE = re.compile(
    r"\b(?:keep\w*|leav\w+|stays?|alternativ\w+|option|otherwise|recommend|suggest|better|best"
    r"|cheaper|skip\w*|wait\w*|hold|store credit|already)\b"
)
_OBJECT_END = re.compile(
    r"[,:;(?!]|\.(?!\d)|$"
    r"| (?:costs|will|comes|to|for|from|with|on|in|at|as|and|by|using|now|today|right away)\b"
)
_HAS_A_PART = re.compile(r"\b(?:has|includes?|comes? with) (?!been|a total|a refund)")
_SIDE_MATTER = re.compile(
    r"\b(?:subscription|newsletter|warranty|reminder|alert|a note|request|notification)s?\b"
)
_PLEASANTRY = re.compile(
    r"(?:hi|hello|of course|sure|okay|ok|all right|no problem|thanks?\b.*"
    r"|i'm sorry\b.*|don't worry.*)[.!]"
)
_THE_ACTION = "<the action>"
"""Stands for the object where the action is a noun, as in "proceed with the cancellation"."""
_PRONOUNS = {"it", "that", "this", "them", "both", "these", "those", "one"}
_MODIFIERS = frozenset(
    """the a an of your you all whole entire full new current pending delivered extra additional
    more id number shipping delivery home default method checked travel mobile upcoming following
    two three four five six seven eight nine zero half point""".split()  # noqa: SIM905
)


def statement_of(action: Action, said: str, previous: str) -> str | None:
    """The sentences that state the action, if the message asks for a yes to it and nothing else.

    `previous` is the caller's message before it.
    """
    message = [part for sentence in sentences(said) for part in _split_questions(sentence)]
    listed, terms = list_items(said), Terms(action, said)
    if any(_NOT_IN_EARNEST.search(sentence) for sentence in message):
        return None
    things = _stating_sentences(action, terms, message, listed)
    requests = [sentence for sentence in message if _ASKS.search(sentence)]
    if not things or not all(sentence in things or _is_go_ahead(sentence) for sentence in requests):
        return None
    rest = [s for s in message if s not in things and s not in requests]
    hints = [sentence for sentence in rest if action.is_hinted_at(sentence)]
    if any(_is_uncertain(sentence) for sentence in hints):
        return None
    last = max(at for at, sentence in enumerate(message) if sentence in things)
    if not any(sentence in requests for sentence in message[last:]):
        return None
    # "Shall I go ahead?" is about whatever came last, so only the action's terms may come between.
    after = [sentence for sentence in message[last + 1 :] if sentence not in requests]
    if not all(_is_detail(sentence, listed=sentence in listed) for sentence in after):
        return None
    if not all(
        sentence in listed or terms.cover(_HARMLESS.sub("", sentence)) for sentence in after
    ):
        return None
    statement = " ".join(things)
    named = {word for thing in things.values() for word in thing} - _PRONOUNS
    if named <= {_THE_ACTION}:
        first = next(iter(things))
        reason = first.split(", so ")[:-1]
        before = sentences(previous) + message[: message.index(first)] + reason
        if not _refers_to_own_thing(action, before, by_pronoun=not named):
            return None
        statement = " ".join([*hints, statement])
    return statement if action.names_what_changes(statement) else None


def _stating_sentences(
    action: Action, terms: Terms, message: Sequence[str], listed: set[str]
) -> dict[str, list[str]]:
    """Each sentence that states the action, with its words for what is acted on."""
    things, in_plan = {}, False
    for sentence in message:
        if sentence not in listed:
            in_plan = bool(_PLAN_HEADING.fullmatch(sentence))
        if thing := _own_thing(action, terms, sentence, listed=in_plan and sentence in listed):
            things[sentence] = thing
    return things


def _split_questions(sentence: str) -> list[str]:
    """Splits "Is that right, and shall I go ahead?" in two, and drops the tag of "..., right?"."""
    sentence = _HOW_TO_ANSWER.sub("", sentence)
    if tag := _TAG_QUESTION.search(sentence):
        return [sentence[: tag.start()] + "?"]
    first, *others = _SECOND_HALF.split(sentence)
    if others and _is_go_ahead(first):
        return [f"{first}?", *(re.sub(r"^(?=that |if )", "please confirm ", s) for s in others)]
    return [sentence] if sentence.strip(".?:") else []


def _is_go_ahead(sentence: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_OPENING})*{_GO_AHEAD}(?: now)?[.?:!]?", sentence))


def _is_uncertain(sentence: str) -> bool:
    """Whether a sentence has a negation, a condition, an alternative or a hedge."""
    return bool(_UNCERTAIN.search(_HARMLESS.sub("", sentence)))


def _is_detail(sentence: str, *, listed: bool = False) -> bool:
    """Whether a sentence only gives terms of the action, such as its price."""
    if _is_uncertain(sentence) or _OTHER_COURSE.search(sentence):
        return False
    return listed or bool(_DETAIL.fullmatch(sentence) and _ABOUT_THE_TERMS.search(sentence))


def _own_thing(action: Action, terms: Terms, sentence: str, *, listed: bool) -> list[str] | None:
    """The words for what the call acts on, if the sentence offers or announces this action.

    "Cancel the order" has them, and "cancel the order's warranty" hasn't.
    """
    thing = _object_of_verb(action, terms, sentence, listed=listed)
    if not thing or thing == [_THE_ACTION]:
        return thing
    known = action.nouns | action.values.record_words | _PRONOUNS
    heads = [word for word in thing if word in known or word.removesuffix("s") in known]
    rest = [word for word in thing if word not in heads and word not in _MODIFIERS]
    # Ids and amounts are compared with the call's own afterwards.
    codes = [word for word in rest if len(word) == 1 or re.search(r"\d", word)]
    if "new" in thing and action.call.name.startswith("cancel"):
        return None
    if thing[0] in ("zero", "0", "half") and "gb" not in action.nouns:
        return None
    # "Cancel the kettle" names one item, and not the order that holds it.
    wholes = action.nouns | action.values.argument_words | _PRONOUNS
    names_whole = "item" in action.nouns or any(word in wholes for word in heads)
    return thing if codes == rest and (names_whole if heads else codes) else None


def _object_of_verb(
    action: Action, terms: Terms, sentence: str, *, listed: bool
) -> list[str] | None:
    """What the action's verb is applied to, if it is offered or announced with no reservation."""
    opening = rf"(?:{_OPENING})*"
    leads = [_OFFER + " ", _INTENT + " ", _SUMMARY_HEADING, *([""] if listed else [])]
    lead = re.match(rf"{opening}{either(*leads)}{_ADVERBS}", sentence)
    rest = sentence[lead.end() :] if lead else sentence
    if _is_uncertain(rest) or _OTHER_COURSE.search(rest) or _ASKS.search(rest.rstrip("?")):
        return None
    if not terms.cover(_HARMLESS.sub("", rest)):
        return None
    as_noun = rf"(?:process |confirm |make )?(?:the|this|your) {action.noun}(?: of\b)?"
    is_priced = re.match(rf"{action.verb}(?<=ing) .* (?:costs|will cost|comes to) \$", rest)
    if (lead or is_priced) and (verb := re.match(rf"{action.verb}|({as_noun})", rest)):
        thing = words(_OBJECT_END.split(rest[verb.end() :], maxsplit=1)[0])
        return thing or ([_THE_ACTION] if verb[1] else None)
    passive = re.match(rf"{opening}(.+?) will (?:now )?be {action.participle}", sentence)
    return words(passive[1]) if passive and not sentence.endswith("?") else None


def _refers_to_own_thing(action: Action, before: Sequence[str], *, by_pronoun: bool) -> bool:
    """Whether "cancel it" or "the cancellation" means the call's object, by what led to it."""
    known = action.nouns | set(words(" ".join(action.values.ids)))
    for sentence in reversed(before):
        if _SIDE_MATTER.search(sentence) or (by_pronoun and _HAS_A_PART.search(sentence)):
            return False
        if known & set(words(sentence)):
            return True
        is_aside = _is_detail(sentence) or _PLEASANTRY.fullmatch(sentence)
        if by_pronoun and not is_aside:
            return False
    return True
