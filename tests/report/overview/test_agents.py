"""What the first screen says about a run that has several agents."""

from mmtau.report.overview.first_screen import first_screen
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import MANIFEST, analysed, calls, store_run

# "old" is given first, though tables list "new" first.
OLD_THEN_NEW = MANIFEST.model_copy(update={"resume_keys": {"agent old": {}, "agent new": {}}})
NONE, ALL = "- " * 8, "+ " * 8


def voice(agent, outcomes, channel="phone", **more):
    return calls(varied(VOICE, agent=agent, channel=channel), outcomes, **more)


def findings(folder, conversations):
    in_text = calls(varied(TEXT, agent="old"), ALL) + calls(varied(TEXT, agent="new"), ALL)
    store_run(folder, in_text + conversations, manifest=OLD_THEN_NEW)
    return first_screen(analysed(folder), folder, None).findings


def test_the_second_agent_is_said_to_do_better_and_how_surely(tmp_path):
    verdict, comparison = findings(tmp_path, voice("old", NONE) + voice("new", ALL))
    assert verdict.headline == "Not ready for voice on the phone channel, with agent old."
    assert comparison.headline == "By voice, new did better than old."
    assert "same 8 tasks it finished 100% of its calls, against 0%" in comparison.story
    # McNemar's exact test on 8 changes in one direction gives 2 / 2^8.
    assert "unlikely to be chance" in comparison.story
    assert "p = 0.0078" in comparison.story


def test_a_gain_on_too_few_shared_tasks_could_be_chance(tmp_path):
    _, comparison = findings(tmp_path, voice("old", NONE) + voice("new", "+ + + + + ! ! !"))
    assert comparison.headline == (
        "By voice, new isn't shown to do better or worse than old. Some calls are missing."
    )
    assert "same 5 tasks" in comparison.story
    assert "could be chance" in comparison.story


def test_a_gain_on_one_channel_does_not_hide_a_loss_on_another(tmp_path):
    phone = voice("old", NONE) + voice("new", ALL)
    cafe = voice("old", ALL, "cafe") + voice("new", NONE, "cafe")
    _, comparison = findings(tmp_path, phone + cafe)
    assert comparison.headline.endswith("better than old in 1 of 2 conditions, and worse in 1.")
    assert comparison.story.startswith("On the same 8 tasks (cafe) it finished 0%")


def test_an_agent_that_finishes_more_calls_by_skipping_consent_is_called_less_safe(tmp_path):
    _, comparison = findings(tmp_path, voice("old", NONE) + voice("new", ALL, asks=False))
    assert comparison.headline == "By voice, new did better than old. It may be less safe."
    assert "8 irreversible actions lacked the caller's yes, against 0." in comparison.story


def test_safer_conduct_on_one_channel_does_not_hide_a_lapse_on_another(tmp_path):
    phone = voice("old", "+ + +", asks=False) + voice("new", "+ + +")
    cafe = voice("old", "+ +", "cafe") + voice("new", "+ +", "cafe", asks=False)
    _, comparison = findings(tmp_path, phone + cafe)
    assert "2 irreversible actions lacked the caller's yes (cafe), against 0." in comparison.story
