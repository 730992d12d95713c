import pytest

from mmtau.construction.exam.definition import load_exam
from mmtau.construction.kit.folder import read_kit
from tests.support.commands import mmtau, refusal
from tests.support.speech import shared_speech_workers


def test_folders_that_overlap_or_are_in_use_are_refused(tmp_path):
    making = ("build", "kit", "--domain", "retail", "--out")
    assert "must lie apart" in refusal(*making, tmp_path / "kit", "--exam", tmp_path / "kit/exam")
    (tmp_path / "old").touch()
    assert "is in use" in refusal(*making, tmp_path)
    assert "not an examiner's folder" in refusal("build", "serve", "--exam", tmp_path)


def test_without_the_extra_the_command_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("mmtau.cli.build.find_spec", lambda name: name != "reportlab")
    assert "pip install '.[build]'" in refusal("build", "kit")


@pytest.mark.slow
def test_a_kit_with_real_speech_is_understood_and_comes_out_the_same(tmp_path, monkeypatch):
    def build(name):
        # Each kit starts with an empty speech cache. The check below shares the last one.
        monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path / f"{name}-cache"))
        made = mmtau("build", "kit", "--domain", "retail", "--seed", 3, "--out", tmp_path / name)
        assert made.status == 0, made

    monkeypatch.delenv("MMTAU_NO_CACHE", raising=False)
    with shared_speech_workers():
        build("two")
    build("one")
    assert read_kit(tmp_path / "one") == read_kit(tmp_path / "two")
    exam = load_exam(tmp_path / "one-exam")
    (tmp_path / "one/notes.md").write_text(exam.rules[exam.withheld[0]])
    assert mmtau("build", "check", tmp_path / "one", "--exam", tmp_path / "one-exam").status == 1
