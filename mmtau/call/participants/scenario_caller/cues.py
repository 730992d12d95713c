"""What the scenario caller listens for in an agent's words."""

import re
from collections.abc import Sequence

from mmtau.domains.scenarios.row import Known
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS


def _cue(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b", re.IGNORECASE)


TRANSFER = _cue(
    r"(transferring|connecting|handing|putting) (you|your call)",
    r"(I'll|I will|let me|while I)( now)? (transfer|connect|put|hand) you",
    r"being (transferred|connected)",
)
FAREWELL = _cue(r"good-?bye", "bye", r"have an? \w+ (day|evening|one)", "take care(?! of)")
ANYTHING_ELSE = _cue(
    r"(any|some)thing else", r"what else", r"that (be )?(all|everything)", r"any other questions"
)
ASKS_FOR_GOAL = _cue(
    r"(how|what) (can|may|could) (I|we) (help|do|assist)",
    r"what (would you like|do you need|do you want)",
    r"calling (about|for)",
    r"reason for (your|the) call",
)
SAY_AGAIN = _cue(
    r"repeat",
    r"(say|give|tell|try)( \w+){1,5} again",
    r"(once|one) more( time)?",
    r"(didn't|did not|couldn't|could not) (quite )?(catch|hear|understand|get)",
    r"pardon",
)
SPELL = _cue(r"spell\w*", r"(letter|digit) by (letter|digit)")
READ_BACK = _cue(
    r"(is|was) (that|this|it|everything)( all)? (right|correct)",
    r"did (you say|I (get|hear))",
    r"do I have (that|it)",
    r"(do|did) you mean",
    r"(right|correct)(?=\?)",
)
PROPOSAL = _cue(
    r"(shall|should) (I|we)",
    r"(can|may) I (?!have|get|ask|take|know|help|start|confirm your|verify)\w+",
    r"(would|do) you( still)? (like|want|wish|agree|confirm)",
    r"(want|like) me to",
    r"go ahead(?! and (give|tell|say|spell|read))",
    r"proceed",
    r"(is|does|would|will) (that|this|it)( be)? (ok|okay|alright|all right|fine|work|sound)",
    r"are you (sure|ready|happy|okay|ok)",
    r"(say|reply|answer|with)( a)? \W?yes",
    r"yes or no",
    r"confirm(?! (your|the|both))",
    r"(ok|okay|alright)(?=\?)",
)
SMALL_TALK = _cue(r"how are you", r"are you (still )?there", r"can you hear me", r"hold|wait")
_ASKS_WITHOUT_QUESTION_MARK = _cue(
    r"please(?! (note|be|allow|call|contact|ask|speak|talk|see|visit|bring|hold|wait))",
    r"(I|we)('ll| will|'d)?( just| also| still| first)? need (your|the|an?|you to)",
    r"(I|we)('ll|'d)? need [^:]*(?=:)",
    r"(tell|give) me",
    r"let me know your",
    r"(^|(?<=, ))(state|enter|provide|say) your",
)
# A request, and up to three words that name what it is for: "I need your date of birth".
_REQUEST = re.compile(
    r"\b(?:what(?:'s| is| are)|(?:I|we)(?:'ll|'d)?(?: \w+)? need|provide|enter|(?:give|tell) me|"
    r"(?:can|may|could) I(?: please| just| first)? (?:have|get|see|take))"
    r" (?:your|the)(?P<wanted>(?: (?!to\b|for\b)[\w'-]+){1,3})",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(?<![.!?\n])\n+\s*(?:[-*•]|\d[.)])\s+")
OTHER_AMOUNTS = _cue(r"fees?", r"charges?", r"costs?", "total", "balance", "limit")
_OPEN_QUESTION = re.compile(r"(\w+, |and |so )*(what|which|when|where|who|how)\b", re.IGNORECASE)
_QUESTION_WORDS = _cue(
    *("what", "which", "when", "where", "who", "why", "how", "your", "need", "please"),
    r"(do|did|are|were|have|had|can|could|would|will) you",
    r"(is|was) (this|that|it|there|the)",
    r"(can|may|could) I",
)

_ASKED_AS = {
    "birth_date": _cue("birth", "born", "birthday", "birthdate", "dob"),
    "zip": _cue("zip", "postal", "postcode"),
    "phone": _cue(r"(tele)?phone", "mobile", "cell", "callback", "reach you"),
    "email": _cue("e-?mail"),
    "address": _cue(r"(?<!mail )address", "street"),
    "name": _cue(r"(your|full|first|last|patient'?s?) name", "surname", r"who (am I|is this)"),
}
"""The ways to ask for the personal details that any caller has."""
_SYNONYMS = (
    {"drug", "medication", "medicine"},
    {"rx", "prescription", "script"},
    {"member", "membership"},
    {"quantity", "many"},
    {"amount", "much"},
    {"payee", "recipient", "beneficiary"},
)
_VAGUE_WORDS = {"number", "id", "code", "name", "no", "date", "type"}


def as_plain_text(reply: str) -> str:
    """A reply without Markdown's emphasis, and with a list in the sentence that introduces it."""
    text = re.sub(r"\*\*|__|`", "", reply.replace("’", "'"))
    return _LIST_ITEM.sub(", ", text).replace(":,", ":")


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n+", text.replace("’", "'").strip())


def questions(text: str) -> str:
    """The sentences that ask the caller for something, or "" if there are none."""
    asking = []
    for sentence in sentences(text):
        if "?" in sentence or _ASKS_WITHOUT_QUESTION_MARK.search(sentence):
            asking.append(sentence)
    return " ".join(asking)


def is_open(question: str) -> bool:
    """Whether the question can't be answered by yes or no."""
    return bool(_OPEN_QUESTION.match(sentences(question)[-1]))


def offers_a_choice(question: str) -> bool:
    """Whether it asks "this or that?", to which a yes is no answer."""
    return bool(re.search(r"\bor (?!not?\b)", question))


def makes_sense(question: str) -> bool:
    """Whether it is built like a question, as opposed to any words with a question mark."""
    return bool(_QUESTION_WORDS.search(question))


def asks_for_personal_detail(question: str) -> bool:
    return any(cue.search(question) for cue in _ASKED_AS.values())


def content_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", text.lower().replace("'", ""))) - FUNCTION_WORDS


def facts_named(text: str, knows: Sequence[Known]) -> list[Known]:
    """The facts that the text names, as "date of birth" names a birth date."""
    named = [known for known in knows if _names(text, known)]
    # "Your last name" doesn't ask for the first name, nor "the prescription number" for the date.
    in_full = [known for known in named if known.label in text.lower()]
    words_used = {word for known in in_full for word in known.label.split()}
    return [each for each in named if each in in_full or words_used.isdisjoint(each.label.split())]


def requests_a_fact(question: str, knows: Sequence[Known]) -> bool:
    """Whether it plainly asks for a fact, even among words such as "to proceed"."""
    return any(facts_named(request["wanted"], knows) for request in _REQUEST.finditer(question))


def _names(text: str, known: Known) -> bool:
    if known.kind in _ASKED_AS:
        return bool(_ASKED_AS[known.kind].search(text))
    label = set(known.label.split()) - FUNCTION_WORDS
    wanted = label - _VAGUE_WORDS or label
    for synonyms in _SYNONYMS:
        if wanted & synonyms:
            wanted = wanted | synonyms
    heard = content_words(text)
    return bool(wanted & (heard | {word.removesuffix("s") for word in heard}))
