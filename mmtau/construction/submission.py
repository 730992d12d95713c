"""A submitted agent: a remote one that is told no policy, and has the API in place of tools."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.exceptions import HTTPException

from mmtau.call.context import Agent, AgentContext, Answer
from mmtau.call.participants.remote import RemoteAgent, is_address
from mmtau.call.participants.tool_server import Admission, ToolServer
from mmtau.construction.api.backend import Backend, Encounters
from mmtau.construction.exam import Exam
from mmtau.construction.gateway import OVERSPENDING, Gateway, Meter
from mmtau.construction.server import HOST, Visit, listening, make_app
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.llm import ModelSettings
from mmtau.records import Conversation, ToolCall, ToolRequest
from mmtau.report.files import write_file

_ENCOUNTERS = "defects"
"""A folder in the run, with a file for each conversation."""


class Submission(RemoteAgent):
    def __init__(
        self, settings: ModelSettings, exam: Exam, gateway: Gateway, run: Path, port: int = 0
    ) -> None:
        if not is_address(settings.model):
            raise InputError(f"a submission is named by its address, such as http://{HOST}:8200")
        super().__init__(settings)
        if self._url.host not in (HOST, "::1", "localhost"):
            raise InputError(f"{self.name} isn't on loopback, so it couldn't reach the API")
        self.tools = self._premises = _Premises(exam.domain, gateway, port)
        self._exam, self._run = exam, run

    def __call__(self, seat: AgentContext) -> Agent:
        seat.policy = ""
        examined = _Examined(super().__call__(seat), seat, self._exam, self._run)
        self._premises.examined[id(seat)] = examined
        seat.cleanup.callback(self._premises.examined.pop, id(seat))
        return examined


def encounters_of(conversation: Conversation, run: Path) -> Encounters:
    """Its calls' ids lead to what the API noted of it."""
    calls = (
        call for turn in conversation.turns if turn.speaker == "agent" for call in turn.tool_calls
    )
    if not (first := next(calls, None)):
        return Encounters(met=[], unhandled=[])
    path = _notes(run, first.id.rpartition("_")[0])
    return validate(Encounters, read_json(path), path)


def _notes(run: Path, visit_name: str) -> Path:
    return run / _ENCOUNTERS / f"{visit_name}.json"


class _Examined:
    """One conversation, whose API calls go through its seat, and so into its record."""

    admission: Admission

    def __init__(self, remote: Agent, seat: AgentContext, exam: Exam, run: Path) -> None:
        self._remote, self._seat, self._calls = remote, seat, 0
        self._name = f"{'voice' if seat.on_call else 'text'}_{seat.seed}"
        backend = Backend(self._call, exam.defects, exam.business.today)
        self.visit = Visit(backend, Meter(OVERSPENDING * exam.terms.budget))
        seat.cleanup.push_async_callback(self._settle, run)

    async def reply(self, heard: str) -> str | Answer:
        meter = self.visit.meter
        meter.waited = 0
        try:
            return await self._remote.reply(heard)
        finally:
            # Unlike other remote agents, it gains no time by saying that it is busy.
            self._seat.waited = meter.waited
            if meter.fault:
                raise meter.fault

    def _call(self, request: ToolRequest) -> ToolCall:
        self._calls += 1
        self.admission.calls += 1
        named = request.model_copy(update={"id": f"{self._name}_{self._calls}"})
        try:
            return self._seat.call_all([named], "")[0]
        except BaseException as error:  # The loop keeps the error, and raises it itself.
            self.admission.ended.set_result(None)
            raise HTTPException(410, "the conversation is over") from error

    async def _settle(self, run: Path) -> None:
        """What the agent says that it used counts for nothing."""
        await asyncio.gather(*self.visit.meter.running)
        self._seat.usage = self.visit.meter.usage
        write_file(_notes(run, self._name), [self.visit.backend.encounters.model_dump_json()])


class _Premises(ToolServer):
    """Serves the API and the gateway where other remote agents get MCP."""

    def __init__(self, domain: str, gateway: Gateway, port: int) -> None:
        super().__init__(HOST, port)
        self.examined: dict[int, _Examined] = {}
        self._app = make_app(domain, self._admit, gateway)

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[str]:
        async with listening(self._app, self._port) as address:
            yield address

    def _admit(self, token: str) -> Visit | None:
        admission = self._admissions.get(token)
        if not admission or admission.ended.done():
            return None
        examined = self.examined[id(admission.context)]
        examined.admission = admission
        return examined.visit
