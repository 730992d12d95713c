import pytest

from tests.judges.llm.judging import (
    answers,
)
from tests.support.model_server import ModelServer


@pytest.fixture(scope="module")
def shared_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def server(shared_server):
    shared_server.script = answers
    shared_server.requests.clear()
    return shared_server
