"""What a model is told of its seat, put together from the texts in prompts/."""

import json
from pathlib import Path

from mmtau.dialogue.seats import OUT_OF_SCOPE, STOP, TRANSFER, AgentSeat, CallerSeat
from mmtau.domains.tasks import Action
from mmtau.inputs.prompts import prompt_from

_PROMPTS = Path(__file__).with_name("prompts")


def agent_briefing(seat: AgentSeat) -> str:
    """What never changes comes first and the note last, so that providers can cache the start."""
    parts = [prompt("agent_alone" if seat.solo else "agent", policy=seat.policy.strip() or "None.")]
    if seat.on_call:
        parts.append(prompt("agent_on_call"))
    if seat.plan:
        steps = (f"{number}. {_step(action)}" for number, action in enumerate(seat.plan, 1))
        parts.append(prompt("agent_plan", steps="\n".join(steps)))
    if seat.note:
        parts.append(prompt("agent_note", **seat.note.model_dump()))
    return "\n\n".join(parts)


def caller_briefing(seat: CallerSeat) -> str:
    parts = [prompt("caller", stop=STOP, transfer=TRANSFER, out_of_scope=OUT_OF_SCOPE)]
    if seat.tools:
        parts.append(prompt("caller_tools"))
    if seat.on_call:
        parts.append(prompt("caller_on_call"))
    if seat.persona.description:
        parts.append(prompt("caller_persona", description=seat.persona.description.strip()))
    parts.append(prompt("caller_situation", instructions=seat.instructions.strip()))
    return "\n\n".join(parts)


def prompt(name: str, /, **values: str) -> str:
    return prompt_from(_PROMPTS / f"{name}.md", **values)


def _step(action: Action) -> str:
    arguments = ", ".join(f"{name}={json.dumps(value)}" for name, value in action.arguments.items())
    who = "You call" if action.requestor == "assistant" else "You get the customer to do"
    return f"{who}: {action.name}({arguments})"
