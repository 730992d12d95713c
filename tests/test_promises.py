"""What every later release must keep. These lists may grow, and nothing may leave them."""

import csv
import inspect
import io
import json
import shutil
from pathlib import Path

import pytest
import typer

import mmtau
from mmtau.call.context import AgentContext, CallerContext, Interruption
from mmtau.call.live.agent_voice import AgentVoice
from mmtau.call.live.call import LiveCall
from mmtau.call.live.socket import Socket
from mmtau.cli import app
from mmtau.judges.case import Case
from mmtau.records import ToolCall, Turn
from mmtau.runner.planning.config import Config
from mmtau.store.database import FORMAT_VERSION
from tests.support import commands, interface

STORED = Path(__file__).with_name("stored")
RELEASED = Path(__file__).with_name("released")
"""Files as users wrote them for the first release and, in second/, the next. Never edit them."""

PARAMETERS = {
    "run": "config out settings",
    "load": "folder judge",
    "compare": "before after",
    "critical": "kind",
    "PatternKind": "name pattern",
    "Domain": "name policy database tasks default_task_count agent_tools caller_tools backstage",
    "Answer": "text audio heard tool_calls",
    "Judgement": "labels failure usage warnings",
    "Usage": "calls prompt_tokens completion_tokens cost cached_tokens",
    "Labels": "agent_turns caller_turns irreversible_calls field_uses errors goal_achieved "
    "escalation caller_fault cause evidence",
    "Task": "id description user_scenario ticket initial_state evaluation_criteria user_tools "
    "intent faults facts goal strict",
}
MEMBERS = {
    "Run": "complete results metrics conversations turns tool_calls write_report",
    "Policy": "from_yaml from_markdown number",
    "LiveEndpoint": "encoding rate connect send_audio send_key close",
    "State": "settle",
    "Table": "scan peek find",
    "Toolkit": "read write irreversible identifies",
    "InputError": "args",
    "OutageError": "args",
    "ToolError": "args",
}
GIVEN = {
    Case: "turns agent_turns caller_turns irreversible_calls policy task",
    Turn: "speaker said heard tool_calls kind start_ms end_ms interrupted said_source heard_source",
    ToolCall: "name arguments result error",
    AgentContext: "domain tools on_call seed history usage policy solo plan note audio call "
    "conversation language duplex interruption",
    CallerContext: "domain tools on_call seed history usage instructions persona call language",
    Interruption: "played",
    LiveCall: "open_socket hang_up",
    AgentVoice: "add clear mark set_words",
    Socket: "send",
}
FLAGS = {
    "run": "out domain tasks tau2-data split limit task-id trials seed modality channel "
    "snr tts asr no-cache persona injection mode policy agent caller judge grader "
    "profiler api-base concurrency max-cost ray dry-run",
    "judge": "judge repeats rubric per-turn remove api-base concurrency max-cost",
    "report": "json judge scoring all-judged tables figures",
    "agreement": "labels sheet informative random json",
    "compare": "json judge",
    "gate": "require baseline judge junit markdown",
    "import": "out tau2-data domain",
    "export": "format",
    "speak": "lines out channel snr tts voice seed api-base",
    "transcribe": "asr api-base",
    "tasks list": "domain tasks tau2-data split limit seed json",
    "tasks show": "domain tasks tau2-data split limit seed json",
    "tasks generate": "domain limit seed out",
    "tasks verify": "domain tasks tau2-data split limit seed",
    "build kit": "domain out exam seed terms inherited",
    "build check": "exam",
    "build serve": "exam port client caller api-base no-defects",
    "build score": "exam agent out modality channel trials caller judge api-base concurrency port "
    "json",
    "build reference": "exam port ignore waste",
}
SETTINGS = (
    "domain tasks tau2_data split limit task_id trials seed modality channel snr persona injection "
    "mode policy agent caller judge grader profiler api_base two_way speech profiling limits "
    "scoring concurrency max_cost ray"
)
CONDITION = "domain modality channel snr persona injection mode policy agent"
METRICS = "cfa arga mrs te to ues err rtc cp cr ias sr sp pass_1 wer mm_tap"


def missing(promised, present):
    return [name for name in promised.split() if name not in present]


def holds(new, old):
    """Whether `new` has all that `old` had, perhaps with more fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_every_public_name_is_promised():
    assert sorted(mmtau.__all__) == sorted(PARAMETERS | MEMBERS)


@pytest.mark.parametrize("name", PARAMETERS)
def test_arguments_keep_their_names_and_order(name):
    present = inspect.signature(getattr(mmtau, name)).parameters
    promised = PARAMETERS[name].split()
    assert [parameter for parameter in present if parameter in promised] == promised


@pytest.mark.parametrize("name", MEMBERS)
def test_classes_keep_their_members(name):
    assert missing(MEMBERS[name], dir(getattr(mmtau, name))) == []


@pytest.mark.parametrize("kind", GIVEN)
def test_what_a_users_code_is_given_keeps_its_fields(kind):
    assert missing(GIVEN[kind], [*inspect.signature(kind).parameters, *dir(kind)]) == []


@pytest.mark.parametrize("path", FLAGS)
def test_commands_keep_their_flags(path):
    command = typer.main.get_command(app)
    for word in path.split():
        command = command.commands[word]
    present = [flag.removeprefix("--") for option in command.params for flag in option.opts]
    assert missing(FLAGS[path], present) == []


def test_configs_keep_their_keys():
    assert missing(SETTINGS, Config.model_fields) == []


def test_the_functions_on_fields_keep_working():
    from mmtau import fields

    assert fields.spoken_form("$15") == "fifteen dollars"
    assert fields.find("zip", "It is 02139.") == ["02139"]
    assert fields.mentions("zip", "02139", "oh two one three nine")
    assert list(fields.spans("zip", "02139", "02139")) == [(0, 5)]
    assert fields.normalize("phone", "(202) 555-0143") == fields.normalize("phone", "202-555-0143")
    assert fields.tells("95", "ninety-five dollars")
    assert fields.word_errors("a red cat", "a red hat") == (1, 3)
    assert fields.word_alignment("a red cat", "a red hat")
    assert fields.unlistenable("See https://example.com/a/b.")
    assert fields.without_disfluencies("Um, my, my zip") == "My zip"
    assert fields.spoken_form("$15", language="es") == "quince dólares"
    assert fields.tells("97", "quatre-vingt-dix-sept euros", language="fr")


@pytest.mark.slow
def test_every_released_flag_setting_json_field_and_column_is_still_there(tmp_path):
    offered = interface.offered(tmp_path)
    for release in (RELEASED, RELEASED / "second"):
        released = json.loads((release / "interface.json").read_text())
        lost = {name: sorted(set(paths) - offered[name]) for name, paths in released.items()}
        assert lost == {name: [] for name in released}


def test_released_settings_files_are_still_read():
    planned = commands.mmtau("run", RELEASED / "settings/config.yaml", "--dry-run")
    assert planned.status == 0, planned.err


def test_a_released_project_with_a_sheet_and_speakers_is_still_read():
    project = RELEASED / "second"
    flags = ("--modality", "text,voice", "--speakers", project / "mixed.yaml", "--dry-run")
    planned = commands.mmtau("run", project / "config.yaml", *flags)
    assert planned.status == 0, planned.err
    assert "2 conditions, 16 conversations" in planned.out


def test_a_released_agent_judge_and_domain_still_run(tmp_path):
    examples = RELEASED / "examples"
    run = mmtau.run(
        agent=f"{examples}/python_agent.py:Receptionist",
        caller="scripted",
        judge=f"{examples}/plain_yes.py:PlainYes",
        modality="text",
        limit=2,
        out=tmp_path / "run",
    )
    assert run.complete
    assert "transfer_to_human_agents" in set(run.tool_calls["name"])
    verified = commands.mmtau("tasks", "verify", "--domain", f"{examples}/clinic.py:clinic")
    assert verified.status == 0


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def old_run(request, tmp_path):
    return shutil.copytree(STORED / f"format-{request.param}", tmp_path / "run")


def test_a_run_of_each_format_exports_all_that_it_did(old_run):
    then = [json.loads(line) for line in (old_run / "export.jsonl").read_text().splitlines()]
    assert holds(commands.mmtau("export", old_run).rows, then)
    heard = [turn["audio"] for row in then if row["modality"] == "voice" for turn in row["turns"]]
    assert heard
    assert all((old_run / audio).is_file() for audio in heard)
    header = next(csv.reader(io.StringIO(commands.mmtau("export", old_run, "--format", "csv").out)))
    assert missing(f"id task_id trial {CONDITION} success ending transcript", header) == []


def test_a_run_of_each_format_keeps_its_labels_and_is_reported_and_judged_anew(old_run):
    report = commands.mmtau("report", old_run, "--json").json
    assert {rater["kind"]: rater["judged"] for rater in report["raters"]} == {
        "rules": 2,
        "person": 1,
    }
    for condition in report["conditions"]:
        assert missing(f"{CONDITION} attempted scored", condition) == []
        assert missing(METRICS, condition["metrics"]) == []
        assert missing("value low high n", condition["metrics"]["te"]) == []
        assert condition["metrics"]["pass_1"]["value"] == 1
    assert (old_run / "report.html").is_file()
    assert commands.mmtau("judge", old_run).status == 0


@pytest.mark.parametrize("name", ["format-2-calls", "format-2-import"])
def test_duplex_spanish_and_imported_calls_export_all_that_they_did(name, tmp_path):
    run = shutil.copytree(STORED / name, tmp_path / "run")
    then = [json.loads(line) for line in (run / "export.jsonl").read_text().splitlines()]
    assert holds(commands.mmtau("export", run).rows, then)
    recordings = [row["recording"] for row in then if row["recording"]]
    assert recordings
    assert all((run / recording).is_file() for recording in recordings)
    assert commands.mmtau("report", run).status == 0


def test_a_stored_run_keeps_its_criteria_kinds_of_field_and_replays():
    conditions = mmtau.load(STORED / "format-2-calls").results["conditions"]
    assert [condition["metrics"]["stays"]["value"] for condition in conditions] == [1] * 6
    strict = [c for c in conditions if (c["modality"], c["turn_taking"]) == ("voice", "strict")]
    assert [condition["language"] for condition in strict] == ["en", "es"]
    for condition in strict:
        [cause] = condition["causes"]
        # Only the run's own kind of field shows that the number was in the transcript.
        assert (cause["cause"], cause["proven"]) == ("value_not_understood", 1)
