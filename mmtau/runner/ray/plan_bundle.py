"""A plan, packed for a machine that has mmtau and none of the user's files."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ray import cloudpickle

from mmtau.audio.effects.channel import Channel
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.plugins import IN_MEMORY, is_plugin, load_plugin
from mmtau.inputs.text import MEGABYTE
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.participants import Participants
from mmtau.runner.planning.plan import Plan

MAX_BYTES = 500 * MEGABYTE

_BESIDE_CODE = (".py", ".md", ".yaml", ".yml", ".json")
"""What a Python file may import or read from its own folder."""


@dataclass(frozen=True)
class PlanBundle:
    files: dict[str, bytes]
    """By the paths that the settings below now name."""
    config: dict[str, Any]
    channels: dict[tuple[str | None, float | None], Any]
    pickled: bytes
    """It can be read only once the users' files that it refers to are imported."""


def pack(plan: Plan) -> PlanBundle:
    config = plan.config.model_dump(mode="json")
    # A file's path changes on the way, and an agent's name must not.
    for settings, name in zip(config["agent"], plan.participants.agents, strict=True):
        settings["name"] = name
    sent: set[Path] = set()
    config |= {
        key: _relocated(config[key], sent) for key in ("domain", "agent", "caller", "speech")
    }
    channels = {
        line: _relocated(c.model_dump(mode="json"), sent) for line, c in plan.channels.items()
    }
    if sum(file.stat().st_size for file in sent) > MAX_BYTES:
        largest = max(sent, key=lambda file: file.stat().st_size)
        raise InputError(
            f"over {MAX_BYTES // MEGABYTE} MB would be sent to each node, with {largest}"
        )
    live = {spec: found for spec, found in IN_MEMORY.items() if spec in str(config)}
    try:
        pickled = cloudpickle.dumps((live, plan.suites, plan.personas, plan.setups))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"an object can't be sent to the cluster ({error}); name its file"
        ) from error
    return PlanBundle(
        {_mirror(file): file.read_bytes() for file in sent}, config, channels, pickled
    )


def unpack(parcel: PlanBundle) -> Plan:
    """Writes the files into the working directory."""
    for name, content in parcel.files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    config = Config.model_validate(parcel.config)
    for spec in config.domain:
        if is_plugin(spec) and ".py:" in spec:
            load_plugin(spec)
    live, suites, personas, arms = pickle.loads(parcel.pickled)
    IN_MEMORY.update(live)
    channels = {line: Channel.model_validate(given) for line, given in parcel.channels.items()}
    return Plan(config, Participants(config), suites, personas, channels, arms)


def _relocated(settings: Any, sent: set[Path], key: str = "") -> Any:
    """Settings that name Python and noise files by their paths on a node. They join `sent`."""
    if isinstance(settings, dict):
        return {name: _relocated(item, sent, name) for name, item in settings.items()}
    if isinstance(settings, list):
        return [_relocated(item, sent, key) for item in settings]
    if isinstance(settings, str) and key == "file":
        noise = Path(settings)
        sent.update(filter(Path.is_file, noise.glob("[!.]*")) if noise.is_dir() else [noise])
        return _mirror(noise)
    if isinstance(settings, str) and key != "name" and is_plugin(settings) and ".py:" in settings:
        source, _, name = settings.rpartition(":")
        code = user_path(source).resolve()
        sent.update(
            f for f in code.parent.glob("[!.]*") if f.suffix in _BESIDE_CODE and f.is_file()
        )
        return f"{_mirror(code)}:{name}"
    return settings


def _mirror(path: Path) -> str:
    return "/".join(path.parts[1:])
