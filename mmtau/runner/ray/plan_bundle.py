"""Packs a plan for a machine that has mmtau, but none of the user's files."""

import os
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ray import cloudpickle

from mmtau.audio.effects.channel import Channel
from mmtau.audio.recognizer_setup import RecognizerSetup
from mmtau.audio.speakers.speaker import VOICE_FILE_SUFFIXES, Speaker
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.plugins import IN_MEMORY, is_plugin, load_plugin
from mmtau.inputs.text import MEGABYTE
from mmtau.runner.planning.channels import ChannelAndSnr
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.participants import Participants
from mmtau.runner.planning.plan import Plan
from mmtau.runner.planning.speaker_sets import all_speakers

MAX_BYTES = 500 * MEGABYTE

_SUFFIXES_SENT_WITH_CODE = (".py", ".md", ".yaml", ".yml", ".json")
"""Files of these types are sent along with a Python file in the same folder, which may need them.
"""

_KEYS_THAT_NAME_CODE = ("domain", "agent", "caller", "speech", "backend")


@dataclass(frozen=True)
class PlanBundle:
    """All that a node needs to rebuild a plan."""

    files: dict[str, bytes]
    """The user's files, by the paths that `config` and `channels` give them."""
    config: dict[str, Any]
    channels: dict[ChannelAndSnr, Any]
    recognizers: dict[str | None, Any]
    speaker_sets: dict[str, list[Any]]
    pickled: bytes
    """The rest of the plan. The user's code must be imported before this is unpickled."""


def pack(plan: Plan) -> PlanBundle:
    """Bundles a plan with the Python files, noise recordings and voices that it names."""
    config = plan.config.model_dump(mode="json")
    # An agent's default name is its path. Paths are rewritten below, so set the name explicitly.
    for settings, agent_name in zip(config["agent"], plan.participants.agents, strict=True):
        settings["name"] = agent_name

    files: set[Path] = set()
    for key in _KEYS_THAT_NAME_CODE:
        config[key] = _with_node_paths(config[key], files)
    channels = {}
    for channel_and_snr, channel in plan.channels.items():
        channels[channel_and_snr] = _with_node_paths(channel.model_dump(mode="json"), files)
    recognizers = {}
    for name, recognizer in plan.recognizers.items():
        recognizers[name] = _with_node_paths(recognizer.model_dump(mode="json"), files)
    speaker_sets = {}
    for name, speakers in plan.speaker_sets.items():
        written = [speaker.model_dump(mode="json") for speaker in speakers]
        speaker_sets[name] = _with_node_paths(written, files)
    _check_size(files)

    objects = {spec: each for spec, each in IN_MEMORY.items() if spec in str(config)}
    try:
        pickled = cloudpickle.dumps((objects, plan.suites, plan.personas, plan.setups))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"an object can't be sent to the cluster ({error}); name its file"
        ) from error
    contents = {_node_path(file): file.read_bytes() for file in files}
    return PlanBundle(contents, config, channels, recognizers, speaker_sets, pickled)


def unpack(bundle: PlanBundle) -> Plan:
    """Rebuilds the plan on a node. The user's files are written into the working directory."""
    for name, content in bundle.files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    config = Config.model_validate(bundle.config)
    for spec in config.domain:
        if _names_python_file(spec):
            load_plugin(spec)
    objects, suites, personas, setups = pickle.loads(bundle.pickled)
    IN_MEMORY.update(objects)
    channels = {key: Channel.model_validate(given) for key, given in bundle.channels.items()}
    recognizers = {name: RecognizerSetup(**given) for name, given in bundle.recognizers.items()}
    speaker_sets = {}
    for name, written in bundle.speaker_sets.items():
        speaker_sets[name] = tuple(map(Speaker.model_validate, written))
    participants = Participants(config, all_speakers(speaker_sets))
    return Plan(
        config, participants, suites, personas, channels, setups, (), recognizers, speaker_sets
    )


def _check_size(files: set[Path]) -> None:
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        largest = max(files, key=lambda file: file.stat().st_size)
        raise InputError(
            f"over {MAX_BYTES // MEGABYTE} MB would be sent to each node, with {largest}"
        )


def _with_node_paths(value: Any, files: set[Path], key: str = "") -> Any:
    """Rewrites the paths of Python files, noise recordings and voices to their paths on a node.

    Each file that must be sent is added to `files`.
    """
    if key in ("api", "body", "headers"):
        return value
    if isinstance(value, dict):
        return {name: _with_node_paths(item, files, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_node_paths(item, files, key) for item in value]
    if not isinstance(value, str) or key in ("name", "group", "hints"):
        return value
    if key == "file":
        noise = Path(value)
        files.update(_visible_files(noise) if noise.is_dir() else [noise])
        return _node_path(noise)
    if key == "prompt" and user_path(value).is_file():
        prompt = user_path(value).resolve()
        files.add(prompt)
        return _node_path(prompt)
    if key == "voice" and value.endswith(VOICE_FILE_SUFFIXES):
        voice = Path(os.path.normpath(value))
        # A Piper voice also has a file of settings.
        files.update(file for file in (voice, Path(f"{voice}.json")) if file.is_file())
        return _node_path(voice)
    if _names_python_file(value):
        source, _, name = value.rpartition(":")
        code = user_path(source).resolve()
        beside = _visible_files(code.parent)
        files.update(file for file in beside if file.suffix in _SUFFIXES_SENT_WITH_CODE)
        return f"{_node_path(code)}:{name}"
    return value


def _names_python_file(spec: str) -> bool:
    return is_plugin(spec) and ".py:" in spec


def _visible_files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[!.]*") if path.is_file()]


def _node_path(path: Path) -> str:
    """A file's path on a node, relative to the working directory: `/a/b.py` becomes `a/b.py`."""
    return "/".join(path.parts[1:])
