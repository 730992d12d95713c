"""Reads plain text in which each turn begins with its speaker: `Agent: Hello`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mmtau.ingest.calls.transcripts.speakers import role_of
from mmtau.ingest.calls.transcripts.times import CLOCK
from mmtau.ingest.calls.transcripts.transcript import Message, Transcript, tidy

_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T]"
_MOMENT = rf"(?:{_DATE})?{CLOCK}(?: ?[AaPp][Mm]|Z)?"
_SECONDS = r"\d+[.,]\d+s?"
_TIMES = re.compile(
    rf"[\[(]? ?(?P<start>{_MOMENT}|{_SECONDS}(?= ?[-–\])]))"
    rf"(?: ?(?:--?>|[-–]|to) ?(?P<end>{_MOMENT}|{_SECONDS}))? ?[\])]?"
)
_BULLET_OR_NUMBER = re.compile(r"^(?:[-*•>]|\d+[.)]) +")
_PHONE_OR_EMAIL = r"\+\d[\d ()-]{6,20}|[\w.+-]{1,64}@[\w.-]{1,64}"
_NAME = rf"[^\W\d][\w .,'’()\[\]/#-]{{0,50}}?|{_PHONE_OR_EMAIL}"
_IN_BRACKETS = re.compile(r"[\[<](?P<name>[\w -]{1,50})[\]>] (?P<text>[^:].*)")
# Not the colon of a web address, or of 4:30.
_BEFORE_A_COLON = re.compile(
    rf"[*_]*\[?(?P<name>{_NAME})[*_ ]*[:：](?!//|(?<=\d:)\d\d)(?:\*+|_+)?(?P<text>.*)"
)
_BEFORE_A_DASH = re.compile(r"(?P<name>[\w ]{2,30}?) [-–—] (?P<text>.*)")
_WORD_AND_COLON = re.compile(r"(?<= )(\w+):")
_INSIDE_A_NAME = re.compile(r" (?:(?:from|at|de|del|la|da|di|van|von|der|bin|al) )+(?=[A-Z])")
_NO_SPEAKER = re.compile(
    r"date|time|duration|subject|topic|title|participants|language|notes?|reason|status|total"
    r"|name|address|e-?mail|phone|transcript|important|warning|step \d+|option \d+",
    re.IGNORECASE,
)
_NAME_AND_TAB = re.compile(r"^([^\W\d][\w ]{0,30})\t+(?!\d+:\d\d)")
_FULL_NAME = re.compile(r"[A-Z][\w'-]+( [A-Z][\w'-]+){1,2}")
_LONGEST_NAME = 4
# A header's value has no greeting, closing mark, or three words in lower case.
_SPEECH = re.compile(r"^(?i:hi|hello|hey|welcome|thanks?|good)\b|[.?!]$|(\b[a-z']+\W+){2}[a-z]")
_RULE = re.compile(r"[-=_*~]{3,}")
_HEADING = re.compile(
    r"[-=#*\[ ]*(?:call|conversation|chat)(?: id| number)?[ :#]+(?P<id>[\w.-]*\d\w*)[-=#*\]: ]*",
    re.IGNORECASE,
)
_STAGE_DIRECTION = re.compile(
    r"\[[^\[\]]*\]|\([^()]*\)|[-=*]{3,}.*|end of (call|transcript)\.?", re.I
)

_Line = tuple[str, str]
"""Where a line is, and its text."""


def read_lines(text: str, source: str) -> list[Transcript]:
    """The calls in the text. A heading such as "Call 2", or a rule such as `---`, divides them."""
    lines = [(f"{source}, line {n}", line) for n, line in enumerate(_lines_of(text), 1)]
    calls = [call for call in _calls(lines, divide_at_rules=True) if call.messages]
    if any(len({message.speaker for message in call.messages}) < 2 for call in calls):
        return list(_calls(lines, divide_at_rules=False))
    return calls


def has_several_lines(text: str) -> bool:
    return len(_lines_of(text.strip())) > 1


def _lines_of(text: str) -> list[str]:
    """A call that has lost its line breaks gets them back, before each `Agent:` and the like."""
    if "\n" not in text.strip() and split_speaker(text.strip()):
        starts = [each.start() for each in _WORD_AND_COLON.finditer(text) if role_of(each[1])]
        starts = [start for start in starts if start > text.find(":")]
        return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]
    return text.split("\n")


def split_speaker(line: str) -> tuple[str, str] | None:
    """The speaker and the words of a line such as `**Sam (Agent):** Hello`, or None."""
    for pattern in (_IN_BRACKETS, _BEFORE_A_COLON):
        if labelled := pattern.fullmatch(line):
            name = labelled["name"].strip(" ]")
            # "[laughs] Sure" has no speaker, so a name in brackets needs more evidence.
            is_marked = pattern is _BEFORE_A_COLON or name[-1:].isdecimal()
            if role_of(name) or (is_marked and _could_be_a_name(name)):
                return name, labelled["text"].strip()
    if (labelled := _BEFORE_A_DASH.fullmatch(line)) and role_of(labelled["name"]):
        return labelled["name"], labelled["text"].strip()
    return None


def _could_be_a_name(label: str) -> bool:
    """Whether it is like "Sam Lee" or "speaker 1", and not like "Your order number"."""
    if re.fullmatch(_PHONE_OR_EMAIL, label):
        return True
    words = _INSIDE_A_NAME.sub(" ", label).split()
    is_capitalised = not any(word[0].islower() for word in words[1:])
    is_lower_case = label.islower() and len(words) <= 2
    is_named = len(words) <= _LONGEST_NAME and (is_capitalised or is_lower_case)
    return is_named and not _NO_SPEAKER.fullmatch(label)


def _calls(lines: Sequence[_Line], *, divide_at_rules: bool) -> Iterator[Transcript]:
    call = Transcript([])
    filled = [(where, _plain(line)) for where, line in lines if _plain(line)]
    for (where, line), following in pairwise([*filled, ("", "")]):
        heading = _HEADING.fullmatch(line) if len(line) < 100 else None
        is_divider = divide_at_rules and _RULE.fullmatch(line) and not _goes_on(following)
        if heading or is_divider:
            if len(call.messages) > 1 or any(role_of(each.speaker) for each in call.messages):
                yield _without_header(call)
                call = Transcript([])
            call.id = heading["id"] if heading else call.id
        elif (message := _new_message(where, line.strip())) and _begins_a_turn(message, line, call):
            call.messages.append(message)
        elif call.messages and not _is_stage_direction(line.strip()):
            call.messages[-1].text = f"{call.messages[-1].text}\n{line.strip()}".strip()
    if call.messages:
        yield _without_header(call)


def _plain(line: str) -> str:
    return _NAME_AND_TAB.sub(r"\1: ", tidy(line)).replace("\t", " ").rstrip()


def _goes_on(line: _Line) -> bool:
    """Whether it is a sentence with no speaker, so that a rule above it is inside a message."""
    where, text = line
    is_sentence = text.endswith((".", "?", "!", ":")) and not _HEADING.fullmatch(text[:100])
    return is_sentence and not _new_message(where, text.strip())


def _is_stage_direction(line: str) -> bool:
    times = _TIMES.match(line)
    return bool(_STAGE_DIRECTION.fullmatch(line[times.end() :].strip() if times else line))


def _begins_a_turn(message: Message, line: str, call: Transcript) -> bool:
    """An indented line goes on with the turn before it, unless its label is a speaker's."""
    if not line.startswith(" ") or role_of(message.speaker) or len(call.messages) < 2:
        return True
    return any(earlier.speaker == message.speaker for earlier in call.messages)


def _new_message(where: str, line: str) -> Message | None:
    """The message that the line begins, if it does. Its times stand before or after the speaker."""
    plain = _BULLET_OR_NUMBER.sub("", line)
    times = _TIMES.search(plain[:120])
    if times and not re.search("[:：]", plain[: times.start()]):
        before, after = plain[: times.start()].rstrip(" -–,"), plain[times.end() :].lstrip(" -–|")
        # The speaker and the time may have a line of their own, with no colon.
        untimed = f"{before}{after or ':'}".lstrip(": ")
        if (not before or after[:1] in ":*") and (spoken := split_speaker(untimed)):
            return Message(where, *spoken, start=times["start"], end=times["end"] or "")
    spoken = split_speaker(plain)
    # In a message, a list such as "- Shipping: free" has no speakers.
    if spoken and (plain == line or role_of(spoken[0])):
        return Message(where, *spoken)
    return None


def _without_header(call: Transcript) -> Transcript:
    """Drops opening lines such as "Queue: Billing", whose label never speaks again."""
    messages = list(call.messages)
    counts = Counter(message.speaker for message in messages)
    while len(counts) > 2 and counts[messages[0].speaker] == 1:
        first = messages[0]
        names_a_contact = first.speaker.lower() == "contact"
        if (role_of(first.speaker) and not names_a_contact) or _SPEECH.search(first.text):
            break
        del counts[messages.pop(0).speaker]
    if _names_the_parties(messages[:2]):
        del messages[:2]
    return Transcript(messages, call.id, lacks_tool_calls=True)


def _names_the_parties(opening: Sequence[Message]) -> bool:
    """Whether the lines are "Agent: Sam Smith" and "Customer: Ann Lee", which nobody said."""
    roles = {role_of(message.speaker) for message in opening}
    are_names = all(_FULL_NAME.fullmatch(message.text.partition("\n")[0]) for message in opening)
    return roles == {"agent", "caller"} and are_names
