import os

import pytest

from mmtau.report.files import write_file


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


def test_the_draft_of_a_process_that_is_still_writing_is_left_alone(tmp_path):
    draft = tmp_path / f"report.html.{os.getppid()}.new"
    draft.touch()
    write_file(tmp_path / "report.html", ["new"])
    assert draft.exists()
