"""A submission's result in words and tables, for the terminal and the run's report."""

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
    costly = ", ".join(impact.defect for impact in result.defects if impact.cost)
    suspects = ", ".join(impact.defect for impact in result.defects if impact.suspected)
    defects = costly or "none"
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
    caption = "Failed: of the conversations that turned on the rule."
    return Table(
        "Withheld rules", cells("Rule", "What it says", "Asked", "Failed"), rows, caption, 3
    )


def _defects_table(result: ExamResult) -> Table:
    rows = [
        [
            *cells(impact.defect, ", ".join(impact.operations) or "all", str(impact.met)),
            _count_cell(impact.cost),
            _count_cell(impact.suspected),
        ]
        for impact in result.defects
    ]
    caption = (
        "In conversations. Cost: it failed, and its requests show the defect unhandled. Suspected: "
        "it met a wrongly written field, and failed for no other reason that is known."
    )
    columns = cells("Defect", "Operations", "Met", "Cost", "Suspected")
    return Table("The API's defects", columns, rows, caption, 2)


def _count_cell(conversations: Sequence[str]) -> Cell:
    """A cell with the number of conversations, which opens the first of them in the report."""
    first = {"open": conversations[0]} if conversations else None
    return Cell(str(len(conversations)), behind=first)
