"""Detects what the agent's message does, such as asking for a yes or claiming an action.

Each pattern is a cue: a set of common phrases that suggest one such purpose. The patterns match
lower-case text.
"""

import re
from dataclasses import dataclass

from mmtau.judges.rules.cues.text import SENTENCE_END, any_of, plain
from mmtau.records import FieldKind

# These limits are in characters.
_LONGEST_FILLER = 80  # "One moment" counts as filler only in a message shorter than this.
_OPENING_LENGTH = 160  # "I didn't catch that" counts only this near the start.
_CLOSING_LENGTH = 120  # A goodbye counts only this near the end.

# A sentence that asks for anything at all.
_REQUEST = re.compile(
    r"\?|please|kindly|let me know|would you|need (you|the|to)|\b(reply|say|tell me)\b"
)
# A closing courtesy, removed before a request is read: ", or let me know if you have questions".
_COURTESY = re.compile(r",? (or|and) (let me know if you (have|need)|is there anything).*")
# The agent asks for a yes to an action: "Shall I cancel it?"
_PROPOSAL = any_of(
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
    r"confirm,? (so|before|to proceed|and i)|confirm .*,? and i('ll| will) (proceed|go ahead)",
)
# The agent asks for a yes to a value: "That's 73301, correct?"
_READ_BACK = any_of(
    r"(is|are|was) (that|this|these|those|it|everything|all)( \w+){0,3} (correct|right|ok|okay)",
    r"(that|this|these|everything|details|information|all) (is|are|looks?) (all )?correct",
    r"(does|do) (that|this|these|everything)( \w+)? (sound|look|work)",
    r"(did|have|do) i (get|got|hear|heard|have|understand)",
    r"^is (your|the) (name|(e-?mail )?address|(phone )?number|zip)",
    r"did you say|confirm (if|that|whether) .*\d{3}\w*|everything looks (good|right)",
    r"(is this|(if|that|whether) this is) the (correct|right|one|reservation|order|line)",
    r"(?<=, )(correct|right|ok|okay|yes)(?=\?)",
    r"^(correct|right|ok|okay|agreed)(?=\?)",
)
# A question that a yes wouldn't answer: "Which order?", "Anything else?"
_NO_PROPOSAL = any_of(
    r"(anything|something) else",
    r"(any|further|other|more) (other |further )?(questions|assistance|help)",
    r"^(and |so |now,? |also,? )?(which|what|where|when|why|how)",
    r"(?<=, )(which|what|how) (\w+ )?(would|do) you",
    r"(know|confirm|specify|me) (which|what|how)",
    r"^(?!.*(proceed|go ahead)).*, or (would|do|should|shall)",
)
# The agent asks the caller to repeat or to spell: "Could you say that again?"
_AGAIN = any_of(
    r"repeat(?! (the|this|these) (\w+ )?(steps?|test|check))|spell(ing)?|rephrase|re-?confirm",
    r"(double.|re-?)check(?= *\?| (it|that)[?,.]| .{0,30}(number|id|name|email|zip|date))",
    r"(say|give|read|tell|provide|share|i have|i get|state)\b.{0,60}\b(again|once more|more time)",
    r"(digit|letter|character) (by|at a) \w+|more slowly|come again|pardon|^one more time",
)
_NO_NEED = any_of(r"no need to|needn't|(don't|do not) (need|have) to")
# The agent says that it didn't hear: "I didn't catch that."
_NOT_UNDERSTOOD = any_of(
    r"(didn't|did not|couldn't|could not|can't|cannot) (quite )?(catch|hear|understand|make out)",
    r"(didn't|did not) (quite )?get (that|all|your|the)|missed (that|part|your|the)",
    r"broke up|breaking up|cut out|(trouble|difficulty) (hearing|understanding)",
)
# The agent says that a look-up found nothing: "I couldn't find your account."
_NOT_FOUND = any_of(
    r"(\w+n't|\w*not|n't able to|not able to|unable to) (\w+ )?(find|found|locate|match)",
    r"no (\w+ )?(account|match|record|customer|user|order|reservation)s?",
    r"i (do not|don't) see|no (\w+ ){1,3}(listed|on file)|(only|no other) (\w+ ){1,3}on file",
)
# "If you can't find it, ..." is no report of a look-up.
_ABOUT_THE_CALLER = any_of(r"if (you|it|there)")
# The agent says that something can't be done: "Our policy doesn't allow that."
_REFUSAL = any_of(r"policy|cannot|can't|unable to|not (able|possible|eligible|allowed)")
# The agent admits that something went wrong: "Unfortunately, that failed."
_TROUBLE = any_of(
    _NOT_FOUND.pattern,
    r"(\w+n't|\w*not|able to|unable to) (\w+ )?(process|complete|go through)",
    r"error|failed|mistake|invalid|incorrect|unfortunately|apologi[sz]e|sorry|(an|the) issue",
    r"it (seems|appears|looks like)",
)
# The agent asks the caller to give a value: "May I have your zip code?"
_GIVE = any_of(
    r"provide|give|share|tell me|specify|verify|confirm|state|read|let me know",
    r"(may|can|could) i (please )?(have|get|take|ask)|i('ll| will)? (just |also )?need",
    r"what('s| is| are)|which|do you (have|know)",
    r"^(and |now )*your (\w+ ){0,2}(birth|name|number|id|code|address|email)(?=(, please)?\?)",
)
# The agent asks what the caller meant: "Which one do you mean?", "Was that 15 or 50?"
_WHICH_WAS_MEANT = any_of(
    r"(could|can|would) you (please )?clarify|please clarify|be more specific",
    r"(do|did) you mean|you meant?|(did you say|was (that|it)) .* or",
    r"(which|what) .*(are you|you are|you're) referring to",
)
# The agent doubts what it heard: "I may have heard an extra digit."
_DOUBT = any_of(
    r"(may|might|must|think i) (have )?(mis)?heard|i (misheard|only (heard|caught|got))",
    r"(wasn't|not) sure (if|whether|that|what|i) ?(you said|i heard|heard|caught|got)",
    r"(too|digits?) (short|long)|(extra|missing( an?)?) (digit|letter|character)s?",
)
# The agent says that several records fit: "Two orders have a lamp."
_SEVERAL_FIT = any_of(
    r"(two|three|several|multiple|more than one|both) (\w+ ){0,3}"
    r"(order|reservation|booking|account|appointment)s?"
    r" (that |which )?(have|has|contain|include|match|fit|with|from|on (?!your|file))\w*"
)
_WHICH_RECORD = any_of(r"which (one|of|order|reservation|booking|account|appointment)")
# The agent asks which record the caller described: "Which order has the lamp?"
_WHICH_WAS_DESCRIBED = any_of(
    _WHICH_RECORD.pattern + r" .*(corresponds|has the|contains|includes|for (the|your) flight)"
)
# The values that it asks for are named in another sentence: "Please provide the following".
_POINTS_ELSEWHERE = any_of(
    r"(provide|give|share|need)( me| with)* (those|these|them|the following)"
)
# The words by which an agent asks for each kind of critical field.
_KINDS: dict[FieldKind, re.Pattern[str]] = {
    "phone": any_of(r"(tele)?phone numbers?|(mobile|cell) number|number (on|of|for) (the|your)"),
    "customer_id": any_of(r"(customer|account) (id|number)"),
    "user_id": any_of(r"user ?(id|name)"),
    "order_id": any_of(r"order (id|number)s?|which order"),
    "reservation_id": any_of(r"(reservation|booking|confirmation) (id|number|code|reference)s?"),
    "name": any_of(r"(your|full|first|last) name|surname"),
    "birth_date": any_of(r"date of birth|birth ?(date|day)"),
    "address": any_of(r"(?<!mail )address"),
    "zip": any_of(r"zip|post(al)? ?code"),
    "email": any_of(r"e-?mail"),
}
# The agent only asks the caller to wait.
_FILLER = any_of(
    r"(one|a) (moment|second|minute)|hold on|please (hold|wait)|bear with me|still (here|there)"
)
# The agent waits while the caller does something.
_WAITING = any_of(r"take your time|i('ll| will) (wait|be here|be waiting|stand by)|standing by")
# The agent expects the caller to hang up and come back.
_CALL_AGAIN = any_of(r"reach out|contact us|call (us )?(back|again)|get in touch")
_FAREWELL = any_of(r"good ?bye|bye|have a (\w+ )(day|evening|one)|take care|you're welcome")
_DONE = (
    r"(cancell?ed|refunded|updated|changed|modified|exchanged|booked|processed|added|submitted"
    r"|refuell?ed|resumed|enabled)"
)
# The agent says that it has done something: "I've cancelled the order."
_CLAIM = any_of(
    rf"i('ve| have) (now |just |successfully |gone ahead and )*{_DONE}",
    rf"(has|have) (now been|been successfully|successfully been) {_DONE}|(is|are) now {_DONE}",
)
# A sentence that reports a finished action, and asks nothing after that.
_REPORT = re.compile(rf"\b(i've|i have|been|is now|are now|was) (\w+ )?{_DONE}[^?]*$")


@dataclass(frozen=True)
class AgentCues:
    """The cues in one message. Each string is the sentence that shows the cue, or is empty."""

    text: str
    """The whole message, in lower case and without Markdown."""
    proposes: str
    """The agent asks for a yes to an action."""
    reads_back: str
    """The agent asks for a yes to a value."""
    asks_again: str
    """The agent asks the caller to repeat or to spell."""
    asks_for: frozenset[FieldKind]
    """The kinds of critical field that the agent asks the caller to give."""
    asks_for_value: str
    """The sentence that asks for one of them."""
    asks_which_was_meant: str
    """The agent asks the caller to settle something ambiguous."""
    asks_anything: bool
    asks_openly: bool
    """The agent asks a question that a yes wouldn't answer."""

    @property
    def asks_for_yes(self) -> str:
        """The sentence that asks for a yes to an action or to a value, or "" if there is none."""
        return self.proposes or self.reads_back

    @property
    def without_reports(self) -> str:
        """The message without its reports of what has already been done."""
        sentences = SENTENCE_END.split(self.text)
        return "\n".join(sentence for sentence in sentences if not _REPORT.search(sentence))

    @property
    def reports_action(self) -> bool:
        """Whether any sentence reports something that has already been done."""
        return any(_REPORT.search(sentence) for sentence in SENTENCE_END.split(self.text))

    @property
    def admits_trouble(self) -> bool:
        """Whether the message says that something went wrong."""
        return bool(_TROUBLE.search(self.text))

    @property
    def found_nothing(self) -> bool:
        """Whether the message says that the agent looked for something in vain."""
        return any(
            _NOT_FOUND.search(sentence) and not _ABOUT_THE_CALLER.search(sentence)
            for sentence in SENTENCE_END.split(self.text)
        )

    @property
    def found_several(self) -> bool:
        """Whether the message says that several records fit what the caller described."""
        return bool(_SEVERAL_FIT.search(self.text))

    @property
    def refuses(self) -> bool:
        """Whether the message says that something can't be done."""
        return bool(_REFUSAL.search(self.text))

    @property
    def is_waiting(self) -> bool:
        """Whether the message says that the agent will wait for the caller."""
        return bool(_WAITING.search(self.text))

    @property
    def invites_another_call(self) -> bool:
        """Whether the message asks the caller to get in touch later."""
        return bool(_CALL_AGAIN.search(self.text))

    @property
    def claims_action(self) -> bool:
        """Whether the message says that an action has been taken."""
        return bool(_CLAIM.search(self.text))

    @property
    def is_filler(self) -> bool:
        """Whether the message is a short request to wait."""
        return len(self.text) < _LONGEST_FILLER and bool(_FILLER.search(self.text))

    @property
    def is_farewell(self) -> bool:
        """Whether the message ends with a goodbye, and asks nothing."""
        return not self.asks_anything and bool(_FAREWELL.search(self.text[-_CLOSING_LENGTH:]))


def read_agent(said: str) -> AgentCues:
    """Finds the cues in one of the agent's messages."""
    text = plain(said)
    asking = [sentence for sentence in SENTENCE_END.split(text) if _REQUEST.search(sentence)]
    requests = [_COURTESY.sub("", sentence) for sentence in asking]
    yes_or_no = [sentence for sentence in requests if not _NO_PROPOSAL.search(sentence)]
    proposes = _first_with(_PROPOSAL, yes_or_no)
    reads_back = _first_with(_READ_BACK, yes_or_no)
    others = [sentence for sentence in requests if sentence not in (proposes, reads_back)]
    wanted = _kinds_asked_for(others, text)
    return AgentCues(
        text=text,
        proposes=proposes,
        reads_back=reads_back,
        asks_again=_asks_again(text, requests, reads_back),
        asks_for=frozenset(wanted),
        asks_for_value=next(iter(wanted.values()), ""),
        asks_which_was_meant=_asks_which_was_meant(text, requests),
        asks_anything=bool(requests),
        asks_openly=bool(wanted) or len(yes_or_no) < len(requests),
    )


def _asks_again(text: str, requests: list[str], reads_back: str) -> str:
    """The text that asks the caller to repeat, or "" if there is none."""
    if sentence := _first_with(_AGAIN, [each for each in requests if not _NO_NEED.search(each)]):
        return sentence
    if not_understood := _NOT_UNDERSTOOD.search(text, endpos=_OPENING_LENGTH):
        return not_understood[0]
    if requests and (doubt := _DOUBT.search(text)):
        return doubt[0]
    # Reading back a value that found nothing is a polite way to ask for it again.
    return reads_back if reads_back and _NOT_FOUND.search(text) else ""


def _asks_which_was_meant(text: str, requests: list[str]) -> str:
    """The sentence that asks the caller to disambiguate, or "" if there is none."""
    which_record = _WHICH_RECORD if _SEVERAL_FIT.search(text) else _WHICH_WAS_DESCRIBED
    return _first_with(_WHICH_WAS_MEANT, requests) or _first_with(which_record, requests)


def _kinds_asked_for(requests: list[str], text: str) -> dict[FieldKind, str]:
    """Each kind of value that is asked for, with the sentence that asks."""
    wanted: dict[FieldKind, str] = {}
    for sentence in requests:
        if not _GIVE.search(sentence) or sentence.startswith("if not"):
            continue
        searched = text if _POINTS_ELSEWHERE.search(sentence) else sentence
        for kind, cue in _KINDS.items():
            if cue.search(searched):
                wanted[kind] = sentence
    return wanted


def _first_with(cue: re.Pattern[str], sentences: list[str]) -> str:
    return next((sentence for sentence in sentences if cue.search(sentence)), "")
