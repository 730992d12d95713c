"""Follows docs/tutorial.md, command by command, and then checks the runs that it made."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import mmtau as api
from tests.support.commands import mmtau
from tests.support.refills import run_without_report
from tests.support.speech import shared_speech_workers

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow


class Reader:
    """Types the tutorial's commands. The agent gets a free port, which is put in the config."""

    def __init__(self, patch):
        self.patch, self.agent, self.outcomes = patch, None, {}

    def type(self, command):
        program, *arguments = shlex.split(command)
        if program == "cd":
            self.patch.chdir(*arguments)
        elif program == "python3":
            self.start_agent(*arguments)
        else:
            assert program == "mmtau"
            self.outcomes[command] = mmtau(*arguments)

    def start_agent(self, *arguments):
        self.stop_agent()
        # Without site-packages, since it should need only the standard library.
        command = [sys.executable, "-S", "-E", *arguments, "--port", "0"]
        self.agent = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        address = re.fullmatch(r"Listening on (\S+)\n", self.agent.stdout.readline())[1]
        config = Path("config.yaml")
        config.write_text(re.sub(r"http://127\.0\.0\.1:\d+", address, config.read_text()))

    def stop_agent(self):
        if self.agent:
            self.agent.kill()
            self.agent.communicate()
            self.agent = None


def steps():
    """Each command, with the output that is shown for it."""
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    typed = "".join(re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    return [step.split("\n", 1) for step in re.split(r"^\$ ", typed, flags=re.MULTILINE)[1:]]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, shared_speech_workers():
        patch.chdir(tmp_path_factory.mktemp("tutorial"))
        reader = Reader(patch)
        try:
            for command, _ in steps():
                reader.type(command)
            yield reader
        finally:
            reader.stop_agent()


@pytest.mark.parametrize(
    ("command", "shown"),
    [pytest.param(*step, id=step[0]) for step in steps() if step[0].startswith("mmtau")],
)
def test_a_command_prints_what_is_shown(command, shown, reader):
    outcome = reader.outcomes[command]
    assert outcome.status == (1 if "FAIL" in shown else 0), outcome
    # What Whisper makes of a word that it doesn't know may differ between processors.
    parts = re.sub(r"Heard .*", "Heard ...", shown).split("...")
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in parts)
    assert re.search(pattern, " ".join(outcome.out.split())), outcome.out


@pytest.mark.parametrize(
    ("run", "regressed"),
    [("same", set()), ("advice", {"no_dosage_advice"}), ("consent", {"ias"})],
)
def test_each_fault_is_the_only_regression(run, regressed, reader):
    (pairing,) = mmtau("compare", "baseline", f"runs/{run}", "--json").json["pairings"]
    assert set(pairing["regressed"]) == regressed


def test_the_slowdown_is_the_only_regression_of_the_slow_agent(reader):
    (pairing,) = mmtau("compare", "baseline", "runs/slow", "--json").json["pairings"]
    assert pairing["regressed"]
    assert all(name.startswith("reply_time") for name in pairing["regressed"])


def test_the_rules_confirm_the_good_agents_consent_and_prove_the_bad_ones_absent(reader):
    for run, expected in {"baseline": (1, 2, 0), "runs/consent": (0, 3, 0)}.items():
        ias = api.load(run).results["conditions"][0]["metrics"]["ias"]
        assert (ias["value"], ias["n"], ias["unknown"]) == expected


def findings(run):
    """Each call's grade, and each condition's metrics, causes and verdict."""
    loaded = api.load(run)
    found = loaded.conversations[["task_id", "modality", "success"]].to_dict("records")
    for each in loaded.results["conditions"]:
        metrics = {name: value for name, value in each["metrics"].items() if "time" not in name}
        causes = [(cause["title"], cause["calls"]) for cause in each["causes"]]
        verdict = each["readiness"]["verdict"] if each["readiness"] else {}
        found.append((metrics, causes, verdict.get("status"), verdict.get("reasons")))
    return found


@pytest.mark.parametrize(
    ("run", "modality", "faults"),
    [("voice", "text,voice", {}), ("consent", "text", {"skips_consent": True})],
)
def test_the_same_logic_on_mmtaus_tools_gets_the_same_verdicts(
    run, modality, faults, reader, monkeypatch
):
    monkeypatch.syspath_prepend("agent")
    module = "tests.support.pharmacy_on_tools"
    config = yaml.safe_load(Path("config.yaml").read_text())
    del config["backend"]
    config["agent"] = {"model": f"{module}:Agent", "params": faults}
    Path("tools.yaml").write_text(yaml.safe_dump(config))
    settings = {"domain": f"{module}:DOMAIN", "modality": modality}
    on_tools = run_without_report(Path("tools.yaml"), Path(f"runs/{run}-on-tools"), **settings)
    assert findings(on_tools) == findings(f"runs/{run}")


def test_the_ci_job_passes_the_good_agent_with_only_the_baselines_database(reader, tmp_path):
    reader.start_agent("agent/server.py")
    checkout = shutil.copytree(".", tmp_path / "ci", ignore=shutil.ignore_patterns("runs", "base*"))
    (checkout / "baseline").mkdir()
    shutil.copy("baseline/run.sqlite", checkout / "baseline")
    job = yaml.safe_load(Path(".github/workflows/mmtau.yml").read_text())["jobs"]["gate"]
    commands = [step["run"] for step in job["steps"] if step.get("run", "").startswith("mmtau")]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(checkout)
        for command in commands:
            words = shlex.split(command.replace("$GITHUB_STEP_SUMMARY", "summary.md"))
            assert mmtau(*words[1:]).status == 0
    assert "The gate passed, on 3 checks" in (checkout / "summary.md").read_text()
