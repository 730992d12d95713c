import asyncio
import io
import json
import zipfile

import pytest

from mmtau.construction.exam.generation import generate_exam
from mmtau.construction.exam.terms import load_terms
from mmtau.construction.kit.contents import kit_files
from mmtau.construction.kit.starter import inherited_bugs, program
from tests.support.construction import SEED, LosslessSpeech, kit_of, record_of


@pytest.mark.slow
def test_the_same_seed_gives_the_same_bytes():
    again = generate_exam("retail", SEED, load_terms(), inherited=True)
    assert asyncio.run(kit_files(again, LosslessSpeech())) == kit_of("retail")
    sheet = zipfile.ZipFile(io.BytesIO(kit_of("retail")[record_of("spreadsheet").path]))
    assert {member.date_time[0] for member in sheet.infolist()} == {1980}
    assert b"D:20000101000000" in kit_of("retail")[record_of("handbook").path]


@pytest.mark.parametrize("bug", inherited_bugs())
def test_each_inherited_bug_changes_the_starter_and_leaves_it_a_program(bug):
    assert program([bug]) != program([])
    compile(program([bug]), "agent.py", "exec")


def test_the_menu_shows_prices_and_nothing_of_where_the_models_are():
    shown = json.loads(kit_of("retail")["menu.json"])
    assert shown["models"]["gpt-5.4"] == {"input": 2.5, "output": 15}
