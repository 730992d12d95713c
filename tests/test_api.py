import asyncio

import pytest

import mmtau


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
