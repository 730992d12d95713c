"""Lists the *resume keys*: the settings that affect conversations, such as the seed.

A run stores its keys, and can be resumed only if none of them has changed.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import JsonValue

from mmtau.audio import hub
from mmtau.audio.engines import DETECT, RECOGNIZERS, SYNTHESIZERS
from mmtau.audio.speakers.speaker import VOICE_FILE_SUFFIXES, Speaker
from mmtau.domains.catalog import GENERATED, database_digest, find_domain
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.inputs.plugins import is_plugin, source_digest
from mmtau.llm import ModelSettings
from mmtau.redaction import redact_settings
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.model_settings import identity, speech_with_api_base
from mmtau.runner.planning.plan import Plan
from mmtau.seeds import fingerprint

SPEAKER_SET = "speaker set"
"""How the key of a set of speakers begins. The set's name follows."""
DATA_VERSION = "data_version"
"""The key of the version of the built-in data. A run that lacks it has the first version."""
DEPLOYED = "deployed agent"
"""How the key begins that marks a deployed voice agent. Its name follows."""
HINTS = "asr_hints"
"""The key of a recogniser's hints. In a run with several recognisers, its name follows."""
_FIELDS = "the definition of fields"
_DUPLEX_LIMITS = {"max_call_seconds", "max_speech_seconds", "max_lag_ms"}

_Key = tuple[str, JsonValue]
"""A setting's name and value. The name is shown in messages and stored in the run."""


def resume_keys(plan: Plan) -> dict[str, JsonValue]:
    """Returns the plan's resume keys by name, with credentials removed."""
    # Only the first difference is reported, so plain settings come first: a change to `tasks`, for
    # example, is the cause of a changed policy and database.
    keys = [*_setting_keys(plan), *_participant_keys(plan), *_speech_keys(plan), *_file_keys(plan)]
    keys += _turn_taking_keys(plan)
    return {name: redact_settings(value) for name, value in keys}


def changed_keys(stored: Mapping[str, JsonValue], plan: Plan) -> Iterator[str]:
    """Yields a phrase for each stored key that has changed, such as "seed was 0 and is now 1"."""
    stored = {DATA_VERSION: FIRST_DATA_VERSION, _FIELDS: [], "backend": None, **stored}
    # A voice run that stores no hints for its only recogniser had none.
    if "speech" in stored:
        stored = {HINTS: [], **stored}
    for name, value in resume_keys(plan).items():
        if name not in stored:
            continue
        if name.startswith("channel "):
            yield from _changes(name, _without_paths(stored[name]), _without_paths(value))
        else:
            yield from _changes(name, stored[name], value)


def _without_paths(channel: JsonValue) -> JsonValue:
    """A channel's settings less its recordings' paths. Their digests stay, so they can be moved."""
    if isinstance(channel, dict):
        return {key: _without_paths(value) for key, value in channel.items() if key != "file"}
    if isinstance(channel, list):
        return [_without_paths(effect) for effect in channel]
    return channel


def has_task_file(config: Config) -> bool:
    """Whether the tasks come from the user's own file."""
    return config.tasks not in (*GENERATED, "tau2")


def _setting_keys(plan: Plan) -> Iterator[_Key]:
    config, grader = plan.config, plan.participants.grader
    yield "seed", config.seed
    yield "tasks", "a file" if has_task_file(config) else config.tasks
    yield "limits", config.limits.model_dump(exclude=_DUPLEX_LIMITS)
    yield DATA_VERSION, max(task.data_version for task in plan.tasks.values())
    kinds = sorted(config.fields, key=lambda kind: kind.name)
    yield _FIELDS, [f"{kind.name} ({fingerprint(kind.model_dump())[:8]})" for kind in kinds]
    yield "grader", identity(grader.settings) if grader else None


def _participant_keys(plan: Plan) -> Iterator[_Key]:
    participants = plan.participants
    for name, agent in participants.agents.items():
        yield f"agent {name}", agent.identity
        if agent.deployed:
            yield f"{DEPLOYED} {name}", True
    for name, agent in participants.text_sides.items():
        yield f"the text side of {name}", agent.identity
    yield "backend", participants.backend.identity
    for name, caller in participants.callers.items():
        yield f"the caller of {name}", caller.identity
    if any(condition.injection == "dynamic" for condition in plan.setups):
        yield "profiling", plan.config.profiling.model_dump()
        for name in participants.agents:
            profiler = participants.profilers.get(name)
            yield f"the profiler of {name}", identity(profiler.settings) if profiler else "rules"


def _speech_keys(plan: Plan) -> Iterator[_Key]:
    if not plan.channels:
        return
    yield "two_way", plan.config.two_way
    if any(setup.cascade for setup in plan.setups.values()):
        yield "cascade", dict(plan.config.cascade.fixed)
        yield "limits: max_call_seconds", plan.config.limits.max_call_seconds
    if any(agent.deployed for agent in plan.participants.agents.values()):
        yield "limits: max_call_seconds", plan.config.limits.max_call_seconds
        yield "limits: max_speech_seconds", plan.config.limits.max_speech_seconds
    speech = speech_with_api_base(plan.config)
    voices = speech.model_dump(include={"agent_voice", "caller_voice"})
    only_recognizer = _engine_key(speech.asr) if None in plan.recognizers else None
    yield "speech", {"tts": _engine_key(speech.tts), "asr": only_recognizer} | voices
    for name, recognizer in plan.recognizers.items():
        suffix = f" {name}" if name else ""
        if name:
            yield f"asr{suffix}", _engine_key(recognizer.engine)
        yield f"{HINTS}{suffix}", list(recognizer.hints)
    for name, speakers in plan.speaker_sets.items():
        if speakers:
            yield f"{SPEAKER_SET} {name}", {each.name: _speaker_key(each) for each in speakers}


def _speaker_key(speaker: Speaker) -> JsonValue:
    """A speaker's settings. Files are compared by their contents, so they can be moved."""
    key = speaker.model_dump(mode="json", exclude={"name", "turn_taking"})
    if isinstance(speaker.tts, str) and ".py:" in speaker.tts:
        key["tts"] = f"{Path(speaker.tts).name} {source_digest(speaker.tts)}"
    elif speaker.tts:
        key["tts"] = _engine_key(speaker.tts)
    if speaker.voice and speaker.voice.endswith(VOICE_FILE_SUFFIXES):
        key["voice"] = hub.digest([Path(speaker.voice)])
    return key


def _engine_key(engine: str | ModelSettings) -> JsonValue:
    """The value by which a speech engine is compared: a model, a plugin or a built-in name."""
    if isinstance(engine, ModelSettings):
        return identity(engine)
    # A built-in engine with its voice or model, such as `kokoro:af_heart`, looks like a plugin.
    is_built_in = engine.partition(":")[0].lower() in (*SYNTHESIZERS, *RECOGNIZERS)
    if is_plugin(spec := engine.removesuffix(DETECT)) and not is_built_in:
        return identity(ModelSettings(model=spec)) | {"model": engine}
    return engine


def _file_keys(plan: Plan) -> Iterator[_Key]:
    """Yields keys for the contents of the domains, channels and personas that the config names."""
    for spec in plan.config.domain:
        if is_plugin(spec):
            yield f"the code of the {find_domain(spec).name} domain", source_digest(spec)
    for (name, snr), channel in plan.channels.items():
        level = "" if snr is None else f" at {snr:g} dB"
        yield f"channel {name}{level}", channel.model_dump(mode="json")
    for name, persona in plan.personas.items():
        # Anxiety has its own key, so that a run that was stored without it still resumes.
        settings = persona.model_dump(mode="json", exclude={"profile": {"anxiety", "guesses"}})
        del settings["turn_taking"]
        yield f"persona {name}", settings
        if persona.profile:
            yield f"the anxiety of persona {name}", persona.profile.anxiety
    for name, suite in plan.suites.items():
        yield f"the {name} policy", fingerprint(suite.policy.markdown())[:12]
        yield f"the {name} database", database_digest(suite.state)


def _turn_taking_keys(plan: Plan) -> Iterator[_Key]:
    """Yields the callers' turn-taking habits, which affect only duplex calls."""
    if not any(condition.turn_taking == "duplex" for condition in plan.setups):
        return
    for name, persona in plan.personas.items():
        yield f"the turn-taking of persona {name}", dict(persona.turn_taking)
    for name, speakers in plan.speaker_sets.items():
        habits: JsonValue = {each.name: each.turn_taking.model_dump() for each in speakers}
        yield f"the turn-taking of the speakers in {name}", habits


def _changes(name: str, was: JsonValue, now: JsonValue) -> Iterator[str]:
    """Yields a phrase for each difference, comparing nested dicts key by key."""
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _changes(f"{name}: {key}", was.get(key), now.get(key))
    elif was != now:
        yield f"{name} was {json.dumps(was):.80} and is now {json.dumps(now):.80}"
