"""Turns a `goal` cell into words that a caller can say.

A goal may be written as the caller's own words, or to or about the caller. It may also have a
*direction*, such as "If asked to confirm, say no", which isn't to be read out.
"""

import re

from mmtau.call.participants.scenario_caller.cues import sentences
from mmtau.domains.scenarios.row import CallerScript
from mmtau.wording import capitalised, uncapitalised

_DECLINES = (
    r"(says?|answers?) \W?no\b|changes? (your|their|his|her) mind|declines?\b|backs? out|"
    r"(do not|don't|does not|doesn't|refuses? to) (confirm|agree|consent)"
)
_DIRECTION = re.compile(
    r"(^|[,;]? (but|and|then) |; )(then |you |they |but )*"
    rf"((if|when|once) (asked|the agent|it asks|offered)|{_DECLINES}).*",
    re.IGNORECASE,
)
_ABOUT_THE_CALLER = re.compile(
    r"((the |a )?(caller|customer|patient) )?(?P<verb>want|need|ask|call|say)s\b", re.IGNORECASE
)
_TO_THE_CALLER = re.compile(r"you(r|'re|'d|'ve)?\b|(ask|find out)\b", re.IGNORECASE)
_SECOND_PERSON = {
    "you are": "I am",
    "you were": "I was",
    "you're": "I'm",
    "yourself": "myself",
    "your": "my",
    "you": "I",
}


def spoken_requests(script: CallerScript) -> list[str]:
    """What the caller says for each line of the goal."""
    requests = []
    for line in script.requests:
        parts = [_DIRECTION.sub("", sentence) for sentence in sentences(line)]
        if request := " ".join(_in_first_person(part) for part in parts if part):
            requests.append(request)
    return requests or list(script.requests)


def agrees(script: CallerScript) -> bool:
    """Whether the caller says yes to what the agent proposes."""
    if script.agrees is not None:
        return script.agrees
    for line in script.requests:
        for sentence in sentences(line):
            direction = _DIRECTION.search(sentence)
            if direction and re.search(_DECLINES, direction[0], re.IGNORECASE):
                return False
    return True


def _in_first_person(sentence: str) -> str:
    if about := _ABOUT_THE_CALLER.match(sentence):
        rest = re.sub(r"\b(their|his|her)\b", "my", sentence[about.end() :])
        sentence = f"I {about['verb'].lower()}{rest}"
    elif _TO_THE_CALLER.match(sentence):
        for theirs, mine in _SECOND_PERSON.items():
            sentence = re.sub(rf"\b{theirs}\b", mine, sentence, flags=re.IGNORECASE)
        if sentence.lower().startswith(("ask", "find out")):
            sentence = f"I want to {uncapitalised(sentence)}"
    ending = "" if sentence.endswith((".", "?", "!")) else "."
    return capitalised(sentence) + ending
