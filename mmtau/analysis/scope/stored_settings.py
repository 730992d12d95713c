"""Reads from a stored run's manifest how its tasks and its speech were set up."""

from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from mmtau.domains.catalog import BUILT_IN, HARD
from mmtau.records import Condition
from mmtau.runner.resume_keys import DEPLOYED, HINTS, SPEAKER_SET
from mmtau.store.manifest import RunManifest

TaskKind = Literal["builtin", "hard", "tau2", "own", "exam", "imported"]

# How the identity begins of an agent that `mmtau build` examines.
_EXAMINED = "sitting exam"
_HESITATIONS = ("fillers", "repeats", "restarts", "pauses", "corrections")


def task_kind(manifest: RunManifest, condition: Condition) -> TaskKind:
    """Where the condition's tasks come from. A user's file or domain gives `own` tasks."""
    keys = manifest.resume_keys
    if manifest.origin == "import":
        return "imported"
    if str(keys.get(f"agent {condition.agent}")).startswith(_EXAMINED):
        return "exam"
    tasks = manifest.config.get("tasks", "builtin")
    if tasks == "tau2":
        return "tau2"
    if condition.domain not in BUILT_IN or f"the code of the {condition.domain} domain" in keys:
        return "own"
    if tasks == HARD:
        return "hard"
    return "builtin" if tasks == "builtin" else "own"


def engine_name(manifest: RunManifest, role: str) -> str:
    """The name of the run's only `asr` or `tts` engine. Empty if it has none, or several."""
    return _name_of(_entry(manifest.resume_keys.get("speech"), role))


def first_agent(manifest: RunManifest) -> str | None:
    """The name of the agent that the user gave first, if the run recorded its agents."""
    for key in manifest.resume_keys:
        if key.startswith("agent "):
            return key.removeprefix("agent ")
    return None


def synthesizers(manifest: RunManifest) -> list[str]:
    """The run's `tts` engine, and those that its speakers have of their own."""
    names = [engine_name(manifest, "tts")]
    for key, speakers in manifest.resume_keys.items():
        if key.startswith(SPEAKER_SET) and isinstance(speakers, dict):
            names += [_name_of(_entry(speaker, "tts")) for speaker in speakers.values()]
    return [name for name in dict.fromkeys(names) if name]


def callers_voice(manifest: RunManifest, speaker_set: str) -> str:
    """The run's `tts` engine and caller voice. Empty if each of the set's speakers has an engine.

    Files are named without their folders, so that they can be moved.
    """
    speakers = _speakers(manifest, speaker_set)
    if speakers and all(_entry(speaker, "tts") for speaker in speakers):
        return ""
    voice = _entry(manifest.resume_keys.get("speech"), "caller_voice") or ""
    return f"{Path(engine_name(manifest, 'tts')).name} {Path(str(voice)).name}".strip()


def hesitates(manifest: RunManifest, speaker_set: str) -> bool:
    """Whether any of the set's speakers hesitates or makes slips. `studio` has no speakers."""
    for speaker in _speakers(manifest, speaker_set):
        habits = _entry(speaker, "habits")
        if any(_entry(habits, name) for name in _HESITATIONS):
            return True
    return False


def _speakers(manifest: RunManifest, speaker_set: str) -> list[JsonValue]:
    speakers = manifest.resume_keys.get(f"{SPEAKER_SET} {speaker_set}")
    return list(speakers.values()) if isinstance(speakers, dict) else []


def hint_count(manifest: RunManifest, condition: Condition) -> int:
    """How many words and phrases the condition's recogniser was told to expect."""
    hints = manifest.resume_keys.get(f"{HINTS} {condition.asr}" if condition.asr else HINTS)
    # Only the caller's speech gets hints, and an agent that listens needs no recogniser for that.
    return len(hints) if isinstance(hints, list) and not gets_audio(manifest, condition) else 0


def is_two_way(manifest: RunManifest) -> bool:
    """Whether the agent's speech went through the channel and the recogniser too."""
    return bool(manifest.resume_keys.get("two_way"))


def gets_audio(manifest: RunManifest, condition: Condition) -> bool:
    """Whether the condition's agent got the caller's audio in place of a transcript."""
    keys, name = manifest.resume_keys, condition.agent
    return f"{DEPLOYED} {name}" in keys or bool(_entry(keys.get(f"agent {name}"), "listens"))


def is_perfect(manifest: RunManifest, condition: Condition) -> bool:
    """Whether the condition's channel skips the recogniser, and delivers the words as said."""
    channel = channel_settings(manifest, condition)
    return bool(_entry(channel, "perfect")) if channel else condition.channel == "perfect"


def has_effects(manifest: RunManifest, condition: Condition) -> bool:
    """Whether the condition's channel adds noise or distortion."""
    if is_perfect(manifest, condition):
        return False
    if condition.snr is not None:
        return True
    channel = channel_settings(manifest, condition)
    return bool(_entry(channel, "effects")) if channel else condition.channel != "clean"


def uses_recognizer(manifest: RunManifest, condition: Condition) -> bool:
    """Whether a recogniser decides what either party hears in this voice condition."""
    if is_perfect(manifest, condition):
        return False
    return is_two_way(manifest) or not gets_audio(manifest, condition)


def is_heard(manifest: RunManifest, condition: Condition) -> bool:
    """Whether the caller's voice makes a difference. Otherwise the agent reads the words."""
    if condition.modality != "voice":
        return False
    return uses_recognizer(manifest, condition) or gets_audio(manifest, condition)


def channel_settings(manifest: RunManifest, condition: Condition) -> JsonValue:
    """The contents of the condition's channel file, or None if the run didn't record them."""
    return manifest.resume_keys.get(f"channel {channel_with_level(condition)}")


def channel_with_level(condition: Condition) -> str:
    """The channel as the manifest names it, such as "phone at 10 dB"."""
    level = "" if condition.snr is None else f" at {condition.snr:g} dB"
    return f"{condition.channel}{level}"


def _name_of(engine: JsonValue) -> str:
    return str(_entry(engine, "model") or engine or "")


def _entry(settings: JsonValue, key: str) -> JsonValue:
    return settings.get(key) if isinstance(settings, dict) else None
