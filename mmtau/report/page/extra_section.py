"""A section that another command adds to a run's report, and that outlasts its rewriting."""

from pathlib import Path

from pydantic import BaseModel

from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.report.files import write_file
from mmtau.report.table import Table

_FILE_NAME = "annex.json"


class ExtraSection(BaseModel, frozen=True):
    name: str
    title: str
    sentences: list[str]
    tables: list[Table]

    def save(self, run: Path) -> None:
        write_file(run / _FILE_NAME, [self.model_dump_json()])


def read_extra_section(run: Path) -> ExtraSection | None:
    path = run / _FILE_NAME
    return validate(ExtraSection, read_json(path), path) if path.exists() else None
