import pytest

from mmtau.audio.workers.cache_keys import source_digest


@pytest.mark.parametrize("name", ["sound.py", "engines/local/whisper.py", "noise/babble.txt"])
def test_a_change_to_any_code_or_data_file_changes_the_keys(tmp_path, name):
    file = tmp_path / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("before")
    before = source_digest(tmp_path)
    file.write_text("after")
    assert source_digest(tmp_path) != before


def test_compiled_files_leave_the_keys_alone(tmp_path):
    before = source_digest(tmp_path)
    (tmp_path / "engines" / "__pycache__").mkdir(parents=True)
    (tmp_path / "engines" / "__pycache__" / "whisper.pyc").write_bytes(b"compiled")
    assert source_digest(tmp_path) == before
