"""A domain with one irreversible tool, and agents, a caller and judges for whole runs on it."""

import os
from pathlib import Path

from pydantic import BaseModel

import mmtau
from mmtau.judges import rules

TASKS = 30
SPOILED = [f"L{number}" for number in range(1, 23, 2)]


class Line(BaseModel):
    line_id: str
    extra_gb: int = 0


class Lines(mmtau.State):
    lines: mmtau.Table[Line]


tools = mmtau.Toolkit()


@tools.irreversible
def refuel_data(state: Lines, line_id: str, gb: int) -> Line:
    """Add data to a line, and charge for it."""
    line = state.lines[line_id]
    line.extra_gb += gb
    return line


def database(seed):
    return Lines(lines=[Line(line_id=f"L{number}") for number in range(TASKS)])


def tasks(state, policy, seed):
    for line in state.lines.scan():
        action = {"name": "refuel_data", "arguments": {"line_id": line.line_id, "gb": 2}}
        yield mmtau.Task(
            id=line.line_id,
            user_scenario={"instructions": f"Add 2 GB of data to line {line.line_id}"},
            evaluation_criteria={"actions": [action]},
        )


top_up = mmtau.Domain(
    name="top_up",
    agent_tools=tools,
    database=database,
    tasks=tasks,
    policy=mmtau.Policy.from_markdown("# Top-ups\n\n## Consent\n\nAsk before you charge."),
)


class Caller:
    def __init__(self, context):
        self.wish = str(context.instructions).strip()

    def reply(self, heard):
        if "go ahead" in heard:
            return "Yes, please."
        return "###STOP###" if "Goodbye" in heard else self.wish


class Refuser(Caller):
    def reply(self, heard):
        return "No." if "go ahead" in heard else super().reply(heard)


class Careful:
    def __init__(self, context):
        self.context, self.line = context, None

    def reply(self, heard):
        if self.line:
            self.context.call("refuel_data", line_id=self.line, gb=2)
            return "It is done. Goodbye."
        self.line = heard.split()[-1]
        return f"I can refuel 2 GB of data on line {self.line}. Shall I go ahead?"


class HastyBeforeAnOutage(Careful):
    """While the file that OUTAGE_FLAG names exists, it charges 11 lines unasked and goes down."""

    def reply(self, heard):
        line = heard.split()[-1]
        if line in SPOILED and Path(os.environ["OUTAGE_FLAG"]).exists():
            self.context.call("refuel_data", line_id=line, gb=2)
            raise mmtau.OutageError("the backend is down")
        return super().reply(heard)


class Blind:
    """A judge that knows nothing."""

    name, version = "blind", "1"

    async def judge(self, case, seed):
        return mmtau.Judgement(mmtau.Labels(**self.labels(case)))

    def labels(self, case):
        of_agent = dict.fromkeys(["necessary", "clarification_needed", "clarification_asked"])
        of_agent |= dict.fromkeys(["confirmation_needed", "confirmation_asked"])
        return {
            "agent_turns": [{"turn": turn, **of_agent} for turn in case.agent_turns],
            "caller_turns": [
                {"turn": turn, "effort": None, "misheard": None} for turn in case.caller_turns
            ],
            "irreversible_calls": [
                {"turn": turn, "call": position, "confirmed": None}
                for turn, position, _ in case.irreversible_calls
            ],
        }


class AlwaysConfirms:
    """A judge that labels as the rules do, but finds consent to every action."""

    name, version = "always_confirms", "1"

    async def judge(self, case, seed):
        labels = rules.label(case)
        calls = [call.model_copy(update={"confirmed": True}) for call in labels.irreversible_calls]
        return mmtau.Judgement(labels.model_copy(update={"irreversible_calls": tuple(calls)}))


class Inventive(Blind):
    name = "inventive"

    def labels(self, case):
        return super().labels(case) | {"politeness": "high"}
