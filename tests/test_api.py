import asyncio
import re
from pathlib import Path

import pytest

import mmtau
from tests.support.runs import paired_run


def test_run_load_and_compare_work_inside_a_running_loop(tmp_path):
    async def notebook_cell():
        return mmtau.run(modality="text", limit=3, out=tmp_path / "plain")

    plain = asyncio.run(notebook_cell())
    hard = mmtau.run(modality="text", limit=3, persona="hard", out=tmp_path / "hard")
    assert plain.complete
    assert (plain.folder / "report.html").is_file()
    loaded = mmtau.load(tmp_path / "hard")
    assert list(loaded.conversations.persona) == ["hard"] * 3
    assert set(loaded.turns.speaker) == {"agent", "caller"}
    assert loaded.results["conditions"][0]["scored"] == 3
    assert "pass_1" in set(mmtau.compare(plain, hard.folder).metric)


def test_a_wrong_setting_is_an_input_error(tmp_path):
    with pytest.raises(mmtau.InputError, match="did you mean 'trials'"):
        mmtau.run(trails=2, out=tmp_path / "run")


def test_the_docs_give_public_names_by_their_public_path():
    docs = "".join(page.read_text() for page in (Path(__file__).parents[1] / "docs").glob("*.md"))
    assert all(hasattr(mmtau, name) for name in mmtau.__all__)
    assert not set(re.findall(r"\bmmtau(?:\.\w+)+\.([A-Z]\w+)", docs)) & set(mmtau.__all__)


def test_compare_uses_the_judge_that_a_run_was_loaded_with(tmp_path):
    judges = [{"model": "rules", "name": "first"}, {"model": "rules", "name": "second"}]
    both = mmtau.run(modality="text", limit=1, judge=judges, out=tmp_path / "both").folder
    other = mmtau.run(modality="text", limit=1, judge=judges[0], out=tmp_path / "other")
    with pytest.raises(mmtau.InputError, match="unknown judge 'second'"):
        mmtau.compare(mmtau.load(both, judge="second"), other)
    with pytest.raises(mmtau.InputError, match="different judges"):
        mmtau.compare(mmtau.load(both, judge="first"), mmtau.load(both, judge="second"))


def test_compare_warns_of_what_it_leaves_out_and_tells_regressions_from_side_effects(tmp_path):
    bad = paired_run(tmp_path / "bad", "+ " * 12, "+ + " + "- " * 10)
    good = paired_run(tmp_path / "good", "+ " * 13, "+ " * 13)
    with pytest.warns(UserWarning, match="1 task that only the later run has"):
        changes = mmtau.compare(bad, good)
    assert "to" in set(changes.query("supported and worse")["metric"])
    assert not changes["regressed"].any()
