"""Finds presets: the YAML files that ship with mmtau, such as `personas/hard.yaml`."""

from collections.abc import Iterable
from pathlib import Path

from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import describe_unknown_name

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent


def shipped_folder(name: str) -> Path:
    """Where a folder that ships with mmtau is, such as `examples/pharmacy`."""
    return _ROOT / name


def preset_names(folder: str) -> list[str]:
    """The names of the presets in a folder such as `personas`."""
    return sorted(path.stem for path in (_ROOT / folder).glob("*.yaml"))


def find_preset(folder: str, name: str, what: str, also_known: Iterable[str] = ()) -> Path:
    """Finds the shipped `folder/name.yaml`, or the user's own file if `name` is a path.

    `what` names the kind of file in error messages, which also suggest the `also_known` names.
    """
    if name.lower() in preset_names(folder):
        return _ROOT / folder / f"{name.lower()}.yaml"
    path = user_path(name)
    if path.is_file():
        return path
    # A preset's path in a checkout, such as `configs/demo.yaml`, works from any folder.
    if path.parent == Path(folder) and (_ROOT / path).is_file():
        return _ROOT / path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{name}: no such {what} file")
    raise InputError(describe_unknown_name(what, name, [*also_known, *preset_names(folder)]))
