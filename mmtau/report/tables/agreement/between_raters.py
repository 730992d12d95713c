"""Tables of how far raters agree with each other, and of where they don't.

Kappa (for two raters) and alpha (for any number) measure agreement beyond chance.
"""

from collections import defaultdict
from collections.abc import Sequence

from mmtau.analysis.agreement.rating_table import PairAgreement
from mmtau.analysis.agreement.results import Agreement
from mmtau.metrics.estimates import Estimate
from mmtau.report.numbers import (
    decimal,
    decimal_cell,
    share_cell,
)
from mmtau.report.overview.judge_trust import (
    disputed_share,
)
from mmtau.report.table import Cell, Matrices, Query, Row, Table, cells, grouped
from mmtau.report.tables.agreement.label_names import label_text, value_text

_BEYOND_CHANCE = (
    "Kappa and alpha are agreement beyond chance: 1 is perfect and 0 is guessing. "
    "They are undefined where the answers never vary. "
    "“Too few cases” means that kappa could be anything from guessing to good."
)
_GOOD_KAPPA = 0.6


def pairs(agreement: Agreement) -> list[Table]:
    """For each pair of raters, a table of their agreement on each label."""
    return [
        _agreement_table(f"{first} against {second}", by_label)
        for (first, second), by_label in _by_pair_of_raters(agreement).items()
    ]


def repeats(agreement: Agreement) -> list[Table]:
    """For each judge, a table of how far its repeated judgements agree."""
    return [
        _agreement_table(f"{judge.name} against itself", judge.self_agreement)
        for judge in agreement.judges
    ]


def alpha(agreement: Agreement) -> Table:
    """The agreement of all raters together, on each label."""
    rows = [cells(label_text(label), decimal(value)) for label, value in agreement.alpha.items()]
    return Table(
        "Krippendorff's alpha over all raters", cells("Label", "Alpha"), rows, _BEYOND_CHANCE
    )


def confusions(agreement: Agreement) -> list[Matrices]:
    """For each pair of raters, a confusion matrix of each label."""
    result = []
    for (first, second), by_label in _by_pair_of_raters(agreement).items():
        title = f"Confusion matrices: {first} against {second}"
        caption = (
            f"Rows are the answers of {first}, and columns those of {second}. They agree in bold."
        )
        result.append(Matrices(title, caption, [_confusion_matrix(pair) for pair in by_label]))
    return result


def slices(agreement: Agreement) -> Table:
    """The raters' agreement in each slice of the run, such as the calls that were transferred."""
    rows = []
    for part in agreement.slices:
        group = [
            [Cell(f"{pair.first} / {pair.second}"), *_agreement_row(pair)] for pair in part.pairs
        ]
        rows += grouped(Cell(f"{part.by}: {part.value}"), group)
    columns = cells("Slice", "Raters", "Label", "Agree", "Kappa")
    return Table("By escalation and difficulty", columns, rows, _BEYOND_CHANCE, text_columns=3)


def disputes(
    agreement: Agreement, title: str, *, conversations: int | None = None, labels_each: int
) -> Table:
    """Builds a table of the labels on which raters disagree, with each one's answer and evidence.

    It shows the first `conversations` disputed conversations (all of them if None), and at most
    `labels_each` disagreements for each conversation.
    """
    shown = agreement.disputes[:conversations]
    rows = []
    for dispute in shown:
        for disagreement in dispute.disagreements[:labels_each]:
            query: Query = {"open": dispute.conversation}
            if disagreement.turn is not None:
                query = {**query, "turn": disagreement.turn}
            subject = f"{label_text(disagreement.label)}, {disagreement.unit}"
            opinions = [
                cells(rater, value_text(opinion.value), opinion.evidence)
                for rater, opinion in disagreement.opinions.items()
            ]
            rows += grouped(Cell(subject, dispute.conversation, click_filter=query), opinions)
    caption = (
        f"{disputed_share(agreement)} The table shows {len(shown)}; "
        "those on consent and success come first."
    )
    return Table(
        title, cells("On what", "Rater", "Says", "Evidence"), rows, caption, text_columns=4
    )


def _by_pair_of_raters(agreement: Agreement) -> dict[tuple[str, str], list[PairAgreement]]:
    by_pair = defaultdict(list)
    for pair in agreement.pairs:
        by_pair[pair.first, pair.second].append(pair)
    return by_pair


def _agreement_table(title: str, by_label: Sequence[PairAgreement]) -> Table:
    rows = [_agreement_row(pair) for pair in by_label]
    return Table(title, cells("Label", "Agree", "Kappa"), rows, _BEYOND_CHANCE)


def _agreement_row(pair: PairAgreement) -> Row:
    return [Cell(label_text(pair.label)), share_cell(pair.raw), _kappa_cell(pair.kappa)]


def _kappa_cell(kappa: Estimate) -> Cell:
    """Kappa and its interval, unless that interval runs from guessing to good agreement."""
    interval = kappa.interval
    if interval and interval.low <= 0 and interval.high >= _GOOD_KAPPA:
        return Cell("too few cases", detail=f"n = {kappa.n:,}")
    return decimal_cell(kappa)


def _confusion_matrix(pair: PairAgreement) -> Table:
    answers = cells(*map(value_text, pair.values))
    rows = []
    for row, counts in enumerate(pair.confusion):
        values = [Cell(f"{count:,}", strong=row == column) for column, count in enumerate(counts)]
        rows.append([answers[row], *values])
    return Table(label_text(pair.label), [Cell(), *answers], rows)
