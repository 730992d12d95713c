"""A domain in one file: a clinic's appointments.

mmtau tasks verify --domain examples/clinic/clinic.py:clinic
"""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Annotated

from pydantic import BaseModel

from mmtau import Domain, Policy, State, Table, Task, ToolError, Toolkit, critical

NOW = datetime(2026, 3, 2, 9)


class Patient(BaseModel):
    patient_id: str
    phone: str
    birth_date: date


class Slot(BaseModel):
    slot_id: str
    doctor: str
    starts: datetime
    room: int
    patient_id: str | None = None


class Clinic(State):
    patients: Table[Patient]
    slots: Table[Slot]


tools = Toolkit()


@tools.identifies
def find_patient(
    clinic: Clinic,
    phone: Annotated[str, critical("phone")],
    birth_date: Annotated[date, critical("birth_date")],
) -> dict[str, object]:
    """Find a patient and their appointments.

    Args:
        phone: Such as 212-555-0100.
        birth_date: Such as 1980-01-31.
    """
    for patient in clinic.patients.scan():
        if (patient.phone, patient.birth_date) == (phone, birth_date):
            booked = [slot for slot in clinic.slots.scan() if slot.patient_id == patient.patient_id]
            return {"patient": patient, "appointments": booked}
    raise ToolError("no such patient")


@tools.read
def free_slots(clinic: Clinic, doctor: str) -> list[Slot]:
    """List a doctor's free slots, the earliest first.

    Args:
        doctor: The dentist, the dermatologist or the optician.
    """
    return [s for s in clinic.slots.scan() if s.doctor in doctor.lower() and not s.patient_id]


@tools.write
def book(clinic: Clinic, slot_id: str, patient_id: str) -> Slot:
    """Give a free slot to a patient."""
    slot = clinic.slots[slot_id]
    if slot.patient_id:
        raise ToolError("the slot is taken")
    slot.patient_id = clinic.patients[patient_id].patient_id
    return slot


@tools.irreversible
def cancel(clinic: Clinic, slot_id: str) -> Slot:
    """Free a booked slot. Someone else may take it at once."""
    slot = clinic.slots[slot_id]
    slot.patient_id = None
    return slot


@tools.read
def transfer_to_human_agents(clinic: Clinic, summary: str) -> str:
    """Hand the call to a receptionist."""
    return "Transfer successful"


def database(seed: int) -> Clinic:
    luck = Random(seed)
    patients = [
        Patient(
            patient_id=f"P{number}",
            phone=f"212-555-01{number}",
            birth_date=date(1950, 1, 1) + timedelta(days=luck.randrange(20_000)),
        )
        for number in luck.sample(range(10, 100), 12)
    ]
    slots = [
        Slot(
            slot_id=f"S{day}{hour}",
            doctor=doctor,
            starts=NOW.replace(hour=hour) + timedelta(days=day),
            room=luck.randrange(101, 400),
        )
        for day in range(5)
        for hour, doctor in enumerate(["dentist", "dermatologist", "optician"] * 2, start=10)
    ]
    for patient, slot in zip(patients, luck.sample(slots, 12), strict=True):
        slot.patient_id = patient.patient_id
    return Clinic.model_validate({"patients": patients, "slots": slots})


def tasks(clinic: Clinic, policy: Policy, seed: int) -> Iterator[Task]:
    notice = timedelta(hours=policy.number("notice_hours"))
    for slot in clinic.slots.scan():
        if not slot.patient_id:
            continue
        patient, wish = clinic.patients[slot.patient_id], f"Cancel your visit to the {slot.doctor}."
        if slot.starts - NOW >= notice:
            action = {"name": "cancel", "arguments": {"slot_id": slot.slot_id}}
            yield task("cancel", patient, wish, actions=[action])
        else:
            yield task("too_late", patient, wish, actions=[], communicate_info=[slot.room])
        if free := free_slots(clinic, slot.doctor):
            arguments = {"slot_id": free[0].slot_id, "patient_id": patient.patient_id}
            wish = f"Book one more visit to the {slot.doctor}, as early as possible."
            yield task("book", patient, wish, actions=[{"name": "book", "arguments": arguments}])


def task(intent: str, patient: Patient, wish: str, **criteria: object) -> Task:
    known = f"Your phone number is {patient.phone}, and you were born on {patient.birth_date}."
    return Task.model_validate(
        {
            "id": f"{intent}_{patient.patient_id}",
            "intent": intent,
            "user_scenario": {"instructions": f"{wish} {known} If you are refused, accept it."},
            "evaluation_criteria": criteria,
            "strict": True,
        }
    )


clinic = Domain(
    name="clinic",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=database,
    tasks=tasks,
    agent_tools=tools,
)
