import pytest

from mmtau.analysis.scope.tested import Recognizer, Scope, find_scope
from mmtau.store.manifest import RunManifest
from tests.support.conversations import TEXT, VOICE, varied

PERFECT = varied(VOICE, channel="perfect")
MIXED = {"speaker set mixed": {"ann": {"habits": {"fillers": 2.5}}}}
LISTENS = {"agent reference": {"model": "openai/gpt-audio", "listens": True}}


def scope(*conditions, config=(), keys=(), origin="run"):
    resume_keys = {"speech": {"asr": "whisper", "tts": "piper"}, **dict(keys)}
    manifest = RunManifest(origin=origin, config=dict(config), resume_keys=resume_keys)
    return find_scope(dict.fromkeys(conditions, 5), manifest)


def test_a_run_that_stores_no_newer_key_had_easy_tasks_a_studio_voice_and_no_hints():
    found = scope(TEXT, VOICE)
    assert [(each.kind, each.count) for each in found.tasks] == [("builtin", 5)]
    assert (found.speakers, found.channels, found.languages) == (("studio",), ("phone",), ("en",))
    assert found.recognizers == (Recognizer(name="whisper", hints=0),)
    assert {"hard_tasks", "varied_speakers", "interruptions", "real_people"} < {*found.not_tested}


def test_hard_tasks_and_mixed_speakers_still_leave_real_accents_untested():
    mixed = varied(VOICE, speakers="mixed")
    untested = scope(mixed, config={"tasks": "hard"}, keys=MIXED).not_tested
    assert "real_accents" in untested
    assert not {"hard_tasks", "varied_speakers", "noise"} & {*untested}


def test_hesitation_is_untested_unless_some_speaker_hesitates():
    fluent = {"speaker set ours": {"ann": {"pace": 1.2, "habits": {"fillers": 0, "zero": "oh"}}}}
    assert "varied_speakers" in scope(varied(VOICE, speakers="ours"), keys=fluent).not_tested
    assert "varied_speakers" in scope(PERFECT).not_tested


def test_the_perfect_channel_tests_no_speaker_and_no_recogniser():
    found = scope(varied(PERFECT, speakers="mixed"))
    assert (found.speakers, found.recognizers) == ((), ())
    assert {"mishearing", "noise"} < {*found.not_tested}


def test_an_agent_that_gets_audio_hears_the_speaker_but_has_no_recogniser():
    found = scope(PERFECT, VOICE, keys=LISTENS)
    assert (found.speakers, found.recognizers) == (("studio",), ())
    assert found.agents_given_audio == ("reference",)


def test_each_crossed_recogniser_has_its_own_hints():
    keys = {"speech": {"asr": None}, "asr_hints a": ["eSIM", "APN"], "asr_hints b": []}
    found = scope(varied(VOICE, asr="a"), varied(VOICE, asr="b"), keys=keys)
    assert found.recognizers == (Recognizer(name="a", hints=2), Recognizer(name="b", hints=0))


@pytest.mark.parametrize(
    "stored",
    [{"config": {"tasks": "mine.json"}}, {"keys": {"the code of the telecom domain": "1f"}}],
)
def test_nothing_is_claimed_of_the_language_or_difficulty_of_a_users_tasks(stored):
    found = scope(TEXT, **stored)
    assert (found.tasks[0].kind, found.languages) == ("own", ())
    assert found.not_tested == ("voice", "other_languages", "real_people")


def test_nothing_is_claimed_of_how_imported_calls_were_made():
    found = scope(VOICE, origin="import")
    assert found == Scope(tasks=found.tasks, voice=True)


def test_a_condition_in_which_nothing_finished_was_not_tested():
    assert "voice" in find_scope({TEXT: 3, VOICE: 0}, RunManifest()).not_tested
