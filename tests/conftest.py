import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# With thousands of tests in memory, collecting garbage at the usual rate takes a tenth of the time.
gc.set_threshold(50_000)

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of outside data (tau2/, speech/, labels/), which isn't part of the project."""
    folder = os.environ.get("MMTAU_TEST_DATA")
    if not folder:
        pytest.skip("set MMTAU_TEST_DATA to the folder of reference data")
    return Path(folder).resolve()
