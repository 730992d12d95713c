"""A config's kinds of field through the command line."""

import shutil

import pytest

from tests.support.commands import mmtau, refusal
from tests.support.speech import HUMMER

AGENT = """
class Agent:
    def __init__(self, context):
        pass

    def reply(self, heard):
        if "bye" in heard.lower():
            return "Goodbye."
        return f"We have {heard.lower().split()[-1].strip('.?')} in stock. Anything else?"

class Mishears:
    def transcribe(self, samples, hints=()):
        return "Do you stock hydralazine?"
"""


def project(folder, drugs, speech=""):
    folder.mkdir()
    (folder / "agent.py").write_text(AGENT)
    (folder / "drugs.txt").write_text("\n".join(["Drugs", "hydralazine", *drugs]))
    rows = [f"Do you stock {drug}?,{drug}" for drug in drugs]
    (folder / "s.csv").write_text("\n".join(["goal,must say", *rows]))
    (folder / "c.yaml").write_text(
        f"tasks: {folder / 's.csv'}\nagent: agent.py:Agent\nchannel: clean\n{speech}\n"
        "fields:\n  drug: {file: drugs.txt, hints: true}\n"
    )
    return folder / "c.yaml"


@pytest.mark.slow
def test_a_misheard_drug_is_reported_as_that_wherever_the_run_is_opened(tmp_path):
    speech = f"speech: {{tts: '{HUMMER}', asr: 'agent.py:Mishears', workers: 1}}"
    config = project(tmp_path / "project", ["hydroxyzine"], speech)
    outcome = mmtau("run", config, "--out", tmp_path / "run")
    assert "1 hint among their own details (hydroxyzine)" in outcome.err

    (tmp_path / "project/drugs.txt").write_text("hydroxyzine")
    changed = mmtau("run", config, "--out", tmp_path / "run")
    assert changed.status == 2
    assert "the definition of fields was" in changed.err

    shutil.rmtree(tmp_path / "project")
    _, voice = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    (cause,), (row,) = voice["causes"], voice["fields"]
    assert " drug " in cause["title"]
    assert "your drug list" in cause["advice"]
    assert (row["kind"], row["heard_right"]["value"]) == ("drug", 0)
    assert row["confusions"][0]["example"] == ["hydroxyzine", "hydralazine"]


def test_a_missing_list_is_named(tmp_path):
    config = project(tmp_path / "project", ["aspirin"])
    (tmp_path / "project/drugs.txt").unlink()
    assert "drugs.txt" in refusal("run", config, "--out", tmp_path / "run")
