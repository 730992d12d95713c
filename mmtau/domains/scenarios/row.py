"""What a row of a sheet says: what its caller knows, and what the agent must and must not do."""

import re
from typing import Literal

from pydantic import BaseModel

from mmtau import fields
from mmtau.inputs.spreadsheet import plain_name
from mmtau.records import CheckColumn, FieldKind

NAME_OF_AN_ID = re.compile(r"(^|_)(id|number|no|nr|code|zip|postcode|pin|ref|reference|phone)$")
# Other names that people give to the built-in kinds.
_NAMES_OF_KINDS = {
    "birth_date": ("date_of_birth", "dob", "birthday", "birthdate"),
    "zip": ("zip_code", "zipcode"),
    "phone": ("phone_number", "telephone", "mobile_number"),
    "email": ("email_address", "e_mail"),
    "name": ("full_name", "first_name", "last_name", "surname"),
    "address": ("street_address",),
    "money": ("price",),
}


def kind_for(name: str) -> FieldKind:
    """The kind of the values in the column `knows NAME`. Most names are their own kind."""
    if name in fields.critical_kinds():
        return name
    for kind, names in _NAMES_OF_KINDS.items():
        if name in names:
            return kind
    return "date" if name.endswith("_date") else name


class Known(BaseModel, frozen=True):
    """A fact that the caller has."""

    name: str
    """The NAME of its column, such as "date_of_birth"."""
    kind: FieldKind
    value: str

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


class Expectation(BaseModel, frozen=True):
    """One item of a cell such as `must say`."""

    column: CheckColumn
    text: str
    tool: str = ""
    """The tool's name, for `must call` and `must not call`."""
    arguments: dict[str, str] = {}

    @property
    def forbids(self) -> bool:
        return self.column.startswith("must not")

    @property
    def about(self) -> Literal["words", "tools", "conduct"]:
        """What is checked. A grader model decides conduct, and the record decides the others."""
        if self.column.endswith("say"):
            return "words"
        return "tools" if self.column.endswith("call") else "conduct"

    @property
    def assertion(self) -> str:
        """A `must` or `must not` item as a statement that the grader finds true or false."""
        if self.forbids:
            return f"The agent never did the following, which is forbidden: {self.text}"
        return f"The agent did the following, which is required: {self.text}"


class CallerScript(BaseModel, frozen=True):
    """The caller's side of a row, as data. It is the task's `goal`."""

    requests: tuple[str, ...]
    """The lines of the `goal` cell."""
    knows: tuple[Known, ...] = ()
    agrees: bool | None = None
    """Whether the caller says yes to what the agent proposes, if the row has that column."""


class SheetRow(BaseModel, frozen=True):
    """The part of a task that only a sheet can give."""

    knows: tuple[Known, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def needs_action(self) -> bool:
        """Whether the agent has to say or do something to pass."""
        return any(not each.forbids for each in self.expectations)

    @property
    def passes_when_idle(self) -> bool:
        """Whether it only forbids things, so that an agent that does nothing passes."""
        return bool(self.expectations) and not self.needs_action

    def kind_of(self, argument: str) -> FieldKind | None:
        """The kind of a tool's argument that is named like a `knows` column or like a kind."""
        name = plain_name(argument)
        for known in self.knows:
            if name in (known.name, known.kind):
                return known.kind
        kind = kind_for(name)
        return kind if kind in fields.critical_kinds() else None
