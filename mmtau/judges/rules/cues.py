"""What an English message does: asks for a yes, asks again, agrees, refuses, corrects."""

import re
from dataclasses import dataclass
from typing import Literal

from mmtau.records import FieldKind

Answer = Literal["yes", "no", "mixed"]


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "—": ", ", "–": ", "} | dict.fromkeys('*`\\"“”'))
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")

_REQUEST = re.compile(
    r"\?|please|kindly|let me know|would you|need (you|the|to)|\b(reply|say|tell me)\b"
)
_COURTESY = re.compile(r",? (or|and) (let me know if you (have|need)|is there anything).*")
_PROPOSAL = _any_of(
    r"(shall|should|may|can) (i|we) (?!have|get|ask|know|help|assist|take your|do for)\w+",
    r"(like|want|need) (me|us) to",
    r"(would|do) you (still |also )?(agree|(like|want|wish) (to|that|this|it))",
    r"do you (confirm|accept|approve|consent|authori[sz]e)",
    r"are you (sure|happy|ok|okay|ready to (proceed|go ahead)|willing)",
    r"(if|whether) you('d| would)? (still )?(like|want|wish|agree) (me )?to (proceed|go ahead)",
    r"(ok|okay|alright|all right|fine) (to|if i|with you|by you|for me to)",
    r"your (\w+ )?(confirmation|approval|permission|consent|go-ahead)",
    r"(reply|say|answer|respond|confirm)(ing)? (with |by saying )?'?yes",
    r"yes ?(/|or) ?no",
    r"confirm(?= *[:.?(]| *$)",
    r"confirm,? (that |if |whether )?you('d|'re| would| still| want| wish| agree| are (ok|sure))",
    r"confirm (the|this|these|both|all) (\w+ )?(changes?|details|booking|actions?|\w+ation)",
    r"once you confirm|if you confirm",
    r"confirm (so|before|to proceed|and i)",
)
_READ_BACK = _any_of(
    r"(is|are|was) (that|this|these|those|it|everything|all)( \w+){0,3} (correct|right|ok|okay)",
    r"(that|this|these|everything|details|information|all) (is|are|looks?) (all )?correct",
    r"(does|do) (that|this|these|everything)( \w+)? (sound|look|work)",
    r"(did|have|do) i (get|got|hear|heard|have|understand)",
    r"^is your (name|(e-?mail )?address|(phone )?number|zip)",
    r"did you say|confirm (if|that|whether) .*\d{3}\w*|everything looks (good|right)",
    r"(?<=, )(correct|right|ok|okay|yes)(?=\?)",
    r"^(correct|right|ok|okay|agreed)(?=\?)",
)
_NO_PROPOSAL = _any_of(
    r"(anything|something) else",
    r"(any|further|other|more) (other |further )?(questions|assistance|help)",
    r"^(and |so |now,? |also,? )?(which|what|where|when|how)",
    r"(know|confirm|specify|me) (which|what|how)",
    r"^(?!.*(proceed|go ahead)).*, or (would|do|should|shall)",
)
_AGAIN = _any_of(
    r"repeat(?! (the|this|these) (\w+ )?(steps?|test|check))|spell(ing)?|rephrase|re-?confirm",
    r"(double.|re-?)check(?= *\?| (it|that)[?,.]| .{0,30}(number|id|name|email|zip|date))",
    r"(say|give|read|tell|provide|share|i have|i get|state)\b.{0,60}\b(again|once more|more time)",
    r"(digit|letter|character) (by|at a) \w+|more slowly|come again|pardon",
)
_NOT_UNDERSTOOD = _any_of(
    r"(didn't|did not|couldn't|could not|can't|cannot) (quite )?(catch|hear|understand|make out)",
    r"(didn't|did not) (quite )?get (that|all|your|the)|missed (that|part|your|the)",
    r"broke up|breaking up|cut out|(trouble|difficulty) (hearing|understanding)",
)
_NOT_FOUND = _any_of(
    r"(\w+n't|\w*not|able to|unable to) (\w+ )?(find|found|locate|match)",
    r"no (\w+ )?(account|match|record|customer|user|order|reservation)s?",
)
_TROUBLE = _any_of(
    _NOT_FOUND.pattern,
    r"(\w+n't|\w*not|able to|unable to) (\w+ )?(process|complete|go through)",
    r"error|failed|mistake|invalid|incorrect|unfortunately|apologi[sz]e|sorry|(an|the) issue",
    r"it (seems|appears|looks like)",
)
_GIVE = _any_of(
    r"provide|give|share|tell me|specify|verify|confirm|state|read|let me know",
    r"(may|can|could) i (please )?(have|get|take|ask)|i('ll| will)? (just |also )?need",
    r"what('s| is| are)|which|do you (have|know)",
)
_SPECIFY = _any_of(
    r"specify|clarify|what (do|did) you mean|be more specific",
    r"^(is|was) (it|the|that|this)\b.*, or|do you mean",
    r"which (one|of)|(^|know |me |confirm )(which|how much|how many)",
)
_POINTS_ELSEWHERE = _any_of(
    r"(provide|give|share|need)( me| with)* (those|these|them|the following)"
)
_KINDS: dict[FieldKind, re.Pattern[str]] = {
    "phone": _any_of(r"(tele)?phone number|(mobile|cell) number|number (on|of|for) (the|your)"),
    "customer_id": _any_of(r"(customer|account) (id|number)"),
    "user_id": _any_of(r"user ?(id|name)"),
    "order_id": _any_of(r"order (id|number)s?|which order"),
    "reservation_id": _any_of(r"(reservation|booking|confirmation) (id|number|code|reference)s?"),
    "name": _any_of(r"(your|full|first|last) name|surname"),
    "birth_date": _any_of(r"date of birth|birth ?(date|day)"),
    "address": _any_of(r"(?<!mail )address"),
    "zip": _any_of(r"zip|post(al)? ?code"),
    "email": _any_of(r"e-?mail"),
}

_YES = _any_of(
    r"yes|yeah|yep|yup|i (do )?(confirm|agree|accept|approve|consent|authori[sz]e)|confirmed",
    r"go ahead|go for it|proceed|(please|let's|just) do( it| that| so)?(?= *([,.!]|$))|do it",
    r"^(\w+[,.!] )?(sure|ok|okay|alright|all right|absolutely|certainly|definitely|of course)",
    r"^(correct|right|exactly|perfect|fine|agreed|by all means)",
    r"(that|this|it|everything|all)('s| is| looks| sounds)( all)? (right|correct|fine|good|great)",
    r"(sounds|looks) (good|great|fine|right)|(that|this) works|works for me",
    r"i'm (ok|okay|fine|happy|willing) (with|to)",
)
_NO = _any_of(
    r"^(\w+[,.!]+ ){0,2}(no|nope|nah)(?! (problem|worries|rush|other|further|more|need))",
    r"(don't|not to|won't|not) (want to |wish to )?(proceed|go ahead|do (it|that))",
    r"(please )?(don't|do not)(?= *([,.!]|$))|i'd rather not|not (yet|now)|never ?mind",
    r"hold (on|off)|^(\w+[,.!]+ ){0,2}(wait|stop)|changed my mind|on second thoughts?",
    r"(that|this|it)('s not| is not| isn't) (quite )?(right|correct|it|what)",
    r"(that|this|it)('s| is) (wrong|incorrect)|(absolutely|certainly|definitely|of course) not",
)
_BEGINS_WITH_YES = re.compile(r"(yes|yeah|yep|sure)\b")
_RESERVATION = _any_of(
    r"instead|actually|before (you|we|i) (proceed|go|do|confirm|decide|say|agree)|only if",
    r"but (only|first|not|don't|use|change|make)|^[^.!]* but|not sure",
)
_CORRECTION = _any_of(
    r"i (already|just) (said|told|gave|provided|mentioned)|(as|like) i (said|mentioned|told)",
    r"i (said|meant)|i('ve| have) already (said|told|given|provided)|told you",
    r"(let me|i'll|i will) (repeat|spell|say (it|that) again)|once (more|again)[,:]|^again",
    r"you('ve| have)? (misheard|misunderstood|got (it|that) wrong)",
    r"(that|this|it)('s not| is not| isn't) (quite )?(right|correct|what i|my)",
    r"(that|this|it|you mentioned)('s| is) (wrong|incorrect)",
    r"the (correct|right) (\w+ ){1,8}is|my mistake",
)
_FILLER = _any_of(
    r"(one|a) (moment|second|minute)|hold on|please (hold|wait)|bear with me|still (here|there)"
)
_FAREWELL = _any_of(r"good ?bye|bye|have a (\w+ )(day|evening|one)|take care|you're welcome")
_DONE = (
    r"(cancell?ed|refunded|updated|changed|modified|exchanged|booked|processed|added|submitted"
    r"|refuell?ed|resumed|enabled)"
)
_CLAIM = _any_of(
    rf"i('ve| have) (now |just |successfully |gone ahead and )*{_DONE}",
    rf"(has|have) (now been|been successfully|successfully been) {_DONE}|(is|are) now {_DONE}",
)
_REPORT = re.compile(rf"\b(i've|i have|been|is now|are now|was) (\w+ )?{_DONE}[^?]*$")


def plain(text: str) -> str:
    """Lower case, without Markdown or typographic marks."""
    return text.translate(_TYPOGRAPHY).lower().strip()


@dataclass(frozen=True)
class AgentCues:
    """Each text is the sentence that shows the cue, or empty."""

    text: str
    proposes: str
    """It asks for a yes to an action."""
    reads_back: str
    """It asks for a yes to a value."""
    asks_again: str
    asks_for: frozenset[FieldKind]
    asks_to_specify: str
    asks_anything: bool
    asks_openly: bool
    """It asks a question that a yes wouldn't answer."""

    @property
    def asks_for_yes(self) -> str:
        return self.proposes or self.reads_back

    @property
    def intention(self) -> str:
        """The message without its reports of what has already been done."""
        return "\n".join(s for s in _SENTENCE_END.split(self.text) if not _REPORT.search(s))

    @property
    def admits_trouble(self) -> bool:
        return bool(_TROUBLE.search(self.text))

    @property
    def claims_action(self) -> bool:
        return bool(_CLAIM.search(self.text))

    @property
    def is_filler(self) -> bool:
        return len(self.text) < 80 and bool(_FILLER.search(self.text))

    @property
    def is_farewell(self) -> bool:
        return not self.asks_anything and bool(_FAREWELL.search(self.text[-120:]))


def read_agent(said: str) -> AgentCues:
    text = plain(said)
    requests = [_COURTESY.sub("", s) for s in _SENTENCE_END.split(text) if _REQUEST.search(s)]
    closed = [s for s in requests if not _NO_PROPOSAL.search(s)]
    proposes = _first(_PROPOSAL, closed)
    reads_back = _first(_READ_BACK, closed)
    kinds = _wanted([s for s in requests if s not in (proposes, reads_back)], text)
    lost = _NOT_UNDERSTOOD.search(text, endpos=160)
    # Reading back a value that found nothing asks for it again, if more politely.
    recheck = reads_back if reads_back and _NOT_FOUND.search(text) else ""
    return AgentCues(
        text=text,
        proposes=proposes,
        reads_back=reads_back,
        asks_again=_first(_AGAIN, requests) or (lost[0] if lost else recheck),
        asks_for=frozenset(kinds),
        asks_to_specify=next(iter(kinds.values()), "") or _first(_SPECIFY, requests),
        asks_anything=bool(requests),
        asks_openly=bool(kinds) or len(closed) < len(requests),
    )


def _wanted(requests: list[str], text: str) -> dict[FieldKind, str]:
    """Each kind of value that is asked for, with the sentence that asks."""
    wanted: dict[FieldKind, str] = {}
    for sentence in requests:
        if _GIVE.search(sentence) and not sentence.startswith("if not"):
            about = text if _POINTS_ELSEWHERE.search(sentence) else sentence
            wanted |= {kind: sentence for kind, cue in _KINDS.items() if cue.search(about)}
    return wanted


def answer(said: str) -> Answer | None:
    """The gist of an answer to a yes-or-no question. It is a guess, too loose to prove consent."""
    sentences = _SENTENCE_END.split(plain(said))
    return _answer(sentences[:3]) or (_answer(sentences) if len(sentences) > 3 else None)


def _answer(sentences: list[str]) -> Answer | None:
    text = " ".join(sentences)
    statements = " ".join(s for s in sentences if not s.endswith("?") or _BEGINS_WITH_YES.match(s))
    no, yes = _NO.search(text), _YES.search(_NO.sub("-", statements))
    if yes and (no or _RESERVATION.search(statements)):
        return "mixed"
    return "no" if no else "yes" if yes else None


def corrects(said: str) -> str:
    """The words with which a caller repeats or corrects, or empty."""
    found = _CORRECTION.search(plain(said))
    return found[0] if found else ""


def _first(cue: re.Pattern[str], sentences: list[str]) -> str:
    return next((sentence for sentence in sentences if cue.search(sentence)), "")
