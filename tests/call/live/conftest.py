import pytest

from tests.support.live import PHRASES


@pytest.fixture(autouse=True)
def _fresh_phrases():
    PHRASES.clear()
