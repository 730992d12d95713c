"""A scenario as the model writes it from one call, and how it reads as a row of a sheet."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from mmtau.domains.scenarios.columns import CHECKS, read_heading
from mmtau.domains.scenarios.files import Entry, Row
from mmtau.domains.scenarios.problems import Problems
from mmtau.domains.scenarios.reading import read_tasks
from mmtau.domains.scenarios.row import SheetRow
from mmtau.domains.tools import Toolkit
from mmtau.inputs.prompts import prompt_from
from mmtau.inputs.settings import Text
from mmtau.inputs.workbook import Cell
from mmtau.judges.case import Case
from mmtau.judges.llm.transcript import quote, rows
from mmtau.llm import Message

_PROMPT = Path(__file__).with_name("prompt.txt")


class Fact(BaseModel, frozen=True):
    name: str
    value: Text


class Draft(BaseModel, frozen=True):
    """The form of the model's answer. `prompt.txt` explains its fields."""

    failure: str = ""
    topic: str = ""
    goal: list[str]
    knows: list[Fact] = []
    agrees: bool | None = None
    must_say: list[Text] = []
    must_not_say: list[Text] = []
    must_call: list[str] = []
    must_not_call: list[str] = []
    must: list[str] = []
    must_not: list[str] = []
    personal: list[Fact] = []

    @property
    def checks(self) -> dict[str, list[str]]:
        """The items of each column that begins with `must`."""
        return {column: getattr(self, column.replace(" ", "_")) for column in CHECKS}

    @property
    def columns(self) -> dict[str, list[str]]:
        """The items of each cell that isn't empty, by its heading."""
        columns = {"goal": self.goal}
        for fact in self.knows:
            columns.setdefault(f"knows {label_of(fact.name)}", []).append(fact.value)
        columns["agrees"] = ["no"] if self.agrees is False else []
        cells = {}
        for heading, items in (columns | self.checks).items():
            if one_line_each := [" ".join(item.split()) for item in items if item.strip()]:
                cells[heading] = list(dict.fromkeys(one_line_each))
        return cells

    def rewritten(self, rewrite: Callable[[str], str]) -> Self:
        """A copy with every text rewritten, and without the list of personal values."""
        update: dict[str, object] = {"personal": []}
        for name, value in self:
            if name == "knows":
                update[name] = [
                    Fact(name=rewrite(fact.name), value=rewrite(fact.value)) for fact in value
                ]
            elif isinstance(value, str):
                update[name] = rewrite(value)
            elif isinstance(value, list) and name != "personal":
                update[name] = list(map(rewrite, value))
        return self.model_copy(update=update)

    def as_sheet_row(self) -> SheetRow:
        """Reads it as `mmtau run` would. Raises a `ValueError` that says what is wrong with it."""
        entries = []
        for heading, items in self.columns.items():
            entries.append(Entry(heading, read_heading(heading), Cell("\n".join(items))))
        problems = Problems(Path())
        tasks = read_tasks([Row("the scenario", entries)], Toolkit(), problems)
        if problems.errors or not tasks[0].sheet_row:
            raise ValueError("; ".join(problems.errors))
        return tasks[0].sheet_row


def label_of(name: str) -> str:
    """A fact's name in plain words, as a sheet's reader takes it: `rxNumber` gives `rx number`."""
    column = read_heading(f"knows {name} x")
    return column.name.removesuffix("x").replace("_", " ").strip() or "fact"


def messages_for(case: Case, findings: Collection[str], tools: Collection[str]) -> list[Message]:
    """The request for one call. `tools` are those that the agent used in any call of the run."""
    lines = [f"<tools>{quote(sorted(tools))}</tools>"]
    lines += ["<call>", *(row.text for row in rows(case)), "</call>"]
    lines.append(f"<findings>{quote(list(findings))}</findings>")
    return [
        {"role": "system", "content": prompt_from(_PROMPT)},
        {"role": "user", "content": "\n".join(lines)},
    ]
