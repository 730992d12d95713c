import re
from pathlib import Path

import pytest

from mmtau.runner.planning.config import resolve_config
from tests.support.commands import mmtau

CONFIGS = Path(__file__).parents[3] / "configs"


@pytest.mark.parametrize("file", sorted(CONFIGS.glob("*.yaml")), ids=lambda file: file.stem)
def test_a_preset_that_compares_personas_gives_them_one_voice(file):
    config = resolve_config(str(file), {})
    assert len(config.persona) == 1 or config.speech.caller_voice


def test_the_pilot_is_a_part_of_the_whole_run():
    pilot, whole = (resolve_config(name, {}) for name in ("paper-pilot", "paper"))
    different = {key for key, value in pilot if value != getattr(whole, key)}
    assert different == {"domain", "persona", "agent", "judge", "trials"}
    for key in different - {"trials"}:
        assert all(value in getattr(whole, key) for value in getattr(pilot, key))


@pytest.mark.slow
def test_the_whole_run_can_detect_an_effect_of_injection_of_ten_points(reference_data):
    shown = mmtau("run", "paper", "--dry-run", "--tau2-data", reference_data / "tau2/data").out
    sizes = re.findall(r"injection \w+ against none +80 +12 +(\d+) points", shown)
    assert [int(size) <= 10 for size in sizes] == [True, True]
