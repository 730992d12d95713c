import os
import platform
from unittest.mock import patch

import pytest

from mmtau.drafts import replacing
from mmtau.report.files import write_file

NO_PROCESS = 20_260_601


def test_a_failure_halfway_leaves_the_old_file(tmp_path):
    def parts():
        yield "half of the new"
        raise KeyboardInterrupt

    path = write_file(tmp_path / "report.html", ["old"])
    with pytest.raises(KeyboardInterrupt):
        write_file(path, parts())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("report.html", "old")
    ]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "summary.md")
    write_file(tmp_path / "link", ["passed"])
    assert (tmp_path / "summary.md").read_text() == "passed"


def test_only_the_draft_of_a_process_that_has_ended_here_is_removed(tmp_path):
    def draft_of(pid, host):
        with (
            patch("os.getpid", return_value=pid),
            patch("platform.node", return_value=host),
            replacing(tmp_path / "report.html") as draft,
        ):
            draft.touch()
        return draft

    here = platform.node()
    users_own = tmp_path / f"report.html.{NO_PROCESS}.new"
    kept = [users_own, draft_of(os.getppid(), here), draft_of(NO_PROCESS, f"not-{here}")]
    drafts = [*kept, draft_of(NO_PROCESS, here)]
    for draft in drafts:
        draft.touch()
    write_file(tmp_path / "report.html", ["new"])
    assert [draft for draft in drafts if draft.exists()] == kept
