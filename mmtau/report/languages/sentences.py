"""Says in plain words what each language costs, and whether the agent answered in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mmtau.analysis.languages.costs import LanguageCost
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict.language import LEAST_LANGUAGE_MATCH
from mmtau.domains.grading.replay import LOOSE_MATCH
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.definitions import LANGUAGE_MATCH
from mmtau.metrics.estimates import Difference
from mmtau.report.naming import Naming, name_conditions
from mmtau.report.numbers import percent, signed_points
from mmtau.report.overview.outcome import Finding
from mmtau.wording import counted, language_name, points


def language_findings(analysis: Analysis) -> Iterator[Finding]:
    """For each language: whether the agent too seldom answered in it, and what it costs."""
    yield from _answers_in_another_language(analysis)
    yield from _costs_of_languages(analysis)


def _answers_in_another_language(analysis: Analysis) -> Iterator[Finding]:
    """A finding on each language's lowest share of turns, if that is low."""
    by_language = defaultdict(list)
    for result in analysis.conditions:
        measured = result.metrics.get(LANGUAGE_MATCH.name)
        if measured and (share := measured.interval) and share.value < LEAST_LANGUAGE_MATCH:
            by_language[result.language].append((share, result.condition))
    for code, shares in by_language.items():
        share, condition = min(shares, key=lambda each: each[0].value)
        language = language_name(code)
        how_often = f"in only {percent(share.value)}" if share.value else "in none"
        yield Finding(
            f"The agent answered in {language} {how_often} of its turns.",
            f"That is its lowest share ({name_conditions(analysis).name(condition)}; 95% interval "
            f"{percent(share.low)} to {percent(share.high)}). A task can pass all the same, but a "
            f"caller who knows only {language} would be lost. Tell the agent to answer in the "
            "caller's language.",
        )


def _costs_of_languages(analysis: Analysis) -> Iterator[Finding]:
    """A finding on the cost of each language, in the condition in which the agent lost the most."""
    by_language = defaultdict(list)
    for cost in analysis.language_costs:
        by_language[cost.condition.language].append(cost)
    for costs in by_language.values():
        cost = min(costs, key=_whole_change)
        headline = _headline(cost)
        if cost.calls_missing:
            headline += " Some calls are missing."
        yield Finding(headline, " ".join(_story(cost, _where(cost, costs))))


def language_cautions(analysis: Analysis) -> Iterator[str]:
    """Says what a run in another language than English leaves unknown."""
    codes = {result.language for result in analysis.conditions}
    if len(codes) == 1 and (code := codes.pop()) != ENGLISH and analysis.manifest.origin == "run":
        yield (
            f"What {language_name(code)} costs is unknown, since no other language was run: "
            f"use --language {ENGLISH},{code}."
        )
    loose_passes = sum(count for text, count in analysis.warnings.items() if LOOSE_MATCH in text)
    if loose_passes and ENGLISH in codes and analysis.language_costs:
        yield (
            f"In {counted(loose_passes, 'case')}, a required value passed only by τ²-bench's loose "
            "rule. A part of another value passes only in English, which can add to what a "
            "language seems to cost."
        )
    if len(set(analysis.engines.values())) > 1:
        used = [
            f"{language_name(code)}: {', '.join(each.synthesizers + each.recognizers)}"
            for code, each in analysis.engines.items()
        ]
        yield (
            f"The languages had different speech engines ({'; '.join(used)}), so a gap between "
            "them by voice may come from the engines. --tts and --asr give them the same ones."
        )


def _whole_change(cost: LanguageCost) -> float:
    steps = (cost.in_text, cost.voice_on_top) if cost.in_text else (cost.in_voice,)
    return sum(step.value for step in steps if step)


def _headline(cost: LanguageCost) -> str:
    language = language_name(cost.condition.language)
    if not cost.in_text:
        assert cost.in_voice
        return f"By voice, {language} {_costs(cost.in_voice)}."
    on_top = f", and voice {_costs(cost.voice_on_top)} on top" if cost.voice_on_top else ""
    return f"{language} {_costs(cost.in_text)} in text{on_top}."


def _costs(change: Difference) -> str:
    size = f"{points(abs(change.value))} points"
    if change.worse:
        return f"costs {size}" if change.supported else f"may cost {size}"
    return f"gains {size}" if change.supported else "shows no cost"


def _story(cost: LanguageCost, where: str) -> Iterator[str]:
    language, baseline = language_name(cost.condition.language), language_name(cost.baseline)
    first = cost.in_text or cost.in_voice
    assert first
    yield (
        f"On the same {counted(first.tasks, 'task')}{where} it finished {percent(first.after)} of "
        f"its {'text' if cost.in_text else 'voice'} calls in {language}, against "
        f"{percent(first.before)} in {baseline} ({_change(first)})."
    )
    if on_top := cost.voice_on_top:
        if cost.in_text:
            yield f"By voice it finished {percent(on_top.after)} in {language} ({_change(on_top)})."
        else:
            yield f"In text it finished {percent(on_top.before)} in {language}."
    if cost.in_text and (in_voice := cost.in_voice):
        yield f"By voice in {baseline} it finished {percent(in_voice.before)}."


def _change(change: Difference) -> str:
    low, high = signed_points(change.low), signed_points(change.high)
    return f"{signed_points(change.value)} points; 95% interval {low} to {high}"


def _where(cost: LanguageCost, among: Sequence[LanguageCost]) -> str:
    """The condition's name in brackets, or "" if it is the language's only one."""
    if len(among) == 1:
        return ""
    return f" (at its worst, {Naming(each.condition for each in among).name(cost.condition)})"
