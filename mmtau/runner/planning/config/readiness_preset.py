"""Decides when the `voice-readiness` preset does without its hard tasks or its mixed speakers.

They give way where the user's flags, or the run being resumed, don't go with them. A user's own
config file is never changed in this way.
"""

from collections.abc import Mapping
from typing import Any

from mmtau.audio.settings import SpeechSettings
from mmtau.domains.catalog import HARD_PREFIX, find_domain
from mmtau.inputs.plugins import is_plugin
from mmtau.records import default_of

NAME = "voice-readiness"

_BUILT_IN_TASKS = "builtin"
_STUDIO = (default_of("speakers"),)


def fallbacks(
    settings: Mapping[str, Any], flags: Mapping[str, Any], stored: Mapping[str, Any] | None
) -> dict[str, Any]:
    """The keys to change in `settings`, which are the preset's with the flags applied."""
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
