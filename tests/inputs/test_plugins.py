import runpy
import sys

import pytest

from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin, load_plugin, name_objects, source_digest


@pytest.mark.parametrize(
    "spec", ["ollama/llama3:latest", "openai/gpt-4.1", "http://host:80", "ft:gpt-4o:org"]
)
def test_names_of_models_and_servers_are_not_python_objects(spec):
    assert not is_plugin(spec)


def test_an_object_is_found_in_a_file_or_in_a_module(tmp_path):
    (tmp_path / "mine.py").write_text("answer = 42")
    assert load_plugin(f"{tmp_path}/mine.py:answer") == 42
    assert load_plugin("math:tau") == pytest.approx(6.283, abs=1e-3)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "no such file"),
        ("1 / 0", "ZeroDivisionError"),
        ("other = 1", "nothing named 'answer'"),
    ],
)
def test_what_keeps_an_object_from_loading_is_named(tmp_path, source, cause):
    if source:
        (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        load_plugin(f"{tmp_path}/mine.py:answer")


def test_live_objects_get_names_of_their_own():
    first, second = (lambda: 1), (lambda: 2)
    named = name_objects({"agent": [first, second], "limit": 3})
    assert [load_plugin(spec) for spec in named["agent"]] == [first, second]
    assert named["limit"] == 3


def test_a_file_that_was_edited_is_imported_again(tmp_path):
    for answer in (7, 42):
        (tmp_path / "mine.py").write_text(f"answer = {answer}")
        assert load_plugin(f"{tmp_path}/mine.py:answer") == answer


def test_a_modules_digest_follows_its_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited_module.py").write_text("answer = 7")
    before = source_digest("edited_module:answer")
    (tmp_path / "edited_module.py").write_text("answer = 42")
    assert source_digest("edited_module:answer") != before


def test_in_a_script_only_the_objects_own_code_counts(tmp_path):
    def digest(words, trials):
        script = tmp_path / f"{words}{trials}.py"
        script.write_text(f"class A:\n  def reply(self): return '{words}'\ntrials = {trials}")
        return source_digest(name_objects(runpy.run_path(script, run_name="__main__")["A"]))

    assert digest("Hello", 1) == digest("Hello", 2) != digest("Bye", 1)


def versions(tmp_path, source, sibling):
    for name in ("v1", "v2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.py").write_text(source)
        (tmp_path / name / f"{sibling}.py").write_text(f"words = '{name}'")
    return [f"{tmp_path}/{name}/mine.py:answer" for name in ("v1", "v2")]


def test_two_versions_each_get_the_modules_of_their_own_folder(tmp_path):
    specs = versions(tmp_path, "import lines\ndef answer(): return lines.words", "lines")
    old, new = map(load_plugin, specs)
    assert (old(), new(), load_plugin(specs[0])()) == ("v1", "v2", "v1")


def test_two_versions_that_could_meet_each_others_module_later_are_refused(tmp_path):
    old, new = versions(tmp_path, "def answer():\n  import late\n  return late.words", "late")
    assert load_plugin(old)() == "v1"
    with pytest.raises(InputError, match="v1 has a module 'late' too"):
        load_plugin(new)


def test_an_edit_of_what_a_file_imports_from_its_folder_is_an_edit_of_the_file(tmp_path):
    (tmp_path / "mine.py").write_text("from middle import answer")
    (tmp_path / "middle.py").write_text("from deep.down import answer")
    (tmp_path / "deep").mkdir()
    spec, digests = f"{tmp_path}/mine.py:answer", set()
    for answer in (7, 42):
        (tmp_path / "deep" / "down.py").write_text(f"answer = {answer}")
        assert load_plugin(spec) == answer
        digests.add(source_digest(spec))
    (tmp_path / "unrelated.py").write_text("answer = 0")
    assert len(digests | {source_digest(spec)}) == 2


def test_two_versions_that_find_their_modules_by_themselves_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    source = "import sys\nsys.path.insert(0, __file__[:-7] + 'lib')\nfrom hidden import answer"
    for name in ("v1", "v2"):
        (tmp_path / name / "lib").mkdir(parents=True)
        (tmp_path / name / "mine.py").write_text(source)
        (tmp_path / name / "lib" / "hidden.py").write_text(f"answer = '{name}'")
    assert load_plugin(f"{tmp_path}/v1/mine.py:answer") == "v1"
    with pytest.raises(InputError, match=r"would get .*v1/lib/hidden\.py in place of its own"):
        load_plugin(f"{tmp_path}/v2/mine.py:answer")
