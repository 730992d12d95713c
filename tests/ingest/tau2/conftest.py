import json

import pytest

from mmtau.domains.catalog import find_domain, generate_suite


@pytest.fixture(autouse=True)
def nothing_is_downloaded(monkeypatch, tmp_path):
    """An address that names no host, so that only a test's own server can be reached."""
    monkeypatch.setenv("MMTAU_TAU2_URL", "unreachable")
    monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("TAU2_DATA_DIR", raising=False)


@pytest.fixture(scope="session")
def official(reference_data):
    return reference_data / "tau2" / "data"


@pytest.fixture(scope="session")
def recorded(reference_data):
    return reference_data / "tau2" / "recorded"


@pytest.fixture(scope="session")
def small_data(tmp_path_factory):
    """A folder of domains in τ²-bench's layout, made of the built-in store of seed 5."""
    suite = generate_suite(find_domain("retail"), seed=5, count=4)
    kept = {"id", "user_scenario", "evaluation_criteria"}
    tasks = [task.model_dump(mode="json", include=kept) for task in suite.tasks]
    ids = [task["id"] for task in tasks]
    folder = tmp_path_factory.mktemp("checkout") / "data" / "tau2" / "domains"
    (folder / "retail").mkdir(parents=True)
    files = {
        "db.json": suite.state.model_dump_json(),
        "policy.md": "# Be kind\n",
        "tasks.json": json.dumps(tasks),
        "split_tasks.json": json.dumps({"base": ids[:3], "test": ids[:1:-1]}),
    }
    for name, text in files.items():
        (folder / "retail" / name).write_text(text)
    return folder
