"""Infers a caller's profile without a model, by counting cues in everyday English.

A *profile* gives the caller's traits, such as technical skill, with advice for the agent. A *cue*
is a telling phrase: "which button" suggests a novice, and "fed up" suggests anger. A trait with no
cue is unknown. Age has no cues: see `stated_age`.
"""

import re
from collections.abc import Sequence

from mmtau.records import Profile, TraitLevel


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
_COURTEOUS = _any_of(r"thanks|thank you|appreciate\w*|no (problem|rush|hurry)|take your time")
_WORRIED = _any_of(
    r"(is|are) (that|it|this|they) safe|will (i|it|that|this) (lose|break|delete|erase)",
    r"afraid (of|to|i'll|it will|it'll)|scare[sd]|frighten\w+|nervous|uneasy|anxious|panic\w*",
    r"worr(y|ied)|(don't|do not) want to (break|lose|mess)",
)
_UNWORRIED = _any_of(
    r"(not|never) (at all |really |too )?(worried|nervous|anxious|scared)|(don't|do not) worry"
)
_ADVICE = {
    ("technical_skill", "low"): "Use plain words, and give one step at a time.",
    ("technical_skill", "high"): "Be brief; technical terms are fine.",
    ("frustration", "medium"): "Get to the point.",
    ("frustration", "high"): "Acknowledge the trouble, and get to the point.",
    ("anxiety", "medium"): "Say when a step is safe.",
    ("anxiety", "high"): "Say what each step will do, and when it is safe.",
}
_NO_ADVICE = "Nothing special is known of this caller, so talk as you usually would."


def infer(messages: Sequence[str]) -> Profile:
    """Guesses a profile, with no age, from the caller's messages."""
    text = "\n".join(messages).lower().replace("’", "'")
    profile = Profile(
        age_group="unknown",
        technical_skill=_technical_skill(text),
        frustration=_frustration(text),
        anxiety=_anxiety(text),
        how_to_adapt="",
    )
    return profile.model_copy(update={"how_to_adapt": advice_for(profile)}).as_guessed()


def advice_for(profile: Profile) -> str:
    """The advice for the agent on how to talk to a caller with this profile's traits."""
    advice = [_ADVICE[trait] for trait in profile.known_traits.items() if trait in _ADVICE]
    return " ".join(advice) or _NO_ADVICE


def _technical_skill(text: str) -> TraitLevel:
    expert_cues, novice_cues = _count(_EXPERT, text), _count(_NOVICE, text)
    if expert_cues == novice_cues:
        return "medium" if expert_cues else "unknown"
    return "high" if expert_cues > novice_cues else "low"


def _frustration(text: str) -> TraitLevel:
    """One angry cue or two impatient cues give "high", and one impatient cue gives "medium"."""
    # Courtesies are removed first, so that "no hurry" doesn't count as "hurry".
    impatient_cues = _count(_IMPATIENT, _COURTEOUS.sub("", text))
    if _ANGRY.search(text) or impatient_cues >= 2:
        return "high"
    if impatient_cues:
        return "medium"
    return "low" if _COURTEOUS.search(text) else "unknown"


def _anxiety(text: str) -> TraitLevel:
    """Two worried cues give "high", and one gives "medium"."""
    worried_cues = _count(_WORRIED, _UNWORRIED.sub("", text))
    if worried_cues:
        return "high" if worried_cues >= 2 else "medium"
    return "low" if _UNWORRIED.search(text) else "unknown"


def _count(cues: re.Pattern[str], text: str) -> int:
    return len(cues.findall(text))
