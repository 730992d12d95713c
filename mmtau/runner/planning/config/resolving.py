"""Builds a `Config` from a YAML file or a preset, a stored run's settings and flags."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import (
    field_validator,
)

from mmtau.audio.settings import SpeechSettings
from mmtau.call.endpoints.cascade.settings import CascadeSweep
from mmtau.domains.catalog import GENERATED
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.domains.scenarios.files import TABLE_SUFFIXES
from mmtau.errors import InputError
from mmtau.inputs.presets import find_preset, preset_names
from mmtau.inputs.settings import read_settings, validate
from mmtau.inputs.value_types import (
    as_list,
    name_as_settings,
    split_at_commas,
)
from mmtau.redaction import MASK, register_secrets_in
from mmtau.runner.live.platforms import is_deployed
from mmtau.runner.planning.config import demo, preset_fallbacks
from mmtau.runner.planning.config.criteria_setting import criteria_in
from mmtau.runner.planning.config.settings import Config, names_a_sheet

DEFAULT_LIMIT = 24
"""The number of tasks in a run that has no config and doesn't choose its tasks."""

_READINESS = "voice-readiness"
_KEYS_THAT_CHOOSE_TASKS = {"domain", "tasks", "split", "task_id", "tag"}
_MERGED_SECTIONS = ("speech", "profiling", "limits")

# Matches a file's path with an optional suffix, as in `agent.py:Agent` or `street.yaml@5`.
_FILE = re.compile(r"(?P<path>.+\.(?:py|ya?ml|json|csv|tsv|xlsx|md|txt|onnx|bin))(?:[:@][^/]*)?")


class _ConfigFile(Config):
    """A config read from a file. It refuses `snr: 7,5`, which could mean 7.5 or both 7 and 5."""

    @field_validator("snr", mode="before")
    @classmethod
    def _refuse_decimal_comma(cls, given: Any) -> Any:
        for entry in map(str, as_list(given)):
            if re.fullmatch(r"-?\d+,\d+", entry):
                one, two = entry.replace(",", "."), entry.replace(",", ", ")
                raise ValueError(f"write {one} for one level, or [{two}] for two, not {entry}")
        return given


def resolve_config(
    source: str | None, flags: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Config:
    """Builds the config for a command, with `flags` overriding a base config.

    `source` names a file or a preset, and `stored` is the settings of the run being resumed.
    """
    base = _base_settings(source, flags, stored)
    preset = _preset_name(source) if source else None
    if preset and stored:
        base |= preset_fallbacks.settings_it_began_with(preset, stored)
    if preset == _READINESS and names_a_sheet(flags):
        # The preset's domain and number of tasks are for its own tasks.
        del base["domain"], base["limit"]
    if stored and (preset or "data_version" not in base):
        # A run goes on with the data that it began with. One that names no version has the first.
        base["data_version"] = stored.get("data_version", FIRST_DATA_VERSION)
    elif source and flags.get("tasks", base.get("tasks", "builtin")) in GENERATED:
        # So has a config file, which may have been written when there was no other.
        base.setdefault("data_version", FIRST_DATA_VERSION)
    config = _with_single_recognizer_in_speech(validate(Config, _with_flags(base, flags)))
    config = _with_files_read(_with_duplex_if_implied(config))
    settings = config.model_dump(mode="json")
    if preset in (_READINESS, demo.NAME):
        changes = preset_fallbacks.easier_calls(settings, flags, stored)
        config = config.model_copy(update=changes)
    for key, value in settings.items():
        if MASK in str(value):
            raise InputError(f"the run doesn't store the credential in '{key}': give it again")
    register_secrets_in(settings)
    return config


def _with_files_read(config: Config) -> Config:
    """Replaces files of lists and criteria by their contents, so that a run doesn't need them."""
    fields = tuple(kind.with_file_read() for kind in config.fields)
    return config.model_copy(update={"fields": fields, "criteria": criteria_in(config.criteria)})


def has_the_demos_agents(config: Config) -> bool:
    """Whether the run compares the demo's two agents, so that the demo's words describe it."""
    return config.agent == resolve_config(demo.NAME, {}).agent


def _base_settings(
    source: str | None, flags: Mapping[str, Any], stored: Mapping[str, Any] | None
) -> dict[str, Any]:
    """The settings that `flags` override: a config's, a stored run's, the demo's or defaults."""
    if source or (not stored and demo.accepts(flags)):
        return _read_config(find_preset("configs", source or demo.NAME, "config"))
    if stored:
        base = _without_default_synthesizer(stored)
    elif _KEYS_THAT_CHOOSE_TASKS & flags.keys():
        base = {}
    else:
        base = {"limit": DEFAULT_LIMIT}
    if flags.get("until_decided") and not base.get("until_decided"):
        # The default size, or that of a stored run that is now to grow, is no limit for it.
        base.pop("limit", None)
    return base


def _without_default_synthesizer(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A run stores its defaults too. A default `tts` mustn't then look like the user's choice."""
    speech = dict(stored.get("speech", {}))
    if speech.get("tts") == SpeechSettings().tts:
        del speech["tts"]
    return {**stored, "speech": speech}


def _preset_name(source: str) -> str | None:
    """The shipped config that `source` gives by its name or by its path. None for a user's file."""
    path = find_preset("configs", source, "config")
    for name in preset_names("configs"):
        if path.samefile(find_preset("configs", name, "config")):
            return name
    return None


def _read_config(path: Path) -> dict[str, Any]:
    """The keys that a config file sets."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise InputError(f"{path} isn't a config; to run its scenarios, put --tasks before it")
    written = read_settings(_ConfigFile, path).model_dump(mode="json", exclude_unset=True)
    return {key: _prefer_files_in(path.parent, value, key) for key, value in written.items()}


def _with_flags(base: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """Each flag replaces its key, except that a section such as `speech` is merged."""
    merged = {**base, **flags}
    for section in _MERGED_SECTIONS:
        if isinstance(base.get(section), dict) and isinstance(flags.get(section), dict):
            merged[section] = base[section] | flags[section]
    if "cascade" in base and "cascade" in flags:
        given = validate(CascadeSweep, flags["cascade"], "cascade")
        merged["cascade"] = base["cascade"] | given.root
    if text := merged.pop("agent_text", None):
        merged["agent"] = _with_text_side(merged.get("agent", ()), text)
    speech = flags.get("speech")
    if isinstance(speech, dict) and "asr" in speech and "asr" not in flags:
        merged.pop("asr", None)
    return merged


def _with_text_side(agents: Any, text: Any) -> list[Any]:
    """Gives `--agent-text` to the run's deployed voice agent."""
    listed = [name_as_settings(agent) for agent in split_at_commas(agents)]
    named = [each for each in listed if isinstance(each, dict)]
    deployed = [each for each in named if is_deployed(str(each.get("model")))]
    if len(deployed) != 1:
        raise InputError(
            "--agent-text needs exactly one deployed voice agent; with several, give each its "
            "`text` in a config"
        )
    return [each | {"text": text} if each is deployed[0] else each for each in listed]


def _with_duplex_if_implied(config: Config) -> Config:
    """A deployed voice agent makes `duplex` the default turn-taking."""
    is_implied = any(is_deployed(agent.model) for agent in config.agent)
    if is_implied and "turn_taking" not in config.model_fields_set:
        return config.model_copy(update={"turn_taking": ("duplex",)})
    return config


def _with_single_recognizer_in_speech(config: Config) -> Config:
    """Rewrites `asr: X` as `speech: {asr: X}`, so that both give the same conditions."""
    if len(config.asr) != 1:
        return config
    speech = config.speech.model_copy(update={"asr": config.asr[0]})
    return config.model_copy(update={"asr": (), "speech": speech})


def _prefer_files_in(folder: Path, value: Any, key: str) -> Any:
    """Rewrites each path in `value` to point into `folder`, if the file exists there."""
    if key in ("api", "body", "headers"):
        return value
    if isinstance(value, dict):
        return {name: _prefer_files_in(folder, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_prefer_files_in(folder, item, key) for item in value]
    if not isinstance(value, str):
        return value
    if key == "command" and not Path(value).suffix and "/" not in value:
        return value
    if key in ("tau2_data", "asr_hints", "file", "criteria", "prompt", "command"):
        path = value
    elif match := _FILE.fullmatch(value):
        path = match["path"]
    else:
        return value
    # Unlike `Path.exists`, this doesn't raise an error for a command's long argument.
    return str(folder / value) if os.path.exists(folder / path) else value  # noqa: PTH110
