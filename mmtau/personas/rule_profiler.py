"""A caller's profile, inferred from cues in everyday English."""

import re
from collections.abc import Sequence
from typing import Literal

from mmtau.records import Profile

Level = Literal["low", "medium", "high"]
AgeGroup = Literal["young", "middle-aged", "senior"]


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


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
    """The messages are the caller's. Without a cue the profile is neutral."""
    text = "\n".join(messages).lower().replace("’", "'")

    def count(cues: re.Pattern[str]) -> int:
        return sum(1 for _ in cues.finditer(text))

    lead = count(_EXPERT) - count(_NOVICE)
    skill: Level = "medium" if lead == 0 else "high" if lead > 0 else "low"
    heat = 2 * count(_ANGRY) + count(_IMPATIENT)
    frustration: Level = "high" if heat > 1 else "medium" if heat else "low"
    age = max(_AGES, key=lambda group: count(_AGES[group]))
    return Profile(
        age_group=age if count(_AGES[age]) else "unknown",
        technical_skill=skill,
        frustration=frustration,
        how_to_adapt=advice_for(skill, frustration),
    )


def advice_for(skill: str, frustration: str) -> str:
    """How to adapt to a caller with these levels."""
    advice = (_ADVICE.get(("skill", skill)), _ADVICE.get(("frustration", frustration)))
    return " ".join(filter(None, advice)) or _NO_ADVICE
