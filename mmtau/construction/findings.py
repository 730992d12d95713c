"""A submission's result in words and tables, for the terminal and the run's report."""

from collections.abc import Sequence
from pathlib import Path

from mmtau.construction.score import Result
from mmtau.report import numbers
from mmtau.report.files import write_file
from mmtau.report.page.extra_section import ExtraSection
from mmtau.report.table import Cell, Table, cells
from mmtau.report.terminal.screen import Screen


def save_findings(result: Result, run: Path) -> None:
    write_file(run / "score.json", [result.model_dump_json(indent=2), "\n"])
    ExtraSection(
        name="Construction",
        title="The built agent's score",
        sentences=_sentences(result),
        tables=_tables(result),
    ).save(run)


def print_findings(result: Result) -> None:
    screen, (headline, *others) = Screen(), _sentences(result)
    for table in _tables(result)[::-1]:
        screen.table(table)
    screen.paragraph(" ".join(others))
    screen.paragraph(headline, "bold")


def _sentences(result: Result) -> list[str]:
    unasked = ", ".join(each.rule for each in result.withheld if not each.asked)
    costly = ", ".join(toll.defect for toll in result.defects if toll.cost)
    suspects = ", ".join(toll.defect for toll in result.defects if toll.suspected)
    modalities = " and ".join(name for name in result.marks if name != "all")
    return [
        "No score: the run is incomplete."
        if result.score is None
        else f"Score: {numbers.decimal(result.score)}, in {modalities}.",
        f"Questions asked: {result.questions}. Practice runs: {result.practice_runs}.",
        f"Withheld rules never asked about: {unasked or 'none'}.",
        f"Defects that cost tasks: {costly or 'none'}{suspects and f'; possibly {suspects}'}.",
    ]


def _tables(result: Result) -> list[Table]:
    return [_marks(result), _withheld(result), _defects(result)]


def _marks(result: Result) -> Table:
    rows = [
        [
            Cell(name, strong=name == "all"),
            numbers.decimal_cell(mark.score),
            numbers.share_cell(mark.reward),
            *cells(numbers.dollars(mark.cost), numbers.decimal(mark.penalty)),
            *cells(str(mark.too_slow)) * bool(result.latency),
        ]
        for name, mark in result.marks.items()
        if name != "all" or len(result.marks) > 2
    ]
    columns = ["", "Score", "Mean reward", "Mean cost", "Penalty"] + ["Too slow"] * bool(
        result.latency
    )
    caption = f"Score = max(0, mean reward − max(0, mean cost / ${result.budget:g} − 1))."
    if result.latency:
        caption += f" A call with a reply slower than {result.latency:g} s earns nothing."
    return Table("Score", cells(*columns), rows, caption)


def _withheld(result: Result) -> Table:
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


def _defects(result: Result) -> Table:
    rows = [
        [
            *cells(toll.defect, ", ".join(toll.operations) or "all", str(toll.met)),
            _counted(toll.cost),
            _counted(toll.suspected),
        ]
        for toll in result.defects
    ]
    caption = (
        "In conversations. Cost: it failed, and its requests show the defect unhandled. Suspected: "
        "it met a wrongly written field, and failed for no other reason that is known."
    )
    columns = cells("Defect", "Operations", "Met", "Cost", "Suspected")
    return Table("The API's defects", columns, rows, caption, 2)


def _counted(conversations: Sequence[str]) -> Cell:
    first = {"open": conversations[0]} if conversations else None
    return Cell(str(len(conversations)), behind=first)
