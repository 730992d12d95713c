import pytest

from mmtau.runner.planning.config import resolve_config
from tests.support import bank

OWN_DOMAIN = f"{bank.__file__}:DOMAIN"


def chosen(source="voice-readiness", stored=None, **flags):
    config = resolve_config(source, flags, stored)
    return config.tasks, *config.speakers


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, ("hard", "mixed")),
        ({"domain": "retail,airline", "task_id": ["hard-1"]}, ("hard", "mixed")),
        ({"tasks": "mine.json"}, ("mine.json", "mixed")),
        ({"domain": OWN_DOMAIN}, ("builtin", "mixed")),
        ({"domain": OWN_DOMAIN, "tasks": "hard"}, ("hard", "mixed")),
        ({"task_id": ["1"]}, ("builtin", "mixed")),
        ({"tau2_data": "data"}, ("builtin", "mixed")),
        ({"speech": {"tts": "pyttsx3"}}, ("hard", "studio")),
        ({"speech": {"tts": "pyttsx3"}, "speakers": "accented"}, ("hard", "accented")),
    ],
)
def test_the_preset_gives_way_only_to_flags_that_dont_go_with_it(flags, expected):
    assert chosen(**flags) == expected


def test_a_run_that_began_on_easier_calls_resumes_with_them():
    older = {"domain": ["telecom"], "tasks": "builtin"}
    assert chosen(stored=older) == ("builtin", "studio")
    assert chosen(stored=resolve_config("voice-readiness", {}).stored()) == ("hard", "mixed")


def test_a_users_own_config_is_taken_as_written(tmp_path):
    file = tmp_path / "voice-readiness.yaml"
    file.write_text("tasks: hard\nspeakers: mixed\n")
    assert chosen(str(file), domain=OWN_DOMAIN) == ("hard", "mixed")
