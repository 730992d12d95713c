import shutil
import threading
from contextlib import contextmanager
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from mmtau.errors import OutageError
from mmtau.ingest.tau2 import download
from mmtau.ingest.tau2.official import load_suite


@contextmanager
def serving(folder, monkeypatch):
    """Starts a local server for the download, and gives the list of paths requested from it."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def log_request(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("MMTAU_TAU2_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield asked
        finally:
            server.shutdown()


@pytest.fixture
def pinned(small_data, tmp_path, monkeypatch):
    """A copy of the small data, used in place of the pinned commit's data."""
    folder = shutil.copytree(small_data, tmp_path / "served")
    blobs = {f"retail/{f.name}": download.blob_hash(f.read_bytes()) for f in folder.glob("*/*")}
    monkeypatch.setattr(download, "BLOBS", blobs | {"airline/db.json": "never asked for"})
    return folder


def test_the_hash_is_gits():
    assert download.blob_hash(b"hello world\n") == "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"


def test_a_domains_files_are_downloaded_once_and_a_damaged_one_again(pinned, monkeypatch):
    with serving(pinned, monkeypatch) as asked:
        assert load_suite("retail").tasks == load_suite("retail").tasks
        assert len(asked) == 4
        (download.downloaded_folder("retail") / "retail/policy.md").write_text("# Be")
        assert load_suite("retail").policy.markdown() == "# Be kind\n"
        assert asked[4:] == ["/retail/policy.md"]


def test_a_file_with_another_hash_is_refused_and_not_kept(pinned, monkeypatch, tmp_path):
    (pinned / "retail/policy.md").write_text("# Be rude\n")
    with (
        serving(pinned, monkeypatch),
        pytest.raises(OutageError, match=r"policy\.md: not the file"),
    ):
        load_suite("retail")
    assert not list((tmp_path / "cache").rglob("policy.md"))


def test_a_failed_download_says_what_to_do(pinned, monkeypatch):
    (pinned / "retail/db.json").unlink()
    with serving(pinned, monkeypatch), pytest.raises(OutageError, match=r"404.*--tau2-data"):
        load_suite("retail")
    monkeypatch.setenv("MMTAU_TAU2_URL", "unreachable")
    with pytest.raises(OutageError, match="--tau2-data"):
        load_suite("retail")


@pytest.mark.slow
def test_the_pinned_hashes_are_those_of_the_official_data(official, monkeypatch):
    with serving(official, monkeypatch) as asked:
        for domain in "retail", "airline", "telecom":
            download.downloaded_folder(domain)
    assert len(asked) == len(download.BLOBS)
