import csv
import io
from pathlib import Path

import pytest

from mmtau.audio.sound import encode
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.planning.speaker_sets import load_speaker_sets, overruled_voice_warnings
from tests.support.commands import mmtau, refusal
from tests.support.model_server import ModelServer, Response
from tests.support.speech import HUMMER, tone

OURS = """
speakers:
  - {name: ann, group: women, voice: high, habits: {fillers: 30}}
  - {name: bob, group: men, voice: low, habits: {fillers: 30}}
"""


@pytest.fixture(autouse=True)
def _in_a_folder_with_speakers(in_a_fresh_folder, inline_speech):
    Path("ours.yaml").write_text(OURS)
    Path("brief.yaml").write_text(
        "{limit: 2, modality: voice, channel: perfect, persona: easy, speakers: ours.yaml, "
        f"limits: {{max_steps: 3}}, speech: {{tts: '{HUMMER}'}}}}"
    )


def plan(**flags):
    return make_plan(resolve_config("brief.yaml", flags))


def dealt(plan):
    """The names of the speakers that each task gets, in any condition."""
    names = {}
    for trial in plan.trials():
        names.setdefault(trial.task_id, set()).add(plan.speaker(trial).name)
    return names


def test_sets_are_crossed_with_voice_alone():
    conditions = plan(modality="text,voice", speakers="Studio,ours.yaml").setups
    assert [(each.modality, each.speakers) for each in conditions] == [
        ("text", "studio"),
        *(("voice", "studio"), ("voice", "ours")),
    ]


@pytest.mark.slow
def test_a_task_has_one_speaker_whatever_else_is_run():
    crossed = dealt(plan(limit=6, persona="easy,hard", channel="clean,phone"))
    assert sorted(map(sorted, crossed.values())) == [["ann"]] * 3 + [["bob"]] * 3
    assert dealt(plan(limit=3)).items() <= crossed.items()
    assert dealt(plan(limit=6, task_id="mms_005")) == {"mms_005": crossed["mms_005"]}


def test_a_run_stores_its_speakers_and_notices_an_edit_to_them():
    mmtau("run", "brief.yaml", "--out", "run")
    rows = csv.DictReader(io.StringIO(mmtau("export", "run", "--format", "csv").out))
    speakers = {(row["speaker_name"], row["speaker_group"]) for row in rows}
    assert speakers == {("ann", "women"), ("bob", "men")}
    for row in mmtau("export", "run").rows:
        greeting, opening = row["turns"][:2]
        assert greeting["spoken"] is None
        assert opening["heard"] == opening["spoken"] != opening["said"]

    Path("ours.yaml").write_text(OURS.replace("voice: low", "voice: low, pitch: -2"))
    cause = refusal("run", "--out", "run", "--limit", 3)
    assert "speaker set ours: bob: pitch was 0.0 and is now -2.0" in cause


@pytest.mark.slow
def test_a_hosted_voice_speaks_for_its_speaker_and_not_for_the_agent():
    sound = Response(encode(tone(seconds=0.2), "WAV"), headers={"content-type": "audio/wav"})
    with ModelServer([sound]) as server:
        engine = server.settings("openai/tts-1").model_dump_json(exclude_unset=True)
        Path("ours.yaml").write_text(f"speakers: [{{name: ann, voice: nova, tts: {engine}}}]")
        mmtau("run", "brief.yaml", "--out", "run", "--limit", 1)
    greeting, opening = mmtau("export", "run").rows[0]["turns"][:2]
    assert {request["voice"] for request in server.requests} == {"nova"}
    spoken = [request["input"] for request in server.requests if request["input"] != "Hello."]
    assert any(sentence in opening["said"] for sentence in spoken)
    assert not any(sentence in greeting["said"] for sentence in spoken)


@pytest.mark.parametrize(
    ("speaker", "cause"),
    [
        ("tts: piper, voice: gone.onnx", "gone.onnx: no such file"),
        ("tts: piper, voice: hf_alpha", "for one of Kokoro's, set tts: kokoro"),
        ("tts: kokoro, voice: Ann", "'Ann' is not a Kokoro voice like af_heart or a .bin file"),
        ("tts: kokorro", "did you mean 'kokoro'?"),
    ],
)
def test_a_dry_run_names_the_speaker_whose_voice_is_missing(speaker, cause):
    Path("ours.yaml").write_text(f"speakers: [{{name: ann, {speaker}}}]")
    line = refusal("run", "brief.yaml", "--dry-run")
    assert line.startswith("error: the speaker 'ann' of ours: ")
    assert line.endswith(cause)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--speakers", "studoi"], "unknown speaker set 'studoi'; did you mean 'studio'?"),
        (["--speakers", "mixd", "--modality", "text"], "did you mean 'mixed'?"),
        (["--tts", "kokoro:gone.bin"], "gone.bin: no such file"),
    ],
)
def test_a_dry_run_names_an_unknown_set_or_voice(flags, cause, monkeypatch):
    Path("am_michael.bin").write_bytes(bytes(510 * 256 * 4))
    monkeypatch.setenv("MMTAU_KOKORO_VOICES", ".")
    assert refusal("run", "--dry-run", *flags).endswith(cause)


def test_a_voice_or_an_engine_that_speakers_overrule_is_warned_of():
    assert plan().warnings == ()
    (warning,) = plan(speech={"caller_voice": "low"}).warnings
    assert "the callers' voice low isn't used for 1 of 2 speakers" in warning
    (warning,) = plan(speakers="mixed").warnings
    assert f"--tts {HUMMER} isn't used for 12 of 12 speakers" in warning


def test_a_run_that_compares_personas_is_told_if_they_sound_different():
    Path("slow.yaml").write_text("rate: 0.8")
    Path("deep.yaml").write_text("voice: low")

    def warnings(personas, speakers="studio", **flags):
        return plan(persona=personas, speakers=speakers, **flags).warnings

    assert "differ in pace as well as in manner" in warnings("none,slow.yaml")[0]
    assert "differ in voice and pace as well" in warnings("deep.yaml,slow.yaml")[0]
    assert warnings("slow.yaml") == ()
    assert warnings("none,slow.yaml", modality="text") == ()
    assert warnings("none,slow.yaml", speakers="ours.yaml") == ()


def test_one_flag_gives_all_personas_one_sound():
    command = ("run", "brief.yaml", "--speakers", "studio", "--persona", "easy,hard", "--dry-run")
    assert "--caller-voice default" in mmtau(*command).err
    assert "warning" not in mmtau(*command, "--caller-voice", "default").err


def test_the_default_engine_is_warned_of_only_if_the_user_chose_it():
    speakers = f"speakers: [{{name: ann, tts: '{HUMMER}'}}]"
    Path("ours.yaml").write_text(speakers)
    chosen = resolve_config(None, {"speakers": "ours.yaml", "speech": {"tts": "piper"}})
    sets = load_speaker_sets(chosen)
    (warning,) = overruled_voice_warnings(chosen.speech, sets)
    assert "--tts piper isn't used for 1 of 1 speakers" in warning
    resumed = resolve_config(None, {}, resolve_config(None, {"speakers": "ours.yaml"}).stored())
    assert overruled_voice_warnings(resumed.speech, sets) == ()


@pytest.mark.slow
def test_a_ray_node_gets_the_speakers_and_their_voices(tmp_path, monkeypatch):
    from mmtau.runner.ray.plan_bundle import pack, unpack

    voice = Path("ann.bin")
    voice.write_bytes(bytes(510 * 256 * 4))
    Path("ours.yaml").write_text("speakers: [{name: ann, tts: kokoro, voice: ann.bin, pace: 1.2}]")
    bundle = pack(plan())
    voice.unlink()
    (tmp_path / "node").mkdir()
    monkeypatch.chdir(tmp_path / "node")
    on_node = unpack(bundle)
    speaker = on_node.speaker(next(on_node.trials()))
    assert (speaker.name, speaker.pace) == ("ann", 1.2)
    assert Path(speaker.voice).is_file()
