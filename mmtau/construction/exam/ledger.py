"""Counts the questions, practice runs and money that the developer has used, in ledger.json.

Questions go to the "client", the simulated business owner, who answers with a policy rule.
"""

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
    """A question that the developer asked the simulated business owner."""

    text: str
    rule: str | None
    """The id of the rule that the owner answered with, or None."""


class _Spending(BaseModel):
    questions: list[Question] = []
    practice_runs: NonNegativeInt = 0
    spent: NonNegativeFloat = 0


class Ledger:
    """What the developer has used up. It is saved at every change, so it survives a restart."""

    def __init__(self, folder: Path) -> None:
        self._path = path = folder / "ledger.json"
        self.entries = validate(_Spending, read_json(path), path) if path.exists() else _Spending()

    @property
    def rules_told(self) -> set[str]:
        """The ids of the rules that the business owner has told the developer."""
        return {question.rule for question in self.entries.questions if question.rule}

    def add(self, *questions: Question, practice_runs: int = 0, spent: float = 0) -> None:
        self.entries.questions += questions
        self.entries.practice_runs += practice_runs
        self.entries.spent += spent
        write_file(self._path, [self.entries.model_dump_json(indent=1)])


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """Locks the examiner's folder, and gives its ledger.

    The lock keeps `serve` and `score` from running together, which would let an agent ask questions
    during its exam.
    """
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
