import shlex

import pytest
import typer.main

from mmtau.cli import app
from mmtau.cli.running import given_flags
from mmtau.report.repeat_command import command, config_text
from mmtau.runner.planning.config import resolve_config
from mmtau.store.manifest import RunManifest


def manifest_of(**flags):
    return RunManifest(config=resolve_config(None, flags).stored())


def test_the_demo_is_spelled_out():
    words = shlex.split(command(manifest_of()))
    assert {"telecom", "reference-gives-up", "reference"} <= set(words)


def test_the_default_domain_is_named_so_that_the_command_is_not_the_demo():
    manifest = manifest_of(domain="telecom", limit=24)
    assert command(manifest) == "mmtau run --domain telecom --limit 24"


@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"domain": "telecom"},
        {"domain": "retail,telecom", "snr": "-5,10", "trials": 3, "persona": "easy,hard"},
        {"task_id": ["[a]b|c,d", "it's"], "agent": ["openai/gpt-4.1", "my agent.py:make"]},
        {"judge": ["rules", "openai/gpt-5"], "caller": "scripted", "seed": -1},
    ],
)
def test_the_command_stands_for_the_same_config(flags):
    manifest = manifest_of(**flags)
    run = typer.main.get_command(app).commands["run"]
    context = run.make_context("run", shlex.split(command(manifest))[2:])
    assert resolve_config(None, given_flags(context)).stored() == manifest.config


def test_engines_have_flags_of_their_own():
    assert command(manifest_of(speech={"asr": "whisper:tiny"})).endswith("--asr whisper:tiny")


def test_settings_without_a_flag_are_repeated_from_a_file(tmp_path):
    manifest = manifest_of(
        two_way=True, agent=[{"model": "openai/o3", "params": {"temperature": 1}}]
    )
    assert command(manifest) == "mmtau run experiment.yaml"
    (tmp_path / "experiment.yaml").write_text(config_text(manifest))
    assert resolve_config(str(tmp_path / "experiment.yaml"), {}).stored() == manifest.config


def test_an_import_has_no_command():
    assert command(manifest_of().model_copy(update={"origin": "import"})) is None
