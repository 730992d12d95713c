"""Lists the sections of the HTML report that follow its summary, in order.

A "folded" table is collapsed until the reader clicks on it. `TWELVE` names the twelve main metrics.
A "planted" run consists of conversations with deliberate faults, written to test judges.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.definitions import TWELVE
from mmtau.report.criteria import tables as criteria
from mmtau.report.figures import personas as persona_figures
from mmtau.report.figures import scores as score_figures
from mmtau.report.figures import timing as timing_figures
from mmtau.report.figures import voice as voice_figures
from mmtau.report.figures.canvas import Figure
from mmtau.report.languages import tables as languages
from mmtau.report.overview.judge_trust import (
    blind_spot_findings,
    differences,
    further_findings,
    judge_finding,
)
from mmtau.report.overview.pooled_effects import outage_cautions, uneven_cautions
from mmtau.report.page.extra_section import ExtraSection
from mmtau.report.table import Matrices, Table
from mmtau.report.tables import (
    cost_and_latency,
    failures,
    metrics,
    personas,
    scores,
    speakers,
    timing,
    voice,
)
from mmtau.report.tables.agreement import against_truth, between_raters, choice_of_judge

_MOST_CONDITIONS_AS_COLUMNS = 5
"""A run with more conditions shows them as rows, because the columns wouldn't fit on the page."""
_MOST_OPEN_ROWS = 24
"""A table with more rows starts folded."""

_HOW_TO_READ = (
    "Each metric says whether it comes from the record or from a judge. Ranges are "
    "95% intervals over tasks, and a dash means that nothing could be counted. Every "
    "figure leads to its conversations."
)


@dataclass(frozen=True)
class Block:
    """One piece of a section: sentences, figures, a table, or matrices. It is false if empty."""

    sentences: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    table: Table | None = None
    folded: bool = False
    """Whether the table is hidden until the reader opens it."""
    matrices: Matrices | None = None

    def __bool__(self) -> bool:
        return bool(self.sentences or self.figures or self.table or self.matrices)


@dataclass(frozen=True)
class Section:
    """A part of the page with its own heading."""

    name: str
    """A one-word name, used in the navigation bar and in links to the section."""
    title: str
    lead: str
    """The sentences under the title."""
    blocks: Sequence[Block]


def sections(
    analysis: Analysis, agreement: Agreement | None, extra_section: ExtraSection | None = None
) -> list[Section]:
    """The sections for which the run has data."""
    result = []
    # Planted conversations test a judge and not an agent, so they get no agent sections.
    if analysis.manifest.origin != "planted":
        if extra_section:
            blocks = [Block(sentences=extra_section.sentences), *_shown(*extra_section.tables)]
            result.append(_section(extra_section.name, extra_section.title, blocks))
        result += _agent_sections(analysis)
    if agreement:
        title = "Can the judge be trusted?"
        result.append(_section("Judges", title, _judges(agreement), judge_finding(agreement)))
    result.append(_section("Cost", "Cost and latency", _cost(analysis)))
    return [section for section in result if section.blocks]


def _agent_sections(analysis: Analysis) -> list[Section]:
    metrics_title = "The nine metrics that apply to text"
    if analysis.has_voice:
        metrics_title = "The twelve metrics"
    common = [
        _section("Criteria", "Does it keep to your criteria?", _criteria(analysis)),
        _section("Metrics", metrics_title, _metrics(analysis), _HOW_TO_READ),
        _section("Reliability", "Does it succeed every time?", _reliability(analysis)),
        _section("Languages", "What a language costs", _shown(languages.costs(analysis))),
        _section("Voice", "Where voice loses", _voice(analysis)),
        _section("Timing", "How it takes turns", _timing(analysis)),
        _section("Speech", "Who spoke, and what listened", _speech(analysis)),
        _section("Failures", "What fails, and why", _failures(analysis)),
    ]
    if analysis.ablation:
        return [_section("Personas", "Does knowing the caller help?", _personas(analysis)), *common]
    return [*common, _section("Personas", "Who the callers were", _personas(analysis))]


def _section(name: str, title: str, blocks: Iterable[Block], lead: str = "") -> Section:
    return Section(name, title, lead, [block for block in blocks if block])


def _shown(*tables: Table) -> list[Block]:
    """A block for each table that has rows. Only long ones start folded."""
    return [
        Block(table=table, folded=len(table.rows) > _MOST_OPEN_ROWS)
        for table in tables
        if table.rows
    ]


def _folded(*tables: Table) -> list[Block]:
    """A folded block for each table that has rows."""
    return [Block(table=table, folded=True) for table in tables if table.rows]


def _criteria(analysis: Analysis) -> list[Block]:
    return _shown(
        criteria.shares(analysis), criteria.breaks(analysis), criteria.definitions(analysis)
    )


def _metrics(analysis: Analysis) -> Iterator[Block]:
    further = metrics.further_metrics(analysis)
    if len(analysis.conditions) <= _MOST_CONDITIONS_AS_COLUMNS:
        yield from _shown(metrics.by_metric(analysis, TWELVE, "Metrics by condition"))
        yield from _shown(metrics.composite(analysis))
        yield from _folded(metrics.by_metric(analysis, further, "Further metrics"))
    else:
        yield from _shown(metrics.by_condition(analysis, TWELVE, "Metrics by condition"))
        yield from _shown(metrics.glossary(analysis, [*TWELVE, *further]))
        yield from _folded(metrics.by_condition(analysis, further, "Further metrics"))
        yield from _folded(metrics.composite(analysis))


def _reliability(analysis: Analysis) -> Iterator[Block]:
    yield Block(figures=score_figures.reliability(analysis))
    yield from _shown(scores.reliability(analysis, columns=8))


def _voice(analysis: Analysis) -> Iterator[Block]:
    yield Block(figures=[*voice_figures.steps(analysis), *voice_figures.noise(analysis)])
    yield from _shown(
        voice.steps(analysis),
        voice.noise(analysis),
        voice.changes(analysis),
        voice.fields(analysis),
        voice.lost_calls(analysis),
        voice.unlistenable(analysis),
    )
    yield from _folded(scores.drops(analysis))


def _timing(analysis: Analysis) -> Iterator[Block]:
    yield Block(figures=timing_figures.sweeps(analysis))
    yield from _shown(*timing.sweeps(analysis), *timing.tau_voice(analysis))
    yield from _shown(*timing.timing(analysis, _MOST_CONDITIONS_AS_COLUMNS))


def _speech(analysis: Analysis) -> Iterator[Block]:
    yield from _shown(*speakers.contrasts(analysis), *speakers.overall(analysis))
    yield from _folded(*speakers.by_condition(analysis))


def _failures(analysis: Analysis) -> Iterator[Block]:
    yield from _shown(failures.causes(analysis), scores.breakdown(analysis, "intent"))
    yield from _shown(scores.breakdown(analysis, "tag"))
    yield from _folded(scores.breakdown(analysis, "faults"))
    if any(result.caller and result.caller.faulty for result in analysis.conditions):
        yield from _shown(failures.caller_audit(analysis))
    else:
        yield from _folded(failures.caller_audit(analysis))


def _personas(analysis: Analysis) -> Iterator[Block]:
    pooled = analysis.pooled_effects
    yield from _shown(personas.pooled(analysis, personas.pooled_metrics(analysis)))
    yield Block(sentences=[*uneven_cautions(pooled), *outage_cautions(pooled)])
    yield from _folded(personas.pooled_by_subgroup(analysis))
    if analysis.ablation:
        yield Block(sentences=analysis.ablation.findings)
    yield Block(figures=persona_figures.trade_off(analysis))
    yield from _shown(personas.effects(analysis), failures.causes_by_persona(analysis))
    yield from _folded(personas.trade_off(analysis), personas.profiles(analysis))


def _judges(agreement: Agreement) -> Iterator[Block]:
    trust = against_truth.trust(agreement)
    side_by_side = against_truth.trust_by_topic(agreement)
    shown_alone = 0 if side_by_side.rows else 1
    yield from _shown(against_truth.ranking(agreement), criteria.against_people(agreement))
    if agreement.against_truth:
        yield Block(sentences=blind_spot_findings(agreement) + differences(agreement))
    else:
        yield Block(sentences=further_findings(agreement))
    yield Block(table=side_by_side if side_by_side.rows else None)
    yield from _shown(*trust[:shown_alone], *choice_of_judge.corrected(agreement)[:1])
    yield from _shown(
        between_raters.disputes(agreement, "Disputes", conversations=4, labels_each=2)
    )
    yield from _folded(
        between_raters.disputes(agreement, "All the weightiest disputes", labels_each=6),
        *trust[shown_alone:],
        *choice_of_judge.corrected(agreement)[1:],
        choice_of_judge.judges(agreement),
        choice_of_judge.consequences(agreement),
        against_truth.accuracy(agreement),
        *against_truth.detections(agreement),
        *choice_of_judge.metrics_by_judge(agreement),
        *between_raters.pairs(agreement),
        *between_raters.repeats(agreement),
    )
    yield from (Block(matrices=matrices) for matrices in between_raters.confusions(agreement))
    yield from _folded(between_raters.alpha(agreement), between_raters.slices(agreement))


def _cost(analysis: Analysis) -> list[Block]:
    return _shown(
        cost_and_latency.latency(analysis),
        cost_and_latency.cost_by_condition(analysis),
        cost_and_latency.cost_by_role(analysis),
    )
