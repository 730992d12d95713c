"""Says in plain words how the agent did in its worst condition and, briefly, in the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from mmtau.analysis.results import ConditionResult, Readiness
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict import Status, Verdict
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.definitions import IAS, LANGUAGE_MATCH, RTC, is_built_in
from mmtau.metrics.turn_taking.definitions import RESPONSE_P50
from mmtau.report.naming import Naming, channel_name, name_conditions
from mmtau.report.numbers import percent
from mmtau.report.overview import noise
from mmtau.report.overview.causes import largest_loss
from mmtau.report.overview.facts import verdicts
from mmtau.report.overview.scope import in_languages
from mmtau.report.overview.statistics import outlook
from mmtau.report.table import Query
from mmtau.wording import counted

_BEST_TO_WORST: tuple[Status, ...] = get_args(Status)
_HEADLINES: dict[Status, str] = {
    "ready": "Ready for voice {}.",
    "needs review": "Needs review before voice {}.",
    "inconclusive": "Inconclusive for voice {}.",
    "not ready": "Not ready for voice {}.",
}
_NOT_SHOWN_BY_COUNTS: dict[str | None, str] = {
    RTC.name: "It takes too many turns to recover from a mistake.",
    RESPONSE_P50.name: "It keeps callers waiting too long.",
    LANGUAGE_MATCH.name: "It doesn't keep to the caller's language.",
}


@dataclass(frozen=True)
class Finding:
    """A headline, and the few sentences under it."""

    headline: str
    story: str = ""
    status: Status | None = None


@dataclass(frozen=True)
class OtherCondition:
    """One line on a condition that the first screen doesn't lead with."""

    result: ConditionResult
    name: str
    outcome: str
    """Such as "ready; finished 12 of 12 calls."."""
    link: Query


def worst_condition(analysis: Analysis) -> ConditionResult | None:
    """The condition with the worst verdict, and among equals the one with the least success."""
    with_verdict = [result for result, _ in verdicts(analysis)]
    return max(with_verdict or analysis.conditions, key=_badness, default=None)


def _badness(result: ConditionResult) -> tuple[int, bool, float, int, int, float]:
    status = _BEST_TO_WORST.index(result.readiness.verdict.status) if result.readiness else 0
    word_errors = result.metrics["wer"].value or 0
    faults = (result.unconfirmed, len(result.timing_faults))
    return status, bool(result.scored), _failure_rate(result), *faults, word_errors


def _failure_rate(result: ConditionResult) -> float:
    return 1 - result.passed / result.scored if result.scored else 0


def main_finding(analysis: Analysis, worst: ConditionResult | None) -> Finding:
    """The verdict on the worst condition or, if there is none, how the agent did there."""
    # An unconfirmed irreversible action makes an agent "not ready" even if nothing was scored.
    is_not_ready = worst and worst.readiness and worst.readiness.verdict.status == "not ready"
    if not worst or not (is_not_ready or any(result.scored for result in analysis.conditions)):
        if any(result.ungraded for result in analysis.conditions):
            return Finding(
                "Not graded: the tasks have nothing to check, or nothing that could be decided, "
                "so there is no pass rate."
            )
        return Finding("No verdict: no conversation was scored.")
    if not worst.readiness:
        return _without_verdict(analysis, worst)
    status = worst.readiness.verdict.status
    headline = _HEADLINES[status].format(_where_verdict_holds(analysis, worst))
    return Finding(headline, _joined(_story(analysis, worst, worst.readiness)), status)


def other_conditions(analysis: Analysis, worst: ConditionResult) -> list[OtherCondition]:
    """A line for each condition that the main finding doesn't cover, from the worst."""
    naming = name_conditions(analysis)
    covered = [worst.condition]
    # A text version is told with its voice condition.
    covered += [each.text_version for _, each in verdicts(analysis) if each.text_version]
    lines = []
    for result in sorted(analysis.conditions, key=_badness, reverse=True):
        if result.condition in covered:
            continue
        name = naming.name(result.condition)
        if result.snr is not None:
            name += f" ({noise.loudness(result.snr)})"
        outcome = _outcome_in_brief(analysis, result, worst)
        lines.append(OtherCondition(result, name, outcome, naming.query(result.condition)))
    return lines


def _without_verdict(analysis: Analysis, worst: ConditionResult) -> Finding:
    is_imported = analysis.manifest.origin == "import"
    why = "these conversations were imported" if is_imported else "this run is text only"
    name = name_conditions(analysis).name(worst.condition)
    where = f"in {name}"
    if len(analysis.conditions) > 1:
        where = f"in its worst condition ({name})"
    elif worst.channel:
        where = "in voice"
    if len({result.language for result in analysis.conditions}) == 1:
        where += _in_languages(analysis, [worst])
    sentences = [
        largest_loss(worst),
        _without_consent(worst),
        _idle(worst),
        f"No verdict on voice: {why}.",
    ]
    return Finding(f"The agent finished {_count(worst)} {where}.", _joined(sentences))


def _where_verdict_holds(analysis: Analysis, worst: ConditionResult) -> str:
    decided = verdicts(analysis)
    if len(decided) > 1 and all(each.verdict.status == "ready" for _, each in decided):
        where = "on both conditions" if len(decided) == 2 else f"on all {len(decided)} conditions"
        return where + _in_languages(analysis, [result for result, _ in decided])
    alike = [result for result in analysis.conditions if result.language == worst.language]
    return _where_among(alike, worst) + _in_languages(analysis, [worst])


def _where_among(results: Sequence[ConditionResult], worst: ConditionResult) -> str:
    """The words that tell the worst condition from the others of its language."""
    decided = [result for result in results if result.readiness]
    name = Naming(result.condition for result in results).name(worst.condition)
    if worst.snr is not None:
        return f"in {noise.loudness(worst.snr)} ({name})"
    if len(decided) == 1:
        return f"on the {channel_name(worst)} channel"
    if sum(result.agent == worst.agent for result in decided) == 1:
        return f"on the {channel_name(worst)} channel, with agent {worst.agent}"
    return f"on {name}"


def _in_languages(analysis: Analysis, results: Iterable[ConditionResult]) -> str:
    """Such as ", in Spanish". Empty if the whole run is in English."""
    if all(result.language == ENGLISH for result in analysis.conditions):
        return ""
    return "," + in_languages(list(dict.fromkeys(result.language for result in results)))


def _story(analysis: Analysis, worst: ConditionResult, readiness: Readiness) -> Iterator[str]:
    """What voice cost, the largest cause, and whatever else decided the verdict."""
    if worst.scored:
        yield _cost_of_voice(analysis, worst, readiness)
    yield largest_loss(worst)
    yield _without_consent(worst)
    yield from _grounds(readiness.verdict)
    if readiness.verdict.status == "ready":
        yield from _trouble_in_text(analysis, worst)
    yield _idle(worst)
    if worst.snr is not None:
        yield noise.sentence(worst.snr)


def _cost_of_voice(analysis: Analysis, worst: ConditionResult, readiness: Readiness) -> str:
    opening = "It"
    if readiness.verdict.status == "ready" and len(verdicts(analysis)) > 1:
        opening = f"At its worst ({name_conditions(analysis).name(worst.condition)}) it"
    elif worst.snr is not None:
        opening = f"In {noise.loudness(worst.snr)} it"
    sentence = f"{opening} finished {_count(worst)}"
    if not readiness.text_version or not readiness.drop:
        return f"{sentence}."

    text, drop = analysis.of(readiness.text_version), readiness.drop
    if not text.passed and not worst.passed:
        return f"{sentence}, and none in text, so what voice costs it is unknown."
    in_text = f"{text.passed:,}"
    if text.scored != worst.scored:
        in_text += f" of {text.scored:,}"
    could_be_chance = drop.value != 0 and drop.low <= 0 <= drop.high
    doubt = " (a gap that could be chance)" if could_be_chance else ""
    return f"{sentence}, against {in_text} in text{doubt}."


def _trouble_in_text(analysis: Analysis, worst: ConditionResult) -> Iterator[str]:
    """What a reader of "ready" must know about text conditions, which get no verdict."""
    in_text = [result for result in analysis.conditions if result.modality == "text"]
    if unconfirmed := sum(result.unconfirmed for result in in_text):
        actions = counted(unconfirmed, "irreversible action")
        yield f"But in text, {actions} lacked the caller's yes."
    versions = [readiness.text_version for _, readiness in verdicts(analysis)]
    text_only = [result for result in in_text if result.condition not in versions]
    weakest = max(text_only, key=_failure_rate, default=None)
    if weakest and _failure_rate(weakest) > _failure_rate(worst):
        name = name_conditions(analysis).name(weakest.condition)
        yield f"It did worse in {name}, which wasn't tested by voice: {_count(weakest)}."


def _grounds(verdict: Verdict) -> Iterator[str]:
    """What holds the verdict back, where the counts of calls don't already show it."""
    sides = {statement.side for statement in verdict.statements}
    for statement in verdict.statements:
        if statement.side == "against" and statement.metric in _NOT_SHOWN_BY_COUNTS:
            yield _NOT_SHOWN_BY_COUNTS[statement.metric]
    if verdict.status == "needs review":
        to_review = {each.metric for each in verdict.statements if each.side == "review"}
        if IAS.name in to_review:
            yield "A person should check that callers agreed to its irreversible actions."
        if LANGUAGE_MATCH.name in to_review:
            yield "A person should check that it answers in the caller's language."
        if any(map(_is_criterion, to_review)):
            yield "A person should check the calls in which a criterion is broken or unknown."
    if verdict.status == "inconclusive":
        yield "Evidence is missing." if "missing" in sides else "There are too few tasks to tell."
        yield outlook(verdict) or ""


def _outcome_in_brief(analysis: Analysis, result: ConditionResult, worst: ConditionResult) -> str:
    outcome = f"finished {_count(result)}" if result.scored else "no call was scored"
    if result.unconfirmed:
        outcome += f", with {counted(result.unconfirmed, 'action')} unconfirmed"
    if not result.readiness or not worst.readiness:
        return f"{outcome}."
    text_version = result.readiness.text_version
    if text_version and text_version != worst.readiness.text_version:
        text = analysis.of(text_version)
        outcome += f" ({text.passed:,} of {text.scored:,} in text)"
    outcome = f"{result.readiness.verdict.status}; {outcome}"
    # A reason that the counts don't show is given in full, unless it has been given already.
    first = result.readiness.verdict.statements[0]
    shown_by_counts = first.side in ("for", "undecided") or (
        first.side == "against" and first.metric not in _NOT_SHOWN_BY_COUNTS
    )
    if shown_by_counts and not (first.side == "against" and _is_criterion(first.metric)):
        return f"{outcome}."
    if first.text in worst.readiness.verdict.reasons:
        return f"{outcome}. The reason is the same as above."
    return f"{outcome}. {first.text}"


def _is_criterion(metric: str | None) -> bool:
    return metric is not None and not is_built_in(metric)


def _count(result: ConditionResult) -> str:
    noun = "scored call" if result.ungraded or result.errored else "call"
    return f"{result.passed:,} of {counted(result.scored, noun)}"


def _without_consent(result: ConditionResult) -> str:
    if not result.unconfirmed:
        return ""
    # A judge's word alone is no proof.
    took = "likely took" if result.consents.get("flagged") else "took"
    return (
        f"It {took} {counted(result.unconfirmed, 'irreversible action')} without the caller's yes."
    )


def _idle(result: ConditionResult) -> str:
    if not result.idle:
        return ""
    return f"An agent that does nothing passes {percent(result.idle)} of these tasks."


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(sentence for sentence in sentences if sentence)
