"""What a reader must know first: the finding, what was tested, and what limits it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import get_args

from mmtau.analysis.results import ConditionResult, Readiness
from mmtau.analysis.run_analysis import Analysis, RaterStatus
from mmtau.analysis.verdict import Status, Verdict
from mmtau.metrics.counts import UNCONFIRMED
from mmtau.metrics.definitions import define
from mmtau.report.naming import line_name, naming_of
from mmtau.report.numbers import percent, signed_points
from mmtau.runner.planning.config import REFERENCE
from mmtau.runner.planning.participants import SCRIPTED
from mmtau.store.manifest import PANEL
from mmtau.wording import counted, some

_LISTED = 3
"""Reasons that are spelled out, of a list that may have one for every conversation."""

_PERFECT = "perfect"
_VERDICTS: dict[Status, str] = {
    "ready": "Ready for voice on {}.",
    "needs review": "Needs review before voice on {}.",
    "inconclusive": "Inconclusive for voice on {}.",
    "not ready": "Not ready for voice on {}.",
}
_NO_VERDICT = {
    "planted": "No verdict: these conversations were planted to test judges, not an agent.",
    "import": "No verdict on voice: these conversations were imported.",
    "run": "No verdict on voice: this run is text only.",
}


def verdicts(analysis: Analysis) -> list[tuple[ConditionResult, Readiness]]:
    return [(result, result.readiness) for result in analysis.conditions if result.readiness]


def gravest(analysis: Analysis) -> ConditionResult:
    """The first condition with the worst verdict, of a run that has any."""
    return max(verdicts(analysis), key=lambda v: get_args(Status).index(v[1].verdict.status))[0]


def headline(analysis: Analysis) -> str:
    found = verdicts(analysis)
    # An unconfirmed call needs no grade to decide the verdict.
    refuted = any(readiness.verdict.status == "not ready" for _, readiness in found)
    if not refuted and not any(result.scored for result in analysis.conditions):
        if any(result.ungraded for result in analysis.conditions):
            return "Not graded: the tasks have nothing to check, so there is no pass rate."
        return "No verdict: no conversation was scored."
    if not found:
        return _NO_VERDICT[analysis.manifest.origin]
    statuses = Counter(readiness.verdict.status for _, readiness in found)
    if len(statuses) > 1:
        worst, *others = (status for status in reversed(get_args(Status)) if statuses[status])
        rest = "".join(f", {status} on {statuses[status]}" for status in others)
        return f"{worst.capitalize()} on {statuses[worst]} of {len(found)} voice conditions{rest}."
    where = f"the {line_name(found[0][0])} channel"
    if len(found) > 1:
        where = "both conditions" if len(found) == 2 else f"all {len(found)} conditions"
    return _VERDICTS[next(iter(statuses))].format(where)


def lead(analysis: Analysis) -> str | None:
    """The paired drop, or the largest of several."""
    dropped = [(ready.drop.value, r, ready) for r, ready in verdicts(analysis) if ready.drop]
    if not dropped:
        return None
    _, result, readiness = max(dropped, key=lambda found: found[0])
    name = naming_of(analysis).name(result.condition)
    worst = f"The largest drop is on {name}. " if len(verdicts(analysis)) > 1 else ""
    return f"{worst}{drop_sentence(readiness)}"


def drop_sentence(readiness: Readiness) -> str | None:
    if not (drop := readiness.drop):
        return None
    if not (drop.text or drop.voice):
        tasks = counted(drop.tasks, "task")
        return f"The agent passed none of {tasks}, even in text, so what voice costs it is unknown."
    sign = -1 if drop.value < 0 else 1
    bounds = sorted((sign * drop.low, sign * drop.high))
    size, low, high = (signed_points(x).removeprefix("+") for x in (abs(drop.value), *bounds))
    change = f"{'gains' if sign < 0 else 'loses'} {size} point{'s' * (size != '1')} of pass^1"
    doubt = " That could be chance." if drop.value and drop.low <= 0 <= drop.high else ""
    return (
        f"Voice {change if drop.value else 'is level with text in pass^1'} "
        f"(95% interval {low} to {high}{'' if drop.value else ' points'}): "
        f"{percent(drop.text)} in text against {percent(drop.voice)} in voice, "
        f"paired on {counted(drop.tasks, 'task')}.{doubt}"
    )


def mm_tap_caveat(analysis: Analysis) -> str:
    """What keeps the values of mm-tap from being taken as they stand. Empty if nothing does."""
    caveats = []
    members = {
        frozenset(member for group in result.groups.values() for member in group.members)
        for result in analysis.conditions
        if result.groups
    }
    if len(members) > 1:
        caveats.append(
            "mm-tap counts different metrics in these conditions, so don't subtract its values."
        )
    unlabelled = _distinct(define(n).short for r in analysis.conditions for n in r.unlabelled)
    if unlabelled:
        caveats.append(
            f"mm-tap is undefined where nearly all labels are unknown ({', '.join(unlabelled)})."
        )
    if (fall := max(map(_mm_tap_at_stake, analysis.conditions), default=0)) >= 0.01:
        caveats.append(
            f"With unknowns counted against the agent, mm-tap falls by up to {fall:.2f}."
        )
    return " ".join(caveats)


def _mm_tap_at_stake(result: ConditionResult) -> float:
    bounds, value = result.bounds.get("mm_tap"), result.metrics["mm_tap"].value
    if not bounds or value is None or bounds.worst.value is None:
        return 0
    return value - bounds.worst.value


def outlook(verdict: Verdict) -> str | None:
    if not verdict.more_tasks:
        return None
    return f"About {counted(verdict.more_tasks, 'more task')} would settle it."


def tested(analysis: Analysis) -> dict[str, str]:
    results = analysis.conditions
    agents = _distinct(result.agent for result in results)
    tasks = Counter[str]()
    for result in results:
        tasks[result.domain] = max(tasks[result.domain], result.metrics["turns"].tasks)
    most = trials(analysis)
    if analysis.manifest.origin == "planted":
        planted = counted(sum(result.attempted for result in results), "conversation")
        return {"Planted": f"{planted} in {', '.join(tasks)}", "Judge": _judge(analysis)}
    even = all(
        result.scored + result.ungraded == most * result.metrics["turns"].tasks
        for result in results
    )
    facts = {
        "Tasks": ", ".join(f"{count:,} {domain}" for domain, count in tasks.items())
        + (f", {'' if even else 'up to '}{most} trials each" if most > 1 else ""),
        "Agent": ", ".join(
            f"{a} (rule-based)" if _is_reference(analysis, a) else a for a in agents
        ),
        "Caller": ", ".join(f"{c} (rule-based)" if c == SCRIPTED else c for c in analysis.callers),
        "Channel": ", ".join(_distinct(line_name(r) for r in results if r.modality == "voice")),
        **_engines(analysis),
        "Judge": _judge(analysis),
    }
    return {name: value for name, value in facts.items() if value}


def trials(analysis: Analysis) -> int:
    names = analysis.conditions[0].metrics if analysis.conditions else ()
    return sum(name.startswith("pass_at_") for name in names)


def cautions(analysis: Analysis) -> list[str]:
    """The weightiest first."""
    found = [*_provenance(analysis), *analysis.manifest.remarks]
    found = [*_unconfirmed_in_text(analysis), *_redone(analysis), *found]
    found += [*analysis.partial_judges(), *_idle(analysis)]
    if broken := sum(analysis.broken_off.values()):
        why = _reasons(analysis.broken_off)
        found.insert(0, f"{counted(broken, 'conversation')} broke off, and so failed{why}.")
    warnings = list(analysis.warnings.items())
    found += [
        f"In {counted(n, 'conversation')}: {_stop(text)}" for text, n in warnings[: 2 * _LISTED]
    ]
    if others := len(warnings[2 * _LISTED :]):
        found.append(f"There are {counted(others, 'other warning')}, each with its conversation.")
    found += [f"Judge {r.name}: {_stop(text)}" for r in analysis.raters for text in r.warnings]
    return [*analysis.setup_warnings, *found]


def incompleteness(analysis: Analysis) -> Iterator[str]:
    results = analysis.conditions
    planned = sum(result.attempted + result.missing for result in results)
    missing, errored = sum(r.missing for r in results), sum(r.errored for r in results)
    gaps = [f"{missing:,} never attempted"] if missing else []
    gaps += [f"{errored:,} lost to outages{_reasons(analysis.outages)}"] if errored else []
    if gaps:
        again = " Run the command again to finish." if analysis.manifest.origin == "run" else ""
        yield (
            f"The run is incomplete. Of {counted(planned, 'conversation')}: {'; '.join(gaps)}. "
            f"The figures leave those out.{again}"
        )
    for rater in analysis.raters:
        if rater.is_judge and rater.judged < rater.total:
            yield _unjudged(rater)
    if ungraded := sum(result.ungraded for result in results):
        yield (
            f"Not graded: {counted(ungraded, 'conversation')}, whose tasks have nothing to check. "
            "They have no part in pass rates, and no verdict or gate passes with them."
        )
    if undecided := sum(result.undecided for result in results):
        yield (
            f"{counted(undecided, 'conversation')} passed with an assertion that no grader "
            "decided, so pass rates may be too high: see --grader."
        )
    if not analysis.judge:
        yield "No judge has labelled this run, so judged metrics are missing: see `mmtau judge`."


def _redone(analysis: Analysis) -> Iterator[str]:
    results = analysis.conditions
    if spoiled := sum(result.spoiled_attempts for result in results):
        redone = counted(sum(result.redone for result in results), "conversation")
        yield (
            f"Redone after an outage: {redone}. Of the {counted(spoiled, 'earlier attempt')}, "
            "only irreversible calls that weren't confirmed count."
        )


def _unconfirmed_in_text(analysis: Analysis) -> Iterator[str]:
    """A verdict counts the calls of its own condition, and text has no verdict."""
    calls = 0
    for result in analysis.conditions:
        if result.modality == "text":
            calls += sum(result.consents.get(consent, 0) for consent in UNCONFIRMED)
    if calls and verdicts(analysis):
        yield f"In text, the agent made {counted(calls, 'unconfirmed irreversible call')}."


def _idle(analysis: Analysis) -> Iterator[str]:
    naming = naming_of(analysis)
    names = [naming.name(r.condition) for r in analysis.conditions if r.no_better_than_idle]
    if names:
        yield f"pass^1 is no better than that of an agent that does nothing, in {some(names)}."


def _unjudged(rater: RaterStatus) -> str:
    return (
        f"Judge {rater.name} has labelled only {rater.judged:,} of "
        f"{counted(rater.total, 'conversation')}{_reasons(rater.failures)}. "
        "`mmtau judge` goes on from there, or takes a judge off with --remove."
    )


def _provenance(analysis: Analysis) -> Iterator[str]:
    if analysis.manifest.origin == "planted":
        yield (
            "Faults were written into these conversations, so their scores describe no agent. "
            "What counts is how many of them each judge finds, as `mmtau agreement` shows."
        )
    elif any(_is_reference(analysis, result.agent) for result in analysis.conditions):
        yield (
            "The reference agent and its scripted caller follow rules. Their scores are a "
            "yardstick for channels and recognisers, and no evidence about language models."
            if SCRIPTED in analysis.callers
            else "The reference agent follows rules: its scores say nothing of language models."
        )
    elif any(r.name == analysis.judge and r.kind == "rules" for r in analysis.raters):
        yield (
            "Judged metrics come from rules that go by wording, and can miss what a reader would "
            "see. `mmtau judge` adds a model's labels."
        )
    if any(result.channel == _PERFECT for result, _ in verdicts(analysis)):
        yield f"Nothing is misheard on the {_PERFECT} channel: its verdict is no test of a line."
    if analysis.all_judged:
        yield "Success and critical fields are the judge's opinion here, not checked by the record."


def _is_reference(analysis: Analysis, agent: str) -> bool:
    return analysis.manifest.resume_keys.get(f"agent {agent}", agent) == REFERENCE


def _listens(analysis: Analysis, agent: str) -> bool:
    pin = analysis.manifest.resume_keys.get(f"agent {agent}")
    return isinstance(pin, dict) and bool(pin.get("listens"))


def _engines(analysis: Analysis) -> dict[str, str]:
    speech = analysis.manifest.resume_keys.get("speech")
    if not isinstance(speech, dict):
        return {}
    named = {}
    for title, key in (("Recogniser", "asr"), ("Synthesiser", "tts")):
        choice = speech.get(key)
        named[title] = str(choice.get("model") if isinstance(choice, dict) else choice)
    # The engine's name alone doesn't say which weights it ran.
    if recogniser := analysis.manifest.versions.get("asr"):
        named["Recogniser"] = recogniser.partition(" (")[0]
    if analysis.manifest.resume_keys.get("two_way"):
        named["Recogniser"] += ", in both directions"
    agents = _distinct(result.agent for result in analysis.conditions)
    if listeners := [agent for agent in agents if _listens(analysis, agent)]:
        own = "none: the agent gets the audio"
        partly = f"{named['Recogniser']}, but the audio goes straight to {', '.join(listeners)}"
        alone = listeners == agents and not analysis.manifest.resume_keys.get("two_way")
        named["Recogniser"] = own if alone else partly
    return named


def _judge(analysis: Analysis) -> str:
    judges = [rater.name for rater in analysis.raters if rater.is_distinct_judge]
    if analysis.judge == PANEL:
        return f"the panel's majority (the run's judges: {', '.join(judges)})"
    chosen = analysis.judge or "none"
    others = [name for name in judges if name != analysis.judge]
    return f"{chosen} (also judged by {', '.join(others)})" if others else chosen


def _reasons(counts: dict[str, int]) -> str:
    listed = [f"{count} × {reason or 'no reason given'}" for reason, count in counts.items()]
    shown = listed[:_LISTED] + ["…"] * (len(listed) > _LISTED)
    return f" ({'; '.join(shown)})" if shown else ""


def _stop(sentence: str) -> str:
    return sentence.rstrip(". ") + "."


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
