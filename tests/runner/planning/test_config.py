import pytest

from mmtau.errors import InputError
from mmtau.inputs.presets import preset_names
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan


def conditions(**flags):
    return list(make_plan(resolve_config(None, {"limit": 1} | flags)).setups)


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


def test_lists_are_crossed_and_channels_apply_to_voice_only():
    found = conditions(channel="phone,clean", snr="10,0", persona="easy,hard")
    lines = [(None, None), ("phone", 10), ("phone", 0), ("clean", 10), ("clean", 0)]
    assert [(c.persona, c.channel, c.snr) for c in found] == [
        (persona, *line) for persona in ("easy", "hard") for line in lines
    ]


def test_a_channel_with_its_own_level_is_not_crossed():
    found = conditions(modality="voice", channel="perfect,phone@5,phone@5")
    assert [(c.channel, c.snr) for c in found] == [("perfect", None), ("phone", 5)]


def test_without_a_caller_there_is_no_voice_and_no_persona():
    found = conditions(agent="openai/x", mode="no-user", persona="easy,hard")
    assert [(c.modality, c.persona) for c in found] == [("text", "none")]


def test_the_agent_gets_the_ablated_policy_and_the_judge_the_whole_one():
    whole = make_plan(resolve_config(None, {"limit": 1})).suites["telecom"].policy
    rule = whole.rules[0]
    flags = {
        "limit": 1,
        "agent": "openai/x",
        "modality": "text",
        "policy": f"none,without:{rule.id}",
    }
    none, without = make_plan(resolve_config(None, flags)).setups.values()
    assert none.policy == ""
    assert whole.wording(rule) not in without.policy
    assert whole.wording(whole.rules[1]) in without.policy
    assert none.full_policy == without.full_policy == whole.markdown()


def test_each_task_meets_every_condition_before_the_next_task_begins():
    plan = make_plan(resolve_config(None, {"limit": 2}))
    first, second = (task.id for task in plan.suites["telecom"].tasks)
    assert [(trial.task_id, trial.condition.modality) for trial in plan.trials()] == [
        (first, "text"),
        (first, "voice"),
        (second, "text"),
        (second, "voice"),
    ]


def test_the_tasks_own_persona_is_kept_only_when_asked_for(reference_data):
    flags = {"tasks": "tau2", "tau2_data": reference_data / "tau2/data", "agent": "openai/x"}
    plan = make_plan(resolve_config(None, flags | {"modality": "text", "persona": "task,none"}))
    own, replaced = (trial for trial in plan.trials() if trial.task_id == _first_hard(plan))
    assert (
        plan.persona(own).description
        == plan.tasks["telecom", own.task_id].user_scenario.persona.strip()
    )
    assert plan.persona(replaced).description == ""


def _first_hard(plan):
    return next(task_id for _, task_id in plan.tasks if task_id.endswith("[PERSONA:Hard]"))
