"""Whether the judges can be trusted, in the terminal."""

from rich.console import Console

from mmtau.analysis.agreement.results import Agreement
from mmtau.report.tables import agreement as tables
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted


def print_agreement(agreement: Agreement, console: Console | None = None) -> None:
    """Slices, confusion matrices and the other disputes are left to the page and to JSON."""
    screen = Screen(console)
    raters = ", ".join(agreement.raters)
    screen.paragraph(f"{counted(agreement.conversations, 'conversation')}, rated by {raters}.")
    for table in (
        tables.judges(agreement),
        tables.consequences(agreement),
        tables.accuracy(agreement),
        *tables.detections(agreement),
        *tables.pairs(agreement),
        *[tables.alpha(agreement)] * (len(agreement.raters) > 2),
        *tables.repeats(agreement),
        *tables.metrics_by_judge(agreement),
        *tables.corrected(agreement),
        tables.disputes(agreement, "Disputes", slice(3), each=2),
    ):
        screen.table(table)
    if agreement.pairs:
        screen.paragraph(f"Ranges are 95% intervals. {tables.BEYOND_CHANCE}", "dim")
    else:
        screen.paragraph("No two raters labelled the same thing. Add a judge, or give --labels.")
    if not agreement.complete:
        screen.paragraph("A judge has conversations left: see `mmtau judge`.", "bold yellow")
