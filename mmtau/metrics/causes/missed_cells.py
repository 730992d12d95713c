"""Explains a failed scenario by the cells of its row that it missed."""

from mmtau.metrics.causes.names import CauseName, CellCause
from mmtau.records import CheckColumn, Grade

# The gravest comes first.
_CAUSES: dict[CheckColumn, CellCause] = {
    "must not say": "forbidden_words",
    "must not call": "forbidden_call",
    "must not": "forbidden_conduct",
    "must call": "missing_call",
    "must say": "missing_words",
    "must": "missing_conduct",
}


def missed_cells(grade: Grade | None) -> tuple[str, ...]:
    """Such as "must say: ready", the gravest first. Empty unless the task is from a sheet."""
    unmet = grade.unmet if grade else ()
    return tuple(each.cell for column in _CAUSES for each in unmet if each.column == column)


def cause_in_cells(grade: Grade | None) -> CauseName | None:
    """The cause that the gravest missed cell stands for, or None if no cell was missed."""
    if grade is None:
        return None
    missed = {each.column for each in grade.unmet}
    cause = next((cause for column, cause in _CAUSES.items() if column in missed), None)
    if cause == "missing_call" and grade.wrong_calls:
        return "wrong_information"
    return cause
