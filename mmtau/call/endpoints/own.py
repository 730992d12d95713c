"""A user's own endpoint, for any other platform: `--agent endpoint:file.py:Name`."""

import inspect
from functools import partial
from typing import Any

from pydantic import JsonValue

from mmtau.call.live.agent import DeployedAgent
from mmtau.call.live.call import LiveCall
from mmtau.call.live.endpoint import LiveEndpoint
from mmtau.errors import InputError
from mmtau.inputs.plugins import describe_failure, load_plugin, source_digest
from mmtau.llm import ModelSettings
from mmtau.redaction import is_secret_name, redact


def deployed_agent(target: str, settings: ModelSettings) -> DeployedAgent:
    """Loads the endpoint's class. Its `params` are passed to it as keyword arguments."""
    endpoint = load_plugin(target)
    if not (inspect.isclass(endpoint) and issubclass(endpoint, LiveEndpoint)):
        raise InputError(f"{target} should be a subclass of mmtau.LiveEndpoint")
    for method in ("connect", "send_audio"):
        if getattr(endpoint, method) is getattr(LiveEndpoint, method):
            raise InputError(f"{target} lacks the method {method}")
    try:
        inspect.signature(endpoint).bind(None, **settings.params)
    except TypeError as error:
        raise InputError(f"{target} doesn't take these params: {error}") from error
    identity: dict[str, JsonValue] = {"source": source_digest(target)}
    identity |= {name: value for name, value in settings.params.items() if not is_secret_name(name)}
    return DeployedAgent(partial(_make, target, endpoint, settings.params), identity)


def _make(
    target: str, endpoint: type[LiveEndpoint], params: dict[str, Any], call: LiveCall
) -> LiveEndpoint:
    try:
        return endpoint(call, **params)
    except Exception as error:
        raise InputError(redact(f"{target} failed: {describe_failure(error)}")) from error
