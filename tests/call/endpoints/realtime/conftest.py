import pytest


@pytest.fixture(autouse=True)
def _no_openai_settings(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def _no_waits_between_attempts(monkeypatch):
    monkeypatch.setattr("mmtau.llm.retries.backoff", lambda *_, **__: 0)
