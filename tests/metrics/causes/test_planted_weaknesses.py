"""Whole runs of agents with one weakness each, on a domain that the causes weren't built on."""

import pytest

from tests.support import box_office
from tests.support.commands import mmtau
from tests.support.speech import COUNTER, HUMMER


@pytest.fixture
def causes_of(tmp_path, monkeypatch, inline_speech, no_page):
    box_office.mishear(monkeypatch)

    def run(agent, domain="box_office", modality="voice"):
        source = box_office.__file__
        outcome = mmtau(
            *("run", "--agent", f"{source}:{agent}", "--caller", f"{source}:Caller"),
            *("--domain", f"{source}:{domain}", "--limit", 16, "--modality", modality),
            *("--tts", HUMMER, "--asr", COUNTER, "--out", tmp_path / "run"),
        )
        assert outcome.status == 0, outcome.err
        voice = mmtau("report", tmp_path / "run", "--json").json["conditions"][-1]
        return [cause["cause"] for cause in voice["causes"]]

    return run


@pytest.mark.parametrize(
    ("agent", "weakness"),
    [
        ("TakesDigitsUnchecked", "unchecked_value"),
        ("CannotSpell", "spelling"),
        ("GivesUp", "gave_up"),
        ("ActsWithoutConsent", "no_consent"),
    ],
)
def test_an_agents_own_weakness_is_named_first(causes_of, agent, weakness):
    first, *others = causes_of(agent)
    assert first == weakness
    assert not {"unchecked_value", "spelling", "no_consent"} & set(others)


@pytest.mark.slow
def test_a_policy_error_that_text_shows_too_is_not_blamed_on_voice(causes_of):
    assert causes_of("IgnoresPolicy", modality="text,voice")[0] == "fails_in_text"


@pytest.mark.slow
def test_a_misheard_name_is_found_when_the_tasks_list_no_facts(causes_of):
    assert causes_of("CannotSpell", "without_facts")[0] == "spelling"
