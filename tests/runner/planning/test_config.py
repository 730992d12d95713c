import pytest

from mmtau.errors import InputError
from mmtau.inputs.presets import preset_names
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan


def test_flags_change_the_demo_until_they_choose_other_tasks():
    assert resolve_config(None, {"snr": "-10"}).limit == 24
    assert resolve_config(None, {"domain": "telecom"}).limit is None


def test_flags_override_a_config_and_keep_the_rest_of_a_section(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("Trials: 2\nseed: 5\nspeech: {TTS: pyttsx3, workers: 1}")
    config = resolve_config(str(path), {"trials": 3, "speech": {"tts": "piper"}})
    assert (config.trials, config.seed) == (3, 5)
    assert (config.speech.tts, config.speech.workers) == ("piper", 1)


def test_a_decimal_comma_is_not_taken_for_two_levels(tmp_path):
    (tmp_path / "mine.yaml").write_text("snr: 7,5")
    with pytest.raises(InputError, match=r"write 7\.5 for one level, or \[7, 5\] for two"):
        resolve_config(str(tmp_path / "mine.yaml"), {})


def test_an_id_that_looks_like_a_number_stays_as_it_was_written(tmp_path):
    agent = "agent: {model: openai/x, name: 4.10, params: {temperature: 0.70}}"
    (tmp_path / "mine.yaml").write_text(f"task_id: [1.10, 1e3, 7]\nsnr: 7.50\n{agent}")
    config = resolve_config(str(tmp_path / "mine.yaml"), {})
    assert (config.task_id, config.agent[0].name) == (("1.10", "1e3", "7"), "4.10")
    assert (config.snr, config.agent[0].params) == ((7.5,), {"temperature": 0.7})


def test_a_file_is_looked_for_beside_the_config_that_names_it(tmp_path):
    (tmp_path / "shy.yaml").write_text("description: Shy.")
    (tmp_path / "mine.yaml").write_text("persona: [none, shy.yaml]\nlimit: 1\nmodality: text")
    plan = make_plan(resolve_config(str(tmp_path / "mine.yaml"), {}))
    assert plan.personas["shy"].description == "Shy."


@pytest.mark.parametrize("name", preset_names("configs"))
def test_a_stored_config_reads_back_as_it_was(name):
    config = resolve_config(name, {})
    assert resolve_config(None, {}, config.stored()) == config


def test_a_credential_is_not_stored_and_must_be_given_again():
    agent = {"model": "openai/x", "params": {"api_key": "very-secret-value"}}
    stored = resolve_config(None, {"agent": agent}).stored()
    assert "very-secret-value" not in str(stored)
    with pytest.raises(InputError, match="credential in 'agent'"):
        resolve_config(None, {}, stored)


def test_a_stored_config_that_lacks_a_factor_means_its_default():
    config = resolve_config(None, {})
    stored = {key: value for key, value in config.stored().items() if key != "policy"}
    assert resolve_config(None, {}, stored) == config
