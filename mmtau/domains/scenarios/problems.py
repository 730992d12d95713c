"""Collects what is wrong with a sheet, so that all of it can be reported at once."""

from dataclasses import dataclass, field
from pathlib import Path

from mmtau.errors import InputErrors
from mmtau.wording import counted

MOST_SHOWN = 200


@dataclass
class Problems:
    """A sheet's errors, which stop a run, and its warnings, which don't."""

    path: Path
    errors: list[str] = field(default_factory=list)
    _places_by_warning: dict[str, list[str]] = field(default_factory=dict)

    def add(self, where: str, problem: object) -> None:
        self.errors.append(f"{where}: {problem}")

    def warn(self, where: str, warning: str) -> None:
        """Adds a warning. One that applies to many cells is given once."""
        self._places_by_warning.setdefault(warning, []).append(where)

    @property
    def warnings(self) -> list[str]:
        sentences = []
        for warning, (first, *others) in self._places_by_warning.items():
            more = f" and {len(others):,} more" if others else ""
            sentences.append(f"{self.path.name}, {first}{more}: {warning}.")
        return sentences

    def raise_any(self) -> None:
        errors = list(dict.fromkeys(self.errors))
        if len(errors) == 1:
            raise InputErrors([f"{self.path}, {errors[0]}"])
        if errors:
            heading = f"{self.path} has {counted(len(errors), 'problem')}"
            if len(errors) > MOST_SHOWN:
                heading += f", of which these are the first {MOST_SHOWN}"
            raise InputErrors([f"{heading}:", *(f"  {each}" for each in errors[:MOST_SHOWN])])
