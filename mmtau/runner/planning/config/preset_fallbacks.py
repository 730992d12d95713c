"""Decides when a shipped config does without some of its settings, such as its hard tasks.

They give way where the user's flags, or the run being resumed, don't go with them. A user's own
config file is never changed in this way.
"""

from collections.abc import Mapping
from typing import Any

from mmtau.audio.settings import SpeechSettings
from mmtau.domains.catalog import HARD_PREFIX, find_domain
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.inputs.plugins import is_plugin
from mmtau.records import default_of

_BUILT_IN_TASKS = "builtin"
_STUDIO = (default_of("speakers"),)

# The first release's value of each setting that has changed since, by preset.
_FIRST_RELEASE: dict[str, dict[str, Any]] = {
    "demo": {"agent": "reference", "tasks": _BUILT_IN_TASKS, "limit": 24, "channel": "phone"},
    "judge-agreement": {"tasks": "planted", "limit": 240},
    "paper": {
        "trials": 1,
        "speech": {},
        "judge": [
            {"model": "openai/gpt-4.1", "per_turn": True},
            {"model": "openai/gpt-5", "per_turn": True},
        ],
    },
}
_TASKS_ADDED_LATER = ("hard", "planted-hard")


def settings_it_began_with(preset: str, stored: Mapping[str, Any]) -> dict[str, Any]:
    """The preset's earlier settings, if the first release began the run that is being resumed.

    The same command then finishes the same experiment, and pays for nothing more.
    """
    has_first_data = stored.get("data_version", FIRST_DATA_VERSION) == FIRST_DATA_VERSION
    if has_first_data and stored.get("tasks") not in _TASKS_ADDED_LATER:
        return _FIRST_RELEASE.get(preset, {})
    return {}


def easier_calls(
    settings: Mapping[str, Any], flags: Mapping[str, Any], stored: Mapping[str, Any] | None
) -> dict[str, Any]:
    """The keys to change in `settings`, a preset's with the flags applied, if it is too hard."""
    changes: dict[str, Any] = {}
    if "tasks" not in flags:
        began_easy = stored and stored.get("tasks", _BUILT_IN_TASKS) == _BUILT_IN_TASKS
        if began_easy or _rules_out_hard_tasks(settings):
            changes["tasks"] = _BUILT_IN_TASKS
    if "speakers" not in flags:
        began_easy = stored and tuple(stored.get("speakers", _STUDIO)) == _STUDIO
        # The mixed speakers have English voices.
        is_english = set(settings["language"]) == {default_of("language")}
        if began_easy or _chooses_a_voice(settings["speech"]) or not is_english:
            changes["speakers"] = _STUDIO
    return changes


def _rules_out_hard_tasks(settings: Mapping[str, Any]) -> bool:
    ids = settings["task_id"]
    if settings["tau2_data"] or (ids and not any(each.startswith(HARD_PREFIX) for each in ids)):
        return True
    own_domains = [find_domain(spec) for spec in settings["domain"] if is_plugin(spec)]
    return any(domain.hard_database is None for domain in own_domains)


def _chooses_a_voice(speech: Mapping[str, Any]) -> bool:
    """Whether the user chose how callers sound. Mixed speakers would overrule that choice."""
    return bool(speech["caller_voice"]) or speech["tts"] != SpeechSettings().tts
