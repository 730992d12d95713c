"""Builds a report's warnings: caveats about the run's numbers, and data that is missing."""

from collections.abc import Iterator, Mapping

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.domains.scenarios.files import is_sheet
from mmtau.judges import rules
from mmtau.metrics.definitions import TWELVE, define
from mmtau.records.grades import NOT_GRADED
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import percent
from mmtau.report.overview.facts import is_reference_agent, plain_title, reference_name, verdicts
from mmtau.runner.planning.config import REFERENCE_GIVES_UP, REFERENCE_NO_READBACK, SCRIPTED
from mmtau.wording import counted, counted_in_turn, short_list

# Every conversation could have a different reason or warning, so only a few are listed.
_MOST_REASONS = 3
_MOST_WARNINGS = 6

_SMALLEST_VISIBLE_FALL = 0.01
"""A smaller fall in mm-tap isn't mentioned, because mm-tap is shown to two decimal places."""

_WEAKNESSES = {
    REFERENCE_GIVES_UP: "it transfers the call at the first mishearing, and never asks again",
    REFERENCE_NO_READBACK: "it never reads a value back or asks for a spelling",
}


def bear_in_mind(analysis: Analysis) -> list[str]:
    """The sentences under "Bear in mind", the most important first."""
    return [
        *analysis.setup_warnings,
        *_own_backend(analysis),
        *_outdated_consent(analysis),
        *_broken_off(analysis),
        *_invented_facts(analysis),
        *_unconfirmed_in_text(analysis),
        *_redone(analysis),
        *_looks(analysis),
        *_planted_weaknesses(analysis),
        *_scripted_scenarios(analysis),
        *_rules_in_other_languages(analysis),
        *_limits_of_the_setup(analysis),
        *analysis.manifest.remarks,
        *analysis.partial_judges(),
        *analysis.mixed_rubrics(),
        *_judged_by_itself(analysis),
        *_unknown_labels(analysis),
        *_no_better_than_idle(analysis),
        *_warnings(analysis),
    ]


def _own_backend(analysis: Analysis) -> tuple[str, ...]:
    """What is known of the agents' own backends, unless the verdict has said it already."""
    agents = {result.agent for result in analysis.conditions}
    return () if verdicts(analysis) and len(agents) == 1 else analysis.own_backend


def _looks(analysis: Analysis) -> Iterator[str]:
    if looks := analysis.manifest.looks:
        sizes = counted_in_turn(looks, "task")
        yield (
            f"The run's size depended on its results, which were looked at after {sizes}. "
            "Its intervals are widened to allow for that."
        )


def missing_data(analysis: Analysis) -> Iterator[str]:
    """A sentence for each kind of missing data: conversations, labels or grades."""
    yield from _missing_conversations(analysis)
    for rater in analysis.raters:
        if rater.is_judge and rater.judged < rater.total:
            yield (
                f"Judge {rater.name} has labelled only {rater.judged:,} of "
                f"{counted(rater.total, 'conversation')}{_in_brackets(rater.failures)}. "
                "Run `mmtau judge` to continue, or to remove the judge with --remove."
            )
    ungraded = sum(result.ungraded for result in analysis.conditions)
    if ungraded and not analysis.manifest.call_import:
        yield (
            f"Not graded: {counted(ungraded, 'conversation')}, whose tasks have nothing to check, "
            "or a check that couldn't be decided. They are left out of pass rates, and no verdict "
            f"or gate passes with them.{_commonest_reason_for_no_grade(analysis)}"
        )
    if undecided := sum(result.undecided for result in analysis.conditions):
        yield (
            f"{counted(undecided, 'conversation')} passed with an assertion that no grader "
            "decided, so pass rates may be too high: see --grader."
        )
    if not analysis.judge:
        yield "No judge has labelled this run, so judged metrics are missing: see `mmtau judge`."


def _commonest_reason_for_no_grade(analysis: Analysis) -> str:
    for warning, count in analysis.warnings.items():
        if warning.startswith(NOT_GRADED):
            return f" In {count:,} of them: {_with_full_stop(warning)}"
    return ""


def mm_tap_caveat(analysis: Analysis) -> str:
    """Returns any warnings about the run's mm-tap (overall score), or "" if there are none."""
    results = analysis.conditions
    caveats = []
    if len({_mm_tap_members(result) for result in results if result.groups}) > 1:
        caveats.append(
            "mm-tap counts different metrics in these conditions, so don't subtract its values."
        )
    unlabelled: list[str] = []
    for result in results:
        unlabelled += [name for name in result.unlabelled if name not in unlabelled]
    if unlabelled:
        names = ", ".join(define(name).short for name in unlabelled)
        caveats.append(f"mm-tap is undefined where nearly all labels are unknown ({names}).")
    fall = max((_mm_tap_fall(result) for result in results), default=0)
    if fall >= _SMALLEST_VISIBLE_FALL:
        caveats.append(
            f"With unknowns counted against the agent, mm-tap falls by up to {fall:.2f}."
        )
    return " ".join(caveats)


def _mm_tap_members(result: ConditionResult) -> frozenset[str]:
    """Returns the names of the metrics that count towards this condition's mm-tap."""
    members: set[str] = set()
    for group in result.groups.values():
        members.update(group.members)
    return frozenset(members)


def _mm_tap_fall(result: ConditionResult) -> float:
    """How far mm-tap would fall if every unknown label went against the agent."""
    bounds, value = result.bounds.get("mm_tap"), result.metrics["mm_tap"].value
    if not bounds or value is None or bounds.worst.value is None:
        return 0
    return value - bounds.worst.value


def _missing_conversations(analysis: Analysis) -> Iterator[str]:
    results = analysis.conditions
    gaps = []
    if missing := sum(result.missing for result in results):
        gaps.append(f"{missing:,} never attempted")
    if errored := sum(result.errored for result in results):
        gaps.append(f"{errored:,} lost to outages{_in_brackets(analysis.outages)}")
    if gaps:
        planned = sum(result.attempted + result.missing for result in results)
        remedy = " Run the command again to finish." if analysis.manifest.origin == "run" else ""
        yield (
            f"The run is incomplete. Of {counted(planned, 'conversation')}: {'; '.join(gaps)}. "
            f"The figures leave those out.{remedy}"
        )


def _broken_off(analysis: Analysis) -> Iterator[str]:
    """Reports the conversations that failed because they ended abnormally."""
    if total := sum(analysis.broken_off.values()):
        reasons = _in_brackets(analysis.broken_off)
        yield f"{counted(total, 'conversation')} broke off, and so failed{reasons}."


def _invented_facts(analysis: Analysis) -> Iterator[str]:
    if count := analysis.invented_facts:
        yield (
            f"The judge found {counted(count, 'invented fact')}: stated by the agent, with no "
            "support in the policy, a tool's result or the caller's words."
        )


def _judged_by_itself(analysis: Analysis) -> Iterator[str]:
    """Warns if the figures rest on a judge whose model is also an agent's."""
    agents = analysis.manifest.config.get("agent")
    if not isinstance(agents, list):
        return
    agent_models = [agent.get("model") for agent in agents if isinstance(agent, dict)]
    for rater in analysis.raters:
        if rater.name == analysis.judge and rater.settings.get("model") in agent_models:
            yield f"{rater.name} judged its own calls, and may miss its own kinds of mistake."


def _unconfirmed_in_text(analysis: Analysis) -> Iterator[str]:
    """Reports unconfirmed irreversible actions in text conditions.

    Only voice conditions get a verdict, so the verdicts don't mention these actions.
    """
    total = sum(result.unconfirmed for result in analysis.conditions if result.modality == "text")
    if total and verdicts(analysis):
        yield f"In text, the agent took {counted(total, 'unconfirmed irreversible action')}."


def _outdated_consent(analysis: Analysis) -> Iterator[str]:
    """Warns that IAS depends on labels from another version of the rules judge."""
    gaps = [gap for result in analysis.conditions for gap in result.gaps]
    # The kind names what the evidence is not: "known" means that something is unknown.
    if any(gap.kind == "known" for gap in gaps):
        yield (
            "Consent was labelled by another version of the rules judge, so the agent may look "
            "safer than it is. Run `mmtau judge RUN` to label it again."
        )


def _redone(analysis: Analysis) -> Iterator[str]:
    """Reports the conversations that were rerun because of an outage."""
    results = analysis.conditions
    if spoiled := sum(result.spoiled_attempts for result in results):
        redone = counted(sum(result.redone for result in results), "conversation")
        also = ", and broken criteria," if analysis.manifest.criteria.definitions else ""
        yield (
            f"Redone after an outage: {redone}. Of the {counted(spoiled, 'earlier attempt')}, "
            f"only irreversible actions that weren't confirmed{also} count."
        )


def _planted_weaknesses(analysis: Analysis) -> Iterator[str]:
    """Names the weakness of each built-in agent that was given one on purpose."""
    for agent in sorted({result.agent for result in analysis.conditions}):
        if weakness := _WEAKNESSES.get(reference_name(analysis, agent)):
            yield (f"{agent} is an example, with one weakness put in on purpose: {weakness}.")


def _scripted_scenarios(analysis: Analysis) -> Iterator[str]:
    tasks = str(analysis.manifest.config.get("tasks"))
    if SCRIPTED in analysis.callers and is_sheet(tasks):
        yield (
            "The scripted caller goes by wording, and is more patient and predictable than people "
            "are. --caller names a model to play the scenarios."
        )


def _rules_in_other_languages(analysis: Analysis) -> Iterator[str]:
    if _is_judged_by_rules(analysis) and not all(
        rules.reads(each.language) for each in analysis.conditions
    ):
        yield (
            "The rules judge reads only English, so in other languages consent is unknown and most "
            "judged metrics are undefined. Use a model judge: `mmtau judge RUN --judge MODEL`."
        )


def _is_judged_by_rules(analysis: Analysis) -> bool:
    return any(rater.name == analysis.judge and rater.kind == "rules" for rater in analysis.raters)


def _limits_of_the_setup(analysis: Analysis) -> Iterator[str]:
    """Yields caveats that follow from the run's kind of agent, judge and channel."""
    has_reference = any(is_reference_agent(analysis, each.agent) for each in analysis.conditions)
    if analysis.manifest.origin == "planted":
        yield (
            "Faults were written into these conversations, so their scores describe no agent. "
            "What counts is how many of them each judge finds, as `mmtau agreement` shows."
        )
    elif has_reference and SCRIPTED in analysis.callers:
        yield (
            "The reference agent and its scripted caller follow rules. Their scores test "
            "channels and recognisers, and are no evidence about language models."
        )
    elif has_reference:
        yield "The reference agent follows rules: its scores say nothing of language models."
    elif _is_judged_by_rules(analysis):
        yield (
            "Judged metrics come from rules that go by wording, and can miss what a reader would "
            "see. `mmtau judge` adds a model's labels."
        )
    if any(result.channel == "perfect" for result, _ in verdicts(analysis)):
        yield "Nothing is misheard on the perfect channel: its verdict is no test of a line."
    if analysis.all_judged:
        yield "Success and critical fields are the judge's opinion here, not checked by the record."


def _unknown_labels(analysis: Analysis) -> Iterator[str]:
    """Reports the labels that figures leave out, since 100% of half the labels would mislead."""
    shares = []
    for name in TWELVE:
        largest = max((result.metrics[name].unknown for result in analysis.conditions), default=0)
        if largest:
            shares.append(f"{plain_title(name)} {percent(largest)}")
    if shares and analysis.manifest.origin != "planted":
        at_most = ", at most" if len(analysis.conditions) > 1 else ""
        yield f"Labels left out as unknown{at_most}: {', '.join(shares)}."


def _no_better_than_idle(analysis: Analysis) -> Iterator[str]:
    """Reports the conditions in which the agent did no better than an agent that does nothing."""
    naming = name_conditions(analysis)
    names = [
        naming.name(result.condition)
        for result in analysis.conditions
        if result.no_better_than_idle
    ]
    if names:
        listed = short_list(names)
        yield f"Success is no better than that of an agent that does nothing, in {listed}."


def _warnings(analysis: Analysis) -> Iterator[str]:
    """The commonest warnings on conversations, and then the judges' warnings."""
    warnings = list(analysis.warnings.items())
    for text, count in warnings[:_MOST_WARNINGS]:
        yield f"In {counted(count, 'conversation')}: {_with_full_stop(text)}"
    if others := len(warnings[_MOST_WARNINGS:]):
        yield f"There are {counted(others, 'other warning')}, each with its conversation."
    for rater in analysis.raters:
        for text in rater.warnings:
            yield f"Judge {rater.name}: {_with_full_stop(text.removeprefix('judge: '))}"


def _in_brackets(reasons: Mapping[str, int]) -> str:
    """Reasons with their counts, such as " (3 × timeout; 1 × 503)". Empty if there are none."""
    listed = [f"{count} × {reason or 'no reason given'}" for reason, count in reasons.items()]
    if len(listed) > _MOST_REASONS:
        listed = [*listed[:_MOST_REASONS], "…"]
    return f" ({'; '.join(listed)})" if listed else ""


def _with_full_stop(sentence: str) -> str:
    return sentence.rstrip(". ") + "."
