import pytest

from mmtau.llm import retries
from tests.support.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def waits(monkeypatch):
    """Records the waits between attempts in a list, instead of sleeping."""
    noted, backoff = [], retries.backoff

    def note(*arguments, **named):
        noted.append(backoff(*arguments, **named))
        return 0

    monkeypatch.setattr(retries, "backoff", note)
    return noted
