import pytest

from mmtau.errors import InputError
from mmtau.inputs.presets import preset_names
from mmtau.runner.planning.config import Config, resolve_config
from mmtau.runner.planning.plan import make_plan


@pytest.mark.parametrize("flags", [{}, {"seed": 3}, {"concurrency": 1, "speech": {"cache": False}}])
def test_flags_that_only_say_how_to_run_it_keep_the_demo(flags):
    assert resolve_config(None, flags) == resolve_config("demo", flags)


@pytest.mark.parametrize(
    ("flags", "limit"),
    [
        ({"agent": "openai/gpt-4.1"}, 24),
        ({"modality": "text"}, 24),
        ({"snr": "-10", "seed": 3}, 24),
        ({"trials": 2}, 24),
        ({"limit": 1}, 1),
        ({"speech": {"tts": "kokoro", "cache": False}}, 24),
        ({"domain": "telecom"}, None),
        ({"tasks": "hard"}, None),
        ({"task_id": "7"}, None),
        ({"until_decided": True}, None),
    ],
)
def test_any_other_flag_starts_from_the_released_defaults(flags, limit):
    released = {
        "agent": "reference",
        "domain": "telecom",
        "tasks": "builtin",
        "modality": ["text", "voice"],
        "channel": "phone",
        "limit": limit,
    }
    assert resolve_config(None, flags) == Config.model_validate(released | flags)


def test_a_stored_run_is_never_turned_into_the_demo():
    stored = resolve_config(None, {"domain": "airline"}).stored()
    resumed = resolve_config(None, {"limit": 3}, stored)
    assert resumed.stored() == stored | {"limit": 3}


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
