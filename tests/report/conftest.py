import io

import pytest
from rich.console import Console

from mmtau.analysis.run_analysis import analyse
from mmtau.report.page.document import write_report
from mmtau.store import read_run
from tests.support import runs


def _reported(folder):
    with read_run(folder) as store:
        write_report(store, analyse(store))
    return folder


@pytest.fixture(scope="session")
def paired(tmp_path_factory):
    """Four tasks that all pass in text. In voice, 2 and 3 fail on a misheard digit."""
    return _reported(runs.paired_run(tmp_path_factory.mktemp("paired")))


@pytest.fixture(scope="session")
def wide(tmp_path_factory):
    return _reported(runs.wide_run(tmp_path_factory.mktemp("wide"), tasks=7))


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    return _reported(runs.hostile_run(tmp_path_factory.mktemp("hostile")))


@pytest.fixture
def reported():
    return _reported


@pytest.fixture
def printed():
    """What a function that takes a console prints on one of 80 columns."""

    def capture(show, *arguments, **console):
        out = io.StringIO()
        show(*arguments, Console(file=out, width=80, **console))
        return out.getvalue()

    return capture
