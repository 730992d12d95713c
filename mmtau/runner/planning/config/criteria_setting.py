"""The config's `criteria`: a file, or the criteria themselves."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from mmtau.errors import InputError
from mmtau.ingest.label_sheet_format import QUESTIONS
from mmtau.inputs.paths import user_path
from mmtau.inputs.spreadsheet import plain_name
from mmtau.judges.criteria.definitions import CallCriterion, parse_criteria, read_criteria
from mmtau.metrics.definitions import METRICS, is_built_in
from mmtau.metrics.kinds.passes import SUCCESS


def _file_or_criteria(given: Any) -> Any:
    if isinstance(given, str | Path):
        return str(given)
    try:
        return parse_criteria(given)
    except InputError as error:
        raise ValueError(str(error)) from error


CriteriaSetting = Annotated[tuple[CallCriterion, ...] | str, BeforeValidator(_file_or_criteria)]


def criteria_in(setting: CriteriaSetting) -> tuple[CallCriterion, ...]:
    """The criteria, read from their file if need be. A name that mmtau uses is refused."""
    criteria = read_criteria(user_path(setting)) if isinstance(setting, str) else setting
    taken = {SUCCESS.name, *QUESTIONS, *(plain_name(each.short) for each in METRICS.values())}
    for criterion in criteria:
        if is_built_in(criterion.name) or criterion.name in taken:
            source = setting if isinstance(setting, str) else "criteria"
            raise InputError(
                f"{source}: '{criterion.name}' is the name of a built-in metric or label; give the "
                "criterion another name"
            )
    return criteria
