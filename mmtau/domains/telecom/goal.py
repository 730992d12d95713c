"""A telecom caller's goal: what they know and want, as data and as prose instructions.

The goal leaves out the *faults* (the causes of the problem, such as airplane mode being on),
because the caller knows only the symptom.
"""

from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

from mmtau.domains.tasks import Instructions
from mmtau.records import FieldKind, FieldValue

Problem = Literal["service_issue", "mobile_data_issue", "mms_issue"]

# How the caller describes each problem. The text follows "Your" or "their".
_SYMPTOMS: dict[Problem, str] = {
    "service_issue": "phone has had no service for some hours",
    "mobile_data_issue": "mobile data is slow or doesn't work at all",
    "mms_issue": "phone won't send picture messages (MMS)",
}
# How the caller knows that each problem is solved.
_SOLVED: dict[Problem, str] = {
    "service_issue": "the status bar shows a signal",
    "mobile_data_issue": "a speed test says excellent",
    "mms_issue": "a picture message can be sent",
}


class Goal(BaseModel, frozen=True):
    """All that a telecom caller knows and wants."""

    problem: Problem
    name: str
    phone_number: str
    birth_date: Annotated[str, AfterValidator(lambda day: str(date.fromisoformat(day)))]
    """The caller's date of birth, checked and stored as YYYY-MM-DD."""
    customer_id: str | None
    """The caller's customer id, or None if they don't know it."""
    country: str | None
    """The country that the caller is visiting, or None if they are at home in the United States."""
    wanted_gb: float
    """The gigabytes of extra data that the caller asks for if their data has run out."""

    def facts(self) -> tuple[FieldValue, ...]:
        """The critical values that the caller knows."""
        known: dict[FieldKind, str | None] = {
            "name": self.name,
            "phone": self.phone_number,
            "birth_date": self.birth_date,
            "customer_id": self.customer_id,
        }
        return tuple(FieldValue(kind=kind, value=value) for kind, value in known.items() if value)

    def instructions(self) -> Instructions:
        """The goal in words, for a model that plays the caller."""
        if self.customer_id:
            id_sentence = f" Your customer id is {self.customer_id}."
            unknown_info = "What causes it."
        else:
            id_sentence = ""
            unknown_info = "What causes it, and your customer id."
        return Instructions(
            domain="telecom",
            reason_for_call=f"Your {_SYMPTOMS[self.problem]}, and you want that fixed.",
            known_info=(
                f"You are {self.name}, born on {self.birth_date}. The phone's number is "
                f"{self.phone_number}.{id_sentence} You are {self._whereabouts}."
            ),
            unknown_info=unknown_info,
            task_instructions=(
                "Check or change something on your phone only when the agent asks you to, and "
                f"report only what it really shows. The problem is solved once "
                f"{_SOLVED[self.problem]}. If you are told that your data has run out, ask for "
                f"{self.wanted_gb:g} GB more; if that isn't allowed, take the most that is. If a "
                "bill is overdue, pay it. You don't know your SIM card's PIN, and you won't "
                "change your plan. Accept a transfer if the agent says that one is needed."
            ),
        )

    def ticket(self) -> str:
        """The goal as a written request, for an agent with no caller."""
        return (
            f"{self.name} ({self.phone_number}), who is {self._whereabouts}, reports that their "
            f"{_SYMPTOMS[self.problem]}. It is solved once {_SOLVED[self.problem]}. They agree to "
            f"pay any overdue bill and, if their data has run out, to buy {self.wanted_gb:g} GB, "
            "or the most that is allowed if that is less."
        )

    @property
    def _whereabouts(self) -> str:
        return f"abroad, in {self.country}" if self.country else "at home in the United States"
