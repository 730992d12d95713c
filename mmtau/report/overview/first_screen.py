"""Gathers everything on a report's first screen. The terminal and the page only lay it out.

Its sentences have no abbreviation of a metric.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict.findings import Statement
from mmtau.report import real_calls
from mmtau.report.criteria.sentences import broken_findings, how_decided, missing_rulings
from mmtau.report.languages.sentences import language_cautions, language_findings
from mmtau.report.overview import cautions, facts, scope, timing
from mmtau.report.overview.ablation import ablation_finding
from mmtau.report.overview.agents import agent_findings
from mmtau.report.overview.causes import Cause, describe_causes, explain_command
from mmtau.report.overview.judge_trust import further_findings, judge_finding
from mmtau.report.overview.outcome import (
    Finding,
    OtherCondition,
    main_finding,
    other_conditions,
    worst_condition,
)
from mmtau.report.table import Table
from mmtau.report.tables.timing import sweeps, tau_voice


@dataclass(frozen=True, kw_only=True)
class FirstScreen:
    """What a team needs in order to act on a run."""

    findings: list[Finding]
    """An ablation's finding, the verdict, how other agents compare, and what languages cost."""
    missing: list[str]
    tested: list[str]
    """A short paragraph on what was tested, and one on what wasn't."""
    cautions: list[str]
    worst: ConditionResult | None = None
    """The condition that the causes and the reasons are about."""
    causes: list[Cause] = field(default_factory=list)
    explain_command: str = ""
    """The command that could prove the likely causes, or "" if it can add nothing."""
    timing_faults: list[timing.Fault] = field(default_factory=list)
    """What callers would notice in any condition, even in calls that passed."""
    timing_summary: str = ""
    """Sentences on the agent's timing, or "" if no call was timed."""
    reasons: list[Statement] = field(default_factory=list)
    """The verdict's reasons, the most important first, and then its notes."""
    others: list[OtherCondition] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    """The tables that are the point of a run: those of its sweeps, or of τ-Voice's figures."""


def first_screen(analysis: Analysis, folder: Path, agreement: Agreement | None) -> FirstScreen:
    """The first screen of the run in `folder`."""
    missing, caveats = list(cautions.missing_data(analysis)), cautions.bear_in_mind(analysis)
    if analysis.manifest.origin == "planted":
        tested = [f"{title}: {text}." for title, text in facts.tested(analysis).items()]
        findings = [_judges_finding(agreement)]
        return FirstScreen(findings=findings, missing=missing, tested=tested, cautions=caveats)

    if analysis.manifest.call_import:
        return _of_real_calls(analysis, missing, caveats)

    worst = worst_condition(analysis)
    main = main_finding(analysis, worst)
    main = replace(main, story=f"{main.story} {timing.faults_sentence(analysis)}".strip())
    findings = [main, *broken_findings(analysis), *agent_findings(analysis)]
    findings += language_findings(analysis)
    caveats = [*language_cautions(analysis), *caveats]
    missing += missing_rulings(analysis)
    if analysis.ablation:
        findings.insert(0, ablation_finding(analysis, analysis.ablation))
    tested = scope.sentences(analysis.scope)
    if worst:
        tested[0] += f" {facts.participants(analysis)}"
    tested[0] = f"{tested[0]} {facts.sources(analysis)}".strip()
    tested[0] = f"{tested[0]} {how_decided(analysis)}".strip()
    if not worst:
        return FirstScreen(findings=findings, missing=missing, tested=tested, cautions=caveats)
    return FirstScreen(
        findings=findings,
        missing=missing,
        tested=tested,
        cautions=caveats,
        worst=worst,
        causes=describe_causes(analysis, worst),
        explain_command=explain_command(analysis, worst, folder),
        timing_faults=timing.describe_faults(analysis),
        timing_summary=timing.summary(analysis),
        reasons=list(worst.readiness.verdict.statements) if worst.readiness else [],
        others=other_conditions(analysis, worst),
        tables=[*sweeps(analysis), *tau_voice(analysis)],
    )


def _of_real_calls(analysis: Analysis, missing: list[str], caveats: list[str]) -> FirstScreen:
    return FirstScreen(
        findings=[
            real_calls.main_finding(analysis),
            *broken_findings(analysis),
            *language_findings(analysis),
        ],
        missing=[*real_calls.missing_files(analysis), *missing, *missing_rulings(analysis)],
        tested=[f"{real_calls.tested(analysis)} {how_decided(analysis)}".strip()],
        cautions=caveats,
        worst=worst_condition(analysis),
        timing_faults=timing.describe_faults(analysis),
        timing_summary=timing.summary(analysis),
    )


def _judges_finding(agreement: Agreement | None) -> Finding:
    no_verdict = "No verdict: these conversations were planted to test judges, not an agent."
    if not agreement:
        return Finding(no_verdict)
    first, stop, rest = judge_finding(agreement).partition(". ")
    story = [rest, *further_findings(agreement), no_verdict]
    return Finding(first + stop.strip(), " ".join(story).strip())
