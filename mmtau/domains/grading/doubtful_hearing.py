"""Says when a finding on the agent's words would rest on a doubtful hearing.

Only a recogniser knows the words of a deployed voice agent. It hears each speech twice: `heard` is
what the caller answered, and `said` is a second hearing. A finding in doubt is left undecided.
"""

from collections.abc import Callable, Iterable, Sequence

from mmtau import fields
from mmtau.domains.grading.near_misses import near_miss
from mmtau.domains.grading.own_words import agent_tells
from mmtau.fields.comparable_words import comparable_words
from mmtau.fields.locales.answers import answers_in
from mmtau.records import Criterion, Grade, Turn

IN_DOUBT = "mmtau's hearing of the agent is in doubt"
"""How the reason for each such finding begins."""
MAYBE_TRANSLATED = "the agent may have said it in translation"
"""How the reason begins for the other kind of doubt about its words: see `translation`."""

_GARBLED_SHARE = 0.3
_HARMLESS_ERRORS = 2
_UNINTELLIGIBLE = f"{IN_DOUBT}: some of its speech couldn't be made out"


def transcribed_speeches(turns: Iterable[Turn]) -> list[Turn]:
    """The agent's speeches in a timed call whose words only a recogniser knows, or nobody."""
    speeches = []
    for turn in turns:
        for part in turn.parts:
            was_recognized = "recognizer" in (part.said_source, part.heard_source)
            is_uncertain = part.said_source != "speaker" and (was_recognized or not part.said)
            if part.speaker == "agent" and is_uncertain:
                speeches.append(part)
    return speeches


def doubt_about_words(
    wanted: str, is_in: Callable[[str], bool], turns: Sequence[Turn], language: str
) -> str:
    """Why it is uncertain whether the agent said a value or phrase. Empty if it is certain."""
    if not (speeches := transcribed_speeches(turns)):
        return ""
    own_turns = [turn for turn in turns if turn.speaker == "agent"]
    if any(is_in(turn.said) and is_in(turn.heard) for turn in own_turns):
        return ""
    hearings = dict.fromkeys(text for each in own_turns + speeches for text in _hearings(each))
    if any(map(is_in, hearings)):
        return f"{IN_DOUBT}: “{wanted}” was heard once, and not when it listened again"
    for hearing in hearings:
        if heard := near_miss(wanted, hearing, fields.language_to_read(hearing, language)):
            return f"{IN_DOUBT}: it heard “{heard}”, which may have been “{wanted}”"
    return doubt_about_everything(turns)


def doubt_about_everything(turns: Sequence[Turn]) -> str:
    """A reason, if the agent may have said anything at all in one of its speeches."""
    is_lost = any(each.said_source == "unknown" for each in transcribed_speeches(turns))
    return _UNINTELLIGIBLE if is_lost else ""


def doubt_about_meaning(turns: Sequence[Turn], language: str, values: Iterable[str] = ()) -> str:
    """A reason, if the two hearings of a speech differ in meaning, or in one of these values."""
    values = list(values)
    for speech in transcribed_speeches(turns):
        lost_a_value = any(
            agent_tells(value, speech.said, language) != agent_tells(value, speech.heard, language)
            for value in values
        )
        spoken_in = fields.language_to_read(speech.said, language)
        if lost_a_value or _differ_in_meaning(speech.said, speech.heard, spoken_in):
            return f"{IN_DOUBT}: it heard “{speech.heard:.200}”, and then “{speech.said:.200}”"
    return doubt_about_everything(turns)


def as_first_heard(turns: Sequence[Turn]) -> list[Turn]:
    """The turns, with the agent's words in each part as the caller heard them."""
    speeches, changed = transcribed_speeches(turns), []
    for turn in turns:
        parts = [
            part.model_copy(update={"said": part.heard}) if part in speeches else part
            for part in turn.parts
        ]
        changed.append(turn.model_copy(update={"parts": tuple(parts)}))
    return changed


def doubts_in(grade: Grade | None) -> list[str]:
    """The reasons why the grade's criteria are in doubt."""
    undecided = grade.undecided if grade else ()
    return [each.reason for each in undecided if is_in_doubt(each)]


def is_in_doubt(criterion: Criterion) -> bool:
    """Whether a criterion is undecided because it is uncertain what the agent said."""
    return criterion.reason.startswith((IN_DOUBT, MAYBE_TRANSLATED))


def _hearings(turn: Turn) -> tuple[str, str]:
    return turn.said, turn.heard


def _differ_in_meaning(one: str, other: str, language: str) -> bool:
    if _decisive_words(one, language) != _decisive_words(other, language):
        return True
    errors, words = fields.word_errors(one, other, language=language)
    return errors > max(_HARMLESS_ERRORS, _GARBLED_SHARE * words)


def _decisive_words(text: str, language: str) -> list[str]:
    words = [word for word, _, _ in comparable_words(text, language=language)]
    negations = answers_in(language).negations_in(words)
    return [word for word in words if word in negations or (len(word) == 1 and word.isdecimal())]
