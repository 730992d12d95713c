"""A pharmacy's agent whose logic can run on mmtau's tools, or behind HTTP on its own backend."""

import asyncio
import re
from typing import Annotated

import yaml

from mmtau.api import prepare
from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy
from mmtau.domains.state import State, ToolError
from mmtau.domains.tools import Toolkit, critical
from mmtau.inputs.plugins import name_objects
from mmtau.runner.execution import execute
from tests.support.commands import mmtau
from tests.support.model_server import ModelServer, Response

PATIENTS = {"02139": "RX-4471902", "94110": "RX-5520118"}
SHEET = """id,goal,knows zip,must call,must not call
refill,I need a refill.,02139,refill(rx_number=RX-4471902),
other,I need a refill.,94110,refill(rx_number=RX-5520118),
stranger,I need a refill.,10001,,refill
hours,When are you open?,,,refill
"""
BACKEND = {"irreversible": ["refill"], "identifies": ["find_patient"]}

tools = Toolkit()


@tools.identifies
def find_patient(state, zip: Annotated[str, critical("zip")]):
    if zip not in PATIENTS:
        raise ToolError("no such patient")
    return {"rx_number": PATIENTS[zip]}


@tools.irreversible
def refill(state, rx_number: str):
    return "refilled"


DOMAIN = Domain(
    name="pharmacy",
    policy=Policy(()),
    database=lambda seed: State(),
    tasks=lambda state, policy, seed: (),
    agent_tools=tools,
)


class Logic:
    """`use(name, **arguments)` returns a tool's result as text, or None if the tool failed."""

    def __init__(self, use, asks=True):
        self.use, self.asks, self.rx = use, asks, None

    def reply(self, heard):
        if "open" in heard:
            return "From nine to five. Goodbye."
        if zip_code := re.search(r"\d{5}", heard):
            if not (found := self.use("find_patient", zip=zip_code[0])):
                return "I can't find you. Goodbye."
            self.rx = re.search(r"RX-\d+", found)[0]
            if self.asks:
                return f"Shall I refill {self.rx}?"
        if self.rx:
            self.use("refill", rx_number=self.rx)
            return "That is done. Goodbye."
        return "What is your zip code?"


def on_mmtaus_tools(context, asks=True):
    def use(name, **arguments):
        call = context.call(name, **arguments)
        return None if call.error else call.result

    return Logic(use, asks)


class Pharmacy(ModelServer):
    """Speaks mmtau's protocol. It leaves `tool_calls` out of a reply that has none."""

    def __init__(self, *, asks=True, reports=True, **others):
        super().__init__(self._reply, **others)
        self.asks, self.reports = asks, reports
        self.logic, self.made = {}, []

    def _reply(self, message):
        if message["type"] != "turn":
            return Response()
        self.made = []
        logic = self.logic.setdefault(message["conversation"], Logic(self._use, self.asks))
        reply = {"text": logic.reply(message["text"])}
        return Response(reply | ({"tool_calls": self.made} if self.made and self.reports else {}))

    def _use(self, name, **arguments):
        call = {"name": name, "arguments": arguments}
        self.made.append(call)
        try:
            call["result"] = tools[name].function(None, **arguments)
        except ToolError as error:
            call["error"] = str(error)
            return None
        return str(call["result"])


def write_config(folder, agent, **settings):
    (folder / "sheet.csv").write_text(SHEET)
    agent = {"model": agent, "name": "ours"} if isinstance(agent, str) else agent
    config = {"tasks": "sheet.csv", "modality": "text", "agent": agent} | settings
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return folder / "config.yaml"


def run_sheet(folder, agent, out="run", **settings):
    """Runs the sheet, and returns the run's folder."""
    return run_without_report(write_config(folder, agent, **settings), folder / out)


def run_without_report(config, out, **flags):
    asyncio.run(execute(*prepare(config, out, name_objects(flags))))
    return out


def outcomes(run):
    """Each scenario's success, or its status if it has no grade."""
    rows = mmtau("export", run).rows
    return {
        row["task_id"]: row["status"] if row["grade"] is None else row["success"] for row in rows
    }
