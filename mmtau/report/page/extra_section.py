"""A section that another command, such as `mmtau build`, adds to a run's report.

It is kept as a file in the run's folder, so that it is still there when the page is written again.
"""

from pathlib import Path

from pydantic import BaseModel

from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.report.files import write_file
from mmtau.report.table import Table

_FILE_NAME = "annex.json"
"""Stored runs have it under this name."""


class ExtraSection(BaseModel, frozen=True):
    """Sentences and tables that the page shows before its other sections."""

    name: str
    """One word, for the navigation bar and the address."""
    title: str
    sentences: list[str]
    tables: list[Table]

    def save(self, run: Path) -> None:
        """Writes it into the run's folder."""
        write_file(run / _FILE_NAME, [self.model_dump_json()])


def read_extra_section(run: Path) -> ExtraSection | None:
    """The section that was saved in the run's folder, if there is one."""
    path = run / _FILE_NAME
    return validate(ExtraSection, read_json(path), path) if path.exists() else None
