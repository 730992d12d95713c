import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.built_in_data import generated_once
from tests.support.speech import InlinePool, shared_speech_workers, speech_in

# With thousands of tests in memory, collecting garbage at the usual rate takes a tenth of the time.
gc.set_threshold(50_000)

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")

LONGEST_SLOW_FILES = [
    "tests/runner/ray/test_driver.py",
    "tests/test_tutorial.py",
    "tests/test_docs.py",
    "tests/runner/test_kills.py",
    "tests/runner/test_survival.py",
    "tests/cli/test_running.py",
    "tests/llm/providers/test_runs.py",
    "tests/runner/test_duplex_runs.py",
]


def pytest_collection_modifyitems(items):
    """Starts the longest files first, so that no worker is left to run one alone at the end."""
    items.sort(key=lambda item: item.nodeid.partition("::")[0] not in LONGEST_SLOW_FILES)


@pytest.fixture
def warm_speech():
    """Real speech, in workers that earlier tests may have started."""
    with shared_speech_workers():
        yield


@pytest.fixture
def inline_speech():
    """Speech in the test's own process, which is quickest for fake engines."""
    with speech_in(InlinePool()):
        yield


@pytest.fixture
def in_a_fresh_folder(tmp_path, monkeypatch):
    """The test works in an empty folder, with an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def no_page(monkeypatch):
    """Runs don't write their page, whose figures would take most of a short run's time."""
    monkeypatch.setattr("mmtau.report.page.document.write_report", lambda store, *_: store.folder)


@pytest.fixture(scope="session", autouse=True)
def _built_in_data_is_generated_once():
    with generated_once():
        yield


@pytest.fixture(scope="session")
def reference_data():
    """The folder of outside data (tau2/, speech/, labels/), which isn't part of the project."""
    folder = os.environ.get("MMTAU_TEST_DATA")
    if not folder:
        pytest.skip("set MMTAU_TEST_DATA to the folder of reference data")
    return Path(folder).resolve()


def pytest_configure():
    """Names Kokoro's voices before any test, since shared workers keep their first environment."""
    if reference_data := os.environ.get("MMTAU_TEST_DATA"):
        folder = Path(reference_data, "speech", "kokoro-voices").resolve()
        if folder.is_dir():
            os.environ["MMTAU_KOKORO_VOICES"] = str(folder)


@pytest.fixture
def kokoro_voices():
    if "MMTAU_KOKORO_VOICES" not in os.environ:
        pytest.skip("needs Kokoro's voices, in MMTAU_TEST_DATA or MMTAU_KOKORO_VOICES")
