"""Builds the `mmtau run` command, and a config file if needed, to repeat a stored run."""

import shlex

import yaml
from pydantic import JsonValue, ValidationError

from mmtau.domains.catalog import BUILT_IN, GENERATED
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.records import FACTORS
from mmtau.runner.planning.config import Config
from mmtau.store.manifest import RunManifest

CONFIG_FILE = "experiment.yaml"

_SETTINGS_WITH_FLAGS = {
    *FACTORS,
    *("tasks", "tau2_data", "split", "limit", "task_id", "trials", "seed", "data_version"),
    *("tag", "policy_file"),
    *("caller", "judge", "grader", "profiler", "api_base", "tts", "caller_voice", "asr_hints"),
}
_REPEATED_FLAGS = ("task_id", "agent", "judge", "cascade")
"""The flags that are repeated for each value, because their values may contain commas."""


def command(manifest: RunManifest) -> str | None:
    """Returns the `mmtau run` command that repeats the run, or None for an imported run.

    If some setting has no flag, the command refers to `CONFIG_FILE`. `config_text` gives that
    file's contents.
    """
    settings = _chosen_settings(manifest)
    if manifest.origin == "import" or not settings:
        return None
    # --tts, --caller-voice and --asr are flags, though the config has them under `speech`.
    speech = settings.get("speech")
    if isinstance(speech, dict):
        del settings["speech"]
        # Recognisers that are compared take the place of the one under `speech`.
        if "asr" in settings:
            speech.pop("asr", None)
        settings.update(speech)
    words = ["mmtau", "run"]
    if settings.pop("until_decided", False):
        words.append("--until-decided")
    cascade = settings.pop("cascade", {})
    if isinstance(cascade, dict) and cascade:
        settings["cascade"] = [_assignment(name, values) for name, values in cascade.items()]
    for name, setting in settings.items():
        values = setting if isinstance(setting, list) else [setting]
        if name not in _SETTINGS_WITH_FLAGS or any(isinstance(value, dict) for value in values):
            return f"mmtau run {CONFIG_FILE}"
        words += _flag_words(name, [str(value) for value in values])
    return shlex.join(words)


def config_text(manifest: RunManifest) -> str:
    """The run's settings as YAML, without those that had their defaults."""
    settings = _chosen_settings(manifest)
    # A file that names no version means the first one, and not the default.
    if "data_version" in manifest.config:
        settings["data_version"] = manifest.config["data_version"]
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True) if settings else ""


def _assignment(name: str, values: JsonValue) -> str:
    listed = values if isinstance(values, list) else [values]
    return f"{name}={','.join(map(str, listed))}"


def _flag_words(name: str, values: list[str]) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    if name not in _REPEATED_FLAGS:
        values = [",".join(values)]
    words = []
    for value in values:
        # Write `--snr=-5`, because a separate `-5` would be parsed as a flag.
        words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return words


def _chosen_settings(manifest: RunManifest) -> dict[str, JsonValue]:
    """The run's config without its defaults."""
    chosen: dict[str, JsonValue] = {}
    # The domain stays even if it is the default: a bare `mmtau run` means the demo.
    if "domain" in manifest.config:
        chosen["domain"] = manifest.config["domain"]
    try:
        config = Config.model_validate(manifest.config)
        chosen.update(config.model_dump(mode="json", exclude_defaults=True))
    except ValidationError:
        chosen.update(manifest.config)
    if _has_unnamed_first_data(manifest):
        chosen["data_version"] = FIRST_DATA_VERSION
    return {name: _shortened(value) for name, value in chosen.items()}


def _has_unnamed_first_data(manifest: RunManifest) -> bool:
    """Whether the run has built-in tasks, and was stored before their data had versions."""
    has_built_in_domain = any(f"{name} tasks" in manifest.versions for name in BUILT_IN)
    is_generated = manifest.config.get("tasks") in GENERATED
    return has_built_in_domain and is_generated and "data_version" not in manifest.config


def _shortened(value: JsonValue) -> JsonValue:
    """Replaces a model that has no other settings by its name."""
    if isinstance(value, list):
        return [_shortened(item) for item in value]
    if isinstance(value, dict) and value.keys() == {"model"}:
        return value["model"]
    return value
