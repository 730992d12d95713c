import pytest

from mmtau.analysis.gate.run_gate import gate_run
from tests.support.commands import mmtau, refusal
from tests.support.conversations import VOICE, varied
from tests.support.runs import MANIFEST, call, calls, store_run


def run_with(folder, tasks="hard", speakers="mixed", pace=1.0):
    keys = {} if speakers == "studio" else {f"speaker set {speakers}": {"ann": {"pace": pace}}}
    manifest = varied(MANIFEST, config={"tasks": tasks, "speakers": [speakers]}, resume_keys=keys)
    only_call = call(f"{tasks}-1", True, varied(VOICE, speakers=speakers))
    return store_run(folder, [only_call], manifest=manifest)


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return run_with(tmp_path_factory.mktemp("baseline"))


def test_the_same_tasks_and_speakers_pass(baseline, tmp_path):
    assert gate_run(run_with(tmp_path), [], baseline).passed


@pytest.mark.parametrize(
    ("easier", "advice"),
    [
        ({"speakers": "studio"}, "`--speakers mixed`"),
        ({"tasks": "builtin"}, "`--tasks hard` (--tasks is hard in the baseline and builtin in"),
        ({"pace": 0.5}, "The speaker set mixed has other speakers"),
    ],
)
def test_a_gate_never_passes_on_easier_calls_than_its_baseline(baseline, tmp_path, easier, advice):
    result = gate_run(run_with(tmp_path, **easier), [], baseline)
    assert not result.passed
    assert any(advice in check.reason and not check.passed for check in result.checks)


def voiced_by(folder, speech, speaker=None, channel="phone"):
    keys = {"speech": {"tts": "piper", "asr": "whisper", "caller_voice": None} | speech}
    condition = varied(VOICE, channel=channel)
    if speaker:
        keys["speaker set ours"] = {"ann": speaker}
        condition = varied(condition, speakers="ours")
    manifest = varied(MANIFEST, resume_keys=keys)
    return store_run(folder, [call(1, True, condition)], manifest=manifest)


@pytest.mark.parametrize(
    ("speech", "setup", "passes"),
    [
        ({"tts": "kokoro:hf_alpha"}, {}, False),
        ({"caller_voice": "en_GB-alba-medium"}, {}, False),
        ({"tts": "kokoro"}, {"speaker": {"tts": None}}, False),
        ({"tts": "kokoro"}, {"speaker": {"tts": "piper"}}, True),
        ({"tts": "kokoro"}, {"channel": "perfect"}, True),
        ({"agent_voice": "en_GB-alba-medium"}, {}, True),
    ],
)
def test_a_gate_fails_if_the_agent_heard_another_voice(tmp_path, speech, setup, passes):
    baseline = voiced_by(tmp_path / "a", speech, **setup)
    assert gate_run(voiced_by(tmp_path / "b", {}, **setup), [], baseline).passed == passes


def test_a_gate_repeats_the_warnings_that_its_run_began_with(tmp_path):
    warning = "The tasks' callers have 2 hints among their own details."
    run = store_run(tmp_path, calls(VOICE, "+"), manifest=varied(MANIFEST, remarks=(warning,)))
    assert warning in gate_run(run, ["pass_1>=1"]).cautions


def test_compare_names_the_flags_that_match_an_older_baseline(baseline, tmp_path):
    older = store_run(tmp_path, [call(1, True, VOICE)])
    assert "`--tasks builtin --speakers studio`" in refusal("compare", older, baseline)


def test_hints_are_a_fix_to_compare_and_not_another_test(tmp_path):
    without = store_run(tmp_path / "a", calls(VOICE, "- " * 8))
    hinted = varied(MANIFEST, config=MANIFEST.config | {"asr_hints": "words.txt"})
    with_hints = store_run(tmp_path / "b", calls(VOICE, "+ " * 8), manifest=hinted)
    compared = mmtau("compare", without, with_hints, "--json").json
    assert compared["gaps"] == []
    assert compared["pairings"][0]["differences"]["pass_1"]["value"] == 1
    assert compared["settings"] == [{"name": "asr_hints", "before": None, "after": "words.txt"}]
