"""Lets a bot use the domain's tools, or report its own tool calls, for the length of one call."""

import asyncio
import secrets
from collections.abc import Sequence

from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from mmtau.call.context import ConversationOver, ParticipantError
from mmtau.call.participants.remote.http_client import masked
from mmtau.call.participants.tool_server import REPORT_PATH, OpenTurn, ToolServer
from mmtau.call.session import Session

LATE_REPORT_SECONDS = 1.0
"""How long reports are still taken after a call, for an action that was under way at its end."""
_MAX_REPORT_MEGABYTES = 1


class ToolAccess:
    """One call's token for the tool server. Its methods run on the run's main loop."""

    _turn: OpenTurn

    def __init__(self, server: ToolServer, public_url: str | None, session: Session) -> None:
        self._server, self._public_url, self._session = server, public_url, session
        self.token = secrets.token_urlsafe(32)

    async def open(self, call_secrets: Sequence[str]) -> dict[str, str]:
        """Accepts the token until the conversation is over. Returns the stream's parameters.

        The secrets are masked in whatever the bot sends.
        """
        context = self._session.agent_context
        local_url = await context.cleanup.enter_async_context(self._server.in_use())
        self._turn = context.cleanup.enter_context(self._server.open_turn(self.token, context))
        self._turn.secrets = [self.token, *call_secrets]
        self._turn.take_report = self._take_report
        context.cleanup.push_async_callback(self._wait_for_late_reports)
        url = self._public_url or local_url
        return {
            "mmtau_conversation": context.conversation,
            "mmtau_token": self.token,
            "mmtau_tools_url": url,
            "mmtau_report_url": url.rstrip("/") + REPORT_PATH,
        }

    async def _wait_for_late_reports(self) -> None:
        outcome = self._session.outcome
        if outcome and outcome[0].is_finished:
            await asyncio.sleep(LATE_REPORT_SECONDS)

    async def _take_report(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = JSONResponse({"ok": True})
        try:
            body = await _read_body(Request(scope, receive))
            self._session.add_report(_tool_calls_in(masked(body, self._turn.secrets)))
        except ParticipantError as error:
            self._session.lose_report(error)
            response = JSONResponse({"error": str(error)}, 400)
        except ConversationOver as limit_reached:
            self._session.tools.end_with(limit_reached)
        await response(scope, receive, send)


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MAX_REPORT_MEGABYTES * 2**20:
                raise ParticipantError(f"its report was larger than {_MAX_REPORT_MEGABYTES} MB")
    except ClientDisconnect:
        raise ParticipantError("its report broke off") from None
    return bytes(body)


def _tool_calls_in(body: bytes) -> object:
    try:
        report = from_json(body)
    except ValueError as error:
        raise ParticipantError(f"its report is not JSON ({error})") from error
    if not isinstance(report, dict) or report.get("tool_calls") is None:
        raise ParticipantError('its report should be {"tool_calls": [...]}')
    return report["tool_calls"]
