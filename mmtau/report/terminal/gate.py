"""Shows a gate's checks in the terminal, as JUnit XML and as Markdown."""

from xml.etree import ElementTree

from rich.console import Console

from mmtau.analysis.gate.outcome import GateCheck, GateResult
from mmtau.report.overview import scope
from mmtau.report.table import Cell, Table, cells
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted, printable

_PLAIN_SUBJECTS = {
    "known": "missing evidence",
    "seen": "missing evidence",
    "no new unconfirmed call": "no new unconfirmed action",
}


def print_gate(result: GateResult, console: Console | None = None) -> None:
    """Prints a line for each check, and then whether the gate passed."""
    screen = Screen(console)
    screen.pairs((_outcome(check), f"{_title(check)}: {check.reason}") for check in result.checks)
    screen.bullets("Bear in mind", result.cautions)
    if tested := _tested(result):
        screen.paragraph(" ".join(tested))
    screen.paragraph(_conclusion(result), "bold green" if result.passed else "bold red")


def as_markdown(result: GateResult) -> str:
    """A Markdown table of the checks, with the failures first."""
    rows = []
    for check in sorted(result.checks, key=lambda check: check.passed):
        outcome = Cell(_outcome(check), strong=not check.passed)
        rows.append([outcome, *cells(_subject(check), check.condition, check.reason)])
    columns = cells("Result", "Requirement", "Condition", "Why")
    title, caption = f"mmtau: {_conclusion(result)}", " ".join([*_tested(result), *result.cautions])
    return Table(title, columns, rows, caption, text_columns=4).markdown()


def as_junit(result: GateResult) -> str:
    """A JUnit XML document with a test case for each check."""
    counts = {
        "tests": str(len(result.checks)),
        "failures": str(_failure_count(result)),
        "errors": "0",
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="mmtau gate")
    for check in result.checks:
        # Replace control characters, because XML can't represent most of them.
        name, reason = printable(_name(check)), printable(check.reason)
        details = printable(" ".join([check.reason, *_tested(result)]))
        case = ElementTree.SubElement(suite, "testcase", classname="mmtau.gate", name=name)
        if check.passed:
            ElementTree.SubElement(case, "system-out").text = details
        else:
            kind = "missing evidence" if check.lacks_evidence else "not met"
            ElementTree.SubElement(case, "failure", message=reason, type=kind).text = details
    if result.cautions:
        ElementTree.SubElement(suite, "system-out").text = printable(" ".join(result.cautions))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _tested(result: GateResult) -> list[str]:
    return scope.sentences(result.scope) if result.scope else []


def _conclusion(result: GateResult) -> str:
    checks = counted(len(result.checks), "check")
    if result.passed:
        return f"The gate passed, on {checks}."
    failed = f"The gate failed, on {_failure_count(result)} of {checks}."
    unproven = sum(check.lacks_evidence for check in result.checks)
    if unproven == _failure_count(result):
        return f"{failed} It failed for want of evidence."
    if unproven:
        return f"{failed} Of those, {unproven} failed for want of evidence."
    return failed


def _failure_count(result: GateResult) -> int:
    return sum(not check.passed for check in result.checks)


def _name(check: GateCheck) -> str:
    return f"{check.requirement} in {check.condition}" if check.condition else check.requirement


def _title(check: GateCheck) -> str:
    """The check's name for a reader. JUnit keeps `_name`, by which a CI server tracks a test."""
    return f"{_subject(check)} in {check.condition}" if check.condition else _subject(check)


def _subject(check: GateCheck) -> str:
    return _PLAIN_SUBJECTS.get(check.requirement, check.requirement)


def _outcome(check: GateCheck) -> str:
    return "pass" if check.passed else "FAIL"
