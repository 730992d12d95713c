"""These tests only work addresses out. None connects."""

import pytest

from mmtau.call.endpoints.realtime.address import key_header, socket_url
from mmtau.errors import InputError
from mmtau.llm import ModelSettings


def at(api_base=None, **others):
    return ModelSettings(model="realtime:m", api_base=api_base, **others)


@pytest.mark.parametrize(
    ("api_base", "url"),
    [
        (None, "wss://api.openai.com/v1/realtime?model=m"),
        ("http://localhost:8000/v1/", "ws://localhost:8000/v1/realtime?model=m"),
        ("HTTPS://example.com", "wss://example.com/realtime?model=m"),
        ("wss://example.com/v1/realtime", "wss://example.com/v1/realtime?model=m"),
        ("wss://example.com/realtime?model=x&v=2", "wss://example.com/realtime?model=x&v=2"),
    ],
)
def test_the_address_may_be_a_servers_base_or_its_socket(api_base, url):
    assert socket_url(at(api_base), "m") == url


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        (at(), "openais"),
        (at("wss://api.openai.com/v1/realtime"), "openais"),
        (at("http://api.openai.com/v1"), None),
        (at("https://api.openai.com.example.com/v1"), None),
        (at("https://example.com/v1", api_key_env="OPENAI_API_KEY"), "openais"),
        (at("https://example.com/v1", api_key_env="SHOP_KEY"), "shops"),
    ],
)
def test_openais_key_goes_elsewhere_only_on_request(settings, key, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openais")
    monkeypatch.setenv("SHOP_KEY", "shops")
    assert key_header(settings) == ({"Authorization": f"Bearer {key}"} if key else {})


def test_a_gateway_named_in_the_environment_takes_openais_place(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "gateways")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://example.com/v1")
    assert socket_url(at(), "m") == "wss://example.com/v1/realtime?model=m"
    assert key_header(at()) == {"Authorization": "Bearer gateways"}
    assert key_header(at("https://api.openai.com/v1")) == {}


def test_openai_without_a_key_is_refused_before_any_connection():
    with pytest.raises(InputError, match="has no key; set OPENAI_API_KEY"):
        key_header(at())
