"""Builds the agent that `--agent realtime:MODEL` names."""

from functools import partial

from pydantic import JsonValue

from mmtau.call.endpoints.realtime.endpoint import RealtimeEndpoint
from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.call.endpoints.realtime.text_chat import text_agent
from mmtau.call.live.agent import DeployedAgent
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint


def deployed_agent(
    name: str, settings: ModelSettings, own_prompt: str | None = None
) -> DeployedAgent:
    """`name` is the model's, as its server knows it. Nothing is connected yet."""
    if not name or "://" in name:
        raise InputError(
            "realtime: needs a model's name, as in realtime:gpt-realtime-2.1; "
            "a server's address goes in --api-base"
        )
    model = RealtimeModel(name, settings, own_prompt)
    identity: dict[str, JsonValue] = {"model": settings.model}
    if settings.params:
        identity["params"] = redact_settings(settings.params)
    if own_prompt:
        identity["prompt file"] = fingerprint(own_prompt)[:12]
    return DeployedAgent(
        partial(RealtimeEndpoint, model),
        identity,
        text_agent=partial(text_agent, model),
        has_own_backend=False,
        metered=True,
        services=(model,),
    )
