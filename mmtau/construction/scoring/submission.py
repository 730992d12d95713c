"""Connects a submission (the agent that the developer built) to a run.

A submission is a remote agent that is given no policy. In place of tools, it gets the business's
API, which has deliberate flaws (defects), and the gateway, a proxy to the models that it may use.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.exceptions import HTTPException

from mmtau.call.context import Agent, AgentContext, Answer
from mmtau.call.participants.remote import RemoteAgent, is_address
from mmtau.call.participants.tool_server import OpenTurn, ToolServer
from mmtau.construction.api.backend import Backend, DefectLog
from mmtau.construction.exam.definition import Exam
from mmtau.construction.server.app import HOST, Session, make_app, serve_app
from mmtau.construction.server.gateway import MAX_BUDGETS_PER_CONVERSATION, CostMeter, Gateway
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.llm import ModelSettings
from mmtau.records import Conversation, ToolCall, ToolRequest
from mmtau.report.files import write_file

_DEFECT_LOGS = "defects"
"""The subfolder of the run that has each conversation's `DefectLog`."""


class Submission(RemoteAgent):
    """Makes the agent for each conversation, and serves the API and the gateway to it."""

    def __init__(
        self, settings: ModelSettings, exam: Exam, gateway: Gateway, run: Path, port: int = 0
    ) -> None:
        if not is_address(settings.model):
            raise InputError(f"a submission is named by its address, such as http://{HOST}:8200")
        super().__init__(settings)
        if self._url.host not in (HOST, "::1", "localhost"):
            raise InputError(f"{self.name} isn't on loopback, so it couldn't reach the API")
        self.tools = self._api_server = _ApiServer(exam.domain, gateway, port)
        self._exam, self._run = exam, run

    def __call__(self, context: AgentContext) -> Agent:
        context.policy = ""
        conversation = _SubmissionConversation(
            super().__call__(context), context, self._exam, self._run
        )
        self._api_server.conversations[id(context)] = conversation
        context.cleanup.callback(self._api_server.conversations.pop, id(context))
        return conversation


def read_defect_log(conversation: Conversation, run: Path) -> DefectLog:
    """Reads what the API logged about its defects during a stored conversation."""
    for turn in conversation.turns:
        if turn.speaker == "agent" and turn.tool_calls:
            # A tool call's id is the log's name, an underscore and a number.
            name = turn.tool_calls[0].id.rpartition("_")[0]
            path = _defect_log_path(run, name)
            return validate(DefectLog, read_json(path), path)
    return DefectLog(triggered=[], unhandled=[])


def _defect_log_path(run: Path, conversation_name: str) -> Path:
    return run / _DEFECT_LOGS / f"{conversation_name}.json"


class _SubmissionConversation:
    """The agent in one conversation. Its API requests are run and recorded as tool calls."""

    open_turn: OpenTurn

    def __init__(self, remote: Agent, context: AgentContext, exam: Exam, run: Path) -> None:
        self._remote, self._context, self._tool_calls = remote, context, 0
        self._name = f"{'voice' if context.on_call else 'text'}_{context.seed}"
        backend = Backend(self._call_tool, exam.defects, exam.business.today)
        self.session = Session(backend, CostMeter(MAX_BUDGETS_PER_CONVERSATION * exam.terms.budget))
        context.cleanup.push_async_callback(self._finish, run)

    async def reply(self, heard: str) -> str | Answer:
        meter = self.session.meter
        meter.waited = 0
        try:
            return await self._remote.reply(heard)
        finally:
            # Only time spent waiting at the gateway is subtracted from the agent's reply time.
            # Delays from the agent itself answering "busy" still count.
            self._context.waited = meter.waited
            if meter.fault:
                raise meter.fault

    def _call_tool(self, request: ToolRequest) -> ToolCall:
        self._tool_calls += 1
        self.open_turn.calls += 1
        named = request.model_copy(update={"id": f"{self._name}_{self._tool_calls}"})
        try:
            return self._context.call_all([named], "")[0]
        except BaseException as error:  # The conversation's own loop raises this error too.
            self.open_turn.ended.set_result(None)
            raise HTTPException(410, "the conversation is over") from error

    async def _finish(self, run: Path) -> None:
        """Saves the defect log, and replaces the usage that the agent reported with the meter's."""
        await asyncio.gather(*self.session.meter.running)
        self._context.usage = self.session.meter.usage
        log = self.session.backend.defect_log
        write_file(_defect_log_path(run, self._name), [log.model_dump_json()])


class _ApiServer(ToolServer):
    """Serves the API and the gateway, in place of the MCP server that other remote agents get."""

    def __init__(self, domain: str, gateway: Gateway, port: int) -> None:
        super().__init__(HOST, port)
        self.conversations: dict[int, _SubmissionConversation] = {}
        self._app = make_app(domain, self._find_session, gateway)

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[str]:
        async with serve_app(self._app, self._port) as address:
            yield address

    def _find_session(self, token: str) -> Session | None:
        open_turn = self._open_turns.get(token)
        if not open_turn or open_turn.ended.done():
            return None
        conversation = self.conversations[id(open_turn.context)]
        conversation.open_turn = open_turn
        return conversation.session
