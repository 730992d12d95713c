import pytest


@pytest.fixture(autouse=True)
def no_added_kinds(monkeypatch):
    """Keeps the kinds that one test adds from reaching the next."""
    monkeypatch.setattr("mmtau.fields.registry._added_kinds", {})
