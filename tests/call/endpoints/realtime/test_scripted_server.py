"""The other tests count on the server to refuse what the service would. These show that it does."""

import asyncio

import pytest

from mmtau.call.endpoints.realtime import events, messages
from mmtau.call.endpoints.realtime.connection import Connection
from tests.support.realtime_server import RealtimeServer, says


async def send_after_a_response(server, make_event):
    url = f"{server.url}/realtime?model=m"
    connection = await Connection.open(url, {}, {"type": "realtime"})
    connection.send({"type": "response.create"})
    while not isinstance(event := await connection.next_event(), events.AudioDelta):
        pass
    connection.send(make_event(event.item_id))
    connection.send({"type": "session.update", "session": {"type": "realtime"}})
    while not isinstance(await connection.next_event(), events.SessionUpdated):
        pass
    await connection.close()


@pytest.mark.parametrize(
    ("make_event", "refusal"),
    [
        (lambda item: messages.truncate(item, 300), None),
        (lambda item: messages.truncate(item, 301), "300ms is already shorter than 301ms"),
        (lambda item: messages.truncate(item, "300"), "valid integer"),
        (lambda item: messages.truncate("other", 0), "Only the audio of an assistant message"),
        (lambda item: messages.add(messages.tool_result("other", "")), "No tool call"),
        (lambda item: {"type": "response.create", "response": {"voice": "x"}}, "Unknown parameter"),
    ],
)
def test_the_server_refuses_what_the_service_would(make_event, refusal):
    with RealtimeServer([says("Hello.", 300)]) as server:
        asyncio.run(send_after_a_response(server, make_event))
        if refusal:
            assert refusal in server.refusals.pop()
