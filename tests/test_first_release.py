"""Commands that the first release documented, on new runs and on runs that it began."""

import pytest

from mmtau.runner.planning.config import resolve_config
from tests.support import bank

PER_TURN = [{"model": f"openai/{name}", "per_turn": True} for name in ("gpt-4.1", "gpt-5")]

# What the first release stored for each of its presets, as far as they differ today.
STORED = {
    "demo": {"tasks": "builtin", "limit": 24, "agent": "reference", "channel": "phone"},
    "judge-agreement": {"tasks": "planted", "limit": 240},
    "paper": {"tasks": "tau2", "trials": 1, "speech": {}, "judge": PER_TURN},
}


@pytest.mark.parametrize("preset", STORED)
def test_a_preset_resumes_the_experiment_that_it_began(preset):
    begun = resolve_config(None, {}, STORED[preset])
    resumed = resolve_config(preset, {}, STORED[preset])
    resumed_again = resolve_config(preset, {}, resumed.stored())
    for key in STORED[preset]:
        assert getattr(resumed, key) == getattr(begun, key), key
    assert resumed_again == resumed


def test_flags_still_enlarge_such_a_run():
    resumed = resolve_config("judge-agreement", {"limit": 480}, STORED["judge-agreement"])
    assert (resumed.tasks, resumed.limit) == ("planted", 480)


@pytest.mark.parametrize(
    ("preset", "flags"),
    [("demo", {}), ("demo", {"data_version": 1}), ("judge-agreement", {}), ("paper", {})],
)
def test_a_run_begun_now_keeps_the_presets_current_settings(preset, flags):
    begun = resolve_config(preset, flags)
    assert resolve_config(preset, flags, begun.stored()) == begun


@pytest.mark.parametrize(
    "flags", [{"domain": f"{bank.__file__}:DOMAIN"}, {"task_id": ["mobile_data_000"]}]
)
def test_the_demo_takes_a_users_domain_and_built_in_task_ids(flags):
    assert resolve_config("demo", flags).tasks == "builtin"
