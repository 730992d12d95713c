"""One real call to the example bot, which runs on Pipecat. `make test-bot` installs and runs it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mmtau.audio.tts import piper
from mmtau.call.context import STOP
from tests.support.commands import mmtau

EXAMPLE = Path(__file__).parents[4] / "examples" / "phone_bot"
BOT_PYTHON = os.environ.get("MMTAU_TEST_BOT_PYTHON")

pytestmark = pytest.mark.skipif(not BOT_PYTHON, reason="make test-bot installs Pipecat for this")

# Python runs this as the bot starts. It stops any attempt to reach another machine.
STAY_LOCAL = """
import sys

def refuse_other_hosts(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    if host != "127.0.0.1":
        print("TRIED TO REACH", host, flush=True)
        raise PermissionError(host)

sys.addaudithook(refuse_other_hosts)
print("STAYS LOCAL", flush=True)
"""


class Caller:
    """Cuts in by voice before it keys its number in, which the scripted caller doesn't."""

    def __init__(self, context):
        pass

    def reply(self, heard):
        if re.search(r"anything else|is suspended", heard, re.IGNORECASE):
            return STOP
        if re.search(r"shall I|a month", heard, re.IGNORECASE):
            return "Yes, please go ahead."
        if re.search(r"number|key", heard, re.IGNORECASE):
            return "Sure, I have the number right here in front of me. [keypad: 3135550139#]"
        return "I have lost my phone, so please suspend my line."


def whisper_for_the_bot(folder):
    subprocess.run([sys.executable, EXAMPLE / "get_whisper.py", folder], check=True)
    return folder


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.setenv("TWILIO_AUTH_TOKEN", "the-bots-auth-token")
    (tmp_path / "sitecustomize.py").write_text(STAY_LOCAL)
    voice_folder = piper.fetch("en_US-john-medium")[0].parent
    command = [BOT_PYTHON, EXAMPLE / "bot.py", "--port", "0", "--voice-folder", voice_folder]
    command += ["--whisper", whisper_for_the_bot(tmp_path / "whisper")]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "OMP_NUM_THREADS": "1"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        yield process
        process.kill()


def wait_for_address(bot):
    """Returns the bot's address once it listens, and its log so far."""
    log = ""
    for line in bot.stdout:
        log += line
        if running := re.search(r"running on (\S+)", line):
            return running[1], log
    pytest.fail(f"the bot didn't start:\n{log}")


def test_the_bot_completes_a_task_with_tools_is_interrupted_and_gets_keys(bot, tmp_path):
    address, log = wait_for_address(bot)
    config = yaml.safe_load((EXAMPLE / "config.yaml").read_text())
    config["agent"]["model"] = f"twilio:{address}/twiml"
    config |= {name: str(EXAMPLE / config[name]) for name in ("tasks", "persona")}
    # Only the order of events is tested, so late frames do no harm.
    config["limits"] = {"max_lag_ms": 60_000, "max_call_seconds": 300}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))

    flags = ["--task-id", "lost-phone", "--caller", f"{__file__}:Caller", "--out", tmp_path / "run"]
    outcome = mmtau("run", tmp_path / "config.yaml", *flags)
    bot.kill()
    log += bot.stdout.read()
    print(log, outcome.err)

    (call,) = mmtau("export", tmp_path / "run").rows
    assert (call["success"], call["ending"]) == (True, "user_stop"), call
    turns = call["turns"]
    tool_calls = [each for turn in turns for each in turn["tool_calls"]]
    look_up, *_, suspension = tool_calls
    assert (look_up["name"], suspension["name"]) == ("get_customer_by_phone", "suspend_line")

    answer = next(turn for turn in turns if "3135550139#" in turn["said"])
    question = turns[turns.index(answer) - 1]
    assert question["interrupted"]
    assert question["start_ms"] < answer["start_ms"] < question["end_ms"] < look_up["at_ms"]
    assert "Keys: 3135550139#" in log
    assert look_up["arguments"] == {"phone_number": "313-555-0139"}

    assert "STAYS LOCAL" in log
    assert "TRIED TO REACH" not in log
