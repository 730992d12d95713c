"""How to make a run again."""

import shlex

import yaml
from pydantic import JsonValue, ValidationError

from mmtau.runner.planning.config import Config
from mmtau.store.manifest import RunManifest

CONFIG_FILE = "experiment.yaml"

_FLAGS = (
    *("domain", "tasks", "tau2_data", "split", "limit", "task_id", "trials", "seed", "modality"),
    *("channel", "snr", "persona", "injection", "mode", "policy", "agent", "caller", "judge"),
    *("grader", "profiler", "api_base", "tts", "asr"),
)
_REPEATED = ("task_id", "agent", "judge")
"""Their values may hold commas."""


def chosen_settings(manifest: RunManifest) -> dict[str, JsonValue]:
    """The config without its defaults. The domain stays, or `mmtau run` would mean the demo."""
    try:
        chosen = Config.model_validate(manifest.config).model_dump(
            mode="json", exclude_defaults=True
        )
    except ValidationError:
        chosen = manifest.config
    domain = {"domain": manifest.config["domain"]} if "domain" in manifest.config else {}
    return {name: _short(value) for name, value in (domain | chosen).items()}


def config_text(manifest: RunManifest) -> str:
    settings = chosen_settings(manifest)
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True) if settings else ""


def command(manifest: RunManifest) -> str | None:
    """It names CONFIG_FILE where flags can't say it all. An import can't be run again."""
    settings = chosen_settings(manifest)
    if manifest.origin == "import" or not settings:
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
