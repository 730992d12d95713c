"""Rewrites times of day in digits: `las 3 y media de la tarde` becomes `at 15:30`."""

from functools import cache, partial

from mmtau.fields.locales.conventions import Times, conventions
from mmtau.fields.reading.glossary import plural_follows
from mmtau.fields.reading.rewritten import Rewritten, any_of, compiled, key_of
from mmtau.fields.rewriting import Match

# "pm", "p.m." or "p. m.", without a full stop that also ends the sentence.
AM_OR_PM = r" ?(?P<half>[ap])(?:m\b|\. ?m\b(?:\.(?! (?-i:[A-Z¿¡])|$))?)"
_NO_MORE_DIGITS = r"(?!\w|[.,:/-]\d| \d)"
_NOON = 12
_CHARACTERS_OF_CONTEXT = 30


def with_clock_times(text: Rewritten, language: str) -> Rewritten:
    """Rewrites each time. The numbers must already be in digits."""
    for pattern, needs_cue in _patterns(language):
        text = text.sub(pattern, partial(_time, language=language, needs_cue=needs_cue))
    return text


@cache
def _patterns(language: str) -> list[tuple[str, bool]]:
    """Returns the pattern of each form, and whether it needs a cue."""
    rules = conventions(language).times
    minutes = rf"(?:0 \d|[0-5]?\d|{any_of(rules.minutes)})"
    groups = {
        "{hour}": r"(?P<hour>[01]?\d|2[0-3])",
        "{named_hour}": rf"(?<!-)(?P<named_hour>{any_of(rules.named_hours)})",
        "{minutes}": rf"(?P<minutes>{minutes})(?::[0-5]\d)?",
        "{minutes_to}": rf"(?P<minutes_to>{minutes})",
    }
    # A time that is already rewritten follows "at".
    before = rf"(?:\b(?P<before>{rules.cue_before}) |(?<![\w.,:/$])(?<!\d )(?<!\bat ))"
    cue = rf"(?: (?P<after>{rules.cue_after}))?"
    part_of_day = rf"(?:,? (?P<part>{any_of(rules.parts_of_day)})\b|{AM_OR_PM}|{_NO_MORE_DIGITS})"
    patterns = []
    for form in (*rules.forms, *rules.forms_with_cue):
        needs_cue = form not in rules.forms
        for placeholder, group in groups.items():
            form = form.replace(placeholder, group)
        patterns.append((f"{before}(?:{form}){cue}{part_of_day}", needs_cue))
    return patterns


def _time(match: Match, language: str, needs_cue: bool) -> str | None:
    rules = conventions(language).times
    earliest = _earliest_hour(match, rules)
    if needs_cue and earliest is None and not _has_cue(match, language):
        return None
    groups = match.groupdict()
    if name := groups.get("named_hour"):
        hour, is_certain = _by_key(rules.named_hours)[key_of(name)], True
    else:
        hour = int(match["hour"])
        is_certain = earliest is not None or hour > _NOON or match["hour"].startswith("0")
        if earliest is not None and hour <= _NOON:
            hour = (earliest + (hour - earliest) % 12) % 24
    minutes = _minutes(groups.get("minutes"), rules) - _minutes(groups.get("minutes_to"), rules)
    hour, minute = divmod((60 * hour + minutes) % (24 * 60), 60)
    # To the parsers, 03:30 is in the morning, and 3:30 may also be in the afternoon.
    if not is_certain:
        return f"at {hour or _NOON}:{minute:02}"
    return f"at {hour:02}:{minute:02}{' am' if 10 <= hour < _NOON else ''}"


def _has_cue(match: Match, language: str) -> bool:
    """Whether the words around a number show that it is a time."""
    if match["after"]:
        return True
    if not match["before"] or plural_follows(match.string, match.end(), language):
        return False
    if match.end("hour") < match.end():
        return True
    needed = compiled(f"(?:{conventions(language).times.before_bare_hour})$")
    start = match.start("hour")
    return bool(needed.search(match.string, max(0, start - _CHARACTERS_OF_CONTEXT), start))


def _earliest_hour(match: Match, rules: Times) -> int | None:
    """The first of the twelve hours that the part of the day can mean, if the text gives one."""
    if match["half"]:
        return _NOON if match["half"] in "pP" else 0
    return _by_key(rules.parts_of_day).get(key_of(match["part"] or ""))


def _minutes(said: str | None, rules: Times) -> int:
    if not said:
        return 0
    return _by_key(rules.minutes).get(key_of(said)) or int(said.replace(" ", ""))


def _by_key(numbers: dict[str, int]) -> dict[str, int]:
    return {key_of(words): number for words, number in numbers.items()}
