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
"""Don't rename this file: existing runs store the section under this name."""


class ExtraSection(BaseModel, frozen=True):
    """Sentences and tables that the page shows before its other sections."""

    name: str
    """A one-word name, used in the navigation bar and in links to the section."""
    title: str
    sentences: list[str]
    tables: list[Table]

    def save(self, run: Path) -> None:
        """Writes the section into the run's folder, with the field names that stored runs use."""
        write_file(run / _FILE_NAME, [self.model_dump_json(by_alias=True)])


def read_extra_section(run: Path) -> ExtraSection | None:
    """The section that was saved in the run's folder, if there is one."""
    path = run / _FILE_NAME
    return validate(ExtraSection, read_json(path), path) if path.exists() else None
