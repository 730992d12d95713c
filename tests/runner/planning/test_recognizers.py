import pytest

from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from tests.support.commands import mmtau, refusal
from tests.support.model_server import ModelServer, Response
from tests.support.speech import COUNTER, HINT_READER, HUMMER


@pytest.fixture(autouse=True)
def _in_a_folder_with_hints(tmp_path, monkeypatch, inline_speech):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hints.txt").write_text("roaming\nairplane mode\n")
    (tmp_path / "brief.yaml").write_text(
        f"{{limit: 1, channel: clean, limits: {{max_steps: 3}}, speech: {{tts: '{HUMMER}'}}}}"
    )


def plan(**flags):
    return make_plan(resolve_config(None, {"domain": "telecom", "limit": 1} | flags))


def run(*flags):
    return mmtau("run", "brief.yaml", "--out", "run", *flags)


def first_heard():
    """What the agent first heard in each voice conversation of the run."""
    heard = []
    for row in mmtau("export", "run").rows:
        if row["modality"] == "voice":
            heard.append(next(t["heard"] for t in row["turns"] if t["speaker"] == "caller"))
    return heard


def test_recognisers_are_crossed_with_voice_alone():
    conditions = plan(asr="whisper,whisper:small", channel="clean,phone").setups
    assert [(each.asr, each.channel) for each in conditions] == [
        (None, None),
        *(("whisper", "clean"), ("whisper", "phone")),
        *(("whisper:small", "clean"), ("whisper:small", "phone")),
    ]


def test_one_recogniser_is_the_same_run_by_flag_or_under_speech():
    by_flag = resolve_config(None, {"asr": ["whisper:tiny"]})
    assert by_flag == resolve_config(None, {"speech": {"asr": "whisper:tiny"}})


def test_each_condition_hears_through_its_own_recogniser_with_the_hints_that_it_takes():
    outcome = run("--asr", f"{HINT_READER},{COUNTER}", "--asr-hints", "hints.txt")
    assert "Counter takes no hints" in outcome.err
    counted, hinted = sorted(first_heard())
    assert hinted == "roaming / airplane mode"
    assert "samples summing to" in counted


def test_the_callers_ears_get_no_hints(tmp_path):
    config = tmp_path / "brief.yaml"
    config.write_text(config.read_text().replace("limit: 1", "limit: 1, two_way: true"))
    run("--asr", HINT_READER, "--asr-hints", "hints.txt", "--modality", "voice")
    (row,) = mmtau("export", "run").rows
    assert {(turn["speaker"], turn["heard"]) for turn in row["turns"]} == {
        ("agent", "no hints"),
        ("caller", "roaming / airplane mode"),
    }


def test_a_hosted_recogniser_gets_the_hints_as_its_prompt():
    with ModelServer([Response({"text": "Hello."})]) as server:
        run("--asr", "openai/whisper-1", "--api-base", server.url, "--asr-hints", "hints.txt")
    assert b'name="prompt"\r\n\r\nroaming, airplane mode' in server.requests[-1]["raw"]


def test_a_run_is_not_resumed_with_other_hints(tmp_path):
    run("--asr", HINT_READER)
    again = mmtau("run", "--out", "run", "--asr-hints", "hints.txt")
    assert again.status == 2
    assert 'asr_hints was [] and is now ["roaming", "airplane mode"]' in again.err


def test_a_run_with_several_recognisers_is_resumed_with_one_more():
    run("--asr", f"{HINT_READER},{COUNTER}")
    with ModelServer([Response({"text": "Hello."})]) as server:
        run("--asr", f"{HINT_READER},{COUNTER},openai/whisper-1", "--api-base", server.url)
    assert len(set(first_heard())) == 3


def test_a_run_shows_how_its_hints_were_read(capsys):
    plan(asr=HINT_READER, asr_hints="hints.txt")
    assert "Read 2 hints: roaming, airplane mode." in capsys.readouterr().err


def test_recognisers_and_hints_that_hear_no_caller_are_warned_of():
    flags = {"asr": f"{HINT_READER},whisper", "asr_hints": "hints.txt"}
    assert plan(channel="perfect,clean", **flags).warnings == ()
    assert plan(channel="perfect", **flags).warnings == (
        "--asr changes nothing, since a perfect channel skips the recogniser.",
        "--asr-hints changes nothing, since a perfect channel skips the recogniser.",
    )
    listener = {"model": "openai/gpt-audio", "listens": True}
    (warning,) = plan(agent=[listener], two_way=True, **flags).warnings
    assert warning.startswith("--asr-hints changes nothing, since an agent that listens")


def test_hints_taken_from_the_tasks_are_warned_of(tmp_path):
    assert plan(domain="retail", asr_hints="hints.txt").warnings == ()
    # The first retail task's caller is Jacob Garcia, who asks about this order.
    (tmp_path / "hints.txt").write_text("your order\ngarcia\n#W5765186")
    (warning,) = plan(domain="retail", asr_hints="hints.txt").warnings
    assert "2 hints among their own details (garcia, #W5765186)" in warning


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--asr-hints", "lost.txt"], "lost.txt: No such file"),
        (["--asr", "whisper,wisper"], "unknown recogniser 'wisper'"),
        (["--asr", "whisper,whisper:smal"], "smal: no such folder, Whisper size or hub"),
        (["--asr", COUNTER, "--asr-hints", "hints.txt"], "would change nothing"),
        (["--asr", "deepgram/nova-2", "--asr-hints", "hints.txt"], "would change nothing"),
    ],
)
@pytest.mark.parametrize("ending", [["--dry-run"], ["--out", "run"]])
def test_a_mistake_is_named_before_the_run(tmp_path, flags, cause, ending):
    assert cause in refusal("run", "--limit", 1, *flags, *ending)
    assert not (tmp_path / "run").exists()
