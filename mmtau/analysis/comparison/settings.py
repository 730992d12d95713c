"""Lists the settings and versions in which two stored runs differ."""

import json
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, JsonValue

from mmtau.analysis.judge_choice import panel_of
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.runner.planning.config import Config
from mmtau.runner.resume_keys import DATA_VERSION
from mmtau.store import Store
from mmtau.store.manifest import PANEL

_LONGEST_SHOWN = 120


class SettingChange(BaseModel, frozen=True):
    """A setting that has one value in the earlier run and another in the later."""

    name: str
    before: JsonValue
    after: JsonValue

    def in_words(self) -> str:
        return f"{self.name}: {_shown(self.before)} → {_shown(self.after)}"


def setting_changes(before: Store, after: Store) -> tuple[SettingChange, ...]:
    """The differences in two runs' configs, resume keys and versions.

    Resume keys are the stored settings that must stay the same for a run to be resumed.
    """
    changes: dict[str, SettingChange] = {}
    for change in _differences("", _config(before), _config(after)):
        changes.setdefault(change.name, change)
    details = [
        *_differences("", before.manifest().resume_keys, after.manifest().resume_keys),
        *_differences("version of", _versions(before), _versions(after)),
    ]
    for change in details:
        # A detail that only one run has follows from a change in the config, which is listed.
        if change.before is not None and change.after is not None:
            changes.setdefault(change.name, change)
    return tuple(changes.values())


def changes_between(before: JsonValue, after: JsonValue) -> list[SettingChange]:
    """The innermost values that differ between two groups of settings."""
    return list(_differences("", before, after))


def _config(store: Store) -> JsonValue:
    manifest = store.manifest()
    config = Config.with_newer_keys(manifest.config) if manifest.config else {}
    # Criteria are compared one by one elsewhere.
    config.pop("criteria", None)
    if config:
        # The version that its tasks had counts. The config has one even if it uses other tasks.
        config[DATA_VERSION] = manifest.resume_keys.get(DATA_VERSION, FIRST_DATA_VERSION)
    return {"origin": manifest.origin, **config, "scoring": manifest.scoring}


def _versions(store: Store) -> JsonValue:
    """The versions of a run's software, models and judges."""
    stored = store.manifest().versions
    # Skip the versions of task sets, which also change with the number of tasks. Tasks are
    # compared one by one elsewhere.
    versions: dict[str, JsonValue] = {
        name: version for name, version in stored.items() if not name.endswith(" tasks")
    }
    for rater in store.raters():
        if rater.is_judge:
            versions[f"judge {rater.name}"] = rater.version[:12]
    if model := store.manifest().criteria.model_name:
        versions["the criteria's model"] = model
    members = [f"{rater.name} {rater.version[:6]}" for rater in panel_of(store)]
    if len(members) > 1:
        versions[f"judge {PANEL}"] = ", ".join(sorted(members))
    return versions


def _differences(name: str, before: JsonValue, after: JsonValue) -> Iterator[SettingChange]:
    """The innermost values that differ, each named by its path."""
    if isinstance(before, list) and isinstance(after, list):
        old, new = [*map(_model_name, before)], [*map(_model_name, after)]
        if old != new:
            yield SettingChange(name=name, before=old, after=new)
        else:
            for one, other in zip(before, after, strict=True):
                yield from _differences(f"{name} {_model_name(one)}", one, other)
    elif isinstance(before, Mapping) and isinstance(after, Mapping):
        for key in before | after:
            yield from _differences(f"{name} {key}".strip(), before.get(key), after.get(key))
    elif before != after:
        yield SettingChange(name=name, before=before, after=after)


def _model_name(entry: JsonValue) -> JsonValue:
    """The model's name, if a list's entry is a model with its settings. Otherwise the entry."""
    return entry.get("model", entry) if isinstance(entry, dict) else entry


def _shown(value: JsonValue) -> str:
    if value is None:
        return "unset"
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
