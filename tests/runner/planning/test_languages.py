import json
import re

import pytest

from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.crossing import cross, factor_values
from tests.support.commands import refusal
from tests.support.lamp import task

MODEL = ("--agent", "openai/unused")
OWN_AGENT = ("--agent", "tests.support.refills:on_mmtaus_tools")


@pytest.mark.parametrize("written", ["es", "ES", " Spanish", "español", "ESPANOL", "es, spanish"])
def test_a_language_is_known_by_its_code_or_its_name(written):
    assert resolve_config(None, {"language": [written]}).language == ("es",)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--language", "es-MX", *MODEL), "'es-MX' names a region, .*; use es"),
        (("--language", "Klingon", *MODEL), r"'Klingon' has no locale; choose from en \(English\)"),
        (("--language", "en,es"), "reference agent knows only English; for Spanish, .* --agent"),
        (("--language", "es", *MODEL, "--caller", "scripted"), "scripted caller .* --caller"),
        (("--language", "en,es", *MODEL, "--mode", "no-user"), "no caller to speak Spanish"),
        (("--language", "es", *MODEL, "--mode", "default,no-user"), "no caller to speak Spanish"),
        (
            ("--language", "es", *OWN_AGENT, "--caller", "openai/unused", "--injection", "dynamic"),
            "rule-based profiler .* --profiler",
        ),
    ],
)
@pytest.mark.parametrize("dry_run", [(), ("--dry-run",)])
def test_what_cant_speak_the_language_stops_at_once(tmp_path, flags, words, dry_run):
    assert re.search(words, refusal("run", *flags, *dry_run, "--out", tmp_path / "run"))
    assert not (tmp_path / "run").exists()


def test_a_sheets_scripted_caller_stops_at_once(tmp_path):
    sheet = tmp_path / "calls.csv"
    sheet.write_text("goal,must say\nAsk when you open.,nine\n")
    assert "--caller" in refusal("run", "--tasks", sheet, "--language", "es", *OWN_AGENT)


def test_yamls_no_is_read_as_the_code_of_a_language(tmp_path):
    config = tmp_path / "run.yaml"
    config.write_text("language: [en, no]\nagent: openai/unused\n")
    assert "language 'no' has no locale" in refusal("run", config, "--dry-run")


def test_a_task_that_begins_with_the_callers_english_is_refused(tmp_path):
    history = [{"role": "user", "content": "Hello, I have a problem with my phone."}]
    written = task(history).model_dump(mode="json", exclude={"evaluation_criteria"})
    tasks = tmp_path / "tasks.json"
    tasks.write_text(json.dumps([written | {"database_seed": 0}]))
    line = refusal("run", "--tasks", tasks, "--language", "es", *MODEL, "--dry-run")
    assert "message_history in which the caller was in English, not Spanish" in line


def test_tickets_are_run_once_beside_the_languages():
    flags = {"language": "en,es", "mode": "default,no-user", "modality": "text"}
    conditions = cross(factor_values(resolve_config(None, flags)) | {"agent": ["a"]})
    assert [(each.mode, each.language) for each in conditions] == [
        ("default", "en"),
        ("default", "es"),
        ("no-user", "en"),
    ]
