import re

import pytest

from mmtau.records import DealtSpeaker
from tests.support.commands import mmtau
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import MANIFEST, calls, store_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Two tasks pass in text. By voice, Ann passes hers and Raj fails his."""
    speakers = [
        DealtSpeaker(name="ann", group="US women"),
        DealtSpeaker(name="raj", group="Indian"),
    ]
    voice = calls(varied(VOICE, speakers="mixed"), "+ -")
    voice = [varied(call, dealt_speaker=who) for call, who in zip(voice, speakers, strict=True)]
    keys = MANIFEST.resume_keys | {
        "speaker set mixed": {"ann": {"habits": {"fillers": 2}}, "raj": {"tts": "kokoro"}}
    }
    manifest = varied(MANIFEST, resume_keys=keys)
    return store_run(
        tmp_path_factory.mktemp("mixed"), calls(TEXT, "+ +") + voice, manifest=manifest
    )


def words(outcome):
    return " ".join(outcome.out.split())


def test_the_summary_has_each_group_beside_text_and_says_that_accents_are_synthetic(run):
    text = words(mmtau("report", run, "--details"))
    # 0 of 1 has the Wilson interval 0% to 79.3%.
    assert re.search(r"Indian 1 100% 0% \(0–79\) −100 ", text)
    assert "Synthetic accents aren't real ones" in text
    assert "Speakers mixed (synthetic)" in text
    assert "Synthesiser piper, kokoro" in text
    assert "Not tested hard names and ids, real accents," in text


def test_a_gate_names_only_what_it_checked(run):
    everything = words(mmtau("gate", run, "--require", "pass_1>=0.5"))
    assert "(mixed); channel phone; recogniser whisper without hints. Not tested:" in everything
    narrowed = words(mmtau("gate", run, "--require", "pass_1>=0.5 where modality=text"))
    assert "2 telecom tasks (built-in) in English; in text only. Not tested: voice," in narrowed
