import pytest

from mmtau.audio.asr import checkpoints
from mmtau.audio.tts import piper
from mmtau.errors import InputError
from mmtau.ingest.tau2.data_folder import given_folder
from mmtau.ingest.tau2.importing import import_results
from mmtau.ingest.tau2.official import load_suite
from mmtau.inputs.paths import cache_folder
from mmtau.inputs.presets import find_preset

READERS = {
    "preset": lambda path: find_preset("personas", path, "persona"),
    "tasks": lambda path: load_suite("retail", path),
    "data": given_folder,
    "results": lambda path: import_results([path]),
    "voice": lambda path: piper.fetch(f"{path}.onnx"),
    "checkpoint": checkpoints.fetch,
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_a_path_in_the_home_of_nobody_is_refused_by_name(read):
    with pytest.raises(InputError, match=r"(?i)~nosuchuser/mine.*no such"):
        read("~nosuchuser/mine")


def test_the_cache_may_be_named_from_the_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("MMTAU_CACHE_DIR", "~/kept")
    assert cache_folder() == tmp_path / "kept"
