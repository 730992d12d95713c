"""Presents a submitted agent's exam result as sentences and tables, for the terminal and report.

Withheld rules are policy rules that the developer could learn only by asking. Defects are
deliberate flaws in the business's API.
"""

from collections.abc import Sequence
from pathlib import Path

from mmtau.construction.scoring.score import ExamResult
from mmtau.report import numbers
from mmtau.report.files import write_file
from mmtau.report.page.extra_section import ExtraSection
from mmtau.report.table import Cell, Table, cells
from mmtau.report.terminal.screen import Screen


def save_findings(result: ExamResult, run: Path) -> None:
    """Writes score.json in the run's folder, and adds a section to the run's report."""
    write_file(run / "score.json", [result.model_dump_json(indent=2), "\n"])
    ExtraSection(
        name="Construction",
        title="The built agent's score",
        sentences=_sentences(result),
        tables=_tables(result),
    ).save(run)


def print_findings(result: ExamResult) -> None:
    """Prints the result from the details to the score, which is then the last thing on screen."""
    screen = Screen()
    headline, *details = _sentences(result)
    for table in reversed(_tables(result)):
        screen.table(table)
    screen.paragraph(" ".join(details))
    screen.paragraph(headline, "bold")


def _sentences(result: ExamResult) -> list[str]:
    unasked = ", ".join(each.rule for each in result.withheld if not each.asked)
    caused_failures = ", ".join(impact.defect for impact in result.defects if impact.failed)
    suspects = ", ".join(impact.defect for impact in result.defects if impact.suspected)
    defects = caused_failures or "none"
    if suspects:
        defects += f"; possibly {suspects}"
    return [
        _headline(result),
        f"Questions asked: {result.questions}. Practice runs: {result.practice_runs}.",
        f"Withheld rules never asked about: {unasked or 'none'}.",
        f"Defects that cost tasks: {defects}.",
    ]


def _headline(result: ExamResult) -> str:
    if result.score is None:
        return "No score: the run is incomplete."
    modalities = " and ".join(name for name in result.groups if name != "all")
    return f"Score: {numbers.decimal(result.score)}, in {modalities}."


def _tables(result: ExamResult) -> list[Table]:
    return [_score_table(result), _withheld_table(result), _defects_table(result)]


def _score_table(result: ExamResult) -> Table:
    groups = dict(result.groups)
    if len(groups) <= 2:  # With one modality, the row for "all" would repeat it.
        groups.pop("all", None)
    rows = []
    for name, group in groups.items():
        row = [
            Cell(name, strong=name == "all"),
            numbers.decimal_cell(group.score),
            numbers.share_cell(group.reward),
            *cells(numbers.dollars(group.cost), numbers.decimal(group.penalty)),
        ]
        if result.latency:
            row += cells(str(group.too_slow))
        rows.append(row)
    columns = ["", "Score", "Mean reward", "Mean cost", "Penalty"]
    caption = f"Score = max(0, mean reward − max(0, mean cost / ${result.budget:g} − 1))."
    if result.latency:
        columns.append("Too slow")
        caption += f" A call with a reply slower than {result.latency:g} s earns nothing."
    return Table("Score", cells(*columns), rows, caption)


def _withheld_table(result: ExamResult) -> Table:
    rows = [
        cells(
            each.rule,
            each.wording,
            "yes" if each.asked else "never",
            f"{each.failed} of {each.decided}",
        )
        for each in result.withheld
    ]
    caption = "Failed is out of the conversations whose outcome depended on the rule."
    return Table(
        "Withheld rules",
        cells("Rule", "What it says", "Asked", "Failed"),
        rows,
        caption,
        text_columns=3,
    )


def _defects_table(result: ExamResult) -> Table:
    rows = [
        [
            *cells(impact.defect, ", ".join(impact.operations) or "all", str(impact.triggered)),
            _count_cell(impact.failed),
            _count_cell(impact.suspected),
        ]
        for impact in result.defects
    ]
    caption = (
        "The numbers count conversations. Failed: the conversation failed, and the agent's "
        "requests show that it didn't handle the defect. Suspected: the agent got a rewritten "
        "field, and the conversation failed for no other known reason."
    )
    columns = cells("Defect", "Operations", "Triggered", "Failed", "Suspected")
    return Table("The API's defects", columns, rows, caption, text_columns=2)


def _count_cell(conversations: Sequence[str]) -> Cell:
    """A cell with the number of conversations, which opens the first of them in the report."""
    first = {"open": conversations[0]} if conversations else None
    return Cell(str(len(conversations)), click_filter=first)
