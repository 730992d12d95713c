"""What the developer has used up. It is written at every change, so a restart forgets nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
from pydantic import BaseModel, NonNegativeFloat, NonNegativeInt

from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.report.files import write_file


class Question(BaseModel, frozen=True):
    text: str
    rule: str | None
    """The one that the client told."""


class _Entries(BaseModel):
    questions: list[Question] = []
    practice_runs: NonNegativeInt = 0
    spent: NonNegativeFloat = 0


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._path = path = folder / "ledger.json"
        self.entries = validate(_Entries, read_json(path), path) if path.exists() else _Entries()

    @property
    def told(self) -> set[str]:
        return {question.rule for question in self.entries.questions if question.rule}

    def add(self, *questions: Question, practice_runs: int = 0, spent: float = 0) -> None:
        self.entries.questions += questions
        self.entries.practice_runs += practice_runs
        self.entries.spent += spent
        write_file(self._path, [self.entries.model_dump_json(indent=1)])


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """For one command at a time: an agent under examination mustn't find the desk still open."""
    lock = filelock.FileLock(folder / "ledger.lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise InputError(f"{folder} is in use; stop its `mmtau build serve` or `score`") from error
    except OSError as error:
        raise InputError(f"can't write to {folder}: {error.strerror}") from error
    try:
        yield Ledger(folder)
    finally:
        lock.release()
