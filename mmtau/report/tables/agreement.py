"""How far judges agree with each other, with people, with the record and with known truth."""

from collections.abc import Sequence

from mmtau.analysis.agreement.judge_record import JudgeRecord
from mmtau.analysis.agreement.rating_table import PairAgreement
from mmtau.analysis.agreement.ratings import Value
from mmtau.analysis.agreement.results import Agreement
from mmtau.metrics.definitions import HEADLINE, define
from mmtau.report.naming import Naming, spaced
from mmtau.report.numbers import (
    decimal,
    decimal_cell,
    metric_cell,
    percent,
    points_cell,
    share_cell,
)
from mmtau.report.table import Cell, Matrices, Table, cells
from mmtau.report.tables.scores import directed
from mmtau.store.manifest import TRUTH

BEYOND_CHANCE = (
    "Kappa and alpha are agreement beyond chance: 1 is perfect and 0 is guessing. "
    "They are undefined where the answers never vary."
)
_ANSWERS = {True: "yes", False: "no", None: "–"}


def judges(agreement: Agreement) -> Table:
    rows = [
        [Cell(judge.name), Cell(f"{judge.judged:,}/{judge.scored:,}"), points_cell(judge.leniency)]
        for judge in agreement.judges
    ]
    caption = "Leniency is a judge's pass rate less the checked one, in points."
    return Table("Judges", cells("Judge", "Judged", "Leniency"), rows, caption)


def consequences(agreement: Agreement) -> Table:
    rows = [
        cells(judge.name, _ANSWERS[judge.changes_verdict], _ANSWERS[judge.changes_ranking])
        for judge in agreement.judges[1:]
        # Planted conversations come from no agent.
        if TRUTH not in agreement.raters
    ]
    columns = cells("Judge", "Changes a verdict", "Changes the order by mm-tap")
    return Table("In place of the first judge", columns, rows, words=3)


def pairs(agreement: Agreement) -> list[Table]:
    """A table for each pair of raters."""
    return [
        _by_label(f"{first} against {second}", found)
        for (first, second), found in _by_raters(agreement).items()
    ]


def repeats(agreement: Agreement) -> list[Table]:
    return [_by_label(f"{j.name} against itself", j.self_agreement) for j in agreement.judges]


def alpha(agreement: Agreement) -> Table:
    rows = [cells(_label(label), decimal(value)) for label, value in agreement.alpha.items()]
    return Table("Krippendorff's alpha over all raters", cells("Label", "Alpha"), rows)


def confusions(agreement: Agreement) -> list[Matrices]:
    return [
        Matrices(
            f"Confusion matrices: {first} against {second}",
            f"Rows are the answers of {first}, and columns those of {second}. They agree in bold.",
            [_matrix(pair) for pair in found],
        )
        for (first, second), found in _by_raters(agreement).items()
    ]


def accuracy(agreement: Agreement) -> Table:
    labels = list(dict.fromkeys(label for judge in agreement.judges for label in judge.accuracy))
    rows = [
        [Cell(judge.name), *(share_cell(judge.accuracy.get(label)) for label in labels)]
        for judge in agreement.judges
        if judge.accuracy
    ]
    columns, caption = cells("Judge", *map(_label, labels)), _from_the_record(agreement.informed)
    return Table("Accuracy where the record can check", columns, rows, caption)


def detections(agreement: Agreement) -> list[Table]:
    columns = cells("To be found", "Precision", "Recall", "Unknown")
    return [
        Table(
            f"{judge.name} on planted faults",
            columns,
            [
                [
                    Cell(f"{_label(found.label)}: {_value(found.value)}"),
                    share_cell(found.precision),
                    share_cell(found.recall),
                    Cell(percent(found.unknown)),
                ]
                for found in judge.detections
            ],
            _from_the_record([judge.name] if judge.name in agreement.informed else []),
        )
        for judge in agreement.judges
    ]


def metrics_by_judge(agreement: Agreement) -> list[Table]:
    """A table for each condition, with the judges side by side."""
    if len(agreement.judges) < 2:
        return []
    tables, naming = [], Naming(view.condition for view in agreement.judges[0].conditions)
    for views in zip(*(judge.conditions for judge in agreement.judges), strict=True):
        spoken = views[0].condition.modality == "voice"
        rows = [
            [Cell(directed(name)), *(metric_cell(name, view.all_judged[name]) for view in views)]
            for name in HEADLINE
            if spoken or not define(name).voice_only
        ]
        if any(view.verdict for view in views):
            rows.append(cells("Verdict", *(view.verdict or "" for view in views)))
        columns = cells("Metric", *(judge.name for judge in agreement.judges))
        caption = "Every figure by that judge alone, success too. Verdicts use the checked success."
        tables.append(
            Table(f"Under each judge: {naming.name(views[0].condition)}", columns, rows, caption)
        )
    return tables


def corrected(agreement: Agreement) -> list[Table]:
    return [_corrected(judge) for judge in agreement.judges]


def slices(agreement: Agreement) -> Table:
    rows = [
        [
            Cell(f"{part.by}: {part.value}" if not place else ""),
            Cell(f"{pair.first} / {pair.second}"),
            Cell(_label(pair.label)),
            share_cell(pair.raw),
            decimal_cell(pair.kappa),
        ]
        for part in agreement.slices
        for place, pair in enumerate(part.pairs)
    ]
    columns = cells("Slice", "Raters", "Label", "Agree", "Kappa")
    return Table("By escalation and difficulty", columns, rows, words=3)


def disputes(agreement: Agreement, title: str, part: slice, each: int) -> Table:
    """A `part` of the disputed conversations, with at most `each` of their disagreements."""
    shown, rows = agreement.disputes[part], []
    for dispute in shown:
        for disagreement in dispute.disagreements[:each]:
            turn = {} if disagreement.turn is None else {"turn": disagreement.turn}
            subject = Cell(
                f"{_label(disagreement.label)}, {disagreement.unit}",
                dispute.conversation,
                behind={"open": dispute.conversation, **turn},
            )
            for place, (rater, opinion) in enumerate(disagreement.opinions.items()):
                said = cells(rater, _value(opinion.value), opinion.evidence)
                rows.append([Cell() if place else subject, *said])
    caption = (
        f"Raters differ on {agreement.disputed:,} of {agreement.conversations:,} conversations. "
        f"{len(shown)} are shown here; those on consent and success come first."
    )
    return Table(title, cells("On what", "Rater", "Says", "Evidence"), rows, caption, words=4)


def _from_the_record(judges: Sequence[str]) -> str:
    """An LLM judge never sees the checks, so beside it these figures would flatter."""
    if not judges:
        return ""
    return (
        f"Judge {', '.join(judges)} takes success and critical fields from the record, so its "
        "scores on those are no test of it."
    )


def _by_raters(agreement: Agreement) -> dict[tuple[str, str], list[PairAgreement]]:
    found: dict[tuple[str, str], list[PairAgreement]] = {}
    for pair in agreement.pairs:
        found.setdefault((pair.first, pair.second), []).append(pair)
    return found


def _by_label(title: str, found: Sequence[PairAgreement]) -> Table:
    rows = [[Cell(_label(p.label)), share_cell(p.raw), decimal_cell(p.kappa)] for p in found]
    return Table(title, cells("Label", "Agree", "Kappa"), rows)


def _corrected(judge: JudgeRecord) -> Table:
    naming = Naming(view.condition for view in judge.conditions)
    groups = [(naming.name(view.condition), view.corrected) for view in judge.conditions]
    rows = [
        [
            Cell(group if not place else ""),
            Cell(define(name).short),
            *map(share_cell, (found.judged, found.people, found.corrected)),
            Cell(f"{found.sample:,}"),
        ]
        for group, metrics in [("all", judge.corrected), *(groups if len(groups) > 1 else [])]
        for place, (name, found) in enumerate(metrics.items())
    ]
    columns = cells(naming.heading, "Metric", "Judge", "People", "Corrected", "Sample")
    caption = "The judge on all conversations, plus its bias on those that people drew at random."
    return Table(f"{judge.name}, corrected by people's labels", columns, rows, caption, words=2)


def _matrix(pair: PairAgreement) -> Table:
    answers = cells(*map(_value, pair.values))
    rows = [
        [answers[row], *(Cell(f"{n:,}", strong=row == column) for column, n in enumerate(counts))]
        for row, counts in enumerate(pair.confusion)
    ]
    return Table(_label(pair.label), [Cell(), *answers], rows)


def _label(label: str) -> str:
    return "field right" if label == "right" else spaced(label)


def _value(value: Value) -> str:
    return _ANSWERS[value] if isinstance(value, bool) else spaced(value)
