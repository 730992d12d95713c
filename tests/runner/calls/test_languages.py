"""Real calls in other languages than English. Their words are model-written."""

import json

import pytest

from mmtau.audio.recordings.segments import Segment
from mmtau.fields import languages
from mmtau.ingest.calls.cues import call_cues
from mmtau.ingest.calls.recordings import timed_turns
from tests.support.commands import mmtau, refusal
from tests.support.conversations import TEXT, varied
from tests.support.runs import calls, store_run

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder", "no_page")

SPANISH = ("¿En qué puedo ayudarle?", "Quiero cambiar mi pedido, que no ha llegado.")
ENGLISH = ("What can I do for you?", "I want to change my order, which is late.")
PIN = "Mi clave es cuatro siete uno nueve, por favor."


def chats(folder, *dialogues):
    """A file of calls, in each of which the agent speaks first."""
    roles = ("assistant", "user") * 2
    rows = [
        {
            "messages": [
                {"role": role, "content": text} for role, text in zip(roles, said, strict=False)
            ]
        }
        for said in dialogues
    ]
    file = folder / "calls.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    return file


def languages_in(run):
    return [row["language"] for row in mmtau("export", run).rows]


def test_every_locale_has_its_cues():
    assert call_cues(*languages()).agent_labels.fullmatch("agent")


def test_a_call_too_short_to_show_its_language_gets_the_one_given(tmp_path):
    (tmp_path / "call.txt").write_text("Agente: ¿Dígame?\nCliente: Hola.\n")
    outcome = mmtau("import", "call.txt", "--language", "Spanish", "--out", "run")
    assert "1 real call in Spanish" in outcome.out
    [row] = mmtau("export", "run").rows
    assert [turn["speaker"] for turn in row["turns"]] == ["agent", "caller"]


@pytest.mark.parametrize("flags", [(), ("--language", "es")])
def test_each_call_of_a_mixed_file_gets_its_callers_language(tmp_path, flags):
    mmtau("import", chats(tmp_path, SPANISH, ENGLISH), *flags, "--out", "run")
    assert languages_in("run") == ["es", "en"]


def test_a_spanish_listener_is_told_from_one_who_wants_the_turn():
    agent = {Segment(0, 9000): "Su pedido salió ayer y debería llegar el lunes."}
    caller = {Segment(1000, 1900): "Sí, claro.", Segment(6000, 6500): "Espere."}
    kinds = [turn.kind for turn in timed_turns(caller, agent, "es") if turn.speaker == "caller"]
    assert kinds == ["backchannel", "speech"]


def test_redaction_refuses_another_language_however_it_comes(tmp_path):
    file = chats(tmp_path, ENGLISH, (*ENGLISH, "And what is your PIN?", PIN))
    line = refusal("import", file, "--redact", "--language", "es", "--out", "run")
    assert "--redact knows only English" in line
    assert not (tmp_path / "run").exists()

    outcome = mmtau("import", file, "--redact", "--out", "run")
    assert outcome.status == 2
    assert "call 2: --redact knows only English" in " ".join(outcome.err.split())
    assert not any(b"cuatro" in each.read_bytes() for each in tmp_path.glob("run/*.*"))


def test_no_scenario_is_drafted_from_a_call_whose_values_cant_be_replaced(tmp_path):
    drafting = ("--model", "openai/unused", "--out", "sheet.csv", "--dry-run")
    mmtau("import", chats(tmp_path, SPANISH), "--out", "run")
    assert "only in English calls" in refusal("tasks", "from-calls", "run", *drafting)


def test_real_callers_are_compared_with_simulated_ones_of_their_own_language(tmp_path):
    mmtau("import", chats(tmp_path, SPANISH), "--out", "real")
    english = store_run(tmp_path / "english", calls(TEXT, "+"))
    assert "run with --language es" in refusal("compare", english, "real")

    both = store_run(tmp_path / "both", calls(TEXT, "+") + calls(varied(TEXT, language="es"), "+"))
    realism = mmtau("compare", both, "real", "--json").json
    assert [each["condition"]["language"] for each in realism["conditions"]] == ["es"]
    assert realism["languages_left_out"] == ["en"]
