"""Infers a caller's profile without a model, by counting cues in everyday English.

A *profile* gives the caller's age group, technical skill and frustration, with advice for the
agent. A *cue* is a telling phrase: "which button" suggests a novice, and "fed up" suggests anger.
"""

import re
from collections.abc import Sequence
from typing import Literal

from mmtau.records import Profile

Level = Literal["low", "medium", "high"]
AgeGroup = Literal["young", "middle-aged", "senior"]


def _any_of(*patterns: str) -> re.Pattern[str]:
    """A pattern that matches any of these, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


# The cues for each level, matched against the text in lower case.
_NOVICE = _any_of(
    r"(don't|do not|can't) (really |quite )?(understand|follow)|confus\w+|overwhelm\w*|i'm lost",
    r"what (does|do) (that|this|it|you)( \w+)? mean|what('s| is) an? \w+(?= *\?)",
    r"where (do|would|can) i (find|look)|how do i|which button",
    r"(not|no|never been) (very |that |much |any )?(good|technical|tech.savvy)(?= (with|at)|[.,])",
    r"hopeless|too (fast|technical|complicated|much)|slow(ly| down)|(thing|step) at a time",
    r"(is|are) (that|it|this|they) safe|will i lose|(afraid|scared|worried|nervous|uneasy)",
    r"thing(y|am\w+)|doo?hickey|gadgets?|(usually|always) (helps|does this for) me",
)
_EXPERT = _any_of(
    r"engineer|developer|programmer|sysadmin|technician|(work|job) in (it|tech)|be technical",
    r"already (\w+ )?(ruled out|rebooted|power.cycled|cleared|toggled|flushed|reset)",
    r"firmware|latency|throughput|bandwidth|dns|lte|volte|imei|provision\w+|packet loss|sku|rma",
)
_ANGRY = _any_of(
    r"ridiculous|unacceptable|outrageous|useless|terrible|awful|furious|angry|a joke",
    r"frustrat\w+|annoy\w+|fed up|(sick|tired) of|had enough|wast\w+ (of )?(my )?time",
    r"(second|third|fourth|fifth|\d\w\w) time|(your|a) (manager|supervisor)|complaint",
)
_IMPATIENT = _any_of(
    r"hurry|come on|seriously|ugh|how (much )?longer|taking (forever|ages|too long)",
    r"(already|just) (told|said)|(don't|do not) have (all day|time)",
)
_AGES: dict[AgeGroup, re.Pattern[str]] = {
    "senior": _any_of(
        r"grand ?(son|daughter|child|children|kid)s?|retire(d|ment)|pension|(at|for) my age",
        r"in my day|hearing aids?|late (husband|wife)|(sixties|seventies|eighties)",
    ),
    "middle-aged": _any_of(r"my (teenagers?|kids|children)|mortgage|school run|forties|fifties"),
    "young": _any_of(
        r"my (dorm|roommates?|parents|professor|homework|exams?)|student|campus|dude|twenties"
    ),
}
_ADVICE = {
    ("skill", "low"): "Use plain words, give one step at a time, and say when a step is safe.",
    ("skill", "high"): "Be brief; technical terms are fine.",
    ("frustration", "medium"): "Get to the point.",
    ("frustration", "high"): "Acknowledge the trouble, and get to the point.",
}
_NO_ADVICE = "Nothing special is known of this caller, so talk as you usually would."


def infer(messages: Sequence[str]) -> Profile:
    """Infers a profile from the caller's messages. With no cues, the profile is neutral."""
    text = "\n".join(messages).lower().replace("’", "'")
    skill = _technical_skill(text)
    frustration = _frustration(text)
    age = max(_AGES, key=lambda group: _count(_AGES[group], text))
    return Profile(
        age_group=age if _AGES[age].search(text) else "unknown",
        technical_skill=skill,
        frustration=frustration,
        how_to_adapt=advice_for(skill, frustration),
    )


def advice_for(skill: str, frustration: str) -> str:
    """The advice for the agent on how to talk to a caller with these levels."""
    advice = (_ADVICE.get(("skill", skill)), _ADVICE.get(("frustration", frustration)))
    return " ".join(filter(None, advice)) or _NO_ADVICE


def _technical_skill(text: str) -> Level:
    expert_cues, novice_cues = _count(_EXPERT, text), _count(_NOVICE, text)
    if expert_cues == novice_cues:
        return "medium"
    return "high" if expert_cues > novice_cues else "low"


def _frustration(text: str) -> Level:
    """One angry cue or two impatient cues give "high", and one impatient cue gives "medium"."""
    impatient_cues = _count(_IMPATIENT, text)
    if _ANGRY.search(text) or impatient_cues >= 2:
        return "high"
    return "medium" if impatient_cues else "low"


def _count(cues: re.Pattern[str], text: str) -> int:
    return len(cues.findall(text))
