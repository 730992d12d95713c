"""Finds where a run lacks the tasks or speakers of its baseline, and the flags that match them."""

import shlex
from collections.abc import Iterator

from mmtau.analysis.scope import stored_settings as stored
from mmtau.domains.data_versions import is_same_task
from mmtau.runner.planning.config import Config
from mmtau.runner.resume_keys import SPEAKER_SET
from mmtau.store import Store


def how_to_match(before: Store, after: Store) -> str:
    """A sentence that names the difference and the flags that undo it. Empty if there is none."""
    if not (before.manifest().origin == after.manifest().origin == "run"):
        return ""
    differences, flags = [], []
    for key in _keys_that_matter(before, after):
        was, now = _values(before, key), _values(after, key)
        if not set(was) <= set(now):
            old, new = ",".join(was), ",".join(now)
            differences.append(f"--{key} is {old} in the baseline and {new} in the run")
            # Write `--seed=-5`, because a separate `-5` would be parsed as a flag.
            flags += [f"--{key}={old}"] if old.startswith("-") else [f"--{key}", old]
    if not flags:
        return ""
    return f"To match the baseline, run with `{shlex.join(flags)}` ({'; '.join(differences)})."


def changed_speakers(before: Store, after: Store) -> Iterator[str]:
    """A sentence for each speaker set that both runs name, but whose callers sound different."""
    old, new = before.manifest(), after.manifest()
    for name in sorted(_speakers(before) & _speakers(after)):
        key = f"{SPEAKER_SET} {name}"
        if old.resume_keys.get(key) != new.resume_keys.get(key):
            yield (
                f"The speaker set {name} has other speakers in the run than in the baseline. Give "
                "--speakers the baseline's file, or make a new baseline."
            )
            continue
        was, now = stored.callers_voice(old, name), stored.callers_voice(new, name)
        if was and now and was != now and _hears_voices(after):
            yield (
                f"The {name} callers are voiced by {was} in the baseline and by {now} in the run. "
                "Give the baseline's --tts and speech.caller_voice, or make a new baseline."
            )


def _hears_voices(store: Store) -> bool:
    manifest = store.manifest()
    return any(stored.is_heard(manifest, condition) for condition in store.planned())


def _keys_that_matter(before: Store, after: Store) -> Iterator[str]:
    """The config keys that may explain a difference. A moved file, for example, makes none."""
    new_tasks = after.tasks()
    for key, task in before.tasks().items():
        if key not in new_tasks or not is_same_task(task, new_tasks[key]):
            yield from ("tasks", "seed")
            break
    if not _speakers(before) <= _speakers(after):
        yield "speakers"


def _speakers(store: Store) -> set[str]:
    return {condition.speakers for condition in store.planned() if condition.modality == "voice"}


def _values(store: Store, key: str) -> list[str]:
    """The values that a run gave to a config key. A run that lacks the key had its default."""
    setting = store.manifest().config.get(key, Config.model_fields[key].default)
    values = setting if isinstance(setting, list | tuple) else [setting]
    return [str(value) for value in values]
