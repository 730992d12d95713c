import pytest

from mmtau.call.endpoints.twilio import tool_access


@pytest.fixture(autouse=True)
def _no_token_and_no_wait(monkeypatch):
    monkeypatch.delenv("TWILIO_AUTH_TOKEN", raising=False)
    monkeypatch.setattr(tool_access, "LATE_REPORT_SECONDS", 0)
