"""Prints the output of `mmtau agreement`: whether the run's judges can be trusted."""

from rich.console import Console

from mmtau.analysis.agreement.results import Agreement
from mmtau.report.criteria import tables as criteria
from mmtau.report.overview.judge_trust import blind_spot_findings, differences, judge_finding
from mmtau.report.tables.agreement import against_truth, between_raters, choice_of_judge
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted


def print_agreement(
    agreement: Agreement, console: Console | None = None, *, details: bool = False
) -> None:
    """Prints the finding and its evidence. `details` adds the tables of statistics.

    Agreement by subgroup, the confusion matrices and most disputes appear only in the HTML report.
    """
    screen = Screen(console)
    screen.paragraph(judge_finding(agreement), "bold")
    screen.table(against_truth.ranking(agreement))
    screen.bullets("Blind spots", blind_spot_findings(agreement))
    for finding in differences(agreement):
        screen.paragraph(finding)
    side_by_side = against_truth.trust_by_topic(agreement)
    screen.table(side_by_side)
    if details or not side_by_side.rows:
        for table in against_truth.trust(agreement)[: None if details else 1]:
            screen.table(table)
    screen.table(criteria.against_people(agreement))
    raters = ", ".join(agreement.raters)
    screen.paragraph(f"{counted(agreement.conversations, 'conversation')}, rated by {raters}.")
    if details:
        _print_details(agreement, screen)
    else:
        screen.line("For each label's figures, and disputes: mmtau agreement RUN --details", "dim")
    if not agreement.has_reference:
        screen.paragraph("To test a judge on these calls: mmtau agreement RUN --sheet labels.xlsx")
    if not agreement.complete:
        screen.paragraph("A judge has conversations left: see `mmtau judge`.", "bold yellow")


def _print_details(agreement: Agreement, screen: Screen) -> None:
    # Krippendorff's alpha is shown only for three or more raters. With two, it would repeat the
    # kappa of that pair.
    alpha = [between_raters.alpha(agreement)] if len(agreement.raters) > 2 else []
    for table in (
        choice_of_judge.judges(agreement),
        choice_of_judge.consequences(agreement),
        against_truth.accuracy(agreement),
        *against_truth.detections(agreement),
        *between_raters.pairs(agreement),
        *alpha,
        *between_raters.repeats(agreement),
        *choice_of_judge.metrics_by_judge(agreement),
        *choice_of_judge.corrected(agreement),
        between_raters.disputes(agreement, "Disputes", conversations=3, labels_each=2),
    ):
        screen.table(table)
    if agreement.pairs:
        screen.paragraph("Ranges are 95% intervals.", "dim")
    else:
        screen.paragraph("No two raters labelled the same thing. Add a judge, or give --labels.")
