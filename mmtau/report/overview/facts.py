"""Says what a run tested: its tasks, participants, speech engines and judge.

`manifest.resume_keys` has the settings that the run was made with. A "planted" run consists of
conversations with deliberate faults, written to test judges rather than an agent.
"""

from collections.abc import Iterable

from mmtau.analysis.results import ConditionResult, Readiness
from mmtau.analysis.run_analysis import Analysis, Source
from mmtau.analysis.scope import stored_settings
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.definitions import TE, define
from mmtau.report.naming import channel_name
from mmtau.report.overview import scope
from mmtau.runner.planning.config import REFERENCE_AGENTS, SCRIPTED
from mmtau.store.manifest import PANEL
from mmtau.wording import counted, language_name, listed

_PLAIN_TITLES = {
    "pass_1": "success",
    "mm_tap": "the overall score",
    "arga": "success despite a mishearing",
    "mrs": "success relative to text",
    "ias": "consent to irreversible actions",
}

_SOURCE_NAMES: dict[Source, str] = {
    "record": "the record",
    "rules": "the rules",
    "model": "a model",
    "custom": "your own judge",
    "truth": "the planted truth",
    "person": "a person",
}


def verdicts(analysis: Analysis) -> list[tuple[ConditionResult, Readiness]]:
    """The conditions that have a verdict, each with its readiness for voice."""
    return [(result, result.readiness) for result in analysis.conditions if result.readiness]


def plain_title(metric: str) -> str:
    """A metric's name for use in a sentence, without an abbreviation."""
    if metric in _PLAIN_TITLES:
        return _PLAIN_TITLES[metric]
    return (
        "success over repeated trials"
        if metric.startswith("pass_")
        else define(metric).title.lower()
    )


def metric_names(analysis: Analysis) -> list[str]:
    """The names of the run's metrics, in order. Those of timing are left out if none is timed."""
    names: list[str] = []
    for result in analysis.conditions:
        names += [name for name in result.all_metrics if name not in names]
    is_timed = any(result.delays for result in analysis.conditions)
    return [name for name in names if is_timed or not define(name).needs_times]


def most_trials(analysis: Analysis) -> int:
    """Returns the largest number of trials of any task.

    The results have one pass@k metric for each k up to that number, so this counts those metrics.
    """
    return sum(name.startswith("pass_at_") for name in metric_names(analysis))


def has_pass_rate(analysis: Analysis) -> bool:
    """Returns True if any condition has a pass rate, which needs a graded conversation."""
    return any(result.metrics["pass_1"].value is not None for result in analysis.conditions)


def is_reference_agent(analysis: Analysis, agent: str) -> bool:
    """Returns True if `agent` is mmtau's rule-based agent, and not a model with the same name."""
    return bool(reference_name(analysis, agent))


def reference_name(analysis: Analysis, agent: str) -> str:
    """Which rule-based agent this is, whatever the user named it, or "" if it is none of them."""
    identity = analysis.manifest.resume_keys.get(f"agent {agent}", agent)
    return str(identity) if identity in REFERENCE_AGENTS else ""


def tested(analysis: Analysis) -> dict[str, str]:
    """Returns what the run tested, such as {"Tasks": "24 telecom"}, omitting what doesn't apply."""
    results = analysis.conditions
    if analysis.manifest.origin == "planted":
        planted = counted(sum(result.attempted for result in results), "conversation")
        domains = _join_distinct(result.domain for result in results)
        return {"Planted": f"{planted} in {domains}", "Judge": _judge(analysis)}
    if analysis.manifest.call_import:
        return _of_real_calls(analysis)
    agents = [
        _marked(result.agent, rule_based=is_reference_agent(analysis, result.agent))
        for result in results
    ]
    callers = [_marked(caller, rule_based=caller == SCRIPTED) for caller in analysis.callers]
    channels = [channel_name(result) for result in results if result.modality == "voice"]
    facts = {
        "Tasks": _tasks(analysis),
        "Language": _languages(analysis),
        "Agent": _join_distinct(agents),
        "Caller": _join_distinct(callers),
        "Channel": _join_distinct(channels),
        "Speakers": _speakers(analysis),
        "Recogniser": _recogniser(analysis),
        "Synthesiser": _synthesisers(analysis),
        "Judge": _judge(analysis),
        "Figures": sources(analysis),
        "Not tested": scope.not_tested(analysis.scope),
    }
    return {title: text for title, text in facts.items() if text}


def _of_real_calls(analysis: Analysis) -> dict[str, str]:
    calls = sum(result.attempted for result in analysis.conditions)
    facts = {
        "Calls": f"{calls:,} real, not graded",
        "Language": _languages(analysis),
        "Recogniser": _with_weights("", analysis),
        "Judge": _judge(analysis),
        "Figures": sources(analysis),
    }
    return {title: text for title, text in facts.items() if text}


def participants(analysis: Analysis) -> str:
    """A sentence that names the run's agents, callers and judge."""
    names = {
        "Agent": _join_distinct(result.agent for result in analysis.conditions),
        "caller": _join_distinct(analysis.callers),
        "judge": _judge(analysis),
    }
    return "; ".join(f"{role} {name}" for role, name in names.items() if name) + "."


def sources(analysis: Analysis) -> str:
    """A sentence that says which figures come from the record, and which from the judge."""
    kinds = analysis.sources.get(TE.name)
    if not kinds or not analysis.rubric:
        return ""
    judge = f"{source_names(kinds)} (rubric {analysis.rubric})"
    if analysis.manifest.call_import:
        return f"Effort and recovery come from {judge}."
    if analysis.all_judged:
        return f"Success, values, consent, effort and recovery come from {judge}."
    record = "the record and what the agent reports" if analysis.own_backend else "the record"
    return f"Success and values come from {record}; consent, effort and recovery from {judge}."


def source_names(kinds: Iterable[Source]) -> str:
    """Where a figure comes from, such as "the record and a model"."""
    return listed([_SOURCE_NAMES[kind] for kind in kinds])


def _tasks(analysis: Analysis) -> str:
    """Describes the tasks, such as "24 telecom (hard), up to 3 trials each"."""
    trials = most_trials(analysis)
    by_domain: dict[str, int] = {}
    all_have_every_trial = True
    for result in analysis.conditions:
        tasks = result.finished_tasks
        by_domain[result.domain] = max(by_domain.get(result.domain, 0), tasks)
        if result.scored + result.ungraded != trials * tasks:
            all_have_every_trial = False
    kinds = {each.domain: f" ({scope.TASK_KINDS[each.kind]})" for each in analysis.scope.tasks}
    parts = [f"{tasks:,} {domain}{kinds.get(domain, '')}" for domain, tasks in by_domain.items()]
    if trials > 1:
        each = f"{trials} trials each"
        parts.append(each if all_have_every_trial else f"up to {each}")
    return ", ".join(parts)


def _languages(analysis: Analysis) -> str:
    return ", ".join(map(language_name, analysis.scope.languages))


def _speakers(analysis: Analysis) -> str:
    sets = ", ".join(analysis.scope.speakers)
    return sets and f"{sets} (synthetic)"


def _synthesisers(analysis: Analysis) -> str:
    if analysis.engines.keys() <= {ENGLISH}:
        return ", ".join(stored_settings.synthesizers(analysis.manifest))
    return "; ".join(
        f"{', '.join(engines.synthesizers)} for {language_name(code)}"
        for code, engines in analysis.engines.items()
    )


def _recogniser(analysis: Analysis) -> str:
    """The recognisers, and whose speech they transcribe. Empty if the run records none."""
    tested_on = analysis.scope
    with_audio = ", ".join(tested_on.agents_given_audio)
    if not tested_on.recognizers:
        return "none: the agent gets the audio" if with_audio else ""
    text = "; ".join(
        f"{_with_weights(each.name, analysis)} {scope.hints(each.hints)}"
        for each in tested_on.recognizers
    )
    if stored_settings.is_two_way(analysis.manifest):
        text += ", in both directions"
    return f"{text}, but the audio goes straight to {with_audio}" if with_audio else text


def _with_weights(recognizer: str, analysis: Analysis) -> str:
    """The recogniser's name. For a run's only one, the recorded version also names its weights."""
    return analysis.manifest.versions.get("asr", recognizer).partition(" (")[0]


def _judge(analysis: Analysis) -> str:
    judges = [rater.name for rater in analysis.raters if rater.is_distinct_judge]
    if analysis.judge == PANEL:
        return f"the panel's majority (the run's judges: {', '.join(judges)})"
    chosen = analysis.judge or "none"
    others = [name for name in judges if name != analysis.judge]
    return f"{chosen} (also judged by {', '.join(others)})" if others else chosen


def _marked(name: str, *, rule_based: bool) -> str:
    return f"{name} (rule-based)" if rule_based else name


def _join_distinct(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
