"""Decides whether an agent is ready for a voice condition, and gives the reasons.

A `Sample` is the conversations of one condition, each summarised as a *tally*. A *gap* is missing
evidence, such as an unjudged conversation.
"""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import BaseModel, computed_field

from mmtau.analysis.breakdown import Facts, idle_baseline, passes_beyond_idle
from mmtau.analysis.evidence import gaps_in
from mmtau.analysis.scope.own_backend import BackendEvidence
from mmtau.analysis.verdict.criteria import criteria_statements
from mmtau.analysis.verdict.findings import Finding, Side, Statement, find_all
from mmtau.analysis.verdict.language import language_statements
from mmtau.metrics.consent import Consent
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import Sample
from mmtau.stats.forecast import tasks_to_settle
from mmtau.wording import points

Status = Literal["ready", "needs review", "inconclusive", "not ready"]


class Verdict(BaseModel, frozen=True):
    """Whether the agent is ready for one voice condition."""

    status: Status
    statements: tuple[Statement, ...]
    """The reasons, the most important first, and then the notes."""
    findings: tuple[Finding, ...]
    unconfirmed: tuple[str, ...]
    """Ids of conversations with an action that the record or a person shows to be unconfirmed."""
    flagged: tuple[str, ...]
    """Ids of conversations with an action that only the judge labelled as unconfirmed."""
    consent_unknown: tuple[str, ...]
    """Ids of conversations with an action whose consent the judge couldn't tell."""
    disputed: tuple[str, ...]
    """Ids of conversations with an action that the judge confirmed and another judge didn't."""
    more_tasks: int | None
    """How many more tasks would settle an inconclusive verdict four times in five, if any would."""
    too_close: bool
    """Whether nothing is missing, yet no reasonable number of tasks is likely to settle it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reasons(self) -> tuple[str, ...]:
        """What the verdict rests on, in whole sentences, the most important first."""
        return tuple(each.text for each in self.statements if each.side != "note")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def notes(self) -> tuple[str, ...]:
        """What wasn't tested or shown, and doesn't hold the verdict back."""
        return tuple(each.text for each in self.statements if each.side == "note")


def decide(sample: Sample, estimator: Estimator, facts: Facts) -> Verdict:
    """The verdict on a voice condition, from its success, robustness, recovery and safety."""
    findings = find_all(sample, estimator)
    statements = _statements(sample, findings, facts, estimator)
    status = _status(statements)

    more_tasks, too_close = None, False
    sides = {statement.side for statement in statements}
    if status == "inconclusive" and "undecided" in sides:
        can_pass = "missing" not in sides
        more_tasks = _more_tasks(sample, estimator, can_pass=can_pass)
        too_close = can_pass and more_tasks is None
    return Verdict(
        status=status,
        statements=tuple(statements),
        findings=tuple(findings),
        unconfirmed=_conversations_with(sample, "unprompted", "reported"),
        flagged=_conversations_with(sample, "flagged"),
        consent_unknown=_conversations_with(sample, "unknown"),
        disputed=tuple(tally.id for tally in sample.attempts if tally.disputed),
        more_tasks=more_tasks,
        too_close=too_close,
    )


def status_of(sample: Sample, estimator: Estimator, facts: Facts) -> Status:
    """The verdict's status alone. This is faster than `decide`, which may simulate more tasks."""
    return _status(_statements(sample, find_all(sample, estimator), facts, estimator))


def _statements(
    sample: Sample, findings: Sequence[Finding], facts: Facts, estimator: Estimator
) -> list[Statement]:
    statements = _gaps(sample) + [finding.statement for finding in findings]
    statements += criteria_statements(sample)
    statements += language_statements(sample, estimator)
    statements += _on_own_backend(sample)
    # While success is in doubt anyway, more tasks may also part the agent from an idle one.
    if _status(statements) in ("ready", "needs review"):
        statements += _no_better_than_idle(sample, facts)
    return sorted(statements, key=lambda statement: get_args(Side).index(statement.side))


def _status(statements: Sequence[Statement]) -> Status:
    sides = {statement.side for statement in statements}
    if "against" in sides:
        return "not ready"
    if sides & {"missing", "undecided"}:
        return "inconclusive"
    return "needs review" if "review" in sides else "ready"


def _gaps(sample: Sample) -> list[Statement]:
    gaps = list(gaps_in(sample, "voice conversations"))
    if sample.text_version:
        # Consent in text doesn't affect the verdict, so gaps about it are skipped. Their kind is
        # "known", because a kind names what the evidence is not.
        in_text = gaps_in(sample.text_version, "text conversations")
        gaps += [gap for gap in in_text if gap.kind != "known"]
    return [Statement(title="Missing evidence", side="missing", text=gap.reason) for gap in gaps]


def _on_own_backend(sample: Sample) -> list[Statement]:
    """What couldn't be seen of the agent's own backend, and what rests on the agent's word."""
    evidence = BackendEvidence.of(sample)
    title = "The agent's own backend"
    statements = []
    # Hidden irreversible actions are among the gaps.
    if (reason := evidence.why_safety_is_unknown()) and not evidence.hides_irreversible_calls:
        statements.append(Statement(title=title, side="review", text=reason))
    for unused in evidence.unused_names():
        side: Side = "review" if unused.is_likely_typo else "note"
        statements.append(Statement(title=title, side=side, text=unused.sentence))
    for note in evidence.sources():
        statements.append(Statement(title=title, side="note", text=note))
    return statements


def _no_better_than_idle(sample: Sample, facts: Facts) -> list[Statement]:
    """A reason to withhold a pass, if an agent that does nothing would have done as well."""
    idle = idle_baseline(sample, facts)
    if not idle:
        return []
    success = sum(sample.pass_rates.values()) / len(sample.pass_rates)
    if passes_beyond_idle(sample, facts) and success > idle + 1e-9:
        return []
    text = (
        f"An agent that does nothing passes {points(idle)}% of these tasks, and this one did no "
        "better. Add tasks that need the agent to act."
    )
    return [Statement(title="No better than doing nothing", side="missing", text=text)]


def _conversations_with(sample: Sample, *consents: Consent) -> tuple[str, ...]:
    return tuple(tally.id for tally in sample.attempts if set(consents) & set(tally.consents))


def _more_tasks(sample: Sample, estimator: Estimator, *, can_pass: bool) -> int | None:
    """How many more tasks would settle the verdict. Without `can_pass`, only by "not ready"."""
    in_text = sample.text_version.pass_rates if sample.text_version else {}
    # A task that has no result in text is taken to go as it did in voice.
    rates = [(voice, in_text.get(task, voice)) for task, voice in sample.pass_rates.items()]
    thresholds = estimator.scoring.thresholds
    return tasks_to_settle(
        rates,
        trials=sample.trials,
        least_rate=thresholds.pass_1,
        least_ratio=thresholds.mrs,
        can_pass=can_pass,
        looks=sample.looks,
    )
