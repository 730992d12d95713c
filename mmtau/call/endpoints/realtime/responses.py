"""Follows a session's events: puts each response together, and counts what it cost."""

from dataclasses import dataclass, field

from pydantic import ValidationError
from pydantic_core import from_json

from mmtau.call.context import AgentContext, ParticipantError
from mmtau.call.endpoints.realtime import events
from mmtau.call.endpoints.realtime.failures import reported_error, service_error
from mmtau.call.endpoints.realtime.pricing import Prices, Tokens
from mmtau.call.session import MAX_REPLY_CHARACTERS
from mmtau.inputs.settings import explain
from mmtau.llm.failures.failure import FailureKind
from mmtau.llm.replies import read_request
from mmtau.records import ToolRequest, Usage

USAGE_LOST = "agent: a response ended without a report of its tokens, so its cost is left out"
CUT_OFF = "agent: a reply was cut off at the token limit"
FILTERED = "agent: a reply was cut off by the provider's content filter"

_BETA_EVENTS = ("response.audio.delta", "response.text.delta")
_MAX_ITEMS = 1000
"""In one response."""


def read_event(frame: str | bytes) -> events.Event | None:
    """Parses one of the server's frames. It returns None for an event that mmtau doesn't need."""
    try:
        message = from_json(frame)
    except ValueError:
        raise service_error("it sent a frame that isn't JSON") from None
    kind = message.get("type") if isinstance(message, dict) else None
    if not isinstance(kind, str):
        raise service_error("it sent a frame that has no type")
    if kind in _BETA_EVENTS:
        raise service_error(f"it sent {kind}, from the beta of the protocol", FailureKind.REJECTED)
    if kind not in events.EVENTS:
        return None
    try:
        return events.EVENTS[kind].model_validate(message)
    except ValidationError as error:
        raise service_error(f"it sent a bad {kind}: {explain(error)}") from None


@dataclass
class Response:
    """What the model has given in one response."""

    words: dict[str, str] = field(default_factory=dict)
    """The text or transcript of each message, by its item's id."""
    tool_calls: list[events.FunctionCalled] = field(default_factory=list)
    status: str = "in_progress"
    reason: str | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.words.values()).strip()

    @property
    def is_filtered(self) -> bool:
        return self.reason == "content_filter"

    @property
    def requests(self) -> list[ToolRequest]:
        """Its tool calls. One that an interruption cut short was never made, and is no error."""
        requests = []
        for call in self.tool_calls:
            request = read_request(call.name, call.arguments, call.call_id)
            is_whole = bool(call.arguments.strip()) and request.malformed is None
            if is_whole or self.status != "cancelled":
                requests.append(request)
        return requests


class ResponseTracker:
    """Collects the response that is under way, and adds its usage to the agent's."""

    def __init__(self, context: AgentContext, prices: Prices, *, has_audio: bool) -> None:
        self._context, self._prices, self._has_audio = context, prices, has_audio
        self.current: Response | None = None

    def follow(self, event: events.Event) -> Response | None:
        """Returns the response that this event ends, if it does. Raises if that one failed."""
        match event:
            case events.ResponseCreated():
                self.current = self.current or Response()
            case events.WordsDelta() | events.WordsDone() | events.FunctionCalled():
                self._add(event)
            case events.ResponseDone():
                return self._finish(event.response)
        return None

    def abandon(self) -> None:
        """Gives up on the response that is under way, because the connection is over."""
        if self.current:
            self.current = None
            self._count_unreported()

    def _add(self, event: events.WordsDelta | events.WordsDone | events.FunctionCalled) -> None:
        response = self.current = self.current or Response()
        if len(response.words) + len(response.tool_calls) >= _MAX_ITEMS:
            raise service_error(f"a response had over {_MAX_ITEMS:,} items", FailureKind.REJECTED)
        if isinstance(event, events.FunctionCalled):
            response.tool_calls.append(event)
            return
        if isinstance(event, events.WordsDone):
            words = event.text
        else:
            words = response.words.get(event.item_id, "") + event.delta
        if len(words) > MAX_REPLY_CHARACTERS:
            raise ParticipantError(f"the reply was longer than {MAX_REPLY_CHARACTERS:,} characters")
        response.words[event.item_id] = words

    def _finish(self, done: events.ResponseResult) -> Response:
        self._add_unannounced_tool_calls(done.output or [])
        response, self.current = self.current or Response(), None
        response.status, response.reason = done.status, done.reason
        if done.usage or done.status in ("completed", "incomplete"):
            self._context.usage += self._prices.of_response(done.usage, has_audio=self._has_audio)
        elif done.status != "failed":
            self._count_unreported()
        if done.status == "failed":
            raise reported_error(done.status_details.error if done.status_details else None)
        if done.status == "incomplete":
            self._context.warnings.append(FILTERED if response.is_filtered else CUT_OFF)
        return response

    def _add_unannounced_tool_calls(self, output: list[events.OutputItem]) -> None:
        """Some servers give a tool call only among the finished response's items."""
        announced = {call.call_id for call in self.current.tool_calls} if self.current else set()
        for item in output:
            if item.call_id and item.name and item.call_id not in announced:
                fields = {"call_id": item.call_id, "name": item.name}
                self._add(events.FunctionCalled(**fields, arguments=item.arguments or ""))

    def _count_unreported(self) -> None:
        # Calling the whole cost unknown would let one dropped socket stop a run with --max-cost.
        has_price = self._prices.of_tokens(Tokens(text_input=1)) is not None
        self._context.usage += Usage(calls=1, cost=0 if has_price else None)
        self._context.warnings.append(USAGE_LOST)
