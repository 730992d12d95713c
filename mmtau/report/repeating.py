"""How to make a run again."""

import shlex

import yaml
from pydantic import JsonValue, ValidationError

from mmtau.experiment.config import Config
from mmtau.experiment.entries import About

CONFIG_FILE = "experiment.yaml"

_FLAGS = (
    *("domain", "tasks", "tau2_data", "split", "limit", "task_id", "trials", "seed", "modality"),
    *("channel", "snr", "persona", "injection", "mode", "policy", "agent", "caller", "judge"),
    *("grader", "profiler", "api_base", "tts", "asr"),
)
_REPEATED = ("task_id", "agent", "judge")
"""Their values may hold commas."""


def chosen_settings(about: About) -> dict[str, JsonValue]:
    """The config without its defaults. The domain stays, or `mmtau run` would mean the demo."""
    try:
        chosen = Config.model_validate(about.config).model_dump(mode="json", exclude_defaults=True)
    except ValidationError:
        chosen = about.config
    domain = {"domain": about.config["domain"]} if "domain" in about.config else {}
    return {name: _short(value) for name, value in (domain | chosen).items()}


def config_text(about: About) -> str:
    settings = chosen_settings(about)
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True) if settings else ""


def command(about: About) -> str | None:
    """It names CONFIG_FILE where flags can't say it all. An import can't be run again."""
    settings = chosen_settings(about)
    if about.origin == "import" or not settings:
        return None
    if isinstance(speech := settings.get("speech"), dict):
        settings = {name: value for name, value in settings.items() if name != "speech"} | speech
    words = ["mmtau", "run"]
    for name, setting in settings.items():
        values = setting if isinstance(setting, list) else [setting]
        if name not in _FLAGS or any(isinstance(value, dict) for value in values):
            return f"mmtau run {CONFIG_FILE}"
        texts = [str(value) for value in values]
        for text in texts if name in _REPEATED else [",".join(texts)]:
            flag = f"--{name.replace('_', '-')}"
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)


def _short(value: JsonValue) -> JsonValue:
    """A model with no other settings goes by its name."""
    if isinstance(value, list):
        return [_short(item) for item in value]
    if isinstance(value, dict) and value.keys() == {"model"}:
        return value["model"]
    return value
