"""Where a realtime model is served, and which key may be sent there."""

import os

from yarl import URL

from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.llm.litellm_adapter import read_key
from mmtau.redaction import redact

_OPENAI = "https://api.openai.com/v1"
_OPENAI_KEY = "OPENAI_API_KEY"
_OPENAI_ADDRESS_VARIABLES = ("OPENAI_BASE_URL", "OPENAI_API_BASE")
_SOCKET_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}


def socket_url(settings: ModelSettings, model: str) -> str:
    """The socket's address: `https://host/v1` gives `wss://host/v1/realtime?model=…`."""
    base = _as_socket(settings.api_base or _home_of_openai_key())
    path = base.path.rstrip("/").removesuffix("/realtime") + "/realtime"
    return str(base.with_path(path).with_query({"model": model, **base.query}))


def key_variable(settings: ModelSettings) -> str | None:
    """The environment variable whose key is sent. Another address gets OpenAI's only on request."""
    if settings.api_key_env:
        return settings.api_key_env
    home = _as_socket(_home_of_openai_key())
    if settings.api_base and _server(_as_socket(settings.api_base)) != _server(home):
        return None
    return _OPENAI_KEY


def key_header(settings: ModelSettings) -> dict[str, str]:
    variable = key_variable(settings)
    if variable is None:
        return {}
    if not settings.api_key_env and not os.environ.get(variable, "").strip():
        if _home_of_openai_key() != _OPENAI:
            return {}
        raise InputError(
            f"agent: {settings.model} has no key; set {variable}, name another variable in "
            "api_key_env, or give another server's address in --api-base"
        )
    return {"Authorization": f"Bearer {read_key(variable, 'agent')}"}


def _home_of_openai_key() -> str:
    """OpenAI's address, unless the user's environment has moved it, as for OpenAI's own client."""
    for variable in _OPENAI_ADDRESS_VARIABLES:
        if address := os.environ.get(variable, "").strip():
            return address
    return _OPENAI


def _as_socket(address: str) -> URL:
    try:
        url = URL(address)
        return url.with_scheme(_SOCKET_SCHEMES[url.scheme])
    except (KeyError, ValueError) as error:
        raise InputError(redact(f"agent: {address} isn't the address of a server")) from error


def _server(url: URL) -> tuple[str, str | None, int | None]:
    return url.scheme, url.host, url.port
