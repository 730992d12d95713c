"""Puts a `Scope` into words: what a verdict or a gate was tested on, and what it wasn't."""

from collections.abc import Sequence

from mmtau.analysis.scope.stored_settings import TaskKind
from mmtau.analysis.scope.tested import Scope, Untested
from mmtau.domains.scenarios.suite import NO_DOMAIN
from mmtau.wording import counted, language_name, listed, short_list

TASK_KINDS: dict[TaskKind, str] = {
    "builtin": "built-in",
    "hard": "hard",
    "tau2": "from τ²-bench",
    "own": "your own",
    "exam": "from an exam",
    "imported": "imported",
}
_UNTESTED: dict[Untested, str] = {
    "voice": "voice",
    "hard_tasks": "hard names and ids",
    "mishearing": "any mishearing",
    "varied_speakers": "accents and hesitation",
    "real_accents": "real accents",
    "noise": "noise",
    "real_lines": "real phone lines",
    "other_recognizers": "other recognisers",
    "interruptions": "interruptions",
    "other_languages": "other languages",
    "real_people": "real people",
}


def sentences(scope: Scope) -> list[str]:
    """A sentence on what was tested, and one on what wasn't."""
    if not scope.tasks:
        return ["Nothing was tested: no conversation finished."]
    if scope.real_calls:
        calls = counted(scope.real_calls, "real call") + in_languages(scope.languages)
        return [f"Measured on {calls}, which nothing grades."]
    parts = [_tasks(scope), *(_speech(scope) if scope.voice else ["in text only"])]
    tested = f"Tested on {'; '.join(parts)}."
    return [tested, f"Not tested: {not_tested(scope)}."] if scope.not_tested else [tested]


def not_tested(scope: Scope) -> str:
    """A list such as "interruptions, other languages, real people"."""
    return ", ".join(_UNTESTED[topic] for topic in scope.not_tested)


def in_languages(codes: Sequence[str]) -> str:
    """The end of a phrase, such as " in English and Spanish". Empty if there are no languages."""
    return f" in {listed([language_name(code) for code in codes])}" if codes else ""


def hints(count: int) -> str:
    """The words that follow a recogniser's name, such as "with 12 hints"."""
    return f"with {counted(count, 'hint')}" if count else "without hints"


def _tasks(scope: Scope) -> str:
    sets = []
    for each in scope.tasks:
        noun = "scenario" if each.domain == NO_DOMAIN.name else f"{each.domain} task"
        sets.append(f"{counted(each.count, noun)} ({TASK_KINDS[each.kind]})")
    return ", ".join(sets) + in_languages(scope.languages)


def _speech(scope: Scope) -> list[str]:
    interruptions = [f"{counted(scope.interruptions, 'interruption')} by callers"]
    if not scope.channels:
        if scope.interruptions:
            return [*interruptions, "speakers, line and recogniser not recorded"]
        return ["speakers, line, recogniser and interruptions not recorded"]
    parts = []
    if scope.speakers:
        parts.append(f"synthetic speakers ({short_list(scope.speakers)})")
    noun = "channel" if len(scope.channels) == 1 else "channels"
    parts.append(f"{noun} {short_list(scope.channels)}")
    parts += [f"recogniser {each.name} {hints(each.hints)}" for each in scope.recognizers]
    if scope.agents_given_audio:
        parts.append(f"audio sent straight to {short_list(scope.agents_given_audio)}")
    return parts + interruptions if scope.interruptions else parts
