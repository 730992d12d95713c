"""Finds the platform of a deployed voice agent, and refuses what a run can't do with one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mmtau.call.endpoints import own
from mmtau.call.endpoints.twilio import agent as twilio
from mmtau.call.live.agent import DeployedAgent
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path

if TYPE_CHECKING:
    from mmtau.runner.planning.config import Config, ParticipantSettings


def _realtime(model: str, settings: "ParticipantSettings") -> DeployedAgent:
    # Imported here because a live call's modules are slow to load.
    from mmtau.call.endpoints.realtime.agent import deployed_agent
    from mmtau.call.participants.prompting import read_own_prompt

    prompt = read_own_prompt(user_path(settings.prompt)) if settings.prompt else None
    return deployed_agent(model, settings, prompt)


PLATFORMS: dict[str, Callable[[str, "ParticipantSettings"], DeployedAgent]] = {
    "endpoint": own.deployed_agent,
    "twilio": twilio.deployed_agent,
    "realtime": _realtime,
}
"""For each `--agent PLATFORM:TARGET`, what makes the agent from the target and its settings."""


def is_deployed(spec: str) -> bool:
    """Whether a value of `--agent` names a deployed voice agent."""
    platform, colon, _ = spec.partition(":")
    return bool(colon) and platform.strip().lower() in PLATFORMS


def load_deployed(settings: "ParticipantSettings") -> DeployedAgent:
    platform, _, target = settings.model.partition(":")
    return PLATFORMS[platform.strip().lower()](target.strip(), settings)


def refuse_what_cant_work(config: "Config", name: str, agent: DeployedAgent) -> None:
    """Raises `InputError` for a setting that would have no effect on the agent, or a wrong one."""
    has_cascade = not all(is_deployed(settings.model) for settings in config.agent)
    own_prompt = agent.has_own_backend
    reasons = {
        "talks in real time, so leave out --turn-taking, or give only duplex": (
            "strict" in config.turn_taking
        ),
        "has its own endpointing and delays, so leave out the cascade's settings": (
            config.cascade.swept or (config.cascade.root and not has_cascade)
        ),
        "has its own recogniser, and --asr is only how mmtau hears it, so give one": config.asr,
        "has its own recogniser, which --asr-hints can't reach": (
            config.asr_hints and not has_cascade
        ),
        "is heard through a recogniser already, so leave out `two_way`": config.two_way,
        "is called from this machine, on its clock, so leave out --ray": config.ray,
        "can only be called, so leave out --mode": own_prompt and config.mode != ("default",),
        "has its own prompt, which --policy can't change": (
            own_prompt and config.policy != ("full",)
        ),
        "has its own prompt, which --injection can't change": (
            own_prompt and config.injection != ("none",)
        ),
    }
    for reason, applies in reasons.items():
        if applies:
            raise InputError(f"{name} {reason}")
