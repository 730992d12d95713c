"""Prints the output of `mmtau agreement`: how well the run's judges and human labels agree."""

from rich.console import Console

from mmtau.analysis.agreement.results import Agreement
from mmtau.report.tables import agreement as tables
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted


def print_agreement(agreement: Agreement, console: Console | None = None) -> None:
    """Prints the main tables.

    Agreement by subgroup, the confusion matrices and most disputes appear only in the HTML report.
    """
    screen = Screen(console)
    raters = ", ".join(agreement.raters)
    screen.paragraph(f"{counted(agreement.conversations, 'conversation')}, rated by {raters}.")
    # Krippendorff's alpha is shown only for three or more raters. With two, it would repeat the
    # kappa of that pair.
    alpha = [tables.alpha(agreement)] if len(agreement.raters) > 2 else []
    for table in (
        tables.judges(agreement),
        tables.consequences(agreement),
        tables.accuracy(agreement),
        *tables.detections(agreement),
        *tables.pairs(agreement),
        *alpha,
        *tables.repeats(agreement),
        *tables.metrics_by_judge(agreement),
        *tables.corrected(agreement),
        tables.disputes(agreement, "Disputes", conversations=3, labels_each=2),
    ):
        screen.table(table)
    if agreement.pairs:
        screen.paragraph(f"Ranges are 95% intervals. {tables.BEYOND_CHANCE}", "dim")
    else:
        screen.paragraph("No two raters labelled the same thing. Add a judge, or give --labels.")
    if not agreement.complete:
        screen.paragraph("A judge has conversations left: see `mmtau judge`.", "bold yellow")
