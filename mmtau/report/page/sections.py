"""What the page shows below its first screen, and in what order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.definitions import TWELVE
from mmtau.report.figures import personas as persona_figures
from mmtau.report.figures import scores as score_figures
from mmtau.report.figures import voice as voice_figures
from mmtau.report.figures.canvas import Figure
from mmtau.report.page.extra_section import ExtraSection
from mmtau.report.table import Matrices, Table
from mmtau.report.tables import agreement as raters
from mmtau.report.tables import failures, operation, personas, scores, voice

_SIDE_BY_SIDE = 5
"""Conditions that fit beside the metrics' meanings."""
_LONG = 24
"""A table with more rows starts folded."""


@dataclass(frozen=True)
class Block:
    """Sentences, figures side by side, a table, or matrices side by side."""

    sentences: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    table: Table | None = None
    folded: bool = False
    matrices: Matrices | None = None

    def __bool__(self) -> bool:
        return bool(self.sentences or self.figures or self.table or self.matrices)


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    lead: str
    blocks: Sequence[Block]


def sections(
    analysis: Analysis, agreement: Agreement | None, extra_section: ExtraSection | None = None
) -> list[Section]:
    """Only those for which the run has data."""
    outline = [
        (
            "Metrics",
            "The twelve metrics" if analysis.has_voice else "The nine metrics that apply to text",
            "Checked figures come from the record, judged ones from the judge's labels. Ranges are "
            "95% intervals over tasks, and a dash means that nothing could be counted. Every "
            "figure leads to its conversations.",
            _metrics(analysis),
        ),
        ("Reliability", "Does it succeed every time?", "", _reliability(analysis)),
        ("Voice", "Where voice loses", "", _voice(analysis)),
        ("Failures", "What fails, and why", "", _failures(analysis)),
        (
            "Personas",
            "Does knowing the caller help?" if analysis.ablation else "Who the callers were",
            "",
            _personas(analysis),
        ),
        (
            "Judges",
            "Can the judge be trusted?",
            raters.BEYOND_CHANCE,
            _judges(agreement) if agreement else (),
        ),
        ("Cost", "Cost and latency", "", _operation(analysis)),
    ]
    if extra_section:
        added = [Block(sentences=extra_section.sentences), *_open(*extra_section.tables)]
        outline.insert(0, (extra_section.name, extra_section.title, "", added))
    planted = analysis.manifest.origin == "planted"
    found = [
        Section(name, title, lead, list(filter(None, blocks)))
        for name, title, lead, blocks in outline
        if not planted or name in ("Judges", "Cost")
    ]
    return [section for section in found if section.blocks]


def _open(*tables: Table) -> Iterator[Block]:
    return (Block(table=table, folded=len(table.rows) > _LONG) for table in tables if table.rows)


def _folded(*tables: Table) -> Iterator[Block]:
    return (Block(table=table, folded=True) for table in tables if table.rows)


def _metrics(analysis: Analysis) -> Iterable[Block]:
    if len(analysis.conditions) <= _SIDE_BY_SIDE:
        yield from _open(
            scores.by_metric(analysis, TWELVE, "Metrics by condition"), scores.composite(analysis)
        )
        yield from _folded(scores.by_metric(analysis, scores.LESSER, "Further metrics"))
    else:
        yield from _open(scores.by_condition(analysis, TWELVE, "Metrics by condition"))
        yield from _open(scores.glossary(analysis, [*TWELVE, *scores.LESSER]))
        yield from _folded(scores.by_condition(analysis, scores.LESSER, "Further metrics"))
        yield from _folded(scores.composite(analysis))


def _reliability(analysis: Analysis) -> Iterable[Block]:
    yield Block(figures=score_figures.reliability(analysis))
    yield from _open(scores.reliability(analysis, columns=8))


def _voice(analysis: Analysis) -> Iterable[Block]:
    yield Block(figures=[*voice_figures.steps(analysis), *voice_figures.noise(analysis)])
    yield from _open(voice.steps(analysis), voice.noise(analysis), voice.changes(analysis))
    yield from _open(voice.fields(analysis), voice.lost_calls(analysis))
    yield from _open(operation.unlistenable(analysis))


def _failures(analysis: Analysis) -> Iterable[Block]:
    yield from _open(failures.causes(analysis))
    yield from _open(scores.breakdown(analysis, "intent"))
    yield from _folded(scores.breakdown(analysis, "faults"))
    at_fault = any(result.caller and result.caller.faulty for result in analysis.conditions)
    yield from (_open if at_fault else _folded)(failures.caller_audit(analysis))


def _personas(analysis: Analysis) -> Iterable[Block]:
    yield Block(sentences=analysis.ablation.findings if analysis.ablation else ())
    yield Block(figures=persona_figures.trade_off(analysis))
    yield from _open(personas.effects(analysis), failures.causes_by_persona(analysis))
    yield from _folded(personas.trade_off(analysis), personas.profiles(analysis))


def _judges(agreement: Agreement) -> Iterable[Block]:
    pairs, by_judge = raters.pairs(agreement), raters.metrics_by_judge(agreement)
    yield from _open(raters.judges(agreement), raters.consequences(agreement))
    yield from _open(raters.accuracy(agreement))
    yield from (Block(table=table) for table in raters.detections(agreement) if table.rows)
    yield from _open(*raters.corrected(agreement))
    yield from _open(*pairs[:1], raters.disputes(agreement, "Disputes", slice(4), each=2))
    yield from _folded(raters.disputes(agreement, "All the weightiest disputes", slice(None), 6))
    yield from _open(*by_judge[:1])
    yield from _folded(*by_judge[1:], *pairs[1:], *raters.repeats(agreement))
    yield from (Block(matrices=matrices) for matrices in raters.confusions(agreement))
    yield from _folded(raters.alpha(agreement), raters.slices(agreement))


def _operation(analysis: Analysis) -> Iterable[Block]:
    return _open(
        operation.latency(analysis), operation.cost(analysis), operation.spending(analysis)
    )
