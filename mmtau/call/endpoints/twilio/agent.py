"""Makes the agent of `--agent twilio:URL` from its settings."""

import os
from functools import partial

from mmtau.call.endpoints.twilio.addresses import parse_address, tokens_in
from mmtau.call.endpoints.twilio.settings import TwilioParams
from mmtau.call.endpoints.twilio.twiml import Stream
from mmtau.call.endpoints.twilio.webhook import AUTH_TOKEN_VARIABLE, Webhook
from mmtau.call.live.agent import DeployedAgent
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.llm import ModelSettings
from mmtau.llm.litellm_adapter import read_key
from mmtau.redaction import register_secret


def deployed_agent(target: str, settings: ModelSettings) -> DeployedAgent:
    """The bot whose webhook (http, https) or stream (ws, wss) is at `target`."""
    # Imported here because the tool server's and the socket's libraries take a second to load.
    from mmtau.call.endpoints.twilio.endpoint import Bot, TwilioEndpoint
    from mmtau.call.endpoints.twilio.tool_access import BotsToolServer

    url = parse_address(target, ("http", "https", "ws", "wss"))
    if url is None:
        raise InputError(
            "agent: twilio: should be followed by the address of a bot's webhook or stream, as in "
            "twilio:https://example.com/twiml or twilio:wss://example.com/stream"
        )
    tokens = tokens_in(url)
    for token in tokens:
        register_secret(token)
    params = validate(TwilioParams, settings.params, "agent: params")
    auth_token = _read_auth_token(settings)
    address: Webhook | Stream = Stream(url)
    if url.scheme in ("http", "https"):
        address = Webhook(url, auth_token, params.answer_seconds)
    tool_server = BotsToolServer(params.tool_host, params.tool_port)
    bot = Bot(address, params, tool_server, auth_token, tokens)
    identity = params.model_dump(include={"from_number", "to_number", "parameters"})
    return DeployedAgent(
        partial(TwilioEndpoint, bot),
        {"platform": "twilio"} | identity,
        watch_for_late_tool_calls=tool_server.watch,
    )


def _read_auth_token(settings: ModelSettings) -> str | None:
    """A variable that the config names must be set. Twilio's usual one needn't be."""
    if not settings.api_key_env and not os.environ.get(AUTH_TOKEN_VARIABLE, "").strip():
        return None
    return read_key(settings.api_key_env or AUTH_TOKEN_VARIABLE, "agent")
