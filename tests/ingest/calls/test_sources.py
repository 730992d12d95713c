import pytest

from mmtau.errors import InputError
from mmtau.ingest.calls.sources import find_sources


def test_folders_are_searched_down_to_the_limit(tmp_path):
    deepest = tmp_path.joinpath(*["a"] * 30)
    deepest.mkdir(parents=True)
    (deepest / "call.txt").touch()
    assert len(find_sources([tmp_path])) == 1
    (deepest / "a").mkdir()
    with pytest.raises(InputError, match="the limit is 30 levels"):
        find_sources([tmp_path])


def test_a_folder_with_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("mmtau.ingest.calls.sources.MAX_FILES", 2)
    for name in "abc":
        (tmp_path / f"{name}.txt").touch()
    with pytest.raises(InputError, match="the limit is 2 files"):
        find_sources([tmp_path])
