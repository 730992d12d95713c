"""Whole runs of the example agents, and of agents that take audio or reply with audio."""

import asyncio
import base64
import io
import socket
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile
import uvicorn

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE, decode, encode
from mmtau.call.context import STOP, Answer
from mmtau.call.strict_loop import converse
from mmtau.call.voice_transport import VoiceTransport
from mmtau.errors import InputError
from mmtau.inputs.plugins import load_plugin
from mmtau.personas.persona import Persona
from mmtau.records import HEARING_UNKNOWN, Ending
from mmtau.runner.execution import execute
from mmtau.runner.planning.config import resolve_config
from mmtau.store import read_run
from tests.support.lamp import Script, conversation_spec
from tests.support.model_server import ModelServer, tool_call
from tests.support.speech import COUNTER, HUMMER, tone, with_speech

EXAMPLES = Path(__file__).parents[3] / "examples" / "agents"
RECEPTIONIST = f"{EXAMPLES}/python_agent.py:Receptionist"
ENGINES = {"tts": HUMMER, "asr": COUNTER, "cache": False}


def run(folder, config=None, **flags):
    asyncio.run(execute(resolve_config(config, {"limit": 1, "modality": "text"} | flags), folder))
    with read_run(folder) as store:
        return list(store.conversations())


def look_up_once(request):
    """Plays the caller, who hangs up at the first answer, and the agent, who looks up one id."""
    if "reboot_device" in str(request.get("tools")):
        return STOP if request["messages"][-1]["content"] == "No record." else "My data is slow."
    if "tools" in request and request["messages"][-1]["role"] == "user":
        return tool_call("get_details_by_id", id="C0")
    return "No record."


@contextmanager
def served(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def on_a_call(reply, two_way=False):
    async def talk(speech):
        line = VoiceTransport(speech, load_channel("phone"), Persona(), two_way, seed=1)
        transcript = await converse(
            conversation_spec(Script(reply), Script("Help.", STOP), transport=line)
        )
        return transcript, line.recordings

    return with_speech(talk, **ENGINES)


def test_the_python_example_finds_the_caller_and_transfers(tmp_path):
    [held] = run(tmp_path, agent=RECEPTIONIST, caller="scripted")
    made = [(call.name, call.error) for turn in held.turns for call in turn.tool_calls]
    assert made == [("get_customer_by_phone", False), ("transfer_to_human_agents", False)]
    assert (held.ending, held.success) == (Ending.USER_STOP, False)


def test_the_remote_example_runs_its_own_tool_loop(tmp_path, monkeypatch):
    with ModelServer(look_up_once) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        with served(load_plugin(f"{EXAMPLES}/remote_agent.py:make_app")("any")) as url:
            [held] = run(tmp_path, agent=url, caller="openai/scripted", api_base=model.url)
    [call] = held.turns[2].tool_calls
    assert (call.name, call.error, held.turns[2].said) == ("get_details_by_id", True, "No record.")
    assert (held.ending, held.usage["agent"].calls) == (Ending.USER_STOP, 2)


@pytest.mark.slow
def test_the_audio_example_gives_the_audio_to_one_agent_and_the_transcript_to_the_other(tmp_path):
    config = tmp_path / "audio_model.yaml"
    config.write_text((EXAMPLES / config.name).read_text().replace("gemini/", "openai/"))
    with ModelServer(look_up_once) as model:
        flags = {"modality": "voice", "api_base": model.url, "speech": ENGINES | {"workers": 1}}
        held = {c.condition.agent: c for c in run(tmp_path / "run", str(config), **flags)}

    reads, listens = held["reads"], held["listens"]
    assert ("samples" in reads.turns[1].heard, reads.warnings) == (True, ())
    assert (listens.turns[1].heard, listens.warnings) == ("My data is slow.", (HEARING_UNKNOWN,))
    after_the_check = [request for request in model.requests if "Say OK." not in str(request)]
    last_messages = [request["messages"][-1]["content"] for request in after_the_check]
    [[part]] = [content for content in last_messages if isinstance(content, list)]
    wav = base64.b64decode(part["input_audio"]["data"])
    assert wav.startswith(b"RIFF")
    assert np.array_equal(
        decode(wav), decode((tmp_path / "run" / reads.turns[1].audio).read_bytes())
    )


def test_an_agents_own_voice_is_stored_and_its_own_words_are_trusted():
    transcript, recordings = on_a_call(Answer("Try now.", encode(tone(seconds=2), "WAV")))
    turn = transcript.turns[2]
    assert (turn.said, turn.heard, turn.audio_seconds) == ("Try now.", "Try now.", 2)
    assert len(decode(recordings[turn.audio])) == 2 * RATE


@pytest.mark.parametrize("two_way", [False, True])
def test_a_voice_without_words_is_transcribed_before_the_channel_can_harm_it(two_way):
    turn = on_a_call(Answer(audio=encode(tone(), "WAV")), two_way)[0].turns[2]
    assert turn.said.startswith(f"{RATE} samples")
    assert (turn.heard != turn.said) == two_way


def an_hour_of_silence():
    file = io.BytesIO()
    soundfile.write(file, np.zeros(3600 * 100, np.int16), 100, format="FLAC")
    return file.getvalue()


@pytest.mark.parametrize(
    "audio", [b"not audio", encode(tone(seconds=0), "WAV"), an_hour_of_silence()], ids=len
)
def test_audio_that_cannot_be_played_is_the_agents_error(audio):
    transcript, _ = on_a_call(Answer("Try now.", audio))
    assert transcript.ending == Ending.AGENT_ERROR
    assert "the reply's audio is" in transcript.detail


def test_an_own_agent_must_name_its_caller(tmp_path):
    with pytest.raises(InputError, match="--caller"):
        run(tmp_path, agent=RECEPTIONIST)


def test_a_remote_agent_that_is_not_there_stops_the_run_before_it_starts(tmp_path):
    with ModelServer() as gone:
        pass
    with pytest.raises(InputError, match="can't be reached"):
        run(tmp_path, agent=gone.url, caller="scripted")


def test_a_run_does_not_resume_with_an_edited_agent(tmp_path):
    source = tmp_path / "mine.py"
    source.write_text((EXAMPLES / "python_agent.py").read_text())
    flags = {"agent": f"{source}:Receptionist", "caller": "scripted"}
    run(tmp_path / "run", **flags)
    source.write_text(source.read_text().replace("< 4", "< 5"))
    with pytest.raises(InputError, match="source"):
        run(tmp_path / "run", **flags)
