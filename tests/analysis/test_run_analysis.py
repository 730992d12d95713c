import pytest

from mmtau.analysis.run_analysis import analyse
from mmtau.store import read_run
from tests.support.conversations import TEXT, VOICE
from tests.support.runs import MANIFEST, calls, store_run


@pytest.mark.parametrize("origin", ["run", "import", "planted"])
def test_only_speech_that_was_held_here_gets_a_verdict(tmp_path, origin):
    manifest = MANIFEST.model_copy(update={"origin": origin})
    store_run(tmp_path, [*calls(TEXT, "++"), *calls(VOICE, "+-")], manifest=manifest)
    with read_run(tmp_path) as store:
        voice = analyse(store).of(VOICE)
    assert voice.metrics["pass_1"].value == 0.5
    assert (voice.readiness is not None) == (origin == "run")
